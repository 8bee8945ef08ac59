"""The schedulers' costs come from the tables of the timing models."""

import runpy

import pytest

from generators import timing
from generators.asm.instruction import Instruction
from generators.isa.thumb2 import parse
from generators.timing import cortex_a9, cortex_m4


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        (["ldr r0, [sp, #0]", "ldr r1, [sp, #4]", "str r0, [sp, #8]"], 3),
        (["ldr r0, [sp, #0]", "ldr r1, [r0, #4]", "str r2, [r1, #0]"], 5),
        (["str r0, [sp, #0]", "ldr r1, [sp, #4]"], 4),
        (["add r0, r0, #4", "str r1, [r0, #0]"], 3),
    ],
)
def test_what_a_cortex_m4_access_costs_after_another_instruction(lines, expected):
    assert cortex_m4.cycles([*map(parse, lines)]) == expected


def with_a_price_changed(module, monkeypatch, core, rule, cycles):
    table = timing.rules_of(core)
    table[rule]["cycles"] = cycles
    monkeypatch.setattr(timing, "rules_of", {core: table}.get)
    return runpy.run_path(module.__file__)


def test_a_changed_price_reaches_the_schedulers(monkeypatch):
    m4 = with_a_price_changed(cortex_m4, monkeypatch, "cortex-m4", "load-start", "7")
    assert m4["cycles"]([parse("ldr r0, [sp, #0]")]) == 8
    monkeypatch.undo()
    a9 = with_a_price_changed(cortex_a9, monkeypatch, "cortex-a9", "neon-select", "q+5")
    assert a9["cost_of"](Instruction("vbit", [(0, 1)], [(0, 1), (2, 3), (4, 5)], 1)).cycles == 7


def test_an_instruction_without_a_price_is_refused():
    with pytest.raises(ValueError, match="prices `udiv r r r`"):
        cortex_a9.cost_of(parse("udiv r0, r1, r2"))
