"""One call of a claim's routine, on arguments that are as general as the claim allows."""

from collections.abc import Collection, Mapping
from typing import NamedTuple

from curvebench.proof.claims import elements
from curvebench.proof.claims.elements import Element
from curvebench.proof.claims.file import COUNT, Claim
from curvebench.proof.execution.calls import enter
from curvebench.proof.execution.machine import Cell, Machine, Pointer, Region, Trace, Value
from curvebench.proof.execution.program import Program
from curvebench.proof.refusal import Unproved
from curvebench.proof.terms import ONES, Graph, Term


class Setting(NamedTuple):
    """What differs between the calls of one claim."""

    program: Program
    graph: Graph
    trace: Trace
    aliases: Mapping[str, str]
    stack_skew: int


class Call:
    def __init__(
        self, claim: Claim, setting: Setting, inputs: Collection[str], outputs: Collection[str]
    ) -> None:
        self.claim, self._aliases, graph = claim, setting.aliases, setting.graph
        self.words: dict[str, Term] = {}  # the arguments that are not pointers
        arguments: list[Value] = []
        for name, kind in claim.routine.arguments.items():
            if name in claim.layouts:
                arguments.append(Pointer(self._aliases.get(name, name), 0))
                continue
            values = claim.cases.get(name, range(kind == COUNT, ONES + 1))
            self.words[name] = graph.input(name, values[0], values[-1], secret=kind != COUNT)
            arguments.append(self.words[name])
        routine = claim.routine.name
        self.machine = enter(
            setting.program, routine, arguments, graph, setting.trace, setting.stack_skew
        )

        for name, layout in claim.layouts.items():
            region = self.machine.regions.setdefault(self._aliases.get(name, name), Region(0, 1))
            region.size = max(region.size, layout.size)
            region.alignment = max(region.alignment, layout.alignment)
        for name in (*outputs, *claim.routine.spoils):
            for cell in self.cells(name):
                assert isinstance(cell, Pointer)
                self.machine.regions[cell.region].writable.add(cell.offset)

        self.inputs: dict[str, Element] = {}
        for name in inputs:
            kind_of_name, cells = claim.members[name].type, self.cells(name)
            if any(cell in self.machine.cells for cell in cells):
                self.inputs[name] = self._shared(name)
            else:
                self.inputs[name] = elements.put_unknown(self.machine, name, kind_of_name, cells)

    def _shared(self, name: str) -> Element:
        """An input that lies where an earlier one does. It has that one's ranges."""
        ours = self.claim.members[name].type
        for other, element in self.inputs.items():
            spelling = ("weights", "positions", "montgomery", "stored_times")
            alike = all(getattr(ours, key) == getattr(element.type, key) for key in spelling)
            if alike and self.cells(other) == self.cells(name):
                return element
        raise Unproved(f"{name} overlaps an operand that is spelled in another way")

    def cells(self, name: str) -> list[Cell]:
        member, argument = self.claim.members[name], name.partition(".")[0].partition("[")[0]
        place = Pointer(self._aliases.get(argument, argument), member.offset)
        return elements.in_memory(member.type, place)

    def result(self, machine: Machine, name: str) -> Element:
        return elements.read(machine, self.claim.members[name].type, self.cells(name))
