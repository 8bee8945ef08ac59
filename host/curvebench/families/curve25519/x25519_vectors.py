"""X25519 cases: single calls, and the iterated test of RFC 7748."""

from curvebench.families.curve25519.x25519 import BASE_POINT, OPERATIONS
from curvebench.kat.records import LackingError, Record
from curvebench.kat.trials import Candidate, Trial, single_call
from curvebench.operation import Answer, Inputs

_ANY_SECRET = bytes(range(32))


def _trial(record: Record, op: str, inputs: Inputs, output: bytes, accepted: bool = True) -> Trial:
    return single_call(OPERATIONS[op], record.title, inputs, Answer((output,), accepted))


def _iterated(record: Record) -> Trial:
    iterations = record.number("Iterations")
    expected = Answer((record.hex("Output", 32),))
    if iterations == 0:
        raise record.error("`Iterations` is 0, which would test nothing")

    def run(candidate: Candidate) -> str | None:
        scalar = point = BASE_POINT
        for _ in range(iterations):
            answer = candidate.answer((scalar, point))
            scalar, point = answer.outputs[0], scalar
        return candidate.mismatch(answer, expected)

    return Trial(f"{record.title} ({iterations} iterations)", "x25519.shared", run, iterations)


def trials(record: Record) -> list[Trial] | None:
    if "iterated" in record.sections or "iterations" in record.names:
        return [_iterated(record)]
    if "x25519" not in record.sections and (record.sections or "u" not in record.names):
        return None
    scalar, point, output = (record.hex(name, 32) for name in ("Scalar", "U", "Output"))
    found = [_trial(record, "x25519.shared", (scalar, point), output, any(output))]
    if point == BASE_POINT:
        found.append(_trial(record, "x25519.keygen", (scalar,), output, any(output)))
    return found


def acvp(record: Record, algorithm: str, mode: str) -> list[Trial] | None:
    if algorithm != "XECDH" or mode not in ("keygen", "keyver", "ssc"):
        return None

    def key_pair(secret: str, key: str) -> Trial:
        public_key = record.hex(key, 32)
        return _trial(record, "x25519.keygen", (record.hex(secret, 32),), public_key)

    if (curve := record.text("curve")).lower() != "curve25519":
        raise LackingError(f"for the curve {curve[:40]}")
    if mode == "keygen":
        return [key_pair("privateKey", "publicKey")]
    if mode == "keyver":
        valid = record.flag("testPassed")
        if not valid and len(record.hex("publicKey")) != 32:
            raise LackingError("with a key of the wrong length, which cannot be passed")
        inputs = _ANY_SECRET, record.hex("publicKey", 32)
        (z,) = OPERATIONS["x25519.shared"].expected(*inputs).outputs
        return [_trial(record, "x25519.shared", inputs, z, valid)]
    z = record.hex("z", 32)
    if not record.has("privateIut"):
        raise LackingError("without a private key")
    secret, passed = record.hex("privateIut", 32), record.flag("testPassed", "true")
    inputs = secret, record.hex("publicServer", 32)
    if not passed:  # the file's Z is wrong on purpose
        (z,) = OPERATIONS["x25519.shared"].expected(*inputs).outputs
    found = [_trial(record, "x25519.shared", inputs, z, any(z))]
    return [*found, key_pair("privateIut", "publicIut")] if record.has("publicIut") else found
