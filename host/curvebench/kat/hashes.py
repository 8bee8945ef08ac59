"""Tells from a case's own data which hash made it.

A length does not say, and a heading can be cut off or wrong. So the host works each case out, and
a file for another hash is refused before any implementation can be blamed for it.
"""

import hashlib
from collections.abc import Callable, Iterable, Iterator

from curvebench.kat.records import Group, LackingError, Record

_FIXED = {f"SHA-{bits}": f"sha{bits}" for bits in (1, 224, 256, 384, 512)}
_SPELLINGS = {name.replace("-", dash): name for name in _FIXED for dash in ("-", "2-", "")}
_FIXED |= {f"SHA-512/{bits}": f"sha512_{bits}" for bits in (224, 256)}
_FIXED |= {f"SHA3-{bits}": f"sha3_{bits}" for bits in (224, 256, 384, 512)}


def named(label: str) -> str:
    """SHA-1, or SHA-224 to SHA-512, from any of NIST's spellings."""
    if label.upper() not in _SPELLINGS:
        raise LackingError(f"for the hash {label.upper()[:40]}")
    return _SPELLINGS[label.upper()]


def digest(name: str, message: bytes) -> bytes:
    return hashlib.new(_FIXED[name], message).digest()


def _digests(message: bytes) -> Iterator[tuple[str, bytes]]:
    yield from ((name, digest(name, message)) for name in _FIXED)
    yield "BLAKE2s", hashlib.blake2s(message).digest()
    for size in (32, 48, 64):
        yield "BLAKE2b", hashlib.blake2b(message, digest_size=size).digest()
        yield "SHAKE128", hashlib.shake_128(message).digest(size)
        yield "SHAKE256", hashlib.shake_256(message).digest(size)


def identify(message: bytes, fits: Callable[[bytes], bool]) -> str | None:
    """The first hash known to the host whose digest of the message fits."""
    return next((name for name, value in _digests(message) if fits(value)), None)


def weigh(record: Record, stated: bytes, computed: bytes, doubt: str) -> None:
    """Two hashes agree in one byte of 256, so a value that is half right is merely mistyped."""
    if 2 * sum(a == b for a, b in zip(stated, computed, strict=True)) >= len(stated):
        record.group.hash_confirmed = True
    else:
        record.group.doubts.append(record.error(doubt))


def check_confirmed(groups: Iterable[Group]) -> None:
    """Where other cases bear the hash out, a case that does not is run, and fails by name."""
    for group in groups:
        if len(group.doubts) > group.doubts_borne and not group.hash_confirmed:
            raise group.doubts[0]
