"""Whole point formulas and table scans as NEON programs. The formulas are those of edwards.py.

Sums and differences are never carried: the ranges of vector_field.py leave room for them.
"""

from collections.abc import Sequence
from typing import NamedTuple

from generators.arith.edwards import DIFFERENCE, ENTRY_BYTES, PRODUCT, SUM
from generators.arith.rows import Row
from generators.asm.instruction import Place
from generators.compile.vector.bounds import Range, unsigned
from generators.compile.vector.vectors import Vector
from generators.fourq.neon.vector_field import ELEMENT_BYTES, LOOSE, Elements
from generators.fourq.neon.vector_pairs import Pair

X, Y, Z, E, H = range(0, 5 * ELEMENT_BYTES, ELEMENT_BYTES)

_STORED = [unsigned(32)] * 3 + [unsigned(31)]


class Completed(NamedTuple):
    """The point (E F, G H, F G), whose T is E H."""

    e: Row
    f: Row
    g: Row
    h: Row


def _doubled(f: Elements, point: Place) -> Completed:
    x, y, z = (f.load(point + offset) for offset in (X, Y, Z))
    f.program.comment("X^2, Y^2")
    total = f.add(x, y)
    xx, yy = Pair.of(f, x, y).squared()
    f.program.comment("H = X^2 + Y^2, G = X^2 - Y^2")
    h, g = f.butterfly(xx, yy)
    f.program.comment("(X + Y)^2, Z^2")
    square, zz = Pair.of(f, total, z).squared()
    f.program.comment("E = H - (X + Y)^2, F = G + 2 Z^2")
    return Completed(f.sub(h, square), f.add(f.add(zz, g), zz), g, h)


def _sides(f: Elements, x: Row, y: Row, entry: Pair) -> tuple[Row, Row]:
    """E and H of a sum, given the entry's difference and sum."""
    f.program.comment("A = (Y - X) (y - x) / 2, B = (Y + X) (y + x) / 2")
    a, b = Pair.of(f, f.sub(y, x), f.add(y, x)).times(entry)
    f.program.comment("E = B - A, H = B + A")
    return f.sub(b, a), f.add(b, a)


def _store(f: Elements, point: Place, p: Completed, *, with_t: bool = True) -> None:
    if with_t:
        f.store(point + E, p.e, LOOSE)
        f.store(point + H, p.h, LOOSE)
    f.program.comment("Y = G H")
    f.store(point + Y, f.mul(p.g, p.h))
    f.program.comment("X = E F, Z = G F")
    x, z = Pair.of(f, p.e, p.g).scaled(p.f)
    f.store(point + X, x)
    f.store(point + Z, z)


def double(f: Elements, point: Place) -> None:
    _store(f, point, _doubled(f, point))


def add(f: Elements, point: Place, entry: Place, *, projective: bool = False) -> None:
    """The scale of a cb_fourq_addend is loaded only if it is used."""
    total, difference, product, scale = (f.load(entry + ELEMENT_BYTES * i) for i in range(4))
    x, y, z = (f.load(point + offset) for offset in (X, Y, Z))
    factors = [f.load(point + offset, LOOSE) for offset in (E, H)]
    e, h = _sides(f, x, y, Pair.of(f, difference, total))
    f.program.comment("T = E H, of the first point")
    t = f.mul(*factors)
    if projective:
        f.program.comment("C = T 2 d T', and Z becomes Z 2 Z'")
        c, z = Pair.of(f, t, z).times(Pair.of(f, product, scale))
    else:
        f.program.comment("C = T d x y")
        c = f.mul(t, product)
    f.program.comment("F = Z - C, G = Z + C")
    _store(f, point, Completed(e, f.sub(z, c), f.add(z, c), h))


def double_and_add(f: Elements, point: Place, entry: Place) -> None:
    """The entry is the pair of its difference and its sum, and then its product."""
    twice = _doubled(f, point)
    f.program.comment("X = E F, Z = G F")
    shared = Pair.of(f, twice.e, twice.g)
    x, z = shared.scaled(twice.f)
    f.program.comment("T = E H, Y = G H")
    t, y = shared.scaled(twice.h)
    real, imaginary, product = (f.load(entry + ELEMENT_BYTES * i) for i in range(3))
    e, h = _sides(f, x, y, Pair(f, real, imaginary))
    f.program.comment("C = T d x y")
    c = f.mul(t, product)
    f.program.comment("F = Z - C, G = Z + C")
    _store(f, point, Completed(e, f.sub(z, c), f.add(z, c), h), with_t=False)


def select(f: Elements, table: Place, entries: int, index: str, negate: str) -> list[Row]:
    """Every entry is read, and vbit halves the candidates once for each bit of the index."""
    p = f.program
    p.comment("a mask for each bit of the index")
    spread = p.broadcast(index, Range(0, entries - 1))
    bits = range(entries.bit_length() - 1)
    masks = [p.shr(p.shl(spread, 31 - bit, wrap=True), 31) for bit in bits]
    flip = p.neg(p.broadcast(negate, Range(0, 1)))

    def scan(place: Place, masks: Sequence[Vector]) -> list[Vector]:
        if not masks:
            return [p.load(place + offset, _STORED) for offset in (0, 16)]
        *rest, mask = masks
        lower, upper = scan(place, rest), scan(place + (ENTRY_BYTES << len(rest)), rest)
        return [p.bit(old, new, mask) for old, new in zip(lower, upper, strict=True)]

    p.comment("the sum and the difference, which negation exchanges")
    total, difference = scan(table + SUM, masks), scan(table + DIFFERENCE, masks)
    changes = [p.and_(p.eor(a, b), flip) for a, b in zip(total, difference, strict=True)]
    first, second = (f.unpack(*map(p.eor, words, changes)) for words in (total, difference))
    p.comment("the product: p minus a stored component is its 127 bits inverted")
    ones = p.ext(flip, p.shr(flip.as_unsigned(), 1), 1)
    product = f.unpack(*(p.eor(words, ones) for words in scan(table + PRODUCT, masks)))
    return [first, second, product]
