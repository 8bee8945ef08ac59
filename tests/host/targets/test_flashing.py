"""The flashers' command lines and failures, and the audit of what Renode cannot show."""

import dataclasses
import os
import re
import shutil
import subprocess

import pytest

from curvebench.build.audit import audit
from curvebench.errors import CheckError, ToolError
from curvebench.manifests.boards import Audit, OpenOcd, all_boards
from curvebench.targets import flashers, wire
from support import assembly, curvebench, image_for, own_operation, plant, planted
from support.mock_board import MockBoard

CHOICE = ["--impl", "portable", "--only", "x25519.shared"]


def image(board):
    return image_for(board, impls=["portable"], only=["x25519.shared"])


@pytest.fixture
def flasher(tmp_path, monkeypatch):
    """Puts stand-ins first on PATH. They leave their arguments and files in tmp_path/seen."""

    def install(ending=""):
        for tool in ("openocd", "teensy_loader_cli"):
            keep = f'cp -r . "{tmp_path}/seen"; echo {tool} "$@" > "{tmp_path}/seen/command"'
            (tmp_path / tool).write_text(f"#!/bin/sh\n{keep}\n{ending}\n")
            (tmp_path / tool).chmod(0o755)
        monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
        return tmp_path / "seen"

    return install


def test_bench_flashes_the_image_and_then_collects(flasher):
    seen = flasher()
    built = image("stm32f401")
    with MockBoard(built, lambda board, verb, reply: reply if seen.exists() else b"") as board:
        done = curvebench("bench", "--board", "stm32f401", *CHOICE, "--port", board.port)
    assert "Measured cycles" in done.succeeded().out
    assert (seen / "firmware.elf").read_bytes() == built.elf.path.read_bytes()
    assert "tcl_port disabled -f board.cfg -c load_firmware" in (seen / "command").read_text()


def test_a_board_without_a_watchdog_is_loaded_again_after_a_hang(flasher, monkeypatch):
    monkeypatch.setattr(wire, "HELLO_SECONDS", 2)
    seen = flasher()

    def hangs_until_reloaded(board, verb, reply):
        if verb == "sample" and board.requests.count("sample") == 1:
            shutil.rmtree(seen)
        return reply if seen.exists() else b""

    built = image_for("zynq7000", impls=["portable"], only=["x25519.*"])
    with MockBoard(built, hangs_until_reloaded, chip="23727093") as board:
        options = [*CHOICE, "--only", "x25519.keygen", "--timeout", 1]
        done = curvebench("bench", "--board", "zynq7000", *options, "--port", board.port)
    assert done.failed(1, "x25519.keygen (portable) on zynq7000: it hung").line("x25519.shared")


def test_flash_loads_one_of_several_images_and_says_what_each_holds(flasher, tmp_path):
    seen, options = flasher(), ["--board", "stm32f401", "--no-built-in"]
    for name in ("one", "two"):
        source = assembly(**{name: f"bx lr; .word 0x{name.encode().hex()}; .space 150000"})
        options += ["--impl-dir", plant(tmp_path / name, {"f.S": source}, own_operation(name))]
    for number, choice in ((1, []), (2, ["--image", 2])):
        done = curvebench("flash", *options, *choice).succeeded()
        name = re.search(rf"  {number}: (one|two) ", done.err)[1]
        assert name.encode()[::-1] + b"\0" in (seen / "firmware.elf").read_bytes()
        assert f"This takes 2 images. Using image {number}" in done.err


def test_the_teensy_gets_intel_hex_and_a_prompt(flasher):
    seen = flasher()
    assert "Press the button" in curvebench("flash", "--board", "teensy32", *CHOICE).succeeded().err
    assert "teensy_loader_cli --mcu=mk20dx256 -w" in (seen / "command").read_text()
    assert ":10040000FFFFFFFFFFFFFFFFFFFFFFFFFEF9FFFF" in (seen / "firmware.hex").read_text()


@pytest.mark.parametrize(
    ("board", "output", "remedy"),
    [
        ("stm32f401", "Error: open failed", "ST-LINK"),
        ("stm32f401", "LIBUSB_ERROR_ACCESS", "udev"),
        ("teensy32", "Unable to open device", "data cable"),
        ("teensy32", "Found device but unable to open", 'ATTRS{idVendor}=="16c0"'),
        ("zynq7000", "Error: no device found", "U-Boot"),
        ("imx8m", "Error: No J-Link device found", "U-Boot"),
    ],
)
def test_a_failed_flasher_shows_its_output_and_a_remedy(flasher, board, output, remedy):
    flasher(f"echo '{output}' >&2; exit 1")
    done = curvebench("flash", "--board", board, *CHOICE).failed(3, output, "status 1")
    assert remedy in done.err.partition("Likely remedy:")[2]


def flash_within(board, **limits):
    built = image(board)
    manifest = built.board.manifest
    changed = manifest.model_copy(update={"flasher": manifest.flasher.model_copy(update=limits)})
    flashers.flash(dataclasses.replace(built.board, manifest=changed), built.elf)


def test_the_wait_for_the_button_is_no_part_of_the_load(flasher, tmp_path):
    flasher(
        f"echo Waiting for Teensy device; sleep 1.5; echo Found HalfKay; : > '{tmp_path}/loaded'"
    )
    flash_within("teensy32", seconds=1)
    assert (tmp_path / "loaded").exists()


