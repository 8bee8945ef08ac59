"""GF(p) and GF(p^2) for p = 2^127 - 1 as steps of a NEON program, after Longa's FourQNEON.

A row is five d registers: signed limbs in radix 2^26 of two elements of GF(p), one in each lane.
An element of GF(p^2) is a row with its real part in the low lane. As 2^130 = 8, a product of limbs
that lands past the top comes back in at the bottom, times 8. The program checks every bound.
"""

from collections.abc import Callable, Sequence

from generators.arith.rows import Row, Rows, row_of
from generators.asm.instruction import Place
from generators.compile.vector.bounds import Range, exactly, unsigned
from generators.compile.vector.program import VectorProgram
from generators.compile.vector.vectors import Scalar, Vector, join

Factor = Sequence[Vector | Scalar]

WIDTHS = (26, 26, 26, 26, 23)
ELEMENT_BYTES = 48

_ROOM = (26, 26, 26, 26, 24)  # a stored component may be as large as 2 p
# What every public routine gives and takes: backend.h.
TIGHT = [Range(-(2**13), 2**bits + 2**13) for bits in _ROOM]
# What a square takes, and a product: sums and differences of a few tight elements.
SQUARABLE = [limb + limb for limb in TIGHT]
LOOSE = [Range(-3 * (2**bits + 2**14), 3 * (2**bits + 2**14)) for bits in _ROOM]


def lane(row: Row, index: int) -> list[Scalar]:
    return [limb[index] for limb in row]


