"""`curvebench flash` with the real OpenOCD and our Cortex-A scripts, against tests/jtag.

That shows what OpenOCD does with a script, and not what a chip does."""

import functools
import re
import socket
import subprocess
from dataclasses import dataclass

import pytest
from elftools.elf.elffile import ELFFile

from curvebench.manifests.boards import find_board
from support import PLANTED, ROOT, Done, curvebench, image_for

INTERFACES = {"zynq7000": "ftdi/digilent_jtag_smt2.cfg", "imx8m": "jlink.cfg"}
# Where the core is when OpenOCD halts it: in U-Boot, or in an image's code or RAM.
PLACES = {
    "zynq7000": {"u-boot": 0x1FF30000, "code": 0x00104000, "ram": 0x00700000},
    "imx8m": {"u-boot": 0xFFF30000, "code": 0x40404000, "ram": 0x40E00000},
}
ROUND_TRIP_SECONDS = 0.002  # a frame of full-speed USB each way
LEVEL2_SETS = 1024  # of the i.MX8M's 1 MiB. OpenOCD cleans each line, so most tests have fewer.
ARM_SUPERVISOR_MASKED = 0x1D3


@dataclass
class Flashed:
    done: Done
    seen: dict
    memory: bytes

    def holds(self, image):
        with image.elf.path.open("rb") as file:
            loaded = [(s["p_paddr"], s.data()) for s in ELFFile(file).iter_segments("PT_LOAD")]
        rom = image.elf.sections[0].address
        return all(self.memory[at - rom :].startswith(data) for at, data in loaded)

    def seconds(self, script):
        """What a probe would take, at the clock that the script sets."""
        command = ["openocd", "-f", script, "-c", "echo [adapter speed]; shutdown"]
        said = subprocess.run(command, capture_output=True, text=True, check=True).stderr
        hertz = 1000 * int(re.search(r"adapter speed: (\d+) kHz", said)[1])
        return self.seen["clocks"] / hertz + self.seen["round_trips"] * ROUND_TRIP_SECONDS


@pytest.fixture(scope="module")
def mock_port(tmp_path_factory):
    program = tmp_path_factory.mktemp("jtag") / "port"
    sources = (ROOT / "tests" / "jtag").glob("*.c")
    flags = ["-std=c11", "-O2", "-Wall", "-Wextra", "-Werror"]
    subprocess.run(["cc", *flags, "-o", program, *sources], check=True)
    return program


@pytest.fixture
def flash(mock_port, tmp_path_factory):
    """Only the probe's script is replaced, by one that OpenOCD finds first."""

    def run(image, place="u-boot", level2_sets=4, **environment):
        board, here = image.board.name, tmp_path_factory.mktemp("probe")
        interface = here / "interface" / INTERFACES[board]
        interface.parent.mkdir(parents=True)
        interface.write_text(
            "adapter driver remote_bitbang\nremote_bitbang port 0\n"
            f"remote_bitbang host {{{here / 'jtag'}}}\n"
        )
        command = [mock_port, board, str(PLACES[board][place]), str(level2_sets), here / "memory"]
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(str(here / "jtag"))
            listener.listen()
            mock = subprocess.Popen(command, stdin=listener, stdout=subprocess.PIPE, text=True)
        with mock:
            try:
                options = ["--board", board, "--elf", image.elf.path]
                done = curvebench("flash", *options, OPENOCD_SCRIPTS=here, **environment)
                report, _ = mock.communicate(timeout=30)
            finally:
                mock.kill()
        assert mock.returncode == 0, done.err
        seen = {key: int(value) for key, value in re.findall(r"(\w+)=(\d+)", report)}
        return Flashed(done, seen, (here / "memory").read_bytes())

    return run


@functools.cache
def small_image(board):
    return image_for(board, impl_dirs=[PLANTED / "wrong"], impls=["wrong"])


def script_of(board):
    return board.path(board.manifest.flasher.script)


def altered(board, tmp_path, pattern, replacement):
    text, count = re.subn(pattern, replacement, script_of(find_board(board)).read_text())
    assert count
    (tmp_path / "altered.cfg").write_text(text)
    return tmp_path / "altered.cfg"


def check_started_in_time(flashed, image):
    flashed.done.succeeded()
    assert flashed.holds(image)
    assert flashed.seen["resumed"]
    assert flashed.seen["pc"] == image.elf.value("platform_reset")
    if image.board.name == "zynq7000":  # AArch64 start-up empties the instruction cache itself
        assert (flashed.seen["psr"], flashed.seen["stale_code"]) == (ARM_SUPERVISOR_MASKED, 0)
    assert flashed.seconds(script_of(image.board)) < image.board.manifest.flasher.seconds


@pytest.mark.parametrize("place", ["u-boot", "code", "ram"])
@pytest.mark.parametrize("board", INTERFACES)
def test_a_small_image_is_loaded_and_started(flash, board, place):
    image = small_image(board)
    check_started_in_time(flash(image, place), image)


@pytest.mark.full
@pytest.mark.parametrize("place", ["u-boot", "code"])
@pytest.mark.parametrize("board", INTERFACES)
def test_the_whole_image_is_loaded_within_the_limit(flash, board, place):
    image = image_for(board)
    flashed = flash(image, place, LEVEL2_SETS)
    print(len(image.elf.image), flashed.seen, flashed.seconds(script_of(image.board)))
    check_started_in_time(flashed, image)


def test_a_load_that_is_too_slow_is_found(flash, tmp_path):
    script = altered("zynq7000", tmp_path, "adapter speed 10000", "adapter speed 10")
    image = small_image("zynq7000")
    flashed = flash(image, OPENOCD_SCRIPT=script)
    assert flashed.seconds(script) > image.board.manifest.flasher.seconds


@pytest.mark.parametrize(
    ("board", "pattern", "replacement"),
    [
        ("imx8m", r"    halt\n", r"    aarch64 smp off\n\g<0>"),
        (
            "zynq7000",
            r"(?s)jtag newtap.*?    init\n",
            "source [find target/zynq_7000.cfg]\nproc load_firmware {image} {\n"
            "init; targets zynq.cpu0; cortex_a smp off\n",
        ),
    ],
    ids=["imx8m", "zynq7000"],
)
def test_smp_off_crashes_openocd(flash, tmp_path, board, pattern, replacement):
    script = altered(board, tmp_path, pattern, replacement)
    flashed = flash(small_image(board), OPENOCD_SCRIPT=script)
    flashed.done.failed(3, "exited with status -11")
    assert not flashed.seen["resumed"]


@pytest.mark.parametrize(
    ("board", "line"),
    [
        ("zynq7000", "cortex_a dacrfixup on"),
        ("zynq7000", "cache l1 d flush_all"),
        ("zynq7000", "cache l1 i inval_all"),
        ("zynq7000", "reg cpsr 0x1d3"),
        ("zynq7000", "resume 0x00100000"),
        ("imx8m", r"\[expr \{\$running.*"),
        ("imx8m", "mdw phys.*"),
        ("imx8m", "(?<=resume) 0x40400000"),
    ],
)
def test_each_step_of_a_script_is_missed(flash, tmp_path, board, line):
    image = small_image(board)
    flashed = flash(image, "code", OPENOCD_SCRIPT=altered(board, tmp_path, line, ""))
    with pytest.raises(AssertionError):
        check_started_in_time(flashed, image)
