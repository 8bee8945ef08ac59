"""List scheduling that keeps to the author's order, and leaves it only to fill a stall."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

from generators.asm.dependences import predecessors
from generators.asm.instruction import Instruction
from generators.isa.neon32 import REGISTERS, meaning
from generators.timing.cortex_a9 import Pipeline


class _Pressure:
    """How many d registers are in use, as steps are taken in any order."""

    def __init__(self, steps: Sequence[Instruction[int]], results: Collection[int]) -> None:
        self._uses = Counter(half for step in steps for half in {*step.reads, *step.writes})
        self._uses.update(results)
        written: set[int] = set()
        self.live: set[int] = set()
        for step in steps:
            self.live.update(set(step.reads) - written)
            written.update(step.writes)

    def growth(self, step: Instruction[int]) -> int:
        halves = {*step.reads, *step.writes}
        return sum((self._uses[half] > 1) - (half in self.live) for half in halves)

    def take(self, step: Instruction[int]) -> None:
        for half in {*step.reads, *step.writes}:
            self._uses[half] -= 1
            (self.live.add if self._uses[half] else self.live.discard)(half)


def schedule(
    steps: Sequence[Instruction[int]],
    window: int,
    slack: int = len(REGISTERS),
    results: Collection[int] = (),
) -> list[Instruction[int]]:
    """A step runs at most `window` places early. When registers are short, the early steps
    together may hold at most `slack` more of them."""
    before, after = predecessors(steps, meaning), defaultdict(list)
    for at, step in enumerate(steps):
        for earlier in before[step]:
            after[earlier].append(at)
    waiting = [len(before[step]) for step in steps]
    ready = [at for at in range(len(steps)) if not waiting[at]]
    pipeline, pressure = Pipeline(), _Pressure(steps, results)
    early: dict[int, int] = {}
    order = []
    while ready:
        first = best = ready[0]
        early = {at: growth for at, growth in early.items() if at > first}
        room = max(slack - sum(early.values()), len(REGISTERS) - 4 - len(pressure.live), 0)
        least = pipeline.stall(steps[first])
        for at in ready[1:]:
            if least == 0 or at > first + window:
                break
            stall = pipeline.stall(steps[at])
            if stall < least and pressure.growth(steps[at]) <= room:
                best, least = at, stall
        chained = next((at for at in ready if pipeline.continues_chain(steps[at])), None)
        if chained is not None and chained <= first + window and not pipeline.stall(steps[chained]):
            best = chained

        early[best] = pressure.growth(steps[best])
        pressure.take(steps[best])
        pipeline.issue(steps[best])
        order.append(steps[best])
        ready.remove(best)
        for later in after[steps[best]]:
            waiting[later] -= 1
            if not waiting[later]:
                insort(ready, later)
    return order


def memory_at_the_ends(steps: Sequence[Instruction[int]]) -> list[Instruction[int]]:
    """Every load first and every store last, for a program that reads nothing it has stored."""
    stored: set[object] = set()
    for step in steps:
        if step.is_load and stored.intersection(step.cells):
            raise ValueError("a load cannot move above the store that it reads")
        stored.update(step.cells if step.is_store else ())
    return sorted(steps, key=lambda step: step.is_store - step.is_load)
