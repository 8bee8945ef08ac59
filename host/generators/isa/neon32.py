"""NEON on ARMv7, among Thumb-2. A q register is two d registers, each of which has a name."""

from collections.abc import Collection, Hashable
from typing import Any

from generators.asm.function import Frame, annotated, line
from generators.asm.instruction import Code, Halves, Instruction, Meaning, Place
from generators.isa import thumb2

PREAMBLE = thumb2.PREAMBLE + "    .fpu neon\n"

REGISTERS = range(32)
SCALAR_REGISTERS = range(16)  # those of which a multiplication can take one lane
CALLEE_SAVED = range(8, 16)
CALLER_SAVED = [number for number in REGISTERS if number not in CALLEE_SAVED]
ALL_SAVED = (*thumb2.CALLEE_SAVED, *CALLEE_SAVED)  # of both units


def load(halves: Halves, place: Place) -> Instruction[int]:
    return Instruction("vldr", [halves], [], place=place)


def store(halves: Halves, place: Place) -> Instruction[int]:
    return Instruction("vstr", [], [halves], place=place)


def move(target: Halves, source: Halves) -> Instruction[int]:
    return Instruction("vmov", [target], [source])


def meaning(each: Instruction[Any]) -> Meaning:
    if not each.mnemonic.startswith("v"):
        return thumb2.meaning(each)
    if each.mnemonic in ("vmov", "vswp"):
        return Meaning(each.mnemonic, addend=0)
    return Meaning(each.mnemonic, [each.suffix] * each.suffix[:1].isalpha())  # as in vdup q0, r3


def text(each: Instruction[Any]) -> str:
    if not each.mnemonic.startswith("v"):
        return line(each.mnemonic, *thumb2.operands(each))
    operands = [f"q{x[0] // 2}" if x[1:] else f"d{x[0]}" for x in each.operands]
    if each.lane is not None:
        operands[-1] += f"[{each.lane}]"
    if not (place := each.place):
        return line(each.mnemonic, *operands, each.suffix)
    if each.mnemonic in ("vldr", "vstr"):
        return line(each.mnemonic, *operands, f"[{place.base}, #{place.offset}]")
    halves = ", ".join(f"d{half}" for half in each.operands[0])
    qualifier = f":{8 * place.alignment}" * (place.alignment >= 8)
    return line(each.mnemonic, f"{{{halves}}}", f"[{place.base}{qualifier}]{each.suffix}")


def listing(code: Code) -> list[str]:
    return annotated(code, text, "@", 40)


def aligned(offset: int) -> int:
    """The next place in a frame for a q register."""
    return -(-offset // 16) * 16


def frame(changed: Collection[Hashable], size: int) -> Frame:
    """It lies on a 16-byte boundary."""
    saves = [name for name in thumb2.CALLEE_SAVED if name in changed]
    enter, leave = [], [line("bx", "lr")]
    if saves or "lr" in changed:
        enter.append(line("push", f"{{{', '.join([*saves, 'lr'])}}}"))
        leave = [line("pop", f"{{{', '.join([*saves, 'pc'])}}}")]
    if vectors := [number for number in CALLEE_SAVED if number in changed]:
        span = "{" + "-".join(f"d{n}" for n in sorted({vectors[0], vectors[-1]})) + "}"
        enter.append(line("vpush", span))
        leave.insert(0, line("vpop", span))
    if size := aligned(size):
        # The old SP lies just above the frame, as a distance, which needs no second register.
        enter += [
            line("mov", "r12", "sp"),
            line("and", "r12", "r12", "#12"),
            line("add", "r12", "r12", f"#{size + 16}"),
            line("sub", "sp", "sp", "r12"),
            line("str", "r12", f"[sp, #{size}]"),
        ]
        leave[:0] = [line("ldr", "r12", f"[sp, #{size}]"), line("add", "sp", "sp", "r12")]
    elif "lr" in changed and len(saves) % 2 == 0:
        enter.append(line("sub", "sp", "sp", "#4"))  # a callee expects a multiple of 8
        leave.insert(0, line("add", "sp", "sp", "#4"))
    return enter, leave
