"""Expressions over the integers, in which nothing overflows unless the expression says so.

`evaluate` defines what each operation means. Every term also has an interval that holds its value,
whatever the inputs are. Equal expressions are one object, so `is` compares them.
"""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

ONES = 2**32 - 1
BITWISE: dict[str, Callable[[int, int], int]] = {
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
}


class Graph:
    """The terms of one proof. A term's operands are always older than it is."""

    def __init__(self) -> None:
        self.terms: dict[object, Term] = {}
        self.address: int | None = None  # of the instruction that is being executed

    def input(self, name: str, low: int, high: int, secret: bool = True) -> Term:
        """A new unknown."""
        if low == high:
            return self.constant(low)
        term = self.make("input", (), (len(self.terms),), low, high)
        term.name, term.secret = name, secret
        return term

    def constant(self, value: int) -> Term:
        return self.make("constant", (), (value,), value, value)

    def make(
        self, op: str, operands: tuple[Term, ...], numbers: tuple[int, ...], low: int, high: int
    ) -> Term:
        if low == high and op != "constant":
            return self.constant(low)
        key = op, operands, numbers
        if key not in self.terms:
            self.terms[key] = Term(self, op, operands, numbers, low, high)
        return self.terms[key]

    def sum(self, parts: Iterable[tuple[int, Term]], offset: int = 0) -> Term:
        """The offset plus each factor times its term."""
        kept, low, high = [], 0, 0
        for factor, term in parts:
            if term.is_constant or not factor:
                offset += factor * term.low
                continue
            kept.append((factor, term))
            ends = factor * term.low, factor * term.high
            low, high = low + min(ends), high + max(ends)
        if len(kept) == 1 and kept[0][0] == 1:
            term = kept[0][1]
            if term.op == "sum" and term.numbers[1:] == (1,):  # so that (n + 1) - 1 is n
                return self.sum([(1, term.operands[0])], offset + term.numbers[0])
            if not offset:
                return term
        operands, factors = tuple(term for _, term in kept), (factor for factor, _ in kept)
        return self.make("sum", operands, (offset, *factors), low + offset, high + offset)


