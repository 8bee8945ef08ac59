"""The rounds of inversion for the `neon` back end. divsteps.h has the mathematics.

NEON applies one round's matrix to (f, d) and (g, e), which stay in its registers. As soon as it has
the low limbs, the integer unit takes the next round's divsteps.
"""

from collections.abc import Iterator, Sequence

from generators.arith.divsteps import Divsteps, take_thirty
from generators.asm.function import Block
from generators.asm.instruction import FRAME, Place, Word
from generators.compile.scalar.program import ScalarProgram
from generators.compile.vector.bounds import Range, exactly, signed
from generators.compile.vector.program import VectorProgram
from generators.compile.vector.vectors import Scalar, Vector
from generators.compile.weave import function_of, woven
from generators.curve25519.neon.field import DIRECTORY
from generators.curve25519.umaal.routines import LIMBS
from generators.isa.neon32 import PREAMBLE

LOW_F, LOW_G, MATRIX, CONSTANTS, ZETA, COUNT, LOCAL_BYTES = 0, 8, 16, 32, 48, 52, 56
STATE = Place("r11")

# In size, f and g never exceed p, nor d and e 11 p. So the top limb, of weight 2^240, is short.
_RANGES = [[signed(30)] * 2] * (LIMBS - 1) + [[signed(20)] * 2]
_ENTRY = Range(-(2**30), 2**30)
# 4 / 19 mod 2^32, then p's lowest limb and its highest, and a word to fill the register.
_CONSTANTS = (4 * pow(19, -1, 2**30) - 2**32, -19, 2**15, 0)
_HOMES = [(f"d{14 + index}", _RANGES[index % LIMBS]) for index in range(2 * LIMBS)]


def _new_limbs(
    program: VectorProgram, row: Vector, old: Sequence[Vector], constants: Sequence[Scalar]
) -> Iterator[Vector]:
    """(row[0] a + row[1] b + m p) / 2^30, where `old` is a and then b."""
    four_over_19, minus_19, top = constants

    def column(i: int) -> Vector:
        return program.mlal(program.mull(old[i], row[0]), old[LIMBS + i], row[1])

    total = column(0)
    low = program.narrow(total, wrap=True)
    multiple = program.emit("vmul.i32", [signed(32)] * 2, [low, four_over_19])
    multiple = program.shr(multiple, 2)
    total = program.mlal(total, multiple, minus_19)  # its low 30 bits come to zero
    for i in range(1, LIMBS):
        products = program.mlal(column(i), multiple, top) if i == LIMBS - 1 else column(i)
        total = program.sra(products, total, 30, rounded=True)
        yield program.shr(program.shl(program.narrow(total, wrap=True), 2, wrap=True), 2)
    yield program.narrow(total, 30, rounded=True).assume(*_RANGES[-1])


def _step(program: ScalarProgram, state: Divsteps, last: bool) -> Divsteps:
    """As the `umaal` back end's, with less latency: no operand is shifted, and g comes first."""
    op, (zeta, f, g, f_row, g_row) = program.op, state
    negative = op("asr", zeta, suffix="#31")
    odd, bit = op("sbfx", g, suffix="#0, #1"), op("and", g, suffix="#1")
    swap = op("and", odd, negative)
    sign = op("orr", swap, bit)
    total = g if last else op("mla", sign, f, g)
    g_row = op("mla", sign, f_row, g_row)
    zeta = op("sub", op("eor", zeta, swap), suffix="#1")
    if not last:
        g, f = op("lsr", total, suffix="#1"), op("mls", swap, total, f)
    return Divsteps(zeta, f, g, op("lsl", op("mls", swap, g_row, f_row), suffix="#1"), g_row)


def _start() -> Block:
    """The first matrix is that of no change."""
    vector, core = VectorProgram(), ScalarProgram()
    for index, (register, ranges) in enumerate(_HOMES):
        vector.result(register, vector.load(STATE + 8 * index, ranges), ranges)
    core.store(core.argument(1), FRAME + COUNT)
    for index, value in enumerate((2**30, 0, 0, 2**30, *_CONSTANTS, -1)):
        core.store(Word(constant=value % 2**32), FRAME + MATRIX + 4 * index)
    return woven(vector, core, LOCAL_BYTES, registers=13)


def _round() -> Block:
    """Leaves the count that remains in r0."""
    vector, core = VectorProgram(), ScalarProgram()
    old = [vector.argument(*home) for home in _HOMES]
    known = vector.load(FRAME + CONSTANTS, [*map(exactly, _CONSTANTS)])
    constants = [known[lane] for lane in range(3)]
    rows = [vector.load(FRAME + MATRIX + at, [_ENTRY] * 2) for at in (0, 8)]
    columns = zip(*(_new_limbs(vector, row, old, constants) for row in rows), strict=True)
    for i, limbs in enumerate(columns):
        for row, limb in enumerate(limbs):
            register, ranges = _HOMES[LIMBS * row + i]
            vector.result(register, limb, ranges)
            if i == 0:
                vector.store(FRAME + (LOW_F, LOW_G)[row], limb, ranges)

    zeta, f, g, count = (Word(home=FRAME + at) for at in (ZETA, LOW_F, LOW_G, COUNT))
    count = core.op("sub", count, suffix="#1")
    core.store(count, FRAME + COUNT)
    core.store(take_thirty(core, FRAME + MATRIX, zeta, f, g, _step), FRAME + ZETA)
    core.result(0, count)
    return woven(vector, core, LOCAL_BYTES, vector_first=range(CONSTANTS), registers=13)


def _finish() -> Block:
    vector = VectorProgram()
    for index, (register, ranges) in enumerate(_HOMES[:LIMBS]):
        vector.store(STATE + 8 * index, vector.argument(register, ranges), ranges)
    return woven(vector, ScalarProgram(), LOCAL_BYTES)


def source() -> str:
    function = function_of(
        "cb_divsteps_in_lanes",
        "See divsteps.c.",
        f"mov         {STATE.base}, r0",
        _start(),
        "1:",
        _round(),
        "cmp         r0, #0",
        "bge         1b",
        _finish(),
    )
    return f"{PREAMBLE}\n#ifndef CB_SMALL{function}#endif\n"


FILES = {f"{DIRECTORY}/divsteps_in_lanes.S": source}
