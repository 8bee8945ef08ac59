"""SHA-2 cases: single messages, and the Monte Carlo test."""

from collections.abc import Callable, Sequence

from curvebench.families.hash.operations import OPERATIONS
from curvebench.kat import hashes
from curvebench.kat.records import LackingError, Record
from curvebench.kat.trials import Candidate, Trial, single_call
from curvebench.operation import MAX_MESSAGE_BYTES, Answer

_CALLS_PER_CHECKPOINT = 1000


def _operation(name: str) -> str:
    operation = f"sha{name.removeprefix('SHA-')}.hash"
    if operation not in OPERATIONS:
        raise LackingError(f"for the hash {name}")
    return operation


def _message(record: Record, name: str, length: str) -> bytes:
    bits = record.number(length)
    if bits % 8:
        raise LackingError("whose message is not whole bytes")
    return record.hex(name, bits // 8) if bits else b""  # an empty one is written as 00


def _weigh(record: Record, name: str, stated: bytes, computed: bytes) -> None:
    doubt = f"no digest here is {name}'s: they are of another hash of that length, or damaged"
    hashes.weigh(record, stated, computed, doubt)


def _single(record: Record, name: str, message: bytes, stated: bytes) -> Trial:
    operation = _operation(name)
    if (found := hashes.identify(message, stated.__eq__)) not in (None, name):
        raise record.error(f"this digest is {found}'s, not {name}'s; {found} is not offered")
    _weigh(record, name, stated, hashes.digest(name, message))
    return single_call(OPERATIONS[operation], record.title, (message,), Answer((stated,)))


def _checkpoint(hashed: Callable[[bytes], bytes], seed: bytes, size: int | None) -> bytes:
    """Each message is the last three digests, cut or padded to `size` if there is one."""
    last = [seed] * 3
    for _ in range(_CALLS_PER_CHECKPOINT):
        last = [*last[1:], hashed(b"".join(last)[:size].ljust(size or 0, b"\0"))]
    return last[-1]


def _monte_carlo(
    record: Record, name: str, seed: bytes, stated: Sequence[bytes], size: int | None = None
) -> list[Trial]:
    """The first checkpoint is a trial of its own, being short enough to run by default."""
    operation, chain = _operation(name), [seed, *stated]
    _weigh(record, name, stated[0], _checkpoint(lambda m: hashes.digest(name, m), seed, size))

    def trial(first: int, last: int) -> Trial:
        def run(candidate: Candidate) -> str | None:
            for at in range(first, last + 1):
                got = _checkpoint(lambda m: candidate.answer((m,)).outputs[0], chain[at - 1], size)
                if difference := candidate.mismatch(Answer((got,)), Answer((chain[at],))):
                    return f"checkpoint {at}: {difference}"
            return None

        longest = size or 3 * len(seed)
        too_long = f"its message has {longest} bytes; the limit is {MAX_MESSAGE_BYTES}"
        return Trial(
            f"{record.title} (Monte Carlo, checkpoints {first} to {last})",
            operation,
            run,
            (last - first + 1) * _CALLS_PER_CHECKPOINT,
            too_long if longest > MAX_MESSAGE_BYTES else None,
        )

    return [trial(1, 1), trial(2, len(stated))] if stated[1:] else [trial(1, 1)]


def trials(record: Record) -> list[Trial] | None:
    """In a response file only the digest's length hints at the hash."""
    chained = record.group.records[0].has("Seed", "MD") and record.has("MD")
    if not chained and not record.has("Len", "Msg", "MD"):
        return None
    stated = record.hex("MD")
    if record.sections and record.sections[-1].startswith("l="):
        length = record.sections[-1].removeprefix("l=")
        if length not in (str(len(stated)), str(8 * len(stated))):
            raise record.error(f"`MD` has {len(stated)} bytes, in a section with L = {length}")
    name = f"SHA-{8 * len(stated)}"
    if f"sha{8 * len(stated)}.hash" not in OPERATIONS:
        raise LackingError(f"for a hash of {8 * len(stated)} bits")
    if not chained:
        return [_single(record, name, _message(record, "Msg", "Len"), stated)]
    if record is not record.group.records[0]:
        return []
    digests = [each.hex("MD", len(stated)) for each in record.group.records]
    return _monte_carlo(record, name, record.hex("Seed"), digests)


def acvp(record: Record, algorithm: str, _: str) -> list[Trial] | None:
    if not algorithm.startswith("SHA"):
        return None
    name, kind = hashes.named(algorithm), record.text("testType", "AFT").upper()
    size = OPERATIONS[_operation(name)].outputs[0].size
    if kind == "LDT":
        raise LackingError("with gigabytes of data")
    message = _message(record, "msg", "len") if record.has("len") else record.hex("msg")
    if kind != "MCT":
        return [_single(record, name, message, record.hex("md", size))]
    digests = [each.hex("md", size) for each in record.items("resultsArray")]
    alternate = record.text("mctVersion", "").lower() == "alternate"
    return _monte_carlo(record, name, message, digests, len(message) if alternate else None)
