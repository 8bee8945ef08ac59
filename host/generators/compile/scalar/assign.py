"""Names the registers and stack slots of straight-line code that is known to fit."""

from collections.abc import Hashable
from dataclasses import replace

from generators.asm.instruction import FRAME, Instruction, Program, Word
from generators.asm.moves import parallel_move
from generators.isa.thumb2 import REGISTERS, instruction


def _moves(wanted: dict[str, str]) -> list[Instruction[str]]:
    def choose(moves: dict[str, str], ready: str | None) -> Instruction[str]:
        if ready:
            return instruction("mov", [ready], [moves[ready]])
        # Only cycles are left, so no register outside them is still to be read.
        spare = next(name for name in REGISTERS if name not in wanted)
        return instruction("mov", [spare], [next(iter(moves.values()))])

    return parallel_move(wanted, choose)


def _renamed(
    code: list[Instruction[str]], arguments: list[str], leaving: dict[str, str]
) -> list[Instruction[str]]:
    """The same code with the results made where they belong, and the arguments moved instead."""
    new = {old: name for name, old in leaving.items()}
    others = [n for n in REGISTERS if n not in new], [n for n in REGISTERS if n not in leaving]
    new |= dict(zip(*others, strict=True)) | {"sp": "sp"}
    return _moves({new[name]: name for name in arguments}) + [
        each.renamed(new.get) for each in code
    ]


def assign(
    program: Program[Word], registers: int, first_slot: int
) -> tuple[list[Instruction[str]], int]:
    """The code, and the offset from SP at which its slots end."""
    last: dict[Hashable, int] = {}
    for at, each in enumerate(program.steps):
        last.update(dict.fromkeys([*each.needs, *each.writes, each.place], at))
    last.update(dict.fromkeys(program.results.values(), len(program.steps)))
    born = {r: at for at, each in reversed(list(enumerate(program.steps))) for r in each.writes}
    reserved_from = {name: born.get(result, 0) for name, result in program.results.items()}
    wanted = {result: name for name, result in program.results.items()}

    names = {word: name for name, word in program.arguments.items() if word in last}
    slots: dict[Hashable, int] = {}
    code, end = [], first_slot
    for at, each in enumerate(program.steps):
        for word in (r for r in each.writes if r not in names):
            busy = [n for r, n in names.items() if last[r] > at or r in each.writes]
            free = [name for name in REGISTERS[:registers] if name not in busy]
            harmless = [n for n in free if reserved_from.get(n, last[word]) >= last[word]]
            names[word] = wanted[word] if wanted.get(word) in free else (harmless or free)[0]
        if each.place and each.place.base == FRAME.base and each.place.offset < 0:
            taken = [offset for slot, offset in slots.items() if last[slot] >= at]
            unused = next(offset for offset in range(first_slot, end + 4, 4) if offset not in taken)
            each = replace(each, place=FRAME + (offset := slots.setdefault(each.place, unused)))
            end = max(end, offset + 4)
        code.append(each.renamed(lambda register: names.get(register, register)))
    leaving = {name: names[word] for name, word in program.results.items()}
    moves = _moves(leaving)
    if len(moves) > len(program.arguments) + 1 and len(wanted) == len(leaving):
        return _renamed(code, list(program.arguments), leaving), end
    return code + moves, end
