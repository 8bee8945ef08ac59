"""Runs the harness as a process on a Linux machine, which a command such as `ssh pi` reaches.

That command is given the one argument `sh`, and all the rest goes through its standard input. So
it is no matter whether it passes its arguments to a shell, as ssh does, or runs them, as sudo does.
"""

import re
import select
import shlex
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from pathlib import Path

from curvebench.build.executable import executable
from curvebench.build.images import Image
from curvebench.errors import ToolError, UsageError
from curvebench.targets import linux_machine
from curvebench.targets.wire import POLL_SECONDS, Reply
from curvebench.toolchain.process import excerpt

REACH_SECONDS = 120.0  # for a password, and again for the copy
_EXIT_SECONDS = 5.0
_MAX_PREAMBLE_BYTES = 1 << 20
_READY = "ready for the harness"


def split_via(via: str) -> list[str]:
    try:
        words = shlex.split(via)
    except ValueError as error:
        raise UsageError(f"--via: {error}") from None
    if not words:
        raise UsageError("--via needs a command, such as 'ssh pi'; for this machine, env")
    return words


def _script(size: int) -> bytes:
    """One line, so that the shell has read all of it before the executable follows."""
    steps = [
        "d=$(mktemp -d)",
        """trap 'rm -rf "$d"' EXIT""",
        "trap exit HUP INT PIPE TERM",
        'cd "$d"',
        f"{{ echo; {linux_machine.QUESTIONS}; echo {_READY}; }} 2>/dev/null",
        f"head -c {size} >harness",
        "chmod +x harness",
        "./harness",
    ]
    return f"{' && '.join(steps)}; exit\n".encode()


class LinuxProcess:
    """Its standard input and output serve as a serial port. It ends when they are closed."""

    def __init__(self, image: Image, via: str) -> None:
        self._via, self._said, self._core = via, "", image.board.manifest.core
        words, program = split_via(via), executable(image)
        here = bool(re.fullmatch(r"qemu-(aarch64|arm)(-static)?", Path(words[0]).name))
        self._info = Reply(())
        self._socket, theirs = socket.socketpair()
        self._socket.settimeout(REACH_SECONDS)
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        try:
            with theirs:
                command = [*words, str(program) if here else "sh"]
                ends = theirs.fileno()
                self._child = subprocess.Popen(
                    command, stdin=ends, stdout=ends, stderr=self._errors
                )
        except OSError as error:
            self._socket.close()
            self._errors.close()
            raise ToolError(f"--via cannot run {words[0]}: {error.strerror}") from None
        try:
            if not here:
                contents = program.read_bytes()
                self.write(_script(len(contents)))
                self._said = self._await(rf"(?s)\A(.*)\n{_READY}\n", "start a shell")
                self.write(contents)
            self._info = Reply(tuple(self._await(r"(info cpu=.*)\r\n", "run the harness").split()))
        except BaseException:
            self.close()
            raise

    @property
    def setting(self) -> dict[str, str]:
        """For a process that has a counter."""
        return {
            "core": linux_machine.core(self._said, self._info.number("cpu")) or "unknown",
            "kernel": linux_machine.answer(self._said, "kernel"),
            "kernel_cycles": self._info.text("kernel_cycles"),
        }

    def require_counter(self) -> None:
        if self._info.values("errno"):
            errno = self._info.number("errno")
            raise ToolError(
                f"there is no cycle counter through `{self._via}` (errno {errno}), and no timer is "
                f"taken for one. {linux_machine.remedy(errno)}"
            )
        if linux_machine.is_virtual(self._said):
            raise ToolError(
                f"`{self._via}` reaches a virtual machine, whose counter may be an emulator's, so "
                "its counts could not be labelled. It can run `kat`."
            )

    @property
    def in_waiting(self) -> int:
        """At most: a read gives what there is."""
        return 4096

    def read(self, size: int, /) -> bytes:
        if not select.select([self._socket], [], [], POLL_SECONDS)[0]:
            return b""
        with suppress(OSError):
            if data := self._socket.recv(size):
                return data
        raise self._ended()

    def write(self, data: bytes, /) -> None:
        try:
            self._socket.sendall(data)
        except TimeoutError:
            raise self._failure(f"took no data for {REACH_SECONDS:g} s") from None
        except OSError:
            raise self._ended() from None

    def close(self) -> None:
        self._socket.close()
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(_EXIT_SECONDS)
        self._child.kill()
        self._child.wait()
        self._errors.close()

    def _await(self, pattern: str, what: str) -> str:
        deadline, heard = time.monotonic() + REACH_SECONDS, ""
        while not (found := re.search(pattern, heard)):
            if time.monotonic() > deadline or len(heard) > _MAX_PREAMBLE_BYTES:
                raise self._failure(f"did not {what} within {REACH_SECONDS:g} s")
            heard += self.read(self.in_waiting).decode(errors="replace")
        return found[1]

    def _ended(self) -> ToolError:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(_EXIT_SECONDS)
        status, machine = self._child.returncode, linux_machine.answer(self._said, "machine")
        advice = ""
        if machine and not self._info.words:
            advice = (
                f"\nThat machine is {machine}, and this harness is for {self._core}. "
                "If they agree, TMPDIR there may name a directory in which no program can run."
            )
        return self._failure(f"ended with status {status}", advice)

    def _failure(self, what: str, advice: str = "") -> ToolError:
        self._errors.seek(0)
        said = excerpt(self._errors.read(1 << 16).decode(errors="replace"))
        return ToolError(f"`{self._via}` {what}" + (f":\n{said}" if said else "") + advice)
