"""Core instructions among NEON's, for work that is mostly loads and stores.

On a Cortex-A9 they pass the same port as NEON, but one fits in the second cycle of each long
multiplication. Arithmetic on the core runs beside both.
"""

from collections.abc import Sequence

from generators.asm.instruction import Instruction
from generators.timing.cortex_a9 import multiplies


def positions(
    steps: Sequence[Instruction[int]], core: Sequence[Instruction[str]], core_first: bool
) -> list[int]:
    """For each core instruction, how many of the steps go before it. A store to what the steps
    load goes before those loads if `core_first`, and otherwise after them."""
    gaps = [at + 1 for at, step in enumerate(steps) if multiplies(step)]
    loads = [(at, step.cells) for at, step in enumerate(steps) if step.is_load]
    transfers = [each for each in core if each.place]
    pace = min(1, len(gaps) / max(len(transfers), 1))

    found, earliest = [], 0
    for turn, each in enumerate(transfers):
        readers = [at for at, cells in loads if each.is_store and each.cells[0] in cells]
        if core_first:
            found.append(min([gaps[int(turn * pace)], *readers]))
        else:
            earliest = max([earliest, *(at + 1 for at in readers)])
            found.append(max(gaps[int(turn * pace)], earliest))

    # Backwards: a store that is due pulls forward all that precedes it.
    result, at = [], len(steps)
    for each in reversed(core):
        at = min(at, found.pop()) if each.place else at
        result.append(at)
    return result[::-1]
