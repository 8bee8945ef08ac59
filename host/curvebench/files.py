"""Reading the files that users bring, and writing results without risk to earlier ones."""

import codecs
import hashlib
import os
from collections.abc import Iterable
from pathlib import Path

from curvebench.errors import UsageError


def read_text(path: Path, max_bytes: int) -> str:
    """The file's text, whatever its line ends and with or without a byte-order mark."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from None
    if len(data) > max_bytes:
        raise UsageError(f"{path} is larger than the limit of {max_bytes >> 20} MiB")
    wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    try:
        text = data.decode("utf-16" if wide else "utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise UsageError(f"{path}:{line}: this is not UTF-8 text") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def hash_of_files(tree: Path, files: Iterable[Path]) -> str:
    """Covers their contents, and their names within the tree."""
    digest = hashlib.sha256()
    for path in sorted(files):
        digest.update(path.relative_to(tree).as_posix().encode() + b"\0")
        digest.update(hashlib.sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def check_writable(path: Path) -> None:
    """Fails now, not after a long run, if `path` cannot be written."""
    if path.is_dir():
        raise UsageError(f"cannot write {path}: it is a directory")
    existing = next(place for place in path.absolute().parents if place.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK | os.X_OK):
        raise UsageError(f"cannot write {path}: {existing} is not a writable directory")


def write_atomically(path: Path, text: str) -> None:
    """Readers see the old file or the whole new one."""
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout
            path.write_text(text, encoding="utf-8")
            return
        path = path.resolve()
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f".{path.name}.{os.getpid()}")
        try:
            with draft.open("w", encoding="utf-8", newline="") as file:
                file.write(text)
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise UsageError(f"cannot write {path}: {error.strerror}") from None
