"""Finds a board's serial port, and the probe that it belongs to, among the USB devices."""

from pathlib import Path

from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

from curvebench import console
from curvebench.errors import ToolError, UsageError
from curvebench.manifests.boards import Board

AUTO = "auto"
_ST = 0x0483
_ST_LINKS_WITH_A_PORT = (0x374B, 0x374E, 0x374F, 0x3752, 0x3753, 0x3754)


def _usb_ports() -> list[ListPortInfo]:
    return sorted(port for port in list_ports.comports() if port.vid is not None)


def _st_links() -> list[ListPortInfo]:
    return [port for port in _usb_ports() if port.vid == _ST and port.pid in _ST_LINKS_WITH_A_PORT]


def _listed(ports: list[ListPortInfo]) -> str:
    return ", ".join(f"{port.device} ({port.description})" for port in ports) or "none"


def resolve(port: str, board: Board) -> str:
    """It never guesses, since the device that it picks is written to."""
    if port != AUTO:
        return port
    if not board.manifest.usb_port:
        raise UsageError(
            f"--port auto cannot tell which adapter is wired to the {board.manifest.title}; name "
            f"its port. The USB serial ports are: {_listed(_usb_ports())}"
        )
    found = _st_links()
    if not found:
        raise ToolError(
            f"--port auto found no ST-LINK. Connect the {board.manifest.title}'s ST-LINK socket "
            f"with a data cable. The USB serial ports are: {_listed(_usb_ports())}"
        )
    if len(found) > 1:
        raise UsageError(f"--port auto found several ST-LINKs; name one of: {_listed(found)}")
    console.note(f"Using {_listed(found)}")
    return found[0].device


def probe_serial(port: str | None, board: Board) -> str | None:
    """The serial number of the probe that has this port. OpenOCD would take the first probe that
    it finds, which may be another board's."""
    if not port or not board.manifest.usb_port:
        return None
    ours = (each for each in _st_links() if Path(each.device).resolve() == Path(port).resolve())
    number = next((each.serial_number for each in ours), None)
    return number if number and number.isascii() and number.isalnum() else None
