"""The text of a function: its contract, its section, its frame and its lines."""

from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

from generators.asm.instruction import Code, Instruction, Program

Frame = tuple[list[str], list[str]]  # the lines that enter a function, and those that leave it
F = TypeVar("F", bound="Function")


class Block(NamedTuple):
    """A compiled and verified program."""

    code: Code
    lines: list[str]
    frame_end: int  # of its spills
    cycles: int  # an estimate


def line(mnemonic: str, *operands: str, column: int = 12) -> str:
    return f"    {mnemonic:{column - 1}} {', '.join(filter(None, operands))}".rstrip()


def annotated(
    code: Code, text: Callable[[Instruction[Any]], str], marker: str, column: int
) -> list[str]:
    """A line for each instruction, with its comment wherever that changes."""
    lines, comment = [], ""
    for each in code:
        lines.append(text(each))
        if each.comment not in ("", comment):
            lines[-1], comment = f"{lines[-1]:{column}}{marker} {each.comment}", each.comment
    return lines


def block_comment(text: str) -> str:
    return "\n".join(["/*", *(f" * {each}".rstrip() for each in text.splitlines()), " */\n"])


def section(name: str, lines: Sequence[str], alignment: int = 4, exported: bool = True) -> str:
    """A function in a section of its own, so that the linker can leave it out."""
    return "\n".join(
        [
            f'    .section .text.{name}, "ax", %progbits',
            f"    .balign {alignment}",
            *[f"    .global {name}"] * exported,
            f"    .type {name}, %function",
            f"{name}:",
            *lines,
            f"    .size {name}, . - {name}\n",
        ]
    )


class Function:
    """Compiled programs, and lines between them, in a frame that starts with `local_bytes` for the
    author's use. It saves the registers that it changes and a caller expects to keep, unless
    `saves_registers` is false. Each compiler has a subclass."""

    _compiled: Callable[..., Block]  # of a program, the start of its spills, and options
    # From the instruction set: what a line changes, and the frame for those registers and a size.
    _written_by: Callable[[str], Iterable[Hashable]]
    _frame: Callable[[Collection[Hashable], int], Frame]

    def __init__(
        self, name: str, contract: str, local_bytes: int = 0, *, saves_registers: bool = True
    ) -> None:
        self._name, self._contract, self._saves_registers = name, contract, saves_registers
        self._local_bytes = self._frame_bytes = local_bytes
        self._lines: list[str] = []
        self._changed: set[Hashable] = set()
        self.cycles = 0  # an estimate, for each compiled program once

    @classmethod
    def wrapper(cls: type[F], name: str, contract: str, changed: Iterable[Hashable]) -> F:
        """Saves those registers round a call of the routine of that name that saves none."""
        return cls(name, contract).changes(changed).add(f"bl      {name}_unsaved")

    def add(self: F, *parts: Program[Any] | Block | str, **options: Any) -> F:
        """Appends programs, compiled with those options; code that is compiled already; and lines
        that are written by hand, such as labels, loops and calls."""
        for part in parts:
            if isinstance(part, Program):
                part = self._compiled(part, self._local_bytes, **options)
            if isinstance(part, Block):
                self._lines += part.lines
                self._frame_bytes = max(self._frame_bytes, part.frame_end)
                self.changes(register for each in part.code for register in each.writes)
                self.cycles += part.cycles
            elif part.endswith(":"):
                self._lines.append(part)
            else:
                self._lines.append(f"    {part}")
                self.changes(self._written_by(part) if part[0].isalpha() else ())
        return self

    def changes(self: F, registers: Iterable[Hashable]) -> F:
        """For registers that no line shows to change, such as those that a callee does not keep."""
        self._changed.update(registers)
        return self

    def __str__(self) -> str:
        saved = self._changed if self._saves_registers else self._changed & {"lr"}
        enter, leave = self._frame(saved, self._frame_bytes)
        body = section(self._name, [*enter, *self._lines, *leave])
        return f"\n{block_comment(self._contract)}{body}"