class Term:
    __slots__ = (
        *("address", "age", "graph", "high", "low", "name", "numbers", "op", "operands"),
        "secret",
    )

    def __init__(
        self,
        graph: Graph,
        op: str,
        operands: tuple[Term, ...],
        numbers: tuple[int, ...],
        low: int,
        high: int,
    ) -> None:
        self.graph, self.op, self.operands, self.numbers = graph, op, operands, numbers
        self.low, self.high, self.age, self.name = low, high, len(graph.terms), ""
        self.secret: bool = any(operand.secret for operand in operands)
        # An overflow is the fault of the instruction that made the value, not of one that reads it.
        reads = op in ("unsigned", "signed") and operands[0].address is not None
        self.address: int | None = operands[0].address if reads else graph.address

    @property
    def is_constant(self) -> bool:
        return self.op == "constant"

    def __add__(self, other: Term | int) -> Term:
        if isinstance(other, int):
            return self.graph.sum([(1, self)], other)
        return self.graph.sum([(1, self), (1, other)])

    def __sub__(self, other: Term | int) -> Term:
        if isinstance(other, int):
            return self + -other
        return self.graph.sum([(1, self), (-1, other)])

    def __neg__(self) -> Term:
        return self * -1

    def __invert__(self) -> Term:
        return -self - 1

    def __mul__(self, other: Term | int) -> Term:
        if isinstance(other, int):
            return self.graph.sum([(other, self)])
        if self.is_constant or other.is_constant:
            return other * self.low if self.is_constant else self * other.low
        ends = [a * b for a in (self.low, self.high) for b in (other.low, other.high)]
        return self.graph.make("product", (self, other), (), min(ends), max(ends))

    __radd__, __rmul__ = __add__, __mul__

    def __rsub__(self, other: int) -> Term:
        return -self + other

    def __lshift__(self, bits: int) -> Term:
        return self * (1 << bits)

    def __rshift__(self, bits: int) -> Term:
        if not bits:
            return self
        return self.graph.make("quotient", (self,), (bits,), self.low >> bits, self.high >> bits)

    def carry(self) -> Term:
        """The same as `>> 32`. The name lets the algebra follow a chain of carry flags."""
        return self.graph.make("carry", (self,), (32,), self.low >> 32, self.high >> 32)

    def unsigned(self, bits: int = 32) -> Term:
        """The low bits, as a number from 0 up."""
        return self._wrapped("unsigned", bits, 0)

    def signed(self, bits: int = 32) -> Term:
        """The low bits, as a number in two's complement."""
        return self._wrapped("signed", bits, -(1 << bits - 1))

    def _wrapped(self, op: str, bits: int, least: int) -> Term:
        turns = self.low - least >> bits
        if turns == self.high - least >> bits:
            return self - (turns << bits) if turns else self
        return self.graph.make(op, (self,), (bits,), least, least + (1 << bits) - 1)

    def field(self, first: int, bits: int) -> Term:
        return (self >> first).unsigned(bits)

    def bitwise(self, op: str, other: Term) -> Term:
        """Of the low 32 bits of both."""
        if op == "and" and other.is_constant:
            return self.graph.sum((1 << at, self.field(at, bits)) for at, bits in runs(other.low))
        a, b = self.unsigned(), other.unsigned()
        if a.is_constant and b.is_constant:
            return self.graph.constant(BITWISE[op](a.low, b.low))
        high = min(a.high, b.high) if op == "and" else 2 ** max(a.high, b.high).bit_length() - 1
        return self.graph.make(op, (a, b), (), 0, high)

    def blend(self, ones: Term, zeros: Term) -> Term:
        """In the low 32 bits: those of `ones` where this mask is set, else those of `zeros`."""
        low, high = min(ones.low, zeros.low, 0), max(ones.high, zeros.high, ONES)
        return self.graph.make("blend", (self.unsigned(), ones, zeros), (), low, high)

    def choose(self, option: Callable[[int], Term]) -> Term:
        """The option that has this term's value as its number."""
        if self.is_constant:
            return option(self.low)
        options = [option(number) for number in range(self.low, self.high + 1)]
        low, high = min(each.low for each in options), max(each.high for each in options)
        return self.graph.make("choice", (self, *options), (self.low,), low, high)


def runs(mask: int) -> list[tuple[int, int]]:
    """Where each run of ones starts in the low 32 bits, and its length."""
    return [(run.start(), len(run[0])) for run in re.finditer("1+", f"{mask & ONES:032b}"[::-1])]


def cone(roots: Iterable[Term], stop: Collection[Term] = ()) -> list[Term]:
    """The terms that the roots depend on, oldest first. It does not look behind those in `stop`."""
    seen, waiting = set(), list(roots)
    while waiting:
        if (term := waiting.pop()) not in seen:
            seen.add(term)
            waiting += () if term in stop else term.operands
    return sorted(seen, key=lambda term: term.age)


def _value(term: Term, x: Sequence[int]) -> int:
    match term.op, term.numbers:
        case "constant", (value,):
            return value
        case "sum", (offset, *factors):
            return offset + sum(factor * each for factor, each in zip(factors, x, strict=True))
        case "product", _:
            return x[0] * x[1]
        case "quotient" | "carry", (bits,):
            return x[0] >> bits
        case "unsigned", (bits,):
            return x[0] % (1 << bits)
        case "signed", (bits,):
            return (x[0] + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)
        case "blend", _:
            return {ONES: x[1], 0: x[2]}.get(x[0], x[1] & x[0] | x[2] & ~x[0] & ONES)
        case "choice", (first,):
            return x[1 + x[0] - first]
    return BITWISE[term.op](*x)


def evaluate(terms: Sequence[Term], inputs: Mapping[Term, int]) -> dict[Term, int]:
    """The value of each term of a cone. An input that is not given takes its least value."""
    values = dict(inputs)
    for term in terms:
        if term not in values:
            operands = [values[operand] for operand in term.operands]
            values[term] = term.low if term.op == "input" else _value(term, operands)
    return values
