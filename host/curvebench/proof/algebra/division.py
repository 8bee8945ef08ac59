"""Divides a form by a power of two, rounding down.

The quotient is in general a new variable. A carry cancels only if it is the *same* variable where
it leaves one limb and where it enters the next, and code has many ways to get at one carry. So each
division is first brought to a standard shape, by identities that hold for all integers.
"""

from curvebench.proof.algebra.forms import (
    ONE,
    Division,
    Form,
    Variables,
    add_to,
    combine,
    constant,
)


class Divider:
    def __init__(self, variables: Variables) -> None:
        self._variables = variables
        self._quotients: dict[object, Form] = {}
        self._remainders: dict[object, Form] = {}

    def divide(self, x: Form, bits: int) -> tuple[Form, Form]:
        """The remainder and the quotient."""
        x, unit = self._variables.tightened(x), 1 << bits
        least, most = x.low >> bits, x.high >> bits
        if not bits:
            return constant(0), x
        if least == most:
            return x.plus(-least * unit), constant(least)
        remainder, quotient = self._divide(x, bits)
        return remainder.within(0, unit - 1), quotient.within(least, most)

    def _divide(self, x: Form, bits: int) -> tuple[Form, Form]:
        unit = 1 << bits
        # A function of a form with two values, such as a mask, is linear in it.
        if found := self._variables.as_bit(x):
            bit, step = found
            (q0, r0), (q1, r1) = divmod(x.low, unit), divmod(x.low + step, unit)
            return combine((r1 - r0, bit)).plus(r0), combine((q1 - q0, bit)).plus(q0)

        # (unit whole + rest) / unit = whole + rest / unit
        whole = {v: c // unit if c > 0 else -(-c // unit) for v, c in x.coefficients.items()}
        whole = {v: c for v, c in (whole | {ONE: x.offset // unit}).items() if c}
        if whole:
            multiple = self._variables.bounded(whole)
            remainder, quotient = self.divide(combine((1, x), (-unit, multiple)), bits)
            return remainder, combine((1, quotient), (1, multiple))

        # (small + 2^shift y) / 2^bits = y / 2^(bits - shift), if 0 <= small < 2^shift
        for shift in sorted({_twos(c) for v, c in x.coefficients.items() if v != ONE} - {0})[::-1]:
            small = {v: c for v, c in x.coefficients.items() if _twos(c) < shift and v != ONE}
            low_part = self._variables.bounded(small).plus(x.offset % (1 << shift))
            if low_part.low >= 0 and low_part.high < 1 << shift:
                y = combine((1, x), (-1, low_part)).over(1 << shift)
                remainder, quotient = self.divide(y, bits - shift)
                return combine((1, low_part), (1 << shift, remainder)), quotient

        # If unit - 1 - x = r + unit q, then x = (unit - 1 - r) - unit q.
        mirror = combine((-1, x)).plus(unit - 1).key, bits
        if mirror in self._remainders:
            remainder = combine((-1, self._remainders[mirror])).plus(unit - 1)
            return remainder, combine((-1, self._quotients[mirror]))

        return self._field_of_field(x, bits) or self._new(x, bits)

    def _field_of_field(self, x: Form, bits: int) -> tuple[Form, Form] | None:
        """The low bits of some low bits of y are those of y. Whole words are left as they are."""
        (variable, coefficient), *others = x.coefficients.items()
        source = self._variables[variable].division
        if others or coefficient != 1 or not source or source.remainder != variable:
            return None
        if not bits < source.bits < 32 or source.centre:
            return None
        remainder, quotient = self.divide(source.dividend, bits)
        return remainder, combine((1, quotient), (-(1 << source.bits - bits), source.quotient))

    def _new(self, x: Form, bits: int) -> tuple[Form, Form]:
        variables, own = self._variables, (x.key, bits)
        if own not in self._remainders:
            shapes = {own: 0, **self._other_shapes(x, bits)}
            known = [self._quotients[s].plus(shapes[s]) for s in shapes if s in self._quotients]
            quotient = known[0] if known else variables.unknown(x.low >> bits, x.high >> bits, "")
            for shape, offset in shapes.items():
                self._quotients.setdefault(shape, quotient.plus(-offset))
            # After rounding to nearest, the variable is the signed remainder. Products of those
            # have far shorter intervals.
            centre = x.offset if bits > 1 and x.offset == 1 << bits - 1 else 0
            dividend, remainder = x.plus(-centre), variables.new(-centre, (1 << bits) - 1 - centre)
            made = variables[remainder]
            made.definition = combine((1, dividend), (-(1 << bits), quotient)).coefficients
            made.division = Division(dividend, bits, remainder, quotient, centre)
            made.counted = bits == 1
            if not known:
                variables[remainder - 1].division = made.division
            self._remainders[own] = variables.form(remainder).plus(centre)
        return self._remainders[own], self._quotients[own]

    def _other_shapes(self, x: Form, bits: int) -> dict[object, int]:
        """Other names for the quotient, each with the constant by which it exceeds them."""
        shapes: dict[object, int] = {}
        least = x.low >> bits
        # With two values, it only says whether x has reached a threshold.
        if x.high >> bits == least + 1:
            shapes["is not negative", x.plus(-(least + 1 << bits)).key] = least
        # (y + z / 2^a) / 2^bits = (2^a y + z) / 2^(a + bits)
        inner = [v for v, c in x.coefficients.items() if c == 1 and self._variables.is_quotient(v)]
        if len(inner) == 1 and (source := self._variables[inner[0]].division):
            flat = source.dividend.plus(source.centre).coefficients
            y = {v: c for v, c in x.coefficients.items() if v != inner[0]}
            add_to(flat, 1 << source.bits, y)
            shapes[frozenset(flat.items()), source.bits + bits] = 0
        return shapes


def _twos(number: int) -> int:
    return (number & -number).bit_length() - 1
