"""The equations of one claim, which can be worked out on integers, polynomials or terms."""

import ast
import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from math import comb, gcd
from typing import Any, NamedTuple

from curvebench.errors import UnknownNameError
from curvebench.proof.claims import expressions
from curvebench.proof.claims.expressions import Complex
from curvebench.proof.claims.types import Member

MOST_DEGREE, MOST_TERMS = 1024, 10_000_000


class Quotient(NamedTuple):
    """The right side of a result that has no modulus."""

    dividend: Any
    bits: int


@dataclass(frozen=True)
class _Shape:
    """Stands in for an element while a formula is checked, and keeps it to a size that will do."""

    degree: int
    unknowns: frozenset[str]

    def __add__(self, other: "_Shape | int") -> "_Shape":
        return self._joined(other, max)

    def __mul__(self, other: "_Shape | int") -> "_Shape":
        return self._joined(other, operator.add)

    __radd__ = __sub__ = __rsub__ = __add__
    __rmul__ = __mul__

    def __neg__(self) -> "_Shape":
        return self

    def signed(self, bits: int) -> "_Shape":
        return self

    def _joined(self, other: "_Shape | int", degree_of: Callable[[int, int], int]) -> "_Shape":
        if isinstance(other, int):
            return self
        degree, unknowns = degree_of(self.degree, other.degree), self.unknowns | other.unknowns
        if degree > MOST_DEGREE or comb(degree + len(unknowns), degree) > MOST_TERMS:
            raise ValueError(
                f"its degree is over {MOST_DEGREE}, or it may have over {MOST_TERMS:,} terms"
            )
        return _Shape(degree, unknowns)


def _signed(x: Any, bits: int) -> Any:
    if isinstance(x, int) or not isinstance(bits, int) or not 1 <= bits <= 64:
        raise ValueError("signed() takes a number in memory, and 1 to 64 bits")
    return x.signed(bits)


def _inverse(number: int, modulus: int) -> int:
    if not (isinstance(number, int) and isinstance(modulus, int) and gcd(number, modulus) == 1):
        raise ValueError("inverse() takes a whole number, and a modulus that it is coprime to")
    return pow(number, -1, modulus)


_FIELD_FUNCTIONS = {"conjugate()": lambda z: Complex.of(z).conjugate()}
_INTEGER_FUNCTIONS = {"inverse()": _inverse, "signed()": _signed}


class Formula:
    """On the left of `=`, an element is what the routine leaves, and on the right what it was
    given. Any other name on the left is an abbreviation for the lines below."""

    def __init__(self, text: str, members: Mapping[str, Member]) -> None:
        self._equations, self._members = expressions.equations(text), members
        moduli = {member.type.modulus for member in members.values()}
        if text and len(moduli) != 1:
            raise ValueError("the arguments' types must all have one modulus, or all have none")
        self.p = next(iter(moduli), None) or 0

    def results(self, given: Callable[[str], Any], case: Mapping[str, int]) -> dict[str, Any]:
        """`given` has the value of each element, and its lowest limb as `name.lowest`."""
        known: dict[str, Any] = {**(_FIELD_FUNCTIONS if self.p else _INTEGER_FUNCTIONS), **case}

        def names(name: str) -> Any:
            if name in self._members or name.removesuffix(".lowest") in self._members:
                return given(name)
            if name not in known:
                raise UnknownNameError("name", name, [*list(self._members)[:12], *known])
            return known[name]

        results = {}
        for left, right in self._equations:
            name = expressions.path(left, names)
            if name in results or name in case:
                raise ValueError(f"{name} already has a value")
            if name in self._members:
                results[name] = self._result(right, names)
            elif isinstance(left, ast.Name) and not any(
                m.startswith(f"{name}.") for m in self._members
            ):
                known[name] = expressions.value(right, names, self.p)
            else:
                raise UnknownNameError("element", name, list(self._members)[:12])
        return results

    def _result(self, right: ast.expr, names: expressions.Names) -> Any:
        if self.p:
            return expressions.value(right, names, self.p)
        if not (isinstance(right, ast.BinOp) and isinstance(right.op, ast.FloorDiv)):
            return Quotient(expressions.value(right, names), 0)
        divisor = expressions.value(right.right, names)
        if not isinstance(divisor, int) or divisor.bit_count() != 1 or divisor < 0:
            raise ValueError("a result can be divided only by a power of two")
        return Quotient(expressions.value(right.left, names), divisor.bit_length() - 1)

    def check(self, cases: Sequence[Mapping[str, int]]) -> tuple[list[str], list[str]]:
        """Tries the formula on stand-ins. Gives the elements that it reads, and those it gives."""
        read: set[str] = set()

        def given(name: str) -> Any:
            if name not in self._members and self.p:
                raise ValueError(f"{name} is for numbers without a modulus")
            read.add(name.removesuffix(".lowest"))
            real, imaginary = (_Shape(1, frozenset([name + part])) for part in ("", " i"))
            return Complex(real, imaginary) if self.p and self._members[name].type.complex else real

        results = [self.results(given, case) for case in cases]
        if not results[0] or any(each.keys() != results[0].keys() for each in results):
            raise ValueError(
                "`gives` must give a value to an element, and to the same in each case"
            )
        for name, result in results[0].items():
            if isinstance(result, Complex) and not self._members[name].type.complex:
                raise ValueError(f"{name} is not complex, but its value is")
        return [name for name in self._members if name in read], list(results[0])
