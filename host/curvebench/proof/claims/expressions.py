"""The language of claims: lines such as `r = a * b + 121666 * c^2`, with comments after `#`.

Python's parser reads it, but nothing is executed: `value` gives the few constructs their meaning.
"""

from __future__ import annotations

import ast
import operator
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

MOST_CHARACTERS = 10_000
MOST_BITS = 8192  # of a power of integers
MOST_EXPONENT = 64  # of an element
_MOST_BITS_EVER = 1 << 22

Names = Callable[[str], Any]
_OPERATORS: dict[type, Callable[[Any, Any], Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
}


@dataclass(frozen=True)
class Complex:
    """An element of GF(p)(i), where i^2 = -1."""

    real: Any
    imaginary: Any

    @staticmethod
    def of(value: Any) -> Complex:
        return value if isinstance(value, Complex) else Complex(value, 0)

    def conjugate(self) -> Complex:
        return Complex(self.real, -self.imaginary)

    def __add__(self, other: Complex) -> Complex:
        return Complex(self.real + other.real, self.imaginary + other.imaginary)

    def __sub__(self, other: Complex) -> Complex:
        return Complex(self.real - other.real, self.imaginary - other.imaginary)

    def __mul__(self, other: Complex) -> Complex:
        a, b, c, d = self.real, self.imaginary, other.real, other.imaginary
        return Complex(a * c - b * d, a * d + b * c)


class Equation(NamedTuple):
    left: ast.expr
    right: ast.expr


def _parse(text: str) -> list[ast.stmt]:
    if len(text) > MOST_CHARACTERS:
        raise ValueError(f"it is longer than {MOST_CHARACTERS:,} characters")
    lines = "\n".join(line.strip() for line in text.replace("^", "**").splitlines())
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("error")  # which makes a doubtful spelling a SyntaxError
            return ast.parse(lines).body
    except SyntaxError as error:
        line = (error.text or text).strip().replace("**", "^")
        advice = "write products with *" if line.isascii() else "use only ASCII, such as - and *"
        raise ValueError(f"{line[:60]!r} is not a formula; {advice}") from None
    except (RecursionError, MemoryError):
        raise ValueError("it is nested too deeply") from None


def equations(text: str) -> list[Equation]:
    found = []
    for line in _parse(text):
        if not isinstance(line, ast.Assign) or len(line.targets) != 1:
            raise ValueError(f"{_text(line)} is not of the form name = formula")
        found.append(Equation(line.targets[0], line.value))
    return found


def integer(text: str) -> int:
    """The value of a formula without names, such as `2^255 - 19`."""

    def no_names(name: str) -> int:
        raise ValueError(f"{name} is not a number")

    match _parse(text):
        case [ast.Expr(formula)]:
            return int(value(formula, no_names))
    raise ValueError(f"{text[:60]!r} is not a number or a formula for one")


def path(node: ast.expr, names: Names) -> str:
    """What the node names, such as `table[3].x`."""
    match node:
        case ast.Name(name):
            return name
        case ast.Attribute(owner, member):
            return f"{path(owner, names)}.{member}"
        case ast.Subscript(owner, index):
            return f"{path(owner, names)}[{_whole(index, names)}]"
    raise ValueError(f"{_text(node)} is not a name")


def value(node: ast.expr, names: Names, p: int = 0) -> Any:
    """`/` divides mod p. `//` and `%` are for integers."""
    match node:
        case ast.Constant(int(number)):
            return number
        case ast.Name() | ast.Attribute() | ast.Subscript():
            return names(path(node, names))
        case ast.UnaryOp(ast.USub(), operand):
            return _apply(operator.mul, -1, value(operand, names, p))
        case ast.IfExp(condition, yes, no):
            return value(yes if _whole(condition, names) else no, names, p)
        case ast.Call(ast.Name(name), operands, []):
            return names(f"{name}()")(*(value(operand, names, p) for operand in operands))
        case ast.BinOp(base, ast.Pow(), exponent):
            return _power(value(base, names, p), _whole(exponent, names))
        case ast.BinOp(left, ast.Div(), right) if p and _whole(right, names) % p:
            return _apply(operator.mul, value(left, names, p), pow(_whole(right, names), -1, p))
        case ast.BinOp(left, ast.FloorDiv() | ast.Mod() as op, right) if _whole(right, names):
            return _OPERATORS[type(op)](_whole(left, names), _whole(right, names))
        case ast.BinOp(left, ast.Add() | ast.Sub() | ast.Mult() as op, right):
            return _apply(_OPERATORS[type(op)], value(left, names, p), value(right, names, p))
    raise ValueError(f"{_text(node)} has no meaning here")


def _whole(node: ast.expr, names: Names) -> int:
    if not isinstance(number := value(node, names), int):
        raise ValueError(f"{_text(node)} must be a whole number")
    return number


def _apply(function: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
    if isinstance(a, Complex) or isinstance(b, Complex):
        return function(Complex.of(a), Complex.of(b))
    if isinstance(result := function(a, b), int) and result.bit_length() > _MOST_BITS_EVER:
        raise ValueError("a number in it is too large")
    return result


def _power(base: Any, exponent: int) -> Any:
    whole = isinstance(base, int)
    if (
        not 0
        <= exponent
        <= (MOST_BITS // max(base.bit_length() - 1, 1) if whole else MOST_EXPONENT)
    ):
        raise ValueError(f"the exponent {exponent} is negative or too large")
    result = 1
    for _ in range(exponent):
        result = _apply(operator.mul, result, base)
    return result


def _text(node: ast.AST) -> str:
    return repr(ast.unparse(node).replace("**", "^")[:60])