@pytest.mark.parametrize(
    ("board", "output", "limit", "message"),
    [
        ("stm32f401", "Programming", "seconds", "did not finish in 0.5 s.*ST-LINK"),
        ("teensy32", "Waiting for Teensy", "button_seconds", "no button pressed in 0.5 s.*cable"),
        ("teensy32", "Found HalfKay Bootloader", "seconds", "did not finish in 0.5 s.*HalfKay"),
        ("teensy32", "Unable to claim interface, check USB permissions", "seconds", "over SSH"),
    ],
)
def test_a_flasher_that_waits_for_ever(flasher, board, output, limit, message):
    flasher(f"echo {output}; exec sleep 100")
    with pytest.raises(ToolError, match=f"(?s){message}"):
        flash_within(board, **{limit: 0.5})


def test_a_missing_teensy_loader(tmp_path):
    elf = image("teensy32").elf.path
    for tool in ("objcopy", "objdump"):
        (tmp_path / f"arm-none-eabi-{tool}").symlink_to(shutil.which(f"arm-none-eabi-{tool}"))
    done = curvebench("flash", "--board", "teensy32", "--elf", elf, PATH=tmp_path)
    done.failed(3, "cannot run teensy_loader_cli", "make setup")


def test_the_openocd_script_can_be_replaced(flasher, tmp_path):
    seen, script = flasher(), tmp_path / "my probe.cfg"
    command = ["flash", "--board", "stm32f401", *CHOICE]
    curvebench(*command, OPENOCD_SCRIPT=script).failed(3, "my probe.cfg does not exist")
    script.write_text("# mine")
    curvebench(*command, OPENOCD_SCRIPT=script).succeeded()
    assert (seen / "board.cfg").read_text() == "# mine"


def parses(script):
    """Without `init`, OpenOCD touches no adapter and opens no port."""
    check = "echo [info procs load_firmware]:[target names]; shutdown"
    done = subprocess.run(["openocd", "-f", script, "-c", check], capture_output=True, text=True)
    return not done.returncode and "Error" not in done.stderr and "load_firmware:" in done.stderr


def test_the_real_openocd_parses_our_scripts(tmp_path):
    boards = [board for board in all_boards() if isinstance(board.manifest.flasher, OpenOcd)]
    assert boards
    for board in boards:
        script = flashers.openocd_script(board, board.manifest.flasher)
        (tmp_path / "good.cfg").write_bytes(script)
        assert parses(tmp_path / "good.cfg")
        (tmp_path / "broken.cfg").write_bytes(script.replace(b".cfg]", b".gone]"))
        assert not parses(tmp_path / "broken.cfg")


def test_an_image_that_would_lock_the_teensy_is_never_flashed(flasher, tmp_path):
    seen, good = flasher(), image("teensy32").elf.path.read_bytes()
    field = b"\xff" * 12 + b"\xfe\xf9\xff\xff"
    (tmp_path / "locking.elf").write_bytes(good.replace(field, field.replace(b"\xfe", b"\xef"), 1))
    for elf in (tmp_path / "locking.elf", image("stm32f401").elf.path):
        curvebench("flash", "--board", "teensy32", "--elf", elf).failed(1, "FSEC")
    assert not seen.exists()
    curvebench("flash", "--board", "teensy32", "--elf", image("teensy32").elf.path).succeeded()


@pytest.mark.parametrize(("fopt", "code"), [(0xFF, 0), (0xF8, 1)])
def test_only_the_safe_boot_options_are_flashed(flasher, tmp_path, fopt, code):
    seen, good = flasher(), image("teensy32").elf.path.read_bytes()
    before = b"\xff" * 12 + b"\xfe"
    other = good.replace(before + b"\xf9", before + bytes([fopt]), 1)
    assert other != good
    (tmp_path / "other.elf").write_bytes(other)
    assert curvebench("flash", "--board", "teensy32", "--elf", tmp_path / "other.elf").code == code
    assert seen.exists() == (code == 0)


@pytest.mark.parametrize("board", ["stm32f401", "zynq7000", "imx8m"])
def test_an_image_for_another_board_is_never_flashed(flasher, board):
    seen = flasher()
    done = curvebench("flash", "--board", board, "--elf", image("teensy32").elf.path)
    done.failed(1, "built for another board")
    assert not seen.exists()


def test_a_file_that_is_no_image(tmp_path):
    whole = image("teensy32").elf.path.read_bytes()
    for contents in (b"", b"hello", whole[:200], whole[:-300]):
        (tmp_path / "x.elf").write_bytes(contents)
        done = curvebench("flash", "--board", "teensy32", "--elf", tmp_path / "x.elf")
        done.failed(2, "is not a curvebench image")


def test_fpu_code_is_kept_off_the_teensy(tmp_path):
    source = ".fpu fpv4-sp-d16\n" + assembly(sneaky="vmov s0, r0; bx lr")
    directory = plant(tmp_path / "sneaky", {"f.S": source}, own_operation("sneaky"))
    done = curvebench("build", "--board", "teensy32", "--impl-dir", directory, "--impl", "sneaky")
    done.failed(2, "Skipped sneaky on teensy32: sneaky holds `vmov s0, r0`, and the board has no")

    with_fpu = image_for("stm32f401", impl_dirs=[directory], impls=["sneaky"])
    with pytest.raises(CheckError, match="the board has no FPU"):
        audit(image("teensy32").board, with_fpu.elf)


def test_a_section_across_the_ram_banks_is_found():
    built = image("teensy32")
    assert built.board.manifest.audit.bank_boundaries == (0x20000000,)
    audit(built.board, built.elf)
    inside_the_stack = Audit(bank_boundaries=(0x20000100,))
    manifest = built.board.manifest.model_copy(update={"audit": inside_the_stack})
    with pytest.raises(CheckError, match=r"\.work lies across the RAM banks' boundary"):
        audit(dataclasses.replace(built.board, manifest=manifest), built.elf)


def test_flash_needs_one_board():
    curvebench("flash", *planted("wrong")).failed(2, "exactly one --board")
    curvebench("flash", "--board", "stm32f401", "--board", "teensy32").failed(2, "exactly one")
