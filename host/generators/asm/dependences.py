"""The order that any schedule must keep."""

from collections.abc import Hashable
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
