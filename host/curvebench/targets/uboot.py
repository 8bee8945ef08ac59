"""Loads a Cortex-A board over its serial port: U-Boot's `loady`, which speaks YMODEM, then `go`."""

import binascii
import re
import struct
import termios
import time
import zlib
from contextlib import closing, suppress

from curvebench import console
from curvebench.build.elf import Elf
from curvebench.errors import ToolError
from curvebench.manifests.boards import UBoot
from curvebench.targets.wire import Channel, Link, NoReplyError, open_port

_SHORT_BLOCK, _LONG_BLOCK, _END, _ACK, _CANCEL = b"\x01", b"\x02", b"\x04", b"\x06", b"\x18"
_BLOCK_BYTES = 1024
_ATTEMPTS = 10
_CTRL_C = b"\x03"
_KNOCK_SECONDS = 0.1  # well within the countdown of an automatic boot
_GLANCE_SECONDS = 1.0
# In these, `go` waits for ever for a PL011 to empty. `bootm` does not, but may be left out.
_GO_MAY_HANG = rb"U-Boot 2023\.0[147]"


class _Terminal:
    """U-Boot's console."""

    def __init__(self, channel: Channel, seconds: float) -> None:
        self.channel = channel
        self.seconds = seconds
        self._heard = b""

    def hears(self, pattern: bytes, seconds: float) -> re.Match[bytes] | None:
        """What comes before the match, and the match, are not heard again."""
        deadline, late = time.monotonic() + seconds, False
        while not (found := re.search(pattern, self._heard)) and not late:
            late = time.monotonic() >= deadline
            self._heard = self._heard[-4096:] + self.channel.read(max(self.channel.in_waiting, 1))
        if found:
            self._heard = self._heard[found.end() :]
        return found

    def expect(self, pattern: bytes, what: str) -> re.Match[bytes]:
        if found := self.hears(pattern, self.seconds):
            return found
        raise ToolError(f"U-Boot did not {what} within {self.seconds:g} s{self.last_words()}")

    def last_words(self) -> str:
        return f"; it said {self._heard[-200:]!r}" if self._heard.strip() else ""

    def reach_prompt(self, seconds: float) -> bool:
        """Ctrl-C stops a boot or a transfer, and U-Boot answers it alike at any prompt. A line end
        would repeat its last command."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            self.channel.write(_CTRL_C)
            if self.hears(rb"<INTERRUPT>", _KNOCK_SECONDS):
                return True
        return False

    def finish_command(self) -> None:
        if not self.reach_prompt(self.seconds):
            raise ToolError(f"U-Boot did not return to its prompt{self.last_words()}")

    def enter(self, command: str) -> None:
        """The line is ended only when its echo is right."""
        self.channel.write(command.encode())
        self.expect(re.escape(command.encode()), f"echo `{command}`")
        self.channel.write(b"\r")

    def deliver(self, packet: bytes) -> None:
        """U-Boot asks for a damaged packet again with a NAK or a C."""
        for _ in range(_ATTEMPTS):
            self._heard = b""
            self.channel.write(packet)
            answer = self.expect(rb"[\x06\x15\x18C]", "take the next part of the image")[0]
            if answer == _ACK:
                return
            if answer == _CANCEL:
                raise ToolError(f"U-Boot cancelled the transfer{self.last_words()}")
        raise ToolError(f"a part of the image was damaged {_ATTEMPTS} times; check the ground wire")


def _packet(number: int, data: bytes) -> bytes:
    kind, size = (_SHORT_BLOCK, 128) if len(data) <= 128 else (_LONG_BLOCK, _BLOCK_BYTES)
    data = data.ljust(size, b"\0")
    checksum = binascii.crc_hqx(data, 0).to_bytes(2, "big")
    return kind + bytes([number % 256, 255 - number % 256]) + data + checksum


def _send(terminal: _Terminal, image: bytes, address: int) -> None:
    terminal.enter(f"loady {address:#x}")
    if terminal.expect(rb"(?s)Ready for binary.*?\n.*?C|(Unknown command)", "start `loady`")[1]:
        raise ToolError("this U-Boot has no `loady`; it must be built with CONFIG_CMD_LOADB")
    terminal.deliver(_packet(0, b"firmware.bin\0%d\0" % len(image)))
    terminal.hears(rb"C", _KNOCK_SECONDS)  # YMODEM asks for the data now, and U-Boot only waits
    starts = range(0, len(image), _BLOCK_BYTES)
    with console.transfer("Loading", len(starts)) as reach:
        for number, start in enumerate(starts, start=1):
            terminal.deliver(_packet(number, image[start : start + _BLOCK_BYTES]))
            reach(number)
    terminal.deliver(_END)
    terminal.expect(rb"C", "ask for another file")
    terminal.channel.write(_packet(0, b""))
    size = int(terminal.expect(rb"Total Size += 0x([0-9a-f]{8})", "confirm the image")[1], 16)
    if size != len(image):
        raise ToolError(f"U-Boot stored {size} bytes of {len(image)}")
    terminal.finish_command()


def _standalone_header(elf: Elf) -> bytes:
    """What makes the image a program for `bootm`, in the legacy format of `mkimage`."""
    image, architecture = elf.binary, 22 if elf.is_64_bit else 2
    fields = (0, len(image), elf.origin, elf.origin, zlib.crc32(image), 17, architecture, 1, 0, b"")
    rest, magic = struct.pack(">5I4B32s", *fields), 0x27051956
    return struct.pack(">2I", magic, zlib.crc32(struct.pack(">2I", magic, 0) + rest)) + rest


def _boot(terminal: _Terminal, elf: Elf) -> None:
    terminal.enter("version")
    version = terminal.hears(rb"U-Boot \S+\s|Unknown command", terminal.seconds)
    terminal.finish_command()
    header = _standalone_header(elf) if version and re.match(_GO_MAY_HANG, version[0]) else b""
    address = elf.origin - len(header)
    _send(terminal, header + elf.binary, address)
    first_try = f"setenv autostart yes; bootm {address:#x}; " if header else ""
    terminal.enter(f"{first_try}go {elf.origin:#x}")
    terminal.expect(rb"## Starting|(XIP|Loading) Standalone", "start the image")


def _image_runs(link: Link, elf: Elf) -> bool:
    """Whether this very image answers. Another is told to reboot, and failing that a person is."""
    with suppress(NoReplyError):
        if link.hello(2 * _GLANCE_SECONDS).number("image", 16) == zlib.crc32(elf.image):
            return True
        if not link.request("reboot", 5 * _GLANCE_SECONDS).error:
            return False
    console.note(f"Waiting for U-Boot on {link.port}. Reset the board, or switch it off and on.")
    return False


def load(flasher: UBoot, elf: Elf, port: str) -> None:
    with closing(open_port(port)) as channel:
        terminal = _Terminal(channel, flasher.seconds)
        try:
            if not terminal.reach_prompt(_GLANCE_SECONDS):
                if _image_runs(Link(port, channel=channel), elf):
                    console.note("The board already runs this image.")
                    return
                if not terminal.reach_prompt(flasher.button_seconds):
                    waited = f"{flasher.button_seconds:g} s{terminal.last_words()}"
                    raise ToolError(f"no U-Boot answered on {port} within {waited}")
            _boot(terminal, elf)
        except (OSError, termios.error) as error:
            raise ToolError(f"lost {port}; was the board unplugged? ({error})") from None
