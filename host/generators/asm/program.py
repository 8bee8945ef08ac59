"""Straight-line code, with the registers in which it takes and leaves its values."""

from dataclasses import dataclass, field, replace
from typing import Any, Generic

from generators.asm.instruction import FRAME, Instruction, Place, R


@dataclass(eq=False)
class Program(Generic[R]):
    """With `pointers_may_alias`, two pointers are equal or do not overlap. Without it they do not
    overlap, unless both are only read."""

    steps: list[Instruction[R]] = field(default_factory=list)
    arguments: dict[Any, R] = field(default_factory=dict)  # by the register on entry
    results: dict[Any, R] = field(default_factory=dict)  # by the register on exit
    pointers_may_alias: bool = False
    aliases: set[str] = field(default_factory=set)  # the registers that hold such pointers
    remark: str = ""

    def comment(self, text: str) -> None:
        """Names the steps that follow, in the listing and in errors."""
        self.remark = text

    def located(self, place: Place, register: str) -> Place:
        """A place behind the pointer in a register, with the region that it may share."""
        if not self.pointers_may_alias or register == FRAME.base:
            return place
        self.aliases.add(register)
        return replace(place, region="behind any pointer")
