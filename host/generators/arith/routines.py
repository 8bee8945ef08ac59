"""Field operations as functions that take pointers."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from generators.arith.prime_field import Element, PrimeField
from generators.asm.instruction import FRAME, Place, Word
from generators.compile.scalar.function import ALL, ScalarFunction, count_down
from generators.compile.scalar.program import ScalarProgram
from generators.isa.thumb2 import REGISTERS


class Field(Protocol):
    """What a prime field and an extension of one both offer."""

    prefix: str

    def __init__(self, program: ScalarProgram) -> None: ...
    def at(self, place: Place) -> Element: ...
    def store(self, place: Place, *elements: Element) -> None: ...
    def add(self, a: Element, b: Element, factor: int = 1) -> Element: ...
    def sub(self, a: Element, b: Element) -> Element: ...
    def butterfly(self, a: Element, b: Element) -> tuple[Element, Element]: ...
    def mul(self, a: Element, b: Element) -> Element: ...
    def sqr(self, a: Element) -> Element: ...


@dataclass(frozen=True)
class Routine:
    """The first pointer is for the results. Operands behind one pointer lie side by side."""

    field: type[Field]
    name: str
    contract: str
    formula: Callable[..., Element | tuple[Element, ...]]  # of the field and the operands
    pointers: Sequence[int]  # for each operand, the register with its address
    registers: int = ALL  # where fewer will do, fewer need saving

    def compile(self, saves_registers: bool = True) -> ScalarFunction:
        program = ScalarProgram(pointers_may_alias=True)
        field, result = self.field(program), program.pointer(0)
        places = [
            program.pointer(register) + 32 * self.pointers[:index].count(register)
            for index, register in enumerate(self.pointers)
        ]
        made = self.formula(field, *map(field.at, places))
        field.store(result, *(made if isinstance(made, tuple) else [made]))
        name = f"{self.field.prefix}_{self.name}{'' if saves_registers else '_unsaved'}"
        function = ScalarFunction(name, self.contract, saves_registers=saves_registers)
        return function.add(program, registers=self.registers if saves_registers else ALL)

    def wrapper(self) -> ScalarFunction:
        return ScalarFunction.wrapper(f"{self.field.prefix}_{self.name}", self.contract, REGISTERS)


def repeated_squaring(kind: type[PrimeField]) -> ScalarFunction:
    """The element stays in registers from one squaring to the next."""
    result, count, registers = FRAME, FRAME + 4, range(4, 4 + kind.size)
    start, step, end = (ScalarProgram() for _ in range(3))

    start.store(start.argument(0), result)
    start.store(start.argument(2), count)
    start.leave(registers, kind(start).at(start.pointer(1)).limbs)
    step.leave(registers, kind(step).sqr(kind(step).argument(registers)).limbs)
    end.store_all(kind(end).argument(registers).limbs, Place(Word(home=result)))

    contract = "r = a^(2^count), for count >= 1"
    function = ScalarFunction(f"{kind.prefix}_sqr_times", contract, local_bytes=8)
    return function.add(start, "1:", step, *count_down(count), end)
