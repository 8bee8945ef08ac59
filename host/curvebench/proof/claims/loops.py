"""The general state at the head of a counted loop, for proofs by induction.

In that state some cells hold the counter, some hold elements, some are as they were on first
arrival, and the rest may hold anything. One trial pass guesses which are which, and `pass_once`
proves that a pass keeps the shape.
"""

from collections.abc import Mapping, Sequence

from curvebench.proof.claims import elements
from curvebench.proof.claims.elements import Element
from curvebench.proof.claims.file import Claim
from curvebench.proof.claims.types import Number
from curvebench.proof.execution.machine import Cell, Machine
from curvebench.proof.execution.program import Program
from curvebench.proof.refusal import Unproved, require
from curvebench.proof.terms import Term

_BRANCHES = ("b", "bne", "bge", "bpl", "bhs")


def find_head(program: Program, routine: str) -> int:
    """Where the longest backward branch goes."""
    address = start = program.entry(routine)
    spans = []
    while address < start + program.functions[routine].size:
        try:
            instruction = program.instruction(address)
        except Unproved:  # constants may follow the code
            break
        if instruction.name in _BRANCHES:
            target = int(instruction.operands[0].removeprefix("#"), 0)
            spans += [(address - target, target)] * (start < target <= address)
        address += instruction.size
    require(spans, "no loop was found between its symbol and the end that .size gives")
    return max(spans)[1]


class Loop:
    def __init__(
        self, machine: Machine, routine: str, count: Term, trial_count: Term, step: int = -1
    ) -> None:
        """Runs the machine to the head, where the counter should be `count`."""
        self.head, self._first, self._step = find_head(machine.program, routine), machine, step
        require(not machine.run(until=self.head), "it returns without entering its loop")
        counters = [cell for cell, value in machine.cells.items() if value is count]
        trial = machine.copy()
        trial.cells |= dict.fromkeys(counters, trial_count)
        trial.run(until=self.head)
        self._counters = [cell for cell in counters if trial.cells.get(cell) is trial_count + step]
        require(self._counters, "nothing counts the passes of its loop", self.head)
        self._kept = {c: value for c, value in machine.cells.items() if trial.cells.get(c) == value}
        self._places: Mapping[str, tuple[Number, Sequence[Cell]]] = {}

    def hold(self, places: Mapping[str, tuple[Number, Sequence[Cell]]]) -> None:
        """Says which cells hold elements."""
        held = [cell for _, cells in places.values() for cell in cells]
        apart = len({*held, *self._counters}) == len(held) + len(self._counters)
        require(apart, "the loop's elements overlap each other or its counter")
        self._kept = {cell: value for cell, value in self._kept.items() if cell not in held}
        self._places = places

    def hold_as_claimed(self, claim: Claim) -> None:
        self.hold(
            {n: (k, elements.located(k, at, self._first)) for n, (k, at) in claim.held.items()}
        )

    def cells(self, name: str) -> Sequence[Cell]:
        return self._places[name][1]

    def at(self, counter: Term) -> Machine:
        machine = self._first.copy()
        machine.cells = dict(self._kept)
        self.set_counter(machine, counter)
        return machine

    def set_counter(self, machine: Machine, counter: Term) -> None:
        machine.cells |= dict.fromkeys(self._counters, counter)

    def pass_once(self, machine: Machine, counter: Term) -> None:
        require(not machine.run(until=self.head), "it leaves its loop too soon", machine.address)
        for cell, value in (
            self._kept | dict.fromkeys(self._counters, counter + self._step)
        ).items():
            require(machine.cells.get(cell) == value, f"the loop loses {cell}", self.head)

    def put_unknowns(self, machine: Machine) -> dict[str, Element]:
        return {n: elements.put_unknown(machine, n, *place) for n, place in self._places.items()}

    def read(self, machine: Machine) -> dict[str, Element]:
        return {name: elements.read(machine, *place) for name, place in self._places.items()}
