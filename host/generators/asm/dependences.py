"""The order that any schedule must keep, and the registers that it needs."""

from collections import Counter
from collections.abc import Collection, Hashable
from typing import Any

from generators.asm.instruction import FLAGS, Code, Instruction, Semantics


def predecessors(code: Code, meaning: Semantics) -> dict[Instruction[Any], set[Instruction[Any]]]:
    """For each instruction, those that write what it uses, or read what it overwrites. All flags
    count as one register."""
    writer: dict[Hashable, Instruction[Any]] = {}
    readers: dict[Hashable, list[Instruction[Any]]] = {}
    before = {}
    for each in code:
        _, also_reads, also_writes, _ = meaning(each)
        reads = {*each.needs, *(FLAGS if name in FLAGS else name for name in also_reads)}
        writes = {*each.writes, *(FLAGS if name in FLAGS else name for name in also_writes)}
        (writes if each.is_store else reads).update(each.cells)
        before[each] = {writer[name] for name in reads | writes if name in writer}
        before[each].update(reader for name in writes for reader in readers.pop(name, []))
        for name in reads - writes:
            readers.setdefault(name, []).append(each)
        writer.update(dict.fromkeys(writes, each))
    return before


class Pressure:
    """Which registers are in use, as the instructions are taken in any order."""

    def __init__(self, code: Code, results: Collection[Hashable]) -> None:
        self._uses = Counter(register for each in code for register in {*each.needs, *each.writes})
        self._uses.update(results)
        self.live = set(results)
        for each in reversed(code):
            self.live = self.live.difference(each.writes).union(each.needs)

    def growth(self, each: Instruction[Any]) -> int:
        return sum((self._uses[r] > 1) - (r in self.live) for r in {*each.needs, *each.writes})

    def take(self, each: Instruction[Any]) -> None:
        for register in {*each.needs, *each.writes}:
            self._uses[register] -= 1
            (self.live.add if self._uses[register] else self.live.discard)(register)

    def peak(self, code: Code) -> int:
        """The most that these would need, if they were taken next. An output that nothing reads
        needs a register too, for a moment."""
        live, left, most = set(self.live), self._uses.copy(), 0
        for each in code:
            left.subtract({*each.needs, *each.writes})
            live = {register for register in live if left[register]}.union(each.writes)
            most = max(most, len(live))
        return most
