"""Scalar programs, compiled for a Cortex-M4, as functions."""

from generators.asm.function import Block, Function
from generators.asm.instruction import Place
from generators.asm.verify import verify
from generators.compile.scalar.assign import assign
from generators.compile.scalar.program import ScalarProgram
from generators.compile.scalar.schedule import MOVES_PER_ACCESS, schedule
from generators.compile.scalar.spill import spill
from generators.isa import thumb2
from generators.timing.cortex_m4 import cycles

ALL = len(thumb2.REGISTERS)


def compiled(
    program: ScalarProgram, frame_start: int, registers: int = ALL, effort: int = MOVES_PER_ACCESS
) -> Block:
    """On the first so many of thumb2.REGISTERS, with spills from `frame_start` up."""
    ordered = schedule(spill(program, registers), registers, effort)
    code, end = assign(ordered, registers, frame_start)
    verify(code, [program], thumb2.meaning, thumb2.REGISTERS[:registers], range(frame_start, end))
    return Block(code, thumb2.listing(code), end, cycles(code))


class ScalarFunction(Function):
    """Lines that are written by hand must keep word alignment."""

    _compiled = staticmethod(compiled)
    _written_by, _frame = staticmethod(thumb2.written_by), staticmethod(thumb2.frame)


def count_down(count: Place) -> list[str]:
    """Goes back to the label 1 until a word of the frame reaches zero."""
    slot = f"r0, [sp, #{count.offset}]"
    return [f"ldr.n   {slot}", "subs.n  r0, r0, #1", f"str.w   {slot}", "bne.w   1b"]
