"""Vector files for FourQ and SchnorrQ. A `Strict` verdict, where there is one, is the one used."""

from collections.abc import Callable, Iterator

from curvebench.families.fourq.operations import OPERATIONS
from curvebench.kat.records import Record
from curvebench.kat.trials import Trial, single_call
from curvebench.operation import Answer

# An operation, its inputs, and the names of its outputs.
Call = tuple[str, tuple[bytes, ...], tuple[str, ...]]


def _accepted(record: Record) -> bool:
    stated = [name for name in ("Strict", "Result") if name.lower() in record.names]
    return record.verdict(stated[0]) if stated else True


def _variable_base(record: Record) -> Iterator[Call]:
    name = "fourq.varbase_cleared" if "clearcofactor" in record.sections else "fourq.varbase"
    yield name, (record.hex("k", 32), record.hex("P", 64)), ("Q",)


def _fixed_base(record: Record) -> Iterator[Call]:
    yield "fourq.fixedbase", (record.hex("k", 32),), ("Q",)


def _double_scalar(record: Record) -> Iterator[Call]:
    yield "fourq.double", (record.hex("k", 32), record.hex("l", 32), record.hex("Q", 64)), ("R",)


def _agreement(record: Record) -> Iterator[Call]:
    secret = record.hex("Secret", 32)
    compressed = "uncompressed" not in record.sections and len(record.hex("Peer")) == 32
    name = "fourq.shared" if compressed else "fourq.shared_uncompressed"
    yield name, (secret, record.hex("Peer", 32 if compressed else 64)), ("Shared",)
    if "public" in record.names:
        yield "fourq.keygen" if compressed else "fourq.fixedbase", (secret,), ("Public",)


def _encoding(record: Record) -> Iterator[Call]:
    yield "fourq.decompress", (record.hex("Encoded", 32),), ("Point",)
    if _accepted(record):
        yield "fourq.compress", (record.hex("Point", 64),), ("Encoded",)


def _signature(record: Record) -> Iterator[Call]:
    key, text = record.hex("Public", 32), record.hex("Msg", record.number("Len"))
    yield "schnorrq.verify", (key, text, record.hex("Sig", 64)), ()
    if "sign" in record.sections:
        seed = record.hex("Secret", 32)
        yield "schnorrq.keygen", (seed,), ("Public",)
        yield "schnorrq.sign", (seed + key, text), ("Sig",)


_SECTIONS: dict[str, Callable[[Record], Iterator[Call]]] = {
    "plain": _variable_base,
    "clearcofactor": _variable_base,
    "fixedbase": _fixed_base,
    "doublescalar": _double_scalar,
    "compressed": _agreement,
    "uncompressed": _agreement,
    "ecdh": _agreement,
    "encoding": _encoding,
    "sign": _signature,
    "verify": _signature,
}


def _trial(record: Record, call: Call) -> Trial:
    name, inputs, outputs = call
    operation = OPERATIONS[name]
    sizes = [output.size for output in operation.outputs]
    refused = operation.can_refuse and not _accepted(record)
    answer = Answer.refusal(*sizes) if refused else Answer(tuple(map(record.hex, outputs, sizes)))
    return single_call(operation, record.title, inputs, answer)


def trials(record: Record) -> list[Trial] | None:
    readers = [_SECTIONS[section] for section in record.sections if section in _SECTIONS]
    return [_trial(record, call) for reader in readers for call in reader(record)] or None
