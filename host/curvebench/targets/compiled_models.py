"""Keeps the C# that Renode has compiled, which is nearly half the cost of starting it.

Renode's own cache ignores its version, and trusts a file that was cut short. So each process gets
a private one, which is filled from a checked entry of ours. An entry is a checksum, the name that
Renode gave the assembly, a newline, and the assembly.
"""

import hashlib
import os
import tempfile
from contextlib import suppress
from pathlib import Path

from curvebench.paths import cache_dir

_CHECKSUM_BYTES = hashlib.sha256().digest_size


class CompiledModels:
    def __init__(self, version: str, directory: Path) -> None:
        """For a Renode that is about to start in `directory`, with its settings and sources."""
        self._wanted = False
        if not version:
            return
        texts = [version, *(path.read_bytes() for path in sorted(directory.glob("*.cs")))]
        self._entry = cache_dir() / "models" / hashlib.sha256(repr(texts).encode()).hexdigest()
        self._private = directory / "renode" / "compiler-cache"
        self._private.mkdir(parents=True, exist_ok=True)
        self._private.with_name("config").write_text("[general]\ncompiler-cache-enabled = True\n")
        self._wanted = not self._restore()

    def keep(self) -> None:
        """For when Renode has started. A cache that cannot be written only costs time."""
        if not self._wanted:
            return
        self._wanted = False
        for assembly in self._private.glob("[!.]*"):
            contents = os.fsencode(assembly.name) + b"\n" + assembly.read_bytes()
            with suppress(OSError):
                self._entry.parent.mkdir(parents=True, exist_ok=True)
                with tempfile.TemporaryDirectory(dir=self._entry.parent) as scratch:
                    draft = Path(scratch, "draft")
                    draft.write_bytes(self._checksum(contents) + contents)
                    draft.replace(self._entry)

    def _restore(self) -> bool:
        try:
            entry = self._entry.read_bytes()
        except OSError:
            return False
        checksum, contents = entry[:_CHECKSUM_BYTES], entry[_CHECKSUM_BYTES:]
        if checksum != self._checksum(contents):
            return False
        name, _, assembly = contents.partition(b"\n")
        (self._private / os.fsdecode(name)).write_bytes(assembly)
        return True

    def _checksum(self, contents: bytes) -> bytes:
        return hashlib.sha256(self._entry.name.encode() + contents).digest()