class Components(Rows):
    """Arithmetic in GF(p), on both lanes at once."""

    groups, usual = (slice(0, 2), slice(2, 4), slice(4, 5)), TIGHT

    def __init__(self, program: VectorProgram, chains: int = 1) -> None:
        super().__init__(program)
        self._chains = chains

    def extended(self, a: Row) -> Row:
        """The row and then 8 times its upper limbs, so that index -j is limb 5 - j times 8."""
        return [*a, *row_of(self.program.shl(part, 3) for part in (a[1], join(a[2], a[3]), a[4]))]

    def column(
        self, index: int, a: Factor, extended: Factor, total: Vector | None = None, sign: int = 1
    ) -> Vector:
        """The total, plus or minus a column of the product. One factor may be scalars."""
        terms = []
        for i, limb in enumerate(a):
            x, y = limb, extended[index - i]
            x, y = (y, x) if isinstance(x, Scalar) else (x, y)
            assert isinstance(x, Vector)
            terms.append((x, y))
        return self.program.dot(terms, total, sign)

    def reduce(self, column: Callable[[int], Vector]) -> Row:
        """Carries the 64-bit columns. Each is asked for as late as it can be."""
        return self._one_chain(column) if self._chains == 1 else self._two_chains(column)

    def _one_chain(self, column: Callable[[int], Vector]) -> Row:
        """3, 4, 0, 1, 2, and into what is left of 3 and 4: the low 49 bits of c3 + 2^26 c4."""
        p, c3, c4 = self.program, column(3), column(4)
        top = p.add(p.shl(c3, 15, wrap=True), p.shl(c4, 41, wrap=True), wrap=True)
        top = p.shr(top.as_unsigned(), 15)
        onward, limbs = p.sra(c4, c3, 26), []
        for index in range(3):
            onward = p.sra(column(index), onward, WIDTHS[index - 1])
            limbs.append(p.narrow(onward, wrap=True))
        top = p.sra(top, onward, 26)
        return [*self._masked([*limbs, p.narrow(top, wrap=True)]), p.narrow(top, 26)]

    def _two_chains(self, column: Callable[[int], Vector]) -> Row:
        """0, 1, 2, 3, 4 beside 3, 4, 0, 1: more steps, but each chain fills the other's waits."""
        p, c = self.program, {index: column(index) for index in (3, 0, 4, 1, 2)}
        for turn, index in enumerate((3, 0, 4, 1, 2, 0, 3)):
            onward, spare = (index + 1) % 5, 64 - WIDTHS[index]
            c[onward] = p.sra(c[onward], c[index], WIDTHS[index])
            if turn < 4:  # more is carried into these, and the others are masked once narrow
                c[index] = p.shr(p.shl(c[index], spare, wrap=True).as_unsigned(), spare)
        low, high = (p.narrow(c[index], wrap=True) for index in (2, 3))
        first = p.low_bits(p.narrow(c[0], wrap=True), 26)
        return [first, p.narrow(c[1]), *p.low_bits(join(low, high), 26).split(), p.narrow(c[4])]

    def _masked(self, limbs: Row) -> Row:
        """The four lower limbs."""
        return row_of(self.program.low_bits(join(*limbs[at]), 26) for at in self.groups[:2])

    def tighten(self, a: Row) -> Row:
        """One carry out of every limb at once."""
        p = self.program
        kept = [*self._masked(self.each(p.copy, a)), p.and_(a[4], p.constant(2**23 - 1, 2))]
        return [p.sra(kept[i], a[i - 1], WIDTHS[i - 1]) for i in range(5)]

    def product(self, a: Row, b: Row) -> Row:
        extended = self.extended(b)
        return self.reduce(lambda index: self.column(index, a, extended))

    def square(self, a: Row) -> Row:
        twice, extended = self.add(a, a), self.extended(a)

        def column(index: int) -> Vector:
            pairs = [(i, j) for i in range(5) if i <= (j := (index - i) % 5)]
            return self.program.dot(
                (a[i] if i == j else twice[i], extended[index - i]) for i, j in pairs
            )

        return self.reduce(column)

    def unpack(self, low: Vector, high: Vector) -> Row:
        """From a q register of four 32-bit words for each lane."""
        p = self.program
        even, odd = p.trn(low, high)
        words = [even.low, odd.low, even.high, odd.high]
        limbs = [p.copy(words[0])]
        limbs += [p.sli(p.shr(words[i - 1], 32 - 6 * i), words[i], 6 * i) for i in (1, 2, 3)]
        return [*self._masked(limbs), p.shr(words[3], 8)]

    def pack(self, a: Row) -> tuple[Vector, Vector]:
        """The least residues, as `unpack` takes them.

        Adding p makes every limb positive, and folding the top leaves some v below 2 p. Then
        q = (v + 1) >> 127 is 1 if v >= p and else 0, and v - q p is the low 127 bits of v + q.
        """
        p = self.program
        ones = [p.constant(2**bits - 1, 2) for bits in WIDTHS[3:]]
        v = [p.add(limb, ones[index // 4]) for index, limb in enumerate(a)]
        v[0], v[4] = p.sra(v[0], v[4], 23), p.and_(v[4], ones[1])
        assert min(x.low for limb in v for x in limb.lanes) >= 0
        assert sum(limb.lanes[0].high << 26 * i for i, limb in enumerate(v)) < 2**128 - 2
        carry = p.constant(1, 2)
        for limb, bits in zip(v, WIDTHS, strict=True):
            carry = p.shr(p.add(limb, carry), bits)
        for index, bits in enumerate(WIDTHS):
            v[index] = p.add(v[index], carry)
            carry = p.shr(v[index], bits)
        v[4] = p.and_(v[4], ones[1])
        # Each insertion overwrites the carry that the lower limb has passed on.
        words = [p.sli(p.shr(v[i], 6 * i) if i else v[0], v[i + 1], 26 - 6 * i) for i in range(4)]
        return p.trn(join(words[0], words[2]), join(words[1], words[3]))


class Elements(Components):
    """Arithmetic in GF(p^2)."""

    def times_i(self, a: Row) -> Row:
        return [
            self.program.ext(minus, plus, 1) for minus, plus in zip(self.neg(a), a, strict=True)
        ]

    def conjugate(self, a: Row) -> Row:
        swapped = self.each(self.program.rev, a)
        negated = self.neg(swapped)
        return [self.program.ext(x, minus, 1) for x, minus in zip(swapped, negated, strict=True)]

    def mul(self, a: Row, b: Row) -> Row:
        """a Re(b) + i a Im(b), in 50 multiplications."""
        ia, extended = self.times_i(a), self.extended(b)
        real, imaginary = lane(extended, 0), lane(extended, 1)
        return self.reduce(lambda k: self.column(k, ia, imaginary, self.column(k, a, real)))

    def sqr(self, a: Row) -> Row:
        """(a0 + a1) (a0 - a1) beside 2 a0 a1, in 25."""
        p = self.program

        def lowered(limbs: Vector) -> Vector:
            moved = p.shr(limbs.view(64).as_unsigned(), 32).view(32)
            return moved.assume(*(x for high in limbs.lanes[1::2] for x in (high, exactly(0))))

        sums = self.add(self.each(p.rev, a), [p.dup(limb[0]) for limb in a])
        return self.product(sums, self.sub(a, self.each(lowered, a)))

    def load_stored(self, place: Place) -> Row:
        return self.unpack(*(self.program.load(place + at, [unsigned(32)] * 4) for at in (0, 16)))
