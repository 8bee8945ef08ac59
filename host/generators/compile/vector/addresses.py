"""Gives each NEON load and store an address that ARMv7 can encode.

VLDR and VSTR take an offset, but move one d register. VLD1 and VST1 move a q register at once, but
take no offset, so a core register must hold the address. Such a register is called a cursor.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from generators.asm.instruction import Instruction, Place
from generators.isa import neon32, thumb2

_AHEAD = 4  # instructions between making an address and using it
_FOLLOW = 6  # transfers that a cursor waits for the next address


def _needs_cursor(step: Instruction[int]) -> Place | None:
    place = step.place
    if place and (len(step.operands[0]) == 2 or place.alignment < 4 or abs(place.offset) >= 1024):
        return place
    return None


def by_offset(steps: Sequence[Instruction[int]]) -> list[Instruction[int]]:
    """With a transfer for each d register, so that no core register changes."""
    pieces = []
    for step in steps:
        if step.place:
            transfer = neon32.load if step.is_load else neon32.store
            pieces += [transfer((h,), step.place + 8 * i) for i, h in enumerate(step.operands[0])]
        else:
            pieces.append(step)
    if any(map(_needs_cursor, pieces)):
        raise ValueError("an address is too far from its base, or too little aligned, for VLDR")
    return pieces


def with_cursors(
    steps: Sequence[Instruction[int]], cursors: Sequence[str]
) -> list[list[Instruction[Any]]]:
    """Each step, after any core instructions that make addresses at that point."""
    groups: list[list[Instruction[Any]]] = [[step] for step in steps]
    addresses = [*filter(None, map(_needs_cursor, reversed(steps)))]
    holds: dict[str, Place | None] = dict.fromkeys(cursors)
    last_use = dict.fromkeys(cursors, -1)
    for at, step in enumerate(steps):
        if not _needs_cursor(step):
            continue
        place, size = addresses.pop(), 4 * len(step.cells)
        soon, following = addresses[-_FOLLOW:], place + size
        cursor = next((name for name in cursors if holds[name] == place), None)
        if cursor is None and place.offset == 0:
            cursor = str(place.base)
        elif cursor is None:
            cursor = min(cursors, key=lambda name: (holds[name] in soon, last_use[name]))
            mnemonic, distance = "add" if place.offset > 0 else "sub", f"#{abs(place.offset)}"
            made = thumb2.instruction(mnemonic, [cursor], [place.base], distance)
            groups[max(last_use[cursor] + 1, at - _AHEAD)].insert(0, made)
        advance = cursor in holds and following in soon
        if cursor in holds:
            holds[cursor], last_use[cursor] = following if advance else place, at
        address = Place(cursor, 0, min(place.alignment, size))
        mnemonic = f"{step.mnemonic[:3]}1.{32 if address.alignment >= 4 else 8}"
        groups[at][-1] = replace(step, mnemonic=mnemonic, suffix="!" * advance, place=address)
    return groups
