"""What the generator needs to know of an instruction set."""

from collections.abc import Hashable, Sequence
from typing import NamedTuple, Protocol

from generators.neon.program import Program


class Block(NamedTuple):
    lines: list[str]
    frame_end: int  # of its spills


class Target(Hashable, Protocol):
    name: str
    condition: str  # for the preprocessor
    preamble: str
    comment: str
    width: int  # how many limbs of one element share a register
    pointers: Sequence[str]  # where a function finds its arguments after `enter`
    saved_bytes: int  # of stack, above the frame
    back: str  # returns from a kernel

    def register(self, index: int, lanes: int) -> str:
        """Its name in a Program, for passing that many 32-bit lanes."""

    def compile(
        self, program: Program, frame_start: int, tries: Sequence[tuple[int, int]]
    ) -> Block:
        """Spills go from `frame_start` up. A try is a window and a slack for the scheduler."""

    def enter(self, arguments: int, frame_bytes: int) -> list[str]:
        """Saves what any block may change, and leaves sp at a frame on a 16-byte boundary."""

    def leave(self, frame_bytes: int) -> list[str]: ...

    def repeat(self, label: str) -> list[str]:
        """Counts the second argument down, and goes to the label unless it reaches zero."""
