"""The Cortex-A9's NEON unit, which issues one instruction at a time and in order."""

from collections.abc import Iterable

from generators.asm.instruction import Instruction
from generators.timing.cortex_a9_costs import cost_of


def multiplies(step: Instruction[int]) -> bool:
    return cost_of(step).unit == "neon-multiplier"


class Pipeline:
    def __init__(self) -> None:
        self.now = 0
        self._made: dict[int, int] = {}
        self._product: Instruction[int] | None = None  # the last multiplication
        self._memory_free = 0

    def continues_chain(self, step: Instruction[int]) -> bool:
        """The multiplier hands its latest result straight to its own accumulator."""
        last = self._product
        return bool(last and step.tied and last.writes == step.writes and multiplies(step))

    def stall(self, step: Instruction[int]) -> int:
        start, made = max(self.now, self._memory_free if step.place else 0), self._made
        needs = list(zip(step.inputs, cost_of(step).reads, strict=False))
        for operand, stage in needs[self.continues_chain(step) :]:
            for half in operand:
                start = max(start, made.get(half, 0) - stage + 1)
        return start - self.now

    def issue(self, step: Instruction[int]) -> int:
        """Returns the cycle in which it starts."""
        start, cost = self.now + self.stall(step), cost_of(step)
        self.now = start + cost.cycles
        self._made.update(dict.fromkeys(step.writes, start + max(cost.results, default=0)))
        if step.place:
            self._memory_free = start + cost.memory
        if multiplies(step):
            self._product = step
        elif self._product and not set(step.writes).isdisjoint(self._product.writes):
            self._product = None
        return start


def cycles(steps: Iterable[Instruction[int]]) -> int:
    pipeline = Pipeline()
    for step in steps:
        pipeline.issue(step)
    return pipeline.now
