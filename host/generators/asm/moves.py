"""Moves that are to happen at once, as a series of instructions."""

from collections.abc import Callable

from generators.asm.instruction import Instruction, R


def parallel_move(
    moves: dict[R, R], choose: Callable[[dict[R, R], R | None], Instruction[R]]
) -> list[Instruction[R]]:
    """Each key gets what its value holds now.

    `choose` is given the moves that remain, and the first target that none of them reads, or None
    if only cycles are left. It returns a move or an exchange, which either fills a target or takes
    a value out of the way.
    """
    code = []
    while moves := {to: at for to, at in moves.items() if to != at}:
        ready = next((to for to in moves if to not in moves.values()), None)
        code.append(step := choose(moves, ready))
        holds = dict(zip(step.writes, step.copied, strict=True))
        done = {to for to, at in holds.items() if moves.get(to) == at}
        gone = {at: to for to, at in holds.items() if to not in done or at in holds}
        moves = {to: gone.get(at, at) for to, at in moves.items() if to not in done}
    return code
