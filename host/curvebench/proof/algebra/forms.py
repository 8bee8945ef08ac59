"""Linear forms over the integers, and the variables that they are in.

A variable is an input, a product of two variables, a quotient by a power of two, or a name for a
form. Every equation here is exact, and every interval holds for all inputs.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from math import gcd
from typing import NamedTuple

ONE = 0  # the variable whose value is 1
Coefficients = dict[int, int]  # by variable; none is zero


class Form(NamedTuple):
    coefficients: Coefficients
    low: int
    high: int

    @property
    def is_constant(self) -> bool:
        return self.low == self.high

    @property
    def offset(self) -> int:
        return self.coefficients.get(ONE, 0)

    @property
    def key(self) -> frozenset[tuple[int, int]]:
        return frozenset(self.coefficients.items())

    def within(self, low: int, high: int) -> Form:
        """With a further interval that is known to hold."""
        low, high = max(low, self.low), min(high, self.high)
        return constant(low) if low == high else Form(self.coefficients, low, high)

    def plus(self, offset: int) -> Form:
        return combine((1, self), (offset, UNIT))

    def over(self, divisor: int) -> Form:
        """For a positive divisor of every coefficient."""
        assert all(c % divisor == 0 for c in self.coefficients.values())
        coefficients = {v: c // divisor for v, c in self.coefficients.items()}
        return Form(coefficients, -(-self.low // divisor), self.high // divisor)


def constant(value: int) -> Form:
    return Form({ONE: value} if value else {}, value, value)


UNIT = constant(1)


def combine(*parts: tuple[int, Form]) -> Form:
    """The sum of each factor times its form."""
    total: Coefficients = {}
    low = high = 0
    for factor, form in parts:
        if factor == 1 and not total:
            total = dict(form.coefficients)
        else:
            add_to(total, factor, form.coefficients)
        ends = factor * form.low, factor * form.high
        low, high = low + min(ends), high + max(ends)
    return Form(total, low, high)


def add_to(total: Coefficients, factor: int, coefficients: Coefficients) -> None:
    for variable, coefficient in coefficients.items():
        if value := total.get(variable, 0) + factor * coefficient:
            total[variable] = value
        else:
            total.pop(variable, None)


class Division(NamedTuple):
    """dividend = remainder + 2^bits quotient"""

    dividend: Form
    bits: int
    remainder: int  # a variable
    quotient: Form
    centre: int  # what was added to the dividend to round it; the remainder starts that far below 0


@dataclass(slots=True)
class Variable:
    low: int
    high: int
    address: int | None  # of the instruction that made it
    name: str = ""  # of an input, or of a value that there is no rule for
    factors: tuple[int, int] | None = None
    definition: Coefficients | None = None  # in older variables
    division: Division | None = None  # of which it is the quotient or the remainder
    word: Form | None = None  # of which a quotient is a part
    counted: bool = False  # whether the solver should go through its few values one by one


class Variables(list[Variable]):
    def __init__(self) -> None:
        super().__init__([Variable(1, 1, None)])
        self.address: int | None = None
        self.products: dict[tuple[int, int], int] = {}
        self._names: dict[object, Form] = {}

    def new(self, low: int, high: int, name: str = "") -> int:
        self.append(Variable(low, high, self.address, name))
        return len(self) - 1

    def form(self, variable: int) -> Form:
        return Form({variable: 1}, self[variable].low, self[variable].high)

    def unknown(self, low: int, high: int, name: str) -> Form:
        return self.form(self.new(low, high, name))

    def bounded(self, coefficients: Coefficients) -> Form:
        """The form, with the interval that those of its variables give."""
        low = high = 0
        for variable, c in coefficients.items():
            ends = self[variable]
            low += c * (ends.low if c > 0 else ends.high)
            high += c * (ends.high if c > 0 else ends.low)
        return Form(coefficients, low, high)

    def tightened(self, form: Form) -> Form:
        return self.bounded(form.coefficients).within(form.low, form.high)

    def expanded(self, form: Coefficients, modulus: int) -> Coefficients:
        """A congruent form, with every definition put in."""
        total = dict(form)
        for variable in range(max(form, default=0), 0, -1):
            if variable in total and (definition := self[variable].definition):
                add_to(total, total.pop(variable), definition)
        return {variable: c for variable, c in total.items() if c % modulus}

    def as_bit(self, form: Form) -> tuple[Form, int] | None:
        """If the form has just two values: a form that is 0 or 1, and the step between them."""
        step = gcd(*(c for v, c in form.coefficients.items() if v != ONE))
        if not step or form.high - form.low != step or (form.low - form.offset) % step:
            return None
        return form.plus(-form.low).over(step), step

    def is_quotient(self, variable: int) -> bool:
        division = self[variable].division
        return division is not None and division.remainder != variable

    def has_products(self, variables: Iterable[int]) -> bool:
        return any(self[variable].factors for variable in variables)

    def multiply(self, a: Form, b: Form) -> Form:
        """Multiplies out. A factor that has products of its own gets a name first."""
        if a.is_constant or b.is_constant:
            return combine((a.low, b) if a.is_constant else (b.low, a))
        a, b = (self._named(x) if self.has_products(x.coefficients) else x for x in (a, b))
        total: Coefficients = {}
        for u, c in a.coefficients.items():
            add_to(total, c, {self._product(u, v): d for v, d in b.coefficients.items()})
        return Form(total, *_corners(a, b))

    def _product(self, u: int, v: int) -> int:
        pair = (u, v) if u < v else (v, u)
        if pair[0] == ONE:
            return pair[1]
        if pair not in self.products:
            self.products[pair] = self.new(*_corners(self[u], self[v]))
            self[-1].factors = pair
        return self.products[pair]

    def _named(self, form: Form) -> Form:
        form = form.over(common := gcd(*form.coefficients.values()))
        if form.key not in self._names:
            self._names[form.key] = self.unknown(form.low, form.high, "")
            self[-1].definition = form.coefficients
        return combine((common, self._names[form.key]))


def _corners(a: Form | Variable, b: Form | Variable) -> tuple[int, int]:
    ends = a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high
    return min(ends), max(ends)
