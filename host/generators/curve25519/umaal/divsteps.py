"""The kernels of inversion for the `umaal` back end. backend_api.h has the contracts."""

from generators.arith.divsteps import thirty_steps
from generators.asm.instruction import Word
from generators.compile.scalar.function import ScalarFunction
from generators.compile.scalar.program import ScalarProgram, words_at
from generators.curve25519.umaal.field import DIRECTORY
from generators.isa.thumb2 import PREAMBLE

LIMBS = 9


def _apply() -> ScalarFunction:
    program = ScalarProgram()
    op, pair, matrix = program.op, program.pointer(0), words_at(program.pointer(1), 4)
    a, b = words_at(pair, LIMBS), words_at(pair + 4 * LIMBS, LIMBS)
    four, inverse = Word(constant=4), Word(constant=pow(19, -1, 2**32))
    minus_19, top = Word(constant=2**32 - 19), Word(constant=2**15)
    carries: dict[int, Word] = {}
    multiples: dict[int, Word] = {}
    for i in range(LIMBS):
        program.comment(f"column {i}")
        for row in range(2):
            terms = [(matrix[2 * row], a[i]), (matrix[2 * row + 1], b[i])]
            terms += [(carries[row], four)] if i else []
            terms += [(multiples[row], top)] if i == LIMBS - 1 else []
            low, high = program.signed_sum(terms)
            if i == 0:  # the low word comes to zero
                multiples[row] = op("mul", low, inverse)
                _, carries[row] = program.signed_sum([(multiples[row], minus_19)], (low, high))
            else:
                carries[row] = op("add", high, low, suffix="lsr #31")
                program.store(low, pair + 4 * (LIMBS * row + i - 1))
    for row in range(2):
        program.store(op("lsl", carries[row], suffix="#2"), pair + 4 * (LIMBS * row + LIMBS - 1))

    contract = "A matrix times a pair, over 2^30: see backend_api.h."
    return ScalarFunction("cb_divsteps_apply", contract).add(program)


def source() -> str:
    return f"{PREAMBLE}\n#ifndef CB_SMALL{thirty_steps('cb_divsteps_30')}{_apply()}#endif\n"


FILES = {f"{DIRECTORY}/divsteps.S": source}
