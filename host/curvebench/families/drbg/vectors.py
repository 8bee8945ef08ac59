"""Hash_DRBG cases: no reseed, one reseed, and prediction resistance.

A case becomes one trial per step. The oracle supplies the states between the steps, each of which
the target must reproduce, and the file supplies the last output. The operation always gives 128
bytes. That serves for any length, since a request's length changes neither its first bytes nor the
next state.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from curvebench.families.drbg import operations as drbg
from curvebench.kat import hashes
from curvebench.kat.records import LackingError, Record
from curvebench.kat.trials import Trial, single_call
from curvebench.operation import Answer, Inputs

_SIZE = drbg.LONG_OUTPUT_BYTES
_DOUBT = (
    "no output here is that of Hash_DRBG with SHA-256: "
    "they are of another hash or generator, such as HMAC_DRBG, or damaged"
)


class _Request(NamedTuple):
    """With entropy it reseeds first, and the additional input goes into that."""

    additional: bytes
    entropy: bytes | None
    generates: bool = True


def _require_sha256(label: str) -> None:
    if (name := hashes.named(label)) != "SHA-256":
        raise LackingError(f"for a DRBG with {name}")


def _steps(
    record: Record, seed: Inputs, requests: Iterable[_Request], stated: bytes
) -> list[Trial]:
    found: list[Trial] = []

    def step(operation: str, inputs: Inputs, answer: Answer) -> bytes:
        """Returns the state afterwards."""
        if not answer.accepted:
            raise record.error("the entropy or the nonce is too short for a strength of 256 bits")
        name = f"{record.title}, step {len(found) + 1}"
        found.append(single_call(drbg.OPERATIONS[f"drbg.{operation}"], name, inputs, answer))
        return answer.outputs[-1]

    def checked(output: bytes) -> bytes:
        hashes.weigh(record, stated, output[: len(stated)], _DOUBT)
        if stated[:_SIZE] == output[:_SIZE] and stated != output:
            raise record.error(f"the returned bits are damaged after their first {_SIZE} bytes")
        return stated + output[len(stated) :]

    *earlier, last = requests
    if not last.generates or not stated:
        raise record.error("this case returns no bits, and so would test nothing")
    state = step("instantiate", seed, drbg.instantiate(*seed))
    for index, (additional, entropy, generates) in enumerate([*earlier, last]):
        if entropy is not None:
            inputs = state, entropy, additional
            state, additional = step("reseed", inputs, drbg.reseed(*inputs)), b""
        if generates:
            output, after = drbg.generate(max(_SIZE, len(stated)), state, additional).outputs
            expected = (checked(output) if index == len(earlier) else output)[:_SIZE]
            state = step("generate_with_input", (state, additional), Answer((expected, after)))
    return found


def _requests(record: Record) -> Iterator[_Request]:
    if record.has("EntropyInputReseed"):
        yield _Request(record.hex("AdditionalInputReseed"), record.hex("EntropyInputReseed"), False)
    for index in range(2):
        fresh = record.hex("EntropyInputPR", index=index) if record.has("EntropyInputPR") else None
        yield _Request(record.hex("AdditionalInput", index=index), fresh)


def trials(record: Record) -> list[Trial] | None:
    labels = [section for section in record.sections if section.startswith("sha")]
    if not record.has("ReturnedBits") or not labels:
        return None
    if "hmac_drbg options" in record.heading:  # its sections and fields are the same
        raise LackingError("for HMAC_DRBG")
    _require_sha256(labels[-1])
    seed = tuple(map(record.hex, ("EntropyInput", "Nonce", "PersonalizationString")))
    return _steps(record, seed, _requests(record), record.hex("ReturnedBits"))


def acvp(record: Record, algorithm: str, _: str) -> list[Trial] | None:
    if algorithm != "HASHDRBG":
        return None

    def request(item: Record) -> _Request:
        use = item.text("intendedUse")
        if use.lower() not in ("generate", "reseed"):
            raise record.error(f"`intendedUse` is neither generate nor reSeed: {use[:40]!r}")
        generates = use.lower() == "generate"
        reseeds = not generates or record.flag("predResistance", "false")
        entropy = item.hex("entropyInput") if reseeds else None
        return _Request(item.hex("additionalInput"), entropy, generates)

    _require_sha256(record.text("mode"))
    seed = tuple(map(record.hex, ("entropyInput", "nonce", "persoString")))
    requests = map(request, record.items("otherInput"))
    return _steps(record, seed, requests, record.hex("returnedBits"))
