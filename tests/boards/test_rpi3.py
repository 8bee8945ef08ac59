"""The Raspberry Pi 3's image under QEMU's raspi3b, which starts a .bin as a Pi does kernel8.img."""

from pathlib import Path

import pytest

from curvebench.manifests.boards import find_board
from support import curvebench
from support.qemu import qemu_port

CHOICE = ["--board", "rpi3", "--impl", "portable", "--only", "x25519.shared"]


@pytest.fixture(scope="module", params=[".bin", ".elf"], ids=["one core", "all cores"])
def port(request):
    built = Path(curvebench("build", *CHOICE).succeeded().out.partition(": ")[0])
    options = ["-machine", "raspi3b", "-icount", "shift=0"]
    with qemu_port("aarch64", *options, "-kernel", built.with_suffix(request.param)) as port:
        yield port


def test_the_known_answers(port):
    done = curvebench("kat", *CHOICE, "--port", port, "--no-flash").succeeded()
    passed, failed = done.line("rpi3 at 700 MHz", "x25519.shared")[-2:]
    assert (int(passed) > 0, failed) == (True, "0")


def test_qemu_is_not_taken_for_hardware(port):
    done = curvebench("bench", *CHOICE, "--port", port, "--no-flash")
    done.failed(3, "the chip's ID is 0x00000000", "could not be labelled")


@pytest.mark.parametrize(
    ("revision", "suits"),
    [(0xA02082, True), (0xA020D3, True), (0x9020E0, True), (0x902120, True), (0xC03111, False)],
    ids=["3B", "3B+", "3A+", "Zero 2 W", "4B"],
)
def test_which_models_it_takes(revision, suits):
    assert find_board("rpi3").manifest.chip_id.matches(revision) == suits
