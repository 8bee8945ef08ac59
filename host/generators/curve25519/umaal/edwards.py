"""Doubling, addition and the table scan on edwards25519, for the `umaal` back end."""

from generators.arith import edwards
from generators.asm.instruction import Word
from generators.compile.scalar.program import ScalarProgram
from generators.curve25519.field import F25519
from generators.curve25519.umaal.field import DIRECTORY
from generators.isa.thumb2 import PREAMBLE


def _negate(program: ScalarProgram, limb: Word, index: int, mask: Word) -> Word:
    """2 p - t = ~t - 37, which backend_api.h keeps from borrowing."""
    flipped = program.op("eor", limb, mask)
    return flipped if index else program.op("sub", flipped, program.op("and", mask, suffix="#37"))


def source() -> str:
    formulas = (
        f"{edwards.double(F25519, 'cb_edwards_double')}{edwards.add(F25519, 'cb_edwards_add')}"
    )
    scans = "".join(
        f"#{'el' if entries > 1 else ''}if CB_COMB_SCANNED == {entries}"
        f"{edwards.select('cb_edwards_select', entries, _negate)}"
        for entries in (1, 8, 16)
    )
    return (
        f'#include "../comb.h"\n{PREAMBLE}\n#ifndef CB_SMALL{formulas}\n{scans}'
        '#else\n#error "no table scan for this comb"\n#endif\n#endif\n'
    )


FILES = {f"{DIRECTORY}/edwards.S": source}
