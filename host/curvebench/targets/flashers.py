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
from curvebench.errors import ToolError, UsageError
from curvebench.manifests.boards import Board, Command, OpenOcd, TeensyLoader, UBoot
from curvebench.targets import uboot
from curvebench.targets.ports import probe_serial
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
_ACCESS = {"openocd": _OPENOCD_ACCESS, "teensy_loader_cli": _TEENSY_ACCESS}


def write_hex(board: Board, elf: Path, destination: Path) -> None:
    run([board.tool("objcopy"), "-O", "ihex", elf, destination])


def openocd_script(board: Board, flasher: OpenOcd) -> bytes:
    if chosen := os.environ.get("OPENOCD_SCRIPT") or (
        flasher.script and board.path(flasher.script)
    ):
        if not Path(chosen).is_file():
            raise ToolError(f"the OpenOCD script {chosen} does not exist")
        return Path(chosen).read_bytes()
    lines = [f"source [find {name}]" for name in flasher.stock_scripts]
    lines.append("proc load_firmware {image} { program $image verify reset exit }\n")
    return "\n".join(lines).encode()


def _openocd(board: Board, flasher: OpenOcd, elf: Elf, port: str | None, scratch: Path) -> None:
    """The files get plain names in `scratch`, since OpenOCD reads its arguments as Tcl."""
    shutil.copy(elf.path, scratch / "firmware.elf")
    (scratch / "board.cfg").write_bytes(openocd_script(board, flasher))
    no_servers = "gdb_port disabled; telnet_port disabled; tcl_port disabled"
    command = ["openocd", "-c", no_servers, "-f", "board.cfg"]
    if not os.environ.get("OPENOCD_SCRIPT") and (number := probe_serial(port, board)):
        # OpenOCD 0.11 has only the second spelling.
        command += ["-c", f"if {{[catch {{adapter serial {number}}}]}} {{hla_serial {number}}}"]
    run([*command, "-c", "load_firmware firmware.elf"], cwd=scratch, timeout=flasher.seconds)


def _own_command(board: Board, flasher: Command, elf: Elf, port: str | None, scratch: Path) -> None:
    """No shell reads it, and it runs in the board's directory."""
    files = {kind: scratch / f"firmware.{kind}" for kind in ("elf", "hex", "bin")}
    shutil.copy(elf.path, files["elf"])
    write_hex(board, elf.path, files["hex"])
    files["bin"].write_bytes(elf.binary)
    values = {**files, "address": f"{elf.origin:#010x}", "port": port}
    placeholder = re.compile(rf"\{{({'|'.join(values)})\}}")
    words = [placeholder.sub(lambda found: str(values[found[1]]), w) for w in flasher.command]
    if not shutil.which(str(board.directory / words[0]) if "/" in words[0] else words[0]):
        raise ToolError(f"there is no program {words[0]}, or it may not be executed")
    run(words, cwd=board.directory, timeout=flasher.seconds)


def _teensy(board: Board, flasher: TeensyLoader, elf: Elf, scratch: Path) -> None:
    """The limit on the load starts when the button has been pressed."""
    write_hex(board, elf.path, scratch / "firmware.hex")
    command = [flasher.tool, f"--mcu={flasher.mcu}", "-w", "-v", "firmware.hex"]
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


def uses_port(board: Board) -> bool:
    """Whether the flasher opens the serial port itself."""
    flasher = board.manifest.flasher
    if isinstance(flasher, Command):
        return "{port}" in " ".join(flasher.command)
    return isinstance(flasher, UBoot)


def flash(board: Board, elf: Elf, port: str | None = None) -> None:
    audit(board, elf)
    if board.is_process:
        raise board.no_platform()
    if not (flasher := board.manifest.flasher):
        raise UsageError(
            f"{board.name} has no [flasher] table. Load what `curvebench build` makes by hand, "
            "and then give --no-flash."
        )
    if uses_port(board) and not port:
        raise UsageError(f"{board.name} is loaded through its serial port; name that with --port")
    tool = flasher.command[0] if isinstance(flasher, Command) else flasher.tool
    console.note(f"Flashing the {board.manifest.title} with {tool}. {flasher.prompt or ''}".strip())
    with tempfile.TemporaryDirectory(prefix="curvebench-") as scratch:
        try:
            if isinstance(flasher, TeensyLoader):
                _teensy(board, flasher, elf, Path(scratch))
            elif isinstance(flasher, OpenOcd):
                _openocd(board, flasher, elf, port, Path(scratch))
            elif isinstance(flasher, UBoot):
                uboot.load(flasher, elf, str(port))
            else:
                _own_command(board, flasher, elf, port, Path(scratch))
        except ToolError as error:
            access = _ACCESS.get(flasher.tool) if _DENIED.search(str(error)) else None
            remedy = access or flasher.remedy
            raise ToolError(f"flashing failed: {error}\nLikely remedy: {remedy}") from None
