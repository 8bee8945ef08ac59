"""The kernels: two products or two squares at once, with their reductions.

A *dual* is a list of d registers, each with a limb of one element in its first lane and the same
limb of another in its second. One multiplying instruction then serves both products, and nothing
ever crosses between the lanes.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache

from generators.compile.vector.bounds import Range
from generators.compile.vector.program import Term, VectorProgram
from generators.compile.vector.vectors import Vector, join
from generators.nist.dual.radix import Radix

Dual = Sequence[Vector]


def _indices(column: int, count: int) -> list[tuple[int, int]]:
    return [(i, column - i) for i in range(count) if 0 <= column - i < count]


def _terms(a: Dual, b: Dual, column: int) -> list[Term]:
    return [(a[i], b[j]) for i, j in _indices(column, len(a))]


def _square_terms(a: Dual, column: int) -> tuple[list[Term], list[Term]]:
    """Those that count twice, and the one or none that counts once."""
    indices = _indices(column, len(a))
    return [(a[i], a[j]) for i, j in indices if i < j], [(a[i], a[i]) for i, j in indices if i == j]


def _horner(p: VectorProgram, *groups: Iterable[Term]) -> Vector:
    """A sum of products, in which each group counts twice as much as the next."""
    total = None
    for group in groups:
        total = total and p.add(total, total)
        for x, y in group:
            total = p.mlal(total, x, y)
    assert total
    return total


def _weave(p: VectorProgram, start: int, middle: int) -> None:
    """Spreads the steps from `start` to `middle` among the later ones, which do not need them."""
    parts = p.steps[start:middle], p.steps[middle:]
    spread = [(i / len(part), step) for part in parts for i, step in enumerate(part)]
    p.steps[start:] = [step for _, step in sorted(spread, key=lambda pair: pair[0])]


@dataclass
class Kernel:
    p: VectorProgram
    radix: Radix
    layout: Sequence[tuple[int, ...]]  # the limbs of a dual that share a register, as results do
    together: int  # columns that are summed at a time, so that they share the limbs they load

    def multiply(self, a: Dual, b: Dual) -> list[Vector]:
        if self.radix.wraps:
            return self._karatsuba(a, b)

        def sums(columns: range) -> list[Vector]:
            totals: dict[int, Vector] = {}
            for i, j in sorted(pair for c in columns for pair in _indices(c, len(a))):
                totals[i + j] = self.p.mlal(totals.get(i + j), a[i], b[j])
            return [totals[c] for c in columns]

        return self._montgomery(sums)

    def square(self, a: Dual) -> list[Vector]:
        p, count = self.p, len(a)

        def folded(column: int) -> Vector:
            twice, once = _square_terms(a, column)
            upper_twice, upper_once = _square_terms(a, column + count)
            return _horner(p, upper_twice, upper_once + twice, once)

        if self.radix.wraps:
            return self._carry_round(lambda k: (folded(k), folded(k + count // 2)))
        return self._montgomery(lambda columns: [_horner(p, *_square_terms(a, c)) for c in columns])

    def _montgomery(self, sums: Callable[[range], list[Vector]]) -> list[Vector]:
        """(t + q p) / 2^(bits count), where `sums` gives columns of t.

        As p = -1 mod 2^bits, a limb of q is the signed low bits of its column. Shifting them to the
        top of the lane cuts them out, and every other limb of p is zero or a power of two with a
        sign. So each term of q p is one shift and accumulate, and takes no multiplication.
        """
        p, bits, count = self.p, self.radix.bits, self.radix.count
        digits = [(place, digit) for place, digit in enumerate(self.radix.prime) if digit][1:]
        assert self.radix.prime[0] == -1
        assert all(abs(digit).bit_count() == 1 for _, digit in digits)
        finished: list[Vector] = []
        q: list[Vector] = []
        limbs: list[Vector] = []

        @cache
        def inverted(i: int) -> Vector:
            """One less than the negative, which a rounding shift makes good."""
            return p.emit("vmvn", q[i].lanes, [q[i]])

        def finish(total: Vector) -> None:
            column = len(finished)
            p.comment(f"reduce column {column}")
            for place, digit in reversed(digits):
                if 0 <= (i := column - place) < count:
                    shift = 65 - bits - abs(digit).bit_length()
                    source = q[i] if digit > 0 else inverted(i)
                    total = p.sra(total, source, shift, rounded=digit < 0)
            if finished:
                total = p.sra(total, finished[-1], bits, rounded=True)
            finished.append(total)
            if column < count:
                q.append(p.shl(total, 64 - bits, wrap=True))
            else:
                limbs.append(p.narrow(total, wrap=True))

        start = len(p.steps)
        for first in range(0, 2 * count - 1, self.together):
            middle = len(p.steps)
            p.comment(f"column {first}")
            totals = sums(range(first, min(first + self.together, 2 * count - 1)))
            _weave(p, start, middle)
            start = len(p.steps)
            for total in totals:
                finish(total)
        return self._cut(limbs, {count - 1: p.narrow(finished[-1], bits, rounded=True)})

    def _karatsuba(self, a: Dual, b: Dual) -> list[Vector]:
        """With t = 2^(bits count / 2), whose square is 2, let the products of the lower halves, the
        upper halves and their sums be L0 + L1 t, H0 + H1 t and M0 + M1 t. Then the whole is

            (v - 2 (u - M1)) + (u - v + M0) t,  where u = L1 - H0 and v = L0 - 2 H1.

        Parts of that may wrap, but it equals the folded schoolbook product, whose bounds hold.
        """
        p, half = self.p, len(a) // 2

        def sum_of(total: Vector | None, x: Dual, y: Dual, column: int, sign: int = 1) -> Vector:
            return p.dot(_terms(x, y, column), total, sign, wrap=True)

        def less_twice(x: Vector, y: Vector) -> Vector:
            return p.sub(p.sub(x, y, wrap=True), y, wrap=True)

        p.comment("the lower halves")
        lower = [sum_of(None, a[:half], b[:half], c) for c in range(2 * half - 1)]
        p.comment("the upper halves")
        u, v = [], []
        for k in range(half - 1):
            v.append(less_twice(lower[k], sum_of(None, a[half:], b[half:], k + half)))
            u.append(sum_of(lower[k + half], a[half:], b[half:], k, -1))
        v.append(lower[half - 1])
        u.append(sum_of(p.constant(0, 2, 64), a[half:], b[half:], half - 1, -1))

        p.comment("the sums of the halves")
        x, y = ([p.add(each[k], each[k + half]) for k in range(half)] for each in (a, b))
        lanes = [
            self.radix.columns([limb.lanes[lane] for limb in a], [limb.lanes[lane] for limb in b])
            for lane in (0, 1)
        ]
        exact: list[tuple[Range, ...]] = list(zip(*lanes, strict=True))

        def columns(k: int) -> tuple[Vector, Vector]:
            high = sum_of(p.sub(u[k], v[k], wrap=True), x, y, k)
            low = less_twice(v[k], sum_of(u[k], x, y, k + half, -1))
            return low.assume(*exact[k]), high.assume(*exact[k + half])

        return self._carry_round(columns)

    def _carry_round(self, columns: Callable[[int], tuple[Vector, Vector]]) -> list[Vector]:
        """Carries along both halves at once, and then from the end of each into the start of the
        other. `columns(k)` gives column k of each."""
        p, bits, half = self.p, self.radix.bits, self.radix.count // 2
        limbs: dict[int, Vector] = {}
        p.comment("column 0 of each half")
        ends = columns(0)
        start = len(p.steps)
        firsts = [p.shr(p.shl(total, 64 - bits, wrap=True), 64 - bits) for total in ends]
        for k in range(1, half):
            middle = len(p.steps)
            p.comment(f"column {k} of each half")
            low, high = columns(k)
            _weave(p, start, middle)
            start = len(p.steps)
            ends = p.sra(low, ends[0], bits, rounded=True), p.sra(high, ends[1], bits, rounded=True)
            limbs[k], limbs[k + half] = (p.narrow(total, wrap=True) for total in ends)

        p.comment("carry round")
        top = p.shr(ends[1], bits, rounded=True)
        firsts = [p.add(p.add(firsts[0], top), top), p.sra(firsts[1], ends[0], bits, rounded=True)]
        exact = {}
        for k, total in zip((0, half), firsts, strict=True):
            limbs[k] = p.narrow(total, wrap=True)
            exact[k + 1] = p.add(self._low_bits(limbs[k + 1]), p.narrow(total, bits, rounded=True))
        return self._cut([limbs[k] for k in range(2 * half)], exact)

    def _low_bits(self, a: Vector) -> Vector:
        """With a sign, so that what they leave behind is the rounded carry."""
        spare = 32 - self.radix.bits
        return self.p.shr(self.p.shl(a, spare, wrap=True), spare)

    def _cut(self, words: Dual, exact: dict[int, Vector]) -> list[Vector]:
        """Limbs from the low words of carried columns, but for those that are given exactly."""
        self.p.comment("cut the limbs")
        return [
            join(*[exact.get(i) or self._low_bits(words[i]) for i in indices])
            if exact.keys() & indices
            else self._low_bits(join(*[words[i] for i in indices]))
            for indices in self.layout
        ]
