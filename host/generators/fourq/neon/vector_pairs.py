"""Two elements of GF(p^2) across the lanes: a row of real parts and a row of imaginary parts.

Karatsuba's three products then fill both lanes, so two multiplications take 75 vector products
where two of vector_field.py take 100. With c = (a0 + a1) b0,

    a b = c - a1 (b0 + b1) + (c + a0 (b1 - b0)) i.

Only a factor that is no sum of components has room in 32 bits to be extended.
"""

import functools
from dataclasses import dataclass

from generators.arith.rows import Row
from generators.compile.vector.vectors import Vector
from generators.fourq.neon.vector_field import Elements, Factor, lane


@dataclass(frozen=True)
class Pair:
    """Results come back as two elements in the usual form."""

    f: Elements
    real: Row
    imaginary: Row

    @classmethod
    def of(cls, f: Elements, a: Row, b: Row) -> "Pair":
        return cls(f, *f.transpose(a, b))

    def squared(self) -> tuple[Row, Row]:
        f, a0, a1 = self.f, self.real, self.imaginary
        real = f.product(*f.butterfly(a0, a1))
        return f.transpose(real, f.product(f.add(a0, a0), a1))

    def times(self, a: "Pair") -> tuple[Row, Row]:
        """Lane by lane."""
        f = self.f
        common = self._common(f.add(a.real, a.imaginary))
        real = self._onto(common, self._sum, f.extended(a.imaginary), -1)
        return f.transpose(real, self._onto(common, self._difference, f.extended(a.real), 1))

    def scaled(self, a: Row) -> tuple[Row, Row]:
        """Both times one element."""
        f = self.f
        sums = [f.program.padd(a[i], a[min(i + 1, 4)]) for i in (0, 2, 4)]
        common = self._common([sums[i // 2][i % 2] for i in range(5)])
        extended = f.extended(a)
        real = self._onto(common, self._sum, lane(extended, 1), -1)
        return f.transpose(real, self._onto(common, self._difference, lane(extended, 0), 1))

    @functools.cached_property
    def _extended(self) -> Row:
        return self.f.extended(self.real)

    @functools.cached_property
    def _sum(self) -> Row:
        return self.f.add(self.real, self.imaginary)

    @functools.cached_property
    def _difference(self) -> Row:
        return self.f.sub(self.imaginary, self.real)

    def _common(self, sums: Factor) -> dict[int, Vector]:
        return {index: self.f.column(index, sums, self._extended) for index in (3, 4, 0, 1, 2)}

    def _onto(self, common: dict[int, Vector], a: Row, extended: Factor, sign: int) -> Row:
        return self.f.reduce(lambda index: self.f.column(index, a, extended, common[index], sign))
