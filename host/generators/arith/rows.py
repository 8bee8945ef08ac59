"""Rows of five d registers, which hold ten signed limbs, as steps of a NEON program."""

from collections.abc import Callable, Iterable, Sequence

from generators.asm.instruction import Place
from generators.compile.vector.bounds import Range
from generators.compile.vector.program import VectorProgram
from generators.compile.vector.vectors import Vector, join

Row = Sequence[Vector]
Limits = Sequence[Range]  # one for each limb, or one for both limbs of each register


def row_of(parts: Iterable[Vector]) -> Row:
    return [half for part in parts for half in part.split()]


class Rows:
    """What needs no carries. A row is handled in three parts: two q registers and a d register."""

    groups: Sequence[slice]  # the d registers of each part
    usual: Limits  # where none are given

    def __init__(self, program: VectorProgram) -> None:
        self.program = program

    def parts(self, a: Row) -> list[Vector]:
        return [join(*a[group]) for group in self.groups]

    def _ranges(self, limits: Limits) -> list[Limits]:
        limits = limits or self.usual
        lanes = [limit for limit in limits for _ in range(10 // len(limits))]
        return [lanes[2 * group.start : 2 * group.stop] for group in self.groups]

    def load(self, place: Place, limits: Limits = ()) -> Row:
        places = [place + 8 * group.start for group in self.groups]
        return row_of(map(self.program.load, places, self._ranges(limits)))

    def store(self, place: Place, a: Row, limits: Limits = ()) -> None:
        for group, ranges in zip(self.groups, self._ranges(limits), strict=True):
            self.program.store(place + 8 * group.start, join(*a[group]), ranges)

    def argument(self, registers: Sequence[str], limits: Limits = ()) -> Row:
        return row_of(map(self.program.argument, registers, self._ranges(limits)))

    def result(self, registers: Sequence[str], a: Row, limits: Limits = ()) -> None:
        for each in zip(registers, self.parts(a), self._ranges(limits), strict=True):
            self.program.result(*each)

    def each(self, operation: Callable[..., Vector], *rows: Row) -> Row:
        return row_of(map(operation, *map(self.parts, rows)))

    def add(self, a: Row, b: Row) -> Row:
        return self.each(self.program.add, a, b)

    def sub(self, a: Row, b: Row) -> Row:
        return self.each(self.program.sub, a, b)

    def neg(self, a: Row) -> Row:
        return self.each(self.program.neg, a)

    def butterfly(self, a: Row, b: Row) -> tuple[Row, Row]:
        return self.add(a, b), self.sub(a, b)

    def transpose(self, a: Row, b: Row) -> tuple[Row, Row]:
        """The low lanes of both, and the high lanes."""
        lows, highs = zip(*map(self.program.trn, self.parts(a), self.parts(b)), strict=True)
        return row_of(lows), row_of(highs)
