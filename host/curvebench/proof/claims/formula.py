"""The equations of one claim, which can be worked out on integers, polynomials or terms."""

import ast
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from curvebench.errors import UnknownNameError
from curvebench.proof.claims import expressions
from curvebench.proof.claims.expressions import Complex
from curvebench.proof.claims.types import Member
from curvebench.proof.terms import Graph, Term


class Quotient(NamedTuple):
    """The right side of a result that has no modulus."""

    dividend: Any
    bits: int


def _signed(x: Term, bits: int) -> Term:
    if not isinstance(x, Term) or not isinstance(bits, int) or not 1 <= bits <= 64:
        raise ValueError("signed() takes a number in memory, and 1 to 64 bits")
    return x.signed(bits)


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "conjugate": lambda z: Complex.of(z).conjugate(),
    "inverse": lambda number, modulus: pow(number, -1, modulus),
    "signed": _signed,
}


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
        known: dict[str, Any] = {**_FUNCTIONS, **case}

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
        graph = Graph()

        def given(name: str) -> Any:
            if name not in self._members and self.p:
                raise ValueError(f"{name} is for numbers without a modulus")
            read.add(name.removesuffix(".lowest"))
            x = graph.input(name, 0, 1)
            return Complex(x, x) if self.p and self._members[name].type.complex else x

        results = [self.results(given, case) for case in cases]
        if not results[0] or any(each.keys() != results[0].keys() for each in results):
            raise ValueError(
                "`gives` must give a value to an element, and to the same in each case"
            )
        for name, result in results[0].items():
            if isinstance(result, Complex) and not self._members[name].type.complex:
                raise ValueError(f"{name} is not complex, but its value is")
        return [name for name in self._members if name in read], list(results[0])
