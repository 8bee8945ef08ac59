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


def compiled(program: ScalarProgram, frame_start: int, registers: int, effort: int) -> Block:
    """On the first so many of thumb2.REGISTERS, with spills from `frame_start` up."""
    ordered = schedule(spill(program, registers), registers, effort)
    code, end = assign(ordered, registers, frame_start)
    verify(code, [program], thumb2.meaning, thumb2.REGISTERS[:registers], range(frame_start, end))
    return Block(code, thumb2.listing(code), end, cycles(code))


class ScalarFunction(Function):
    """Lines that are written by hand must keep word alignment."""

    _written_by, _frame = staticmethod(thumb2.written_by), staticmethod(thumb2.frame)

    def add(
        self, program: ScalarProgram, registers: int = ALL, effort: int = MOVES_PER_ACCESS
    ) -> "ScalarFunction":
        self.include(compiled(program, self._local_bytes, registers, effort))
        return self

    def repeat(self, program: ScalarProgram, count: Place) -> None:
        """Runs the program as often as a word of the frame says, which is at least once."""
        self.lines("1:")
        self.add(program)
        self.count_down(count)

    def count_down(self, count: Place) -> None:
        """Goes back to the label 1 until a word of the frame reaches zero."""
        slot = f"r0, [sp, #{count.offset}]"
        self.lines(f"ldr.n   {slot}", "subs.n  r0, r0, #1", f"str.w   {slot}", "bne.w   1b")

    def call_unsaved(self, name: str) -> None:
        self.changes(thumb2.REGISTERS)
        self.lines(f"bl      {name}")
