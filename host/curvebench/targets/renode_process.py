"""A Renode process with one chip's models. Starting it takes seconds, so it serves many images."""

import os
import re
import shutil
import signal
import subprocess
import tempfile
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from curvebench.errors import ToolError
from curvebench.targets.compiled_models import CompiledModels
from curvebench.toolchain import renode
from curvebench.toolchain.process import run

# By default .NET optimises all that has run 30 times, and by a profile. That costs three seconds,
# which only the emulation's hooks earn back.
_QUICK_START = {"DOTNET_TieredPGO": "0", "DOTNET_TC_CallCountThreshold": "0x8000"}
_OPTIONS = ("--console", "--disable-gui", "--plain", "--hide-log")
# Apart, since the console prints a letter at a time and a line of the log could land in between.
_OUTPUTS = ("console", "log")
_CLEARED = "ready for another image"
_CLEAR_SECONDS = 10.0


def _kind(sources: Sequence[Path]) -> object:
    """Renode cannot unload a model, so only a process of the same kind can take another's place."""
    return renode.ensure(), [(path.name, path.read_bytes()) for path in sources]


class Process:
    """It listens on no socket, and exits when its standard input closes, so it cannot outlive the
    collector even if that is killed."""

    def __init__(self, sources: Sequence[Path]) -> None:
        self.kind = _kind(sources)
        self._scratch = tempfile.TemporaryDirectory(prefix="curvebench-")
        self.directory = Path(self._scratch.name)
        self._read_from = dict.fromkeys(_OUTPUTS, 0)

        installation, here = renode.ensure(), str(self.directory)
        # Renode's settings, temporary files and diagnostic socket stay out of the user's way.
        isolation = {"XDG_CONFIG_HOME": here, "TMPDIR": here, "DOTNET_EnableDiagnostics": "0"}
        environment = os.environ | installation.environment | isolation | _QUICK_START
        version = ""
        with suppress(ToolError):  # the start will show what is wrong
            version = run([installation.program, "--version"], env=environment, timeout=20)
        found = re.search(r"Renode\D+(\d+\.\d+\.\d+)", version)
        self.version = f"Renode {found[1]}" if found else "Renode"
        # A short cut through the insides of one build. Any other gives the same figures, slower.
        self.direct_hooks = self.version == f"Renode {renode.VERSION}" and ".NET" in version
        sources = [path for path in sources if self.direct_hooks or path.name != "DirectHooks.cs"]
        for path in sources:
            shutil.copy(path, self.directory)
        self.compiled = CompiledModels(version, self.directory)

        models = " ".join(f"@{path.name}" for path in sources)
        (self.directory / "models.resc").write_text(f"logFile @log true\ninclude {models}\n")
        with (self.directory / "console").open("wb") as console:
            self.child = subprocess.Popen(
                [installation.program, *_OPTIONS, "models.resc"],
                cwd=self.directory,
                env=environment,
                stdin=subprocess.PIPE,
                stdout=console,
                stderr=subprocess.STDOUT,
                bufsize=0,
                start_new_session=True,
            )

    def send(self, command: str) -> None:
        """A process that has ended takes nothing, and its output says why."""
        assert self.child.stdin
        with suppress(BrokenPipeError):
            self.child.stdin.write(command.encode() + b"\n")

    def output(self) -> str:
        """Since it was last cleared."""
        parts = []
        for name, start in self._read_from.items():
            with suppress(FileNotFoundError), (self.directory / name).open("rb") as file:
                file.seek(start)
                parts.append(file.read(1 << 20).decode(errors="replace"))
        return "\n".join(parts)

    def clear(self) -> None:
        """Ends the emulation, with every machine, counter and model in it."""
        self.send(f'Clear\nlog "{_CLEARED}"')

    def has_cleared(self) -> bool:
        """Waits for that, and then removes what the emulation left."""
        deadline = time.monotonic() + _CLEAR_SECONDS
        while f"Script: {_CLEARED}" not in self.output():
            if self.child.poll() is not None or time.monotonic() > deadline:
                return False
            time.sleep(0.01)
        self._read_from = {name: (self.directory / name).stat().st_size for name in _OUTPUTS}
        for path in self.directory.iterdir():
            if path.name not in _OUTPUTS and not path.is_dir():
                path.unlink()
        return self.child.poll() is None

    def end(self) -> None:
        with suppress(ProcessLookupError):
            os.killpg(self.child.pid, signal.SIGKILL)
        self.child.communicate()
        self._scratch.cleanup()


class Spares:
    """Processes that have finished with an image, the longest idle first. The latest is taken."""

    def __init__(self) -> None:
        self._idle: list[Process] = []
        self._limit = 0
        self._lock = threading.Lock()

    @contextmanager
    def kept(self, limit: int) -> Iterator[None]:
        """Outside this, each image gets a new process."""
        before, self._limit = self._limit, limit
        try:
            yield
        finally:
            self._limit = before
            self._trim()

    def take(self, sources: Sequence[Path]) -> Process:
        kind = _kind(sources)
        with self._lock:
            if spare := next((each for each in self._idle[::-1] if each.kind == kind), None):
                self._idle.remove(spare)
        if spare and spare.has_cleared():
            return spare
        if spare:
            spare.end()
        return Process(sources)

    def give(self, process: Process) -> None:
        process.clear()
        with self._lock:
            self._idle.append(process)
        self._trim()

    def _trim(self) -> None:
        with self._lock:
            while len(self._idle) > self._limit:
                self._idle.pop(0).end()


SPARES = Spares()
