"""ECDSA cases on the NIST curves: key pairs, key validation, signing and verification."""

from curvebench.families.nist.operations import HASHES
from curvebench.families.nist.values import Values, named_curve, section_curve
from curvebench.kat import hashes
from curvebench.kat.acvp import SIGNATURE_MODES
from curvebench.kat.records import LackingError, Record
from curvebench.kat.trials import Trial
from curvebench.operation import Answer, flipped


def _digest(values: Values, message: bytes, label: str | None, valid: bool) -> bytes:
    """What was signed. FIPS 186-2 names no hash, having only SHA-1, and in the files for the
    signing component the message is the digest."""
    record, name = values.record, hashes.named(label or "SHA-1")
    digest = hashes.digest(name, message)
    if record.flag("componentTest", "false"):
        return message
    if not valid:
        return digest
    key, signature = values.point("Q"), values.numbers("R", "S")

    def signed(candidate: bytes) -> bool:
        return values.host("verify", key, candidate, signature).accepted

    for candidate in (digest, message):
        if len(candidate) == len(digest) and signed(candidate):
            record.group.hash_confirmed = True
            return candidate
    if found := hashes.identify(message, signed):
        raise record.error(f"this signature was made with {found}, in a section for {name}")
    doubt = f"no signature here holds with {name}: they are of another hash, or damaged"
    record.group.doubts.append(record.error(doubt))
    record.group.doubts_borne = 1 if label else 0  # a mistyped signature shows no likeness
    return digest


def _verification(values: Values, message: bytes, label: str | None, valid: bool) -> Trial:
    digest = _digest(values, message, label, valid)
    inputs = values.point("Q", valid), digest, values.numbers("R", "S", valid=valid)
    return values.trial("verify", inputs, Answer((), valid))


def _signing(
    values: Values, message: bytes, label: str | None, deterministic: bool = False
) -> list[Trial]:
    """Without the secret, a signature still tests verification."""
    record, digest = values.record, _digest(values, message, label, valid=True)
    key, signature = values.point("Q"), values.numbers("R", "S")
    forged, changed = flipped(signature, -1), f"{record.title}, with a bit of s changed"
    found = [
        values.trial("verify", (key, digest, signature), Answer(())),
        values.trial("verify", (key, digest, forged), Answer.refusal(), changed),
    ]
    if record.has("d"):
        inputs, signed = (values.numbers("d"), digest), Answer((signature,))
        found.append(values.key_pair("d", "Q"))
        if record.has("k"):
            found.append(values.trial("sign", (*inputs, values.numbers("k")), signed))
        if len(digest) in HASHES and (
            deterministic or values.host("sign_rfc6979", *inputs) == signed
        ):
            found.append(values.trial("sign_rfc6979", inputs, signed))
    return found


def _validation(values: Values, valid: bool) -> Trial:
    return values.trial("validate", (values.point("Q", valid),), Answer((), valid))


def trials(record: Record) -> list[Trial] | None:
    """A section names the curve, and any hash."""
    curve = section_curve(record)
    if not curve or not record.names & {"msg", "result", "d"}:
        return None
    values = Values(record, named_curve(curve))
    if record.has("Msg"):
        last = record.sections[-1].rpartition(",")[2]
        message, label = record.hex("Msg"), None if last == curve.lower() else last
        if record.has("Result"):
            return [_verification(values, message, label, record.verdict("Result"))]
        if record.group.has_verdicts:
            raise record.error("this case has no `Result`")
        return _signing(values, message, label)
    if record.has("Result"):
        return [_validation(values, record.verdict("Result"))]
    return [values.key_pair("d", "Q")]


def acvp(record: Record, algorithm: str, mode: str) -> list[Trial] | None:
    if algorithm not in ("ECDSA", "DETECDSA") or mode not in SIGNATURE_MODES:
        return None
    values = Values(record, named_curve(record.text("curve")))
    if mode == "keygen":
        return [values.key_pair("d", "q")]
    if mode == "keyver":
        return [_validation(values, record.flag("testPassed"))]
    if record.text("conformance", "") or record.text("randomValue", ""):
        raise LackingError("with the randomised hashing of SP 800-106")
    message, label = record.hex("message"), record.text("hashAlg")
    if mode == "sigver":
        return [_verification(values, message, label, record.flag("testPassed"))]
    return _signing(values, message, label, deterministic=algorithm == "DETECDSA")
