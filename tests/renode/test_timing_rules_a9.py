"""Each rule of renode/cortex-a9/rules.csv, in ARM and in Thumb code run by the real firmware."""

from collections import Counter

import pytest

from curvebench.analysis.profile import take_profile
from curvebench.analysis.trace import read_ledger
from curvebench.errors import CheckError
from curvebench.manifests.boards import find_board
from curvebench.run.subject import Sampling
from curvebench.targets.models import read_rules
from curvebench.validation.snippets import read_snippets
from support import assembly, own_operation, plant, session

RULES = read_rules(find_board("zynq7000"))
EXAMPLES = read_snippets(find_board("zynq7000"))
MODES, TURNS = EXAMPLES.modes, 64
CASES = [(mode, each.code, each.charges) for mode, each in EXAMPLES.cases() if each.charges]
OVERLAPS = [(each.code, each.cycles) for each in EXAMPLES.snippets if each.cycles]
FAR = ".rept 30; mul r1, r1, r1; .endr; .rept 100; mov r2, #0; .endr"
UNPRICED = {
    "exclusive": ("ldrex r2, [r0]", "ldrex"),
    "after_pmcr": ("mrc p15, 0, r1, c9, c12, 0; ldrex r2, [r0]", "ldrex"),
    "perhaps_counter": ("cmp r0, #0; it eq; mrceq p15, 0, r0, c9, c13, 0; ldr r1, [r0]", "mrceq"),
    "root": ("vsqrt.f64 d0, d1", "vsqrt"),
    "system": ("mrc p15, 0, r1, c0, c0, 0", "mrc"),
}


def function(code, turns=TURNS):
    return EXAMPLES.frame.replace(f".rept {TURNS}", f".rept {turns}").replace("{code}", code)


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    bodies = {mode: {f"{mode}_empty": function("")} for mode in MODES}
    for n, (mode, code, _) in enumerate(CASES):
        bodies[mode][f"snippet{n}"] = function(code)
    bodies["thumb"] |= {f"overlap{n}": function(code) for n, (code, _) in enumerate(OVERLAPS)}
    bodies["thumb"] |= {name: function(code, 1) for name, (code, _) in UNPRICED.items()}
    bodies["thumb"] |= {
        "far": function(FAR, 1),
        "fault": "udf #0",
        "stopped": "movs r1, #0; mcr p15, 0, r1, c9, c12, 0; bx lr",
    }
    files = {f"{m}.S": assembly(**bodies[m]).replace(".thumb", f".{m}") for m in MODES}
    operations = "\n".join(own_operation(name) for each in bodies.values() for name in each)
    directory = plant(tmp_path_factory.mktemp("rules") / "snippets", files, operations)
    with session("zynq7000", [directory], also=["portable"], only=["x25519.*"], trace=True) as s:
        yield s


def charges(board, operation):
    board.call(operation)
    by_rule = Counter()
    for (_, rule), cycles in read_ledger(board.target).items():
        by_rule[rule] += cycles
    return by_rule


@pytest.fixture(scope="module")
def frames(board):
    return {mode: charges(board, f"{mode}_empty") for mode in MODES}


def test_every_rule_has_a_test_and_a_source():
    assert {rule for _, _, parts in CASES for rule in parts} | {"wait-decode"} == set(RULES)
    assert all(row["source"] for row in RULES.values() if row["evidence"] != "unverified")


@pytest.mark.parametrize("index", range(len(CASES)), ids=[f"{m}: {c}" for m, c, _ in CASES])
def test_snippet(board, frames, index):
    mode, _, parts = CASES[index]
    charged = charges(board, f"snippet{index}") - frames[mode]
    per_turn = {rule: round(cycles / TURNS) for rule, cycles in charged.items()}
    assert {rule: cycles for rule, cycles in per_turn.items() if cycles} == parts
    assert charged.total() == pytest.approx(TURNS * sum(parts.values()), abs=12)


@pytest.mark.parametrize("index", range(len(OVERLAPS)), ids=[code for code, _ in OVERLAPS])
def test_overlap(board, index):
    cycles = board.call(f"overlap{index}").count - board.call("thumb_empty").count
    assert cycles == pytest.approx(TURNS * OVERLAPS[index][1], abs=12)


def test_the_window_bounds_how_far_work_is_moved(board):
    """Of 100 moves, only those within 24 instructions of the last multiplication hide behind it."""
    cycles = board.call("far").count - board.call("thumb_empty").count
    assert cycles == pytest.approx(30 * 4 + (100 - 24) / 2, abs=3)


@pytest.mark.parametrize("operation", UNPRICED)
def test_an_instruction_without_a_rule_is_an_error(board, operation):
    usual = board.call("snippet0").count
    text = UNPRICED[operation][1]
    with pytest.raises(CheckError, match=f"cannot price `{text}.* in {operation} .*--no-model"):
        board.call(operation)
    assert board.call("snippet0").count == usual


def test_the_unverified_share_is_that_of_the_ledger(board):
    outcome, charged = board.call("far"), charges(board, "far")
    unverified = sum(n for rule, n in charged.items() if RULES[rule]["evidence"] == "unverified")
    assert 0 < outcome.unverified_share == unverified / charged.total()


def test_a_callee_that_stops_the_counter_is_caught(board):
    with pytest.raises(CheckError, match="it stopped the counter"):
        board.call("stopped")


def test_a_count_does_not_depend_on_what_ran_before(board):
    counts = {board.call("overlap0").count, board.call("overlap0", timed=True).count}
    board.call("far")
    counts.add(board.call("overlap0").count)
    with pytest.raises(CheckError, match="faulted"):
        board.call("fault")
    assert counts == {board.call("overlap0").count}


def test_a_profile_accounts_for_every_cycle_of_compiled_code(board):
    profile = take_profile(board.subject("x25519.shared"), Sampling())
    assert sum(profile.ledger.values()) == sum(profile.stacks.values()) == profile.total
    assert board.call("x25519.shared").count == pytest.approx(profile.total, abs=3)
