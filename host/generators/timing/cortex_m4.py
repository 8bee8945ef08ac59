"""The Cortex-M4 without wait states, where only a load or a store depends on what precedes it."""

from itertools import pairwise
from typing import Any

from generators.asm.instruction import Code, Instruction
from generators.timing import rules_of

_EXECUTE, _LOAD, _LOAD_START, _STORE, _STORE_DRAIN, _ADDRESS_WAIT = (
    int(rules_of("cortex-m4")[name]["cycles"])
    for name in ("execute", "load", "load-start", "store", "store-drain", "address-wait")
)


def cycles_after(first: Instruction[Any], second: Instruction[Any]) -> int:
    if not second.place:
        return _EXECUTE
    waits = second.place.base in first.writes
    if first.is_load:
        return _LOAD + _LOAD_START * waits if second.is_load else _STORE * waits
    own = _LOAD + _LOAD_START + _STORE_DRAIN * first.is_store if second.is_load else _STORE
    return own + _ADDRESS_WAIT * waits


def cycles(code: Code) -> int:
    return sum(cycles_after(*pair) for pair in pairwise([Instruction("nop", [], []), *code]))
