"""X25519 cases: single calls, and the iterated test of RFC 7748."""

from curvebench.families.curve25519.x25519 import BASE_POINT, OPERATIONS
from curvebench.kat.records import LackingError, Record
from curvebench.kat.trials import Candidate, Trial, single_call
from curvebench.operation import Answer

_ANY_SECRET = bytes(range(32))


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
    answer = Answer((output,), accepted=any(output))
    found = [single_call(OPERATIONS["x25519.shared"], record.title, (scalar, point), answer)]
    if point == BASE_POINT:
        found.append(single_call(OPERATIONS["x25519.keygen"], record.title, (scalar,), answer))
    return found


def acvp(record: Record, algorithm: str, mode: str) -> list[Trial] | None:
    if algorithm != "XECDH" or mode not in ("keygen", "keyver", "ssc"):
        return None

    def key_pair(secret: str, key: str) -> Trial:
        answer = Answer((record.hex(key, 32),))
        return single_call(
            OPERATIONS["x25519.keygen"], record.title, (record.hex(secret, 32),), answer
        )

    def shared(secret: bytes, peer: str, output: bytes, accepted: bool) -> Trial:
        inputs = secret, record.hex(peer, 32)
        return single_call(
            OPERATIONS["x25519.shared"], record.title, inputs, Answer((output,), accepted)
        )

    if (curve := record.text("curve")).lower() != "curve25519":
        raise LackingError(f"for the curve {curve[:40]}")
    if mode == "keygen":
        return [key_pair("privateKey", "publicKey")]
    if mode == "keyver":
        valid = record.flag("testPassed")
        if not valid and len(record.hex("publicKey")) != 32:
            raise LackingError("with a key of the wrong length, which cannot be passed")
        (z,) = (
            OPERATIONS["x25519.shared"].expected(_ANY_SECRET, record.hex("publicKey", 32)).outputs
        )
        return [shared(_ANY_SECRET, "publicKey", z, valid)]
    z = record.hex("z", 32)
    if not record.has("privateIut"):
        raise LackingError("without a private key")
    secret = record.hex("privateIut", 32)
    if not record.flag("testPassed", "true"):  # the file's Z is wrong on purpose
        (z,) = OPERATIONS["x25519.shared"].expected(secret, record.hex("publicServer", 32)).outputs
    found = [shared(secret, "publicServer", z, any(z))]
    return [*found, key_pair("privateIut", "publicIut")] if record.has("publicIut") else found
