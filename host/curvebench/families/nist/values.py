"""The numbers and points of a case on a NIST curve, as the operations take them."""

import re
from dataclasses import dataclass

from curvebench.families.nist.curves import CURVES, Curve
from curvebench.families.nist.operations import OPERATIONS
from curvebench.kat.records import LackingError, Record
from curvebench.kat.trials import Trial, single_call
from curvebench.operation import Answer, Inputs, Operation

_CURVES = {f"P-{curve.bits}": curve for curve in CURVES}


@dataclass(frozen=True)
class Values:
    record: Record
    curve: Curve

    def numbers(self, *names: str, valid: bool = True) -> bytes:
        """In a case that must fail, a number too long to pass becomes the largest that can be
        passed, which is out of range too."""
        largest, values = 256**self.curve.size - 1, list(map(self.record.integer, names))
        for name, value in zip(names, values, strict=True):
            if valid and value > largest:
                raise self.record.error(f"`{name}` does not fit {self.curve.size} bytes")
        return self.curve.pack(*(min(value, largest) for value in values))

    def point(self, name: str, valid: bool = True) -> bytes:
        return b"\4" + self.numbers(f"{name}x", f"{name}y", valid=valid)

    def _operation(self, name: str) -> Operation:
        return OPERATIONS[f"{self.curve.name}.{name}"]

    def host(self, operation: str, *inputs: bytes) -> Answer:
        return self._operation(operation).expected(*inputs)

    def trial(self, operation: str, inputs: Inputs, answer: Answer, name: str = "") -> Trial:
        return single_call(self._operation(operation), name or self.record.title, inputs, answer)

    def key_pair(self, secret: str, point: str) -> Trial:
        return self.trial("keygen", (self.numbers(secret),), Answer((self.point(point),)))


def named_curve(name: str) -> Curve:
    if name.upper() not in _CURVES:
        raise LackingError(f"for the curve {name[:40]}")
    return _CURVES[name.upper()]


def section_curve(record: Record) -> str | None:
    named = re.findall(r"\b[PKB]-[0-9]+\b", " ".join(record.sections).upper())
    return named[-1] if named else None
