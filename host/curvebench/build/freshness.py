"""Decides by content, never by modification time, whether a build step must run again."""

import functools
import hashlib
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

# A compiler lists the files that its preprocessor reads. These read others, so whatever has one is
# built every time: the assembler's directives, even inside C, and some options.
_UNLISTED = re.compile(rb"\.(?i:include|incbin)\b")
_UNLISTED_OPTIONS = re.compile(r"(^|,)@|^--?specs|^-f(auto-profile|profile-use|plugin)|^-B")
_PROBE = re.compile(rb"""__has_include(?:_next)?\s*\(\s*["<]([^">\n]+)""")
_SEARCH_OPTION = re.compile(r"(?:-I|-iquote|-isystem|-idirafter|--include-directory=?)(.*)")
_MAKE_WORD = re.compile(r"(?:\\[ #]|\\(?!\n)|[^\s\\])+")


@dataclass(frozen=True)
class Step:
    """One command, which makes `output` in the directory where it runs."""

    output: Path
    command: Sequence[str]
    inputs: Sequence[str]  # those that no other step in that directory makes

    @property
    def depfile(self) -> Path:
        return self.output.with_name(f"{self.output.name}.d")

    @property
    def stamp(self) -> Path:
        """Holds the fingerprint of what the output was made from."""
        return self.output.with_name(f"{self.output.name}.stamp")

    def files(self) -> list[str]:
        """The inputs, and the headers that the latest run read, as they were spelt."""
        listed = os.fsdecode(self.depfile.read_bytes()) if self.depfile.exists() else ""
        words = [re.sub(r"\\([ #])|\$(\$)", r"\1\2", word) for word in _MAKE_WORD.findall(listed)]
        return [self._absolute(name) for name in (*self.inputs, *words[1:])]

    def search_path(self) -> list[str]:
        pairs = zip(map(_SEARCH_OPTION.fullmatch, self.command), self.command[1:], strict=False)
        return [self._absolute(found[1] or after) for found, after in pairs if found]

    def _absolute(self, name: str) -> str:
        return name if name.startswith("/") else f"{self.output.parent}/{name}"


class Survey:
    """The files as they are at one moment."""

    def __init__(self) -> None:
        self._read = functools.cache(lambda path: Path(path).read_bytes())
        self._digest = functools.cache(lambda path: hashlib.sha256(self._read(path)).digest())
        self._unlisted = functools.cache(lambda path: _UNLISTED.search(self._read(path)))
        self._probes = functools.cache(lambda path: _PROBE.findall(self._read(path)))
        self._exists = functools.cache(os.path.isfile)

    def fingerprint(self, step: Step) -> str | None:
        """Of all that the step reads. None if that cannot be known."""
        files, rivals = step.files(), []
        try:
            digests = list(map(self._digest, files))
        except OSError:
            return None
        if "-c" in step.command:
            if any(map(self._unlisted, files)) or any(map(_UNLISTED_OPTIONS.search, step.command)):
                return None
            rivals = self._rivals(files, step.search_path())
        return hashlib.sha256(repr((step.command, files, digests, rivals)).encode()).hexdigest()

    def _rivals(self, files: Sequence[str], search_path: Sequence[str]) -> list[str]:
        """The files that could answer the same #include or __has_include. A new one may win."""
        folders = {f"{folder.rstrip('/')}/" for folder in search_path}
        folders |= {path[: path.rindex("/") + 1] for path in files}
        names = {p.removeprefix(f) for p in files for f in folders if p.startswith(f)}
        names |= {os.fsdecode(name) for path in files for name in self._probes(path)}
        return sorted(filter(self._exists, (folder + name for folder in folders for name in names)))


def discard_stale(steps: Sequence[Step]) -> list[Step]:
    """Removes each output that may not be of the files as they now are, and returns its step."""
    survey = Survey()
    stale = [
        step
        for step in steps
        if not step.stamp.exists() or step.stamp.read_text() != survey.fingerprint(step)
    ]
    for step in stale:
        step.stamp.unlink(missing_ok=True)
        step.output.unlink(missing_ok=True)
    return stale


def stamp(steps: Sequence[Step], began_ns: int) -> None:
    """After the steps have run. One whose files changed meanwhile stays stale."""
    survey = Survey()
    for step in steps:
        fingerprint = survey.fingerprint(step)
        if fingerprint and all(Path(path).stat().st_ctime_ns < began_ns for path in step.files()):
            step.stamp.write_text(fingerprint)
