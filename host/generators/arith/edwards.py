"""Doubling, addition and table scans on a twisted Edwards curve with a = -1, over any field whose
elements are eight words. The formulas are those of Hisil, Wong, Carter and Dawson.

A point is X, Y, Z, and two factors E and H of T. A table entry is (y + x) / 2, (y - x) / 2, d x y.
"""

from collections.abc import Callable, Sequence

from generators.arith.routines import Field
from generators.asm.instruction import FRAME, Place, Word
from generators.compile.scalar.function import ScalarFunction, count_down
from generators.compile.scalar.program import ScalarProgram

X, Y, Z, E, H = range(0, 160, 32)
SUM, DIFFERENCE, PRODUCT = range(0, 96, 32)
ENTRY_BYTES = 96


def double(kind: type[Field], name: str) -> ScalarFunction:
    program = ScalarProgram()
    field, point = kind(program), Place(Word(home=FRAME))
    x, y, z = (field.at(point + offset) for offset in (X, Y, Z))

    program.comment("(X + Y)^2")
    square = field.sqr(field.add(x, y))
    program.comment("Y^2")
    yy = field.sqr(y)
    program.comment("X^2")
    xx = field.sqr(x)
    program.comment("H = X^2 + Y^2, G = X^2 - Y^2")
    h, g = field.butterfly(xx, yy)
    field.store(point + H, h)
    program.comment("Y = G H")
    field.store(point + Y, field.mul(g, h))
    program.comment("F = G + 2 Z^2")
    f = field.add(g, field.sqr(z), 2)
    program.comment("Z = F G")
    field.store(point + Z, field.mul(f, g))
    program.comment("E = H - (X + Y)^2")
    e = field.sub(h, square)
    field.store(point + E, e)
    program.comment("X = E F")
    field.store(point + X, field.mul(e, f))

    function = ScalarFunction(name, "p = [2^count] p", local_bytes=8)
    return function.add("strd    r0, r1, [sp]", "1:", program, *count_down(FRAME + 4))


def add(kind: type[Field], name: str) -> ScalarFunction:
    program = ScalarProgram()
    field, point, entry = kind(program), program.pointer(0), program.pointer(1)

    program.comment("T = E H")
    t = field.mul(field.at(point + E), field.at(point + H))
    program.comment("C = T d x y")
    c = field.mul(t, field.at(entry + PRODUCT))
    program.comment("G = Z + C, F = Z - C")
    g, f = field.butterfly(field.at(point + Z), c)
    program.comment("Z = F G")
    field.store(point + Z, field.mul(f, g))
    program.comment("Y + X, Y - X")
    total, difference = field.butterfly(field.at(point + Y), field.at(point + X))
    program.comment("A = (Y - X) (y - x) / 2")
    a = field.mul(difference, field.at(entry + DIFFERENCE))
    program.comment("B = (Y + X) (y + x) / 2")
    b = field.mul(total, field.at(entry + SUM))
    program.comment("H = B + A, E = B - A")
    h, e = field.butterfly(b, a)
    field.store(point + H, h)
    field.store(point + E, e)
    program.comment("X = E F")
    field.store(point + X, field.mul(e, f))
    program.comment("Y = G H")
    field.store(point + Y, field.mul(g, h))

    return ScalarFunction(name, "p = p + q").add(program)


def start_scan(program: ScalarProgram, index: Word) -> Word:
    """Sets the flags of SEL if the index is odd, and returns 2^(index / 2)."""
    odd = program.op("sbfx", index, suffix="#0, #1")
    program.op("uadd8", odd, odd)
    return program.op("lsl", Word(constant=1), program.op("lsr", index, suffix="#1"))


def select(
    name: str, entries: int, negate_limb: Callable[[ScalarProgram, Word, int, Word], Word]
) -> ScalarFunction:
    """SEL picks within each pair of entries, and multipliers of 0 and 1 pick among the pairs.

    `negate_limb` gets each limb of the product, its index, and a mask that is set for negation.
    """
    program = ScalarProgram()
    op, result, table = program.op, program.pointer(0), program.pointer(1)
    negate = program.argument(3)
    picks: Sequence[Word] = []
    if entries > 1:
        one_hot = start_scan(program, program.argument(2))
        picks = [op("ubfx", one_hot, suffix=f"#{pair}, #1") for pair in range(entries // 2)]

    def scan(offset: int) -> Word:
        words = [Word(home=table + ENTRY_BYTES * entry + offset) for entry in range(entries)]
        total = words[0]
        for pair, pick in enumerate(picks):
            chosen = op("sel", words[2 * pair + 1], words[2 * pair])
            total = op("mla", chosen, pick, total) if pair else op("mul", chosen, pick)
        return total

    program.comment("negation exchanges the sum and the difference")
    for offset in range(0, 32, 4):
        total, difference = scan(SUM + offset), scan(DIFFERENCE + offset)
        gap = op("sub", difference, total)
        program.store(op("mla", gap, negate, total), result + SUM + offset)
        program.store(op("mls", gap, negate, difference), result + DIFFERENCE + offset)

    program.comment("and negates the product")
    mask = op("rsb", negate, suffix="#0")
    for limb in range(8):
        offset = PRODUCT + 4 * limb
        program.store(negate_limb(program, scan(offset), limb, mask), result + offset)

    return ScalarFunction(name, f"r = +-table[index], reading all {entries} entries").add(program)
