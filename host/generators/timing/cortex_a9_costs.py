"""What each instruction costs on a Cortex-A9. docs/timing-model-a9.md explains the table."""

import functools
import re
from dataclasses import replace
from typing import Any, NamedTuple

from generators.asm.instruction import Instruction
from generators.isa import neon32
from generators.timing.rules import rules_of

RULES = rules_of("cortex-a9")


class Cost(NamedTuple):
    unit: str
    cycles: int  # to issue
    memory: int  # cycles for which it keeps the path to the cache
    reads: list[int]  # the cycle, counted from 1, in which each input is needed
    results: list[int]  # the cycle in which each output is made


def _outline(each: Instruction[Any]) -> str:
    """The operation and the shapes of its operands, as the table's patterns expect them."""
    operation = neon32.meaning(each).operation
    if not operation.startswith("v"):
        shapes = ["r"] * len(each.operands) + ["[]"] * bool(each.place)
    elif each.place and len(each.cells) == 4:
        return f"{operation[:3]}1.32 list []"
    else:
        operands = each.outputs if each.outputs[1:] else each.operands
        shapes = ["dq"[len(halves) - 1] for halves in operands] + ["[]"] * bool(each.place)
    if each.lane is not None:
        shapes[-1] = "lane"
    if each.suffix:
        shapes.append("#" if each.suffix[0] == "#" else "shift" if " " in each.suffix else "r")
    return " ".join([operation, *shapes])


@functools.cache
def _rule(outline: str) -> dict[str, str]:
    for rule in RULES.values():
        if re.fullmatch(rule["matches"], outline):
            return rule
    raise ValueError(f"no rule of the Cortex-A9 prices `{outline}`")


def _as_tuned(each: Instruction[Any]) -> Instruction[Any]:
    """Two departures from the table, with which the committed schedules were tuned."""
    if each.mnemonic in ("vmov", "vmvn"):  # taken to need its input a cycle early, as VNEG does
        return replace(each, mnemonic="vneg.s32")
    if each.mnemonic.startswith("vshl") and not each.suffix:  # taken to shift by a constant
        return replace(each, inputs=each.inputs[:1], suffix="#1")
    return each


@functools.lru_cache(maxsize=4096)
def cost_of(each: Instruction[Any]) -> Cost:
    """Transfers are coarser than in the table. A q register is needed with its first half and made
    with its last, and it costs the cycle for misalignment unless it is aligned to all 16 bytes."""
    each = _as_tuned(each)
    outline, doublewords = _outline(each), len(each.cells) // 2
    rule, misaligned = _rule(outline), each.place and each.place.alignment < 8 * doublewords
    letters = {"q": 1 + (" q" in outline), "n": doublewords, "u": bool(misaligned)}

    def total(terms: str, i: int = 1) -> int:
        return sum(int((letters | {"i": i}).get(term, term or 0)) for term in terms.split("+"))

    # An input that the table does not list is needed with the last that it does.
    stages = rule["reads"].split()
    places = [*range(each.tied), *range(len(each.outputs), len(each.operands))]
    reads = [total(stages[at if stages[at:] and stages[at] != "-" else -1]) for at in places]
    results = [total(stage, doublewords) for stage in rule["results"].split()]
    return Cost(rule["unit"], total(rule["cycles"]), total(rule["memory"]), reads, results)
