"""Key agreement on the NIST curves: the CDH primitive, and the schemes of SP 800-56A built on it.

A case may be marked as failing for a fault in a key, in Z, or in what is derived from Z. Only a
bad key is the operations' to refuse. So the host judges each key of such a case, and works out Z.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from curvebench.families.nist.values import Values, named_curve, section_curve
from curvebench.kat import hashes
from curvebench.kat.records import LackingError, Record
from curvebench.kat.trials import Trial
from curvebench.operation import Answer, Inputs

# The names of our secret, our public key and the peer's. The ephemeral ones come first, as in Z.
Names = Sequence[tuple[str, str, str]]
_CAVP: Names = [(f"d{kind}IUT", f"Q{kind}IUT", f"Q{kind}CAVS") for kind in ("e", "s", "")]
_ACVP: Names = [
    (f"{kind}PrivateIut", f"{kind}PublicIut", f"{kind}PublicServer")
    for kind in ("ephemeral", "static")
] + [("privateIut", "publicIut", "publicServer")]


@dataclass(frozen=True)
class _Case(Values):
    names: Names

    def _present(self, column: int, suffix: str = "") -> list[str]:
        found = [row[column] for row in self.names]
        return [name for name in found if self.record.has(name + suffix)]

    def exchanges(self, valid: bool) -> Sequence[Inputs]:
        """A party with one key uses it against both of the other's."""
        secrets = [self.numbers(name, valid=valid) for name in self._present(0)]
        peers = [self.point(name, valid) for name in self._present(2, "x")]
        if not secrets or not peers:
            wanted = " or ".join(f"`{row[2]}x`" if secrets else f"`{row[0]}`" for row in self.names)
            raise self.record.error(f"this case has no {wanted}")
        return [(secrets[0], peers[0]), (secrets[-1], peers[-1])][: max(len(secrets), len(peers))]

    def stated(self, name: str) -> list[bytes]:
        """Z, with a part per exchange. P-521's may have more leading zeros than it needs."""
        record, curve, count = self.record, self.curve, len(self.exchanges(True))
        if count == 1:
            return [self.numbers(name)]
        z = record.hex(name)
        if len(z) < 2 * curve.size:
            raise LackingError("with two keys but one part in Z, as in MQV")
        halves = z[: len(z) // 2], z[len(z) // 2 :]
        return [half.lstrip(b"\0").rjust(curve.size, b"\0") for half in halves]

    def passing(self, parts: Sequence[bytes]) -> list[Trial]:
        exchanges = zip(self.exchanges(True), parts, strict=True)
        return [self.trial("ecdh", inputs, Answer((z,))) for inputs, z in exchanges] + [
            self.key_pair(secret, key)
            for secret, key, _ in self.names
            if self.record.has(secret, f"{key}x")
        ]

    def failing(self, reason: str) -> list[Trial]:
        keys = [self.point(name, False) for side in (1, 2) for name in self._present(side, "x")]
        bad = [key for key in keys if not self.host("validate", key).accepted]
        if not bad and re.search(r"PKV|public key", reason, re.IGNORECASE):
            raise self.record.error("this case is said to have a bad public key, but has none")
        return [self.trial("validate", (key,), Answer.refusal()) for key in bad] + [
            self.trial("ecdh", inputs, self.host("ecdh", *inputs))
            for inputs in self.exchanges(False)
        ]

    def behind_hash(self, name: str, label: str) -> list[bytes]:
        """Z, where the file gives only its digest."""
        record = self.record
        parts = [self.host("ecdh", *inputs).outputs[0] for inputs in self.exchanges(True)]
        if hashes.digest(hashes.named(label), b"".join(parts)) != record.hex(name):
            raise record.error(f"`{name}` is not the {label} of the secret that these keys share")
        return parts


def trials(record: Record) -> list[Trial] | None:
    if not any(record.has(secret) or record.has(f"{peer}x") for secret, _, peer in _CAVP):
        return None
    if not (curve := section_curve(record)):
        raise LackingError("in a section that names no NIST curve")
    case = _Case(record, named_curve(curve), _CAVP)
    if re.search(r"(full|onepass) ?mqv", record.heading):
        raise LackingError("for MQV")
    if record.has("Result") and not record.verdict("Result"):
        return case.failing(record.text("Result"))
    return case.passing(case.stated("Z" if record.has("Z") or record.has("Result") else "ZIUT"))


def acvp(record: Record, algorithm: str, _: str) -> list[Trial] | None:
    if not algorithm.startswith("KAS-ECC"):
        return None
    curve = record.text("domainParameterGenerationMode", "") or record.text("curve")
    case = _Case(record, named_curve(curve), _ACVP)
    if "mqv" in record.text("scheme", "").lower():
        raise LackingError("for MQV")
    if not any(record.has(secret) for secret, _, _ in _ACVP):
        raise LackingError("without a private key")
    if not record.flag("testPassed", None if record.text("testType", "") == "VAL" else "true"):
        return case.failing(record.text("testCaseDisposition", ""))
    if record.has("z"):
        return case.passing(case.stated("z"))
    for name, label in (("hashZ", "hashFunctionZ"), ("hashZIut", "hashAlg")):
        if record.has(name):
            return case.passing(case.behind_hash(name, record.text(label)))
    raise LackingError("with neither Z nor its hash")
