"""Thumb-2 with NEON, by the compiler of generators.neon."""

from collections.abc import Sequence

from generators.neon.listing import ALL, PREAMBLE, compiled, render
from generators.neon.program import Program
from generators.nist.dual.target import Block


class Armv7:
    name = "armv7"
    condition = "__arm__"
    preamble = PREAMBLE
    comment = "@"
    width = 4
    pointers: Sequence[str] = ("r0", "r1", "r2", "r3", "r4", "r5")
    saved_bytes = 6 * 4 + 8 * 8 + 8
    back = "bx lr"

    def register(self, index: int, lanes: int) -> str:
        return f"q{index}" if lanes == 4 else f"d{2 * index}"

    def compile(
        self, program: Program, frame_start: int, tries: Sequence[tuple[int, int]]
    ) -> Block:
        steps, end = compiled(program, ALL, frame_start, tries)
        return Block(render(steps, ("r12", "r7", "r8")), end)

    def enter(self, arguments: int, frame_bytes: int) -> list[str]:
        return [
            "push {r4-r8, lr}",
            *["ldrd r4, r5, [sp, #24]"] * (arguments > 4),
            "mov r6, sp",
            f"sub r12, r6, #{frame_bytes + 64}",
            "bic r12, r12, #15",
            "mov sp, r12",
            "vstmdb r6!, {d8-d15}",
        ]

    def leave(self, frame_bytes: int) -> list[str]:
        return ["vldmia r6!, {d8-d15}", "mov sp, r6", "pop {r4-r8, pc}"]

    def repeat(self, label: str) -> list[str]:
        return ["subs r1, r1, #1", f"bne {label}"]
