"""Loads an image into a physical board."""

import os
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

from curvebench import console
from curvebench.build.audit import audit
from curvebench.build.elf import Elf
from curvebench.errors import ToolError
from curvebench.manifests.boards import Board, OpenOcd, TeensyLoader
from curvebench.toolchain.process import excerpt, run

_DENIED = re.compile(r"LIBUSB_ERROR_ACCESS|ermission|Found device but unable to open")
# teensy_loader_cli says one of these once it sees the boot loader, whether or not it may use it.
_BUTTON_PRESSED = re.compile(r"^(Found |Unable to claim|Device is in use)", re.MULTILINE)
_OPENOCD_ACCESS = (
    "Your user may not open the USB device: install the udev rules that come with OpenOCD, join "
    "the group `plugdev`, log in again, and plug the board in again."
)
_TEENSY_ACCESS = (
    "Your user may not open the USB device. Debian's udev rule admits only a user who sits at "
    "the machine, and nobody over SSH. Put the line\n"
    '    ATTRS{idVendor}=="16c0", ATTRS{idProduct}=="0478", MODE="0660", GROUP="plugdev"\n'
    "in /etc/udev/rules.d/70-teensy.rules, join the group `plugdev`, log in again, and plug the "
    "board in again."
)


def write_hex(board: Board, elf: Path, destination: Path) -> None:
    run([board.tool("objcopy"), "-O", "ihex", elf, destination])


def _command(board: Board, elf: Path, scratch: Path) -> list[str | Path]:
    """The files get plain names in `scratch`, since OpenOCD reads its arguments as Tcl."""
    flasher = board.manifest.flasher
    if isinstance(flasher, OpenOcd):
        shutil.copy(elf, scratch / "firmware.elf")
        script = Path(os.environ.get("OPENOCD_SCRIPT") or board.path(flasher.script))
        if not script.is_file():
            raise ToolError(f"the OpenOCD script {script} does not exist")
        shutil.copy(script, scratch / "board.cfg")
        no_servers = "gdb_port disabled; telnet_port disabled; tcl_port disabled"
        return ["openocd", "-c", no_servers, "-f", "board.cfg", "-c", "load_firmware firmware.elf"]
    write_hex(board, elf, scratch / "firmware.hex")
    return ["teensy_loader_cli", f"--mcu={flasher.mcu}", "-w", "-v", "firmware.hex"]


def _run_after_button(command: list[str | Path], flasher: TeensyLoader, scratch: Path) -> None:
    """The limit on the load starts when the button has been pressed."""
    log = scratch / "log"
    with log.open("wb") as output:
        try:
            loader = subprocess.Popen(
                command, cwd=scratch, stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )
        except OSError as error:
            raise ToolError(
                f"cannot run {flasher.tool}: {error.strerror}; `make setup` installs it"
            ) from None

    def said() -> str:
        return log.read_text(errors="replace")

    deadline = time.monotonic() + flasher.button_seconds
    try:
        while loader.poll() is None and not _BUTTON_PRESSED.search(said()):
            if time.monotonic() > deadline:
                outcome = f"saw no button pressed in {flasher.button_seconds:g} s"
                break
            time.sleep(0.05)
        else:
            if loader.wait(flasher.seconds) == 0:
                return
            outcome = f"exited with status {loader.returncode}"
    except subprocess.TimeoutExpired:
        outcome = f"did not finish in {flasher.seconds:g} s"
    finally:
        loader.kill()
        loader.wait()
    raise ToolError(f"{flasher.tool} {outcome}:\n{excerpt(said())}")


def flash(board: Board, elf: Elf) -> None:
    audit(board, elf)
    flasher = board.manifest.flasher
    notice = f"Flashing the {board.manifest.title} with {flasher.tool}. {flasher.prompt or ''}"
    console.note(notice.strip())
    with tempfile.TemporaryDirectory(prefix="curvebench-") as scratch:
        command = _command(board, elf.path, Path(scratch))
        try:
            if isinstance(flasher, TeensyLoader):
                _run_after_button(command, flasher, Path(scratch))
            else:
                run(command, cwd=Path(scratch), timeout=flasher.seconds)
        except ToolError as error:
            access = _TEENSY_ACCESS if isinstance(flasher, TeensyLoader) else _OPENOCD_ACCESS
            remedy = access if _DENIED.search(str(error)) else flasher.remedy
            raise ToolError(f"flashing failed: {error}\nLikely remedy: {remedy}") from None
