"""Each rule of renode/cortex-a9/rules.csv, in ARM and in Thumb code run by the real firmware."""

from collections import Counter

import pytest

from curvebench.analysis.profile import take_profile
from curvebench.analysis.trace import read_ledger
from curvebench.errors import CheckError
from curvebench.manifests.boards import find_board
from curvebench.run.subject import Sampling
from curvebench.targets.models import read_rules
from support import assembly, own_operation, plant, session

RULES = read_rules(find_board("zynq7000"))
CORE, NEON, PORT = "wait-core-result", "wait-neon-result", "wait-memory-port"
TURNS = 64

# Instructions, and what each rule charges for one turn of many. Most feed their own next turn, so
# the waits show their latency. r0 points to 64 aligned bytes of stack, and r3 is zero.
SNIPPETS = [
    ("add r1, r1, #1", {"alu": 1}),
    ("add r1, r1, #1; eor r2, r2, r3", {"alu": 1}),
    ("mov r1, #1; mov r2, #1; mov r4, #1; mov r5, #1", {"alu": 2}),
    ("adcs r1, r3, r3; adcs r2, r3, r3", {"alu": 2}),
    ("cmp r1, #0; it eq; moveq r1, r3", {"alu": 2}),
    ("movt r1, #1", {"alu-top": 1}),
    ("add r1, r2, r1, lsl #3", {"alu-shift": 1, CORE: 1}),
    ("lsls r1, r1, r3", {"alu-shift": 1, CORE: 1}),
    ("bfi r1, r2, #3, #4", {"alu-insert": 1, CORE: 1}),
    ("uxtab r1, r1, r2", {"alu-extend-add": 2, CORE: 1}),
    ("uadd8 r2, r1, r3; sel r1, r3, r3", {"alu-parallel": 2}),
    ("mrs r1, apsr; msr apsr_nzcvq, r1", {"status-register": 2}),
    ("nop; nop", {"no-operation": 1}),
    ("b 1f; nop; 1:", {"branch": 1}),
    ("smulbb r1, r1, r2", {"multiply-halves": 2, CORE: 1}),
    ("mla r1, r2, r2, r1", {"multiply": 2, CORE: 2}),
    ("umull r1, r2, r1, r3", {"multiply-long": 3, CORE: 1}),
    ("umull r1, r2, r2, r3", {"multiply-long": 3, CORE: 2}),
    ("smlal r1, r2, r3, r3", {"multiply-accumulate-long": 3, CORE: 2}),
    ("umaal r1, r2, r3, r3; umaal r4, r5, r3, r3", {"umaal": 4}),
    ("umaal r1, r2, r3, r3", {"umaal": 2, CORE: 1}),
    ("umaal r1, r2, r2, r3", {"umaal": 2, CORE: 3}),
    ("ldr r1, [r0]; str r2, [r0, #4]", {"load": 1, "store": 1}),
    ("ldr r1, [r0, r3]; and r3, r1, #0", {"load": 1, "alu": 1, CORE: 2}),
    ("ldrb r1, [r0, r3]; and r3, r1, #0", {"load-slow": 1, "alu": 1, CORE: 3}),
    ("ldr r1, [r0, r3, lsl #2]; and r3, r1, #0", {"load-slow": 1, "alu": 1, CORE: 3}),
    ("ldrb r1, [r0, r3, lsl #2]; and r3, r1, #0", {"load-slowest": 1, "alu": 1, CORE: 4}),
    ("ldrd r4, r5, [r0]; strd r2, r3, [r0]", {"load-pair": 2, "store-pair": 2}),
    ("push {r1, r2, r4}; pop {r1, r2, r4}", {"store-multiple": 2, "load-multiple": 2, CORE: 1}),
    ("ldm r0, {r1, r2, r4, r5}", {"load-multiple": 3}),
    ("pld [r0]", {"preload": 1}),
    ("ldr r1, [r0], #4; ldr r1, [r0, #-4]!", {"load": 2, "wait-write-back": 2}),
    ("vldr d0, [r0]; vstr d0, [r0]", {"vector-load": 1, "vector-store": 1, NEON: 1}),
    ("vpush {d0-d3}; vpop {d0-d3}", {"vector-store-multiple": 4, "vector-load-multiple": 4}),
    ("vld1.32 {d0-d3}, [r0:128]", {"vld1": 2, PORT: 2}),
    ("vld1.32 {d0-d3}, [r0]", {"vld1": 3, PORT: 1}),
    ("vld1.32 {q0}, [r0:128]; vadd.i32 q1, q0, q0", {"vld1": 1, "neon-add": 1}),
    ("vld1.32 {q0}, [r0:128]; vshl.i32 q1, q0, #1", {"vld1": 1, "neon-shift": 1, NEON: 1}),
    ("vld2.32 {d0, d1}, [r0]; vshl.i32 d2, d1, #1", {"vld2": 2, "neon-shift": 1, NEON: 2}),
    ("vld4.32 {d0-d3}, [r0]", {"vld3-vld4": 4}),
    ("vld1.32 {d0[1]}, [r0]", {"vld-lane": 3, NEON: 1}),
    ("vld1.32 {d0[]}, [r0:32]", {"vld-all-lanes": 1}),
    ("vld3.32 {d0[1], d1[1], d2[1]}, [r0]", {"vld-many-lanes": 5, NEON: 1}),
    ("vst1.32 {q0}, [r0:128]", {"vst1": 1, PORT: 1}),
    ("vst2.32 {d0-d3}, [r0:128]", {"vst-interleaved": 4}),
    ("vst2.32 {d0[0], d1[0]}, [r0]", {"vst-lane": 2}),
    ("vst4.32 {d0[0], d1[0], d2[0], d3[0]}, [r0]", {"vst-many-lanes": 3}),
    ("vmov d0, r1, r2; vmov r1, r2, d0", {"move-word": 1, "move-pair": 1, CORE: 1, NEON: 1}),
    ("vmov.32 d0[1], r1", {"move-to-lane": 2, NEON: 1}),
    ("vneg.f64 d0, d0", {"vfp-move": 1}),
    ("vadd.f32 s0, s0, s2", {"vfp-add": 1, NEON: 3}),
    ("vmul.f32 s0, s0, s2", {"vfp-multiply": 1, NEON: 4}),
    ("vmul.f64 d0, d0, d2", {"vfp-multiply-double": 2, NEON: 4}),
    ("vmla.f32 s0, s2, s4", {"vfp-accumulate": 1, NEON: 7}),
    ("vmla.f64 d0, d1, d2", {"vfp-accumulate-double": 2, NEON: 7}),
    ("vmov.f64 d0, d1; veor d2, d3, d3", {"vfp-move": 1, "neon-add": 1, "wait-other-pipeline": 7}),
    ("vadd.f32 q0, q0, q1", {"neon-float": 2, NEON: 3}),
    ("vmla.f32 d0, d1, d2", {"neon-float-accumulate": 1, NEON: 6}),
    ("vadd.i64 q0, q0, q1", {"neon-add": 1, NEON: 1}),
    ("vadd.i64 d0, d0, d2; vadd.i64 d1, d1, d2", {"neon-add": 2}),
    ("vbic.i32 d0, #1", {"neon-add": 1, NEON: 1}),
    ("vsub.i32 q0, q0, q1", {"neon-subtract": 1, NEON: 1}),
    ("vsub.i32 q0, q1, q0", {"neon-subtract": 1, NEON: 2}),
    ("vaddl.s32 q0, d1, d2", {"neon-widen": 1, NEON: 2}),
    ("vhadd.s32 q0, q0, q1", {"neon-halve": 1, NEON: 2}),
    ("vceq.i32 q0, q1, q0", {"neon-compare": 1, NEON: 3}),
    ("vbit d0, d1, d2", {"neon-select": 1, NEON: 1}),
    ("vbit q0, q1, q2", {"neon-select": 2, NEON: 1}),
    ("vcnt.8 q0, q0", {"neon-count": 2, NEON: 1}),
    ("vshr.s64 q0, q0, #26", {"neon-shift": 1, NEON: 2}),
    ("vshl.u32 q0, q0, q1", {"neon-shift-register": 2, NEON: 2}),
    ("vsli.32 q0, q1, #3", {"neon-shift-insert": 2, NEON: 2}),
    ("vrshr.s64 q0, q0, #26", {"neon-shift-round": 1, NEON: 3}),
    ("vrshl.s32 q0, q0, q1", {"neon-shift-round-register": 2, NEON: 3}),
    ("vsra.s64 q0, q1, #26", {"neon-shift-accumulate": 1, NEON: 3}),
    ("vmul.i16 d0, d0, d1", {"neon-multiply-short": 1, NEON: 4}),
    ("vmull.s32 q0, d0, d2", {"neon-multiply": 2, NEON: 4}),
    ("vmull.s32 q0, d2, d1[1]", {"neon-multiply": 2, NEON: 5}),
    ("vmul.i32 q0, q0, q1", {"neon-multiply-quad": 4, NEON: 4}),
    ("vmlal.s16 q0, d2, d3", {"neon-accumulate-short": 1}),
    ("vmla.i32 q0, q1, q2", {"neon-accumulate-quad": 4}),
    ("vrev64.32 q0, q0", {"neon-reverse": 1, NEON: 1}),
    ("vext.8 q0, q0, q1, #4", {"neon-extract": 2, NEON: 1}),
    ("vtrn.32 d0, d1", {"neon-transpose": 1, NEON: 1}),
    ("vzip.32 q0, q1", {"neon-zip": 3, NEON: 1}),
    ("vtbl.8 d0, {d0, d1}, d2", {"neon-table": 2, NEON: 1}),
    ("vtbx.8 d0, {d1-d4}, d5", {"neon-table-extend": 3, NEON: 1}),
    ("dmb ish; dsb; isb", {"barrier": 12}),
    ("yield; sev; clrex; dbg #0", {"hint": 2}),
    # An accumulator is forwarded from the latest multiplication, and from nothing else.
    ("vmlal.s32 q0, d4, d5", {"neon-accumulate": 2}),
    ("vmull.s32 q0, d4, d5; vmlsl.s32 q0, d4, d5", {"neon-multiply": 2, "neon-accumulate": 2}),
    ("vmlal.s32 q0, d4, d5; vmlal.s32 q1, d4, d5", {"neon-accumulate": 4, NEON: 1}),
    ("vmlal.s32 q0, d4, d5; vand q0, q0, q1", {"neon-accumulate": 2, "neon-add": 1, NEON: 4}),
]
ONLY = {
    "arm": [("add r1, r2, r1, lsl r3", {"alu-shift-register": 3})],
    "thumb": [("tbb [pc, r3]; .byte 1, 1", {"table-branch": 3})],
}
CASES = [(mode, *snippet) for mode in ONLY for snippet in SNIPPETS + ONLY[mode]]

# Where units overlap, which of them is charged is arbitrary. These give the cycles of a turn.
OVERLAPS = [
    ("vmlal.s32 q0, d4, d5; umaal r1, r2, r3, r3; vmlal.s32 q0, d4, d5; umaal r4, r5, r3, r3", 4),
    ("vmlal.s32 q0, d4, d5; ldr r1, [r0]; add r2, r2, #1", 2),
    ("vmlal.s32 q0, d4, d5; ldr r1, [r0]; ldr r2, [r0]", 3),
    ("vmlal.s32 q0, d4, d5; vld1.32 {d6}, [r0:64]", 3),
    ("veor d0, d4, d5; ldr r1, [r0]", 2),
    ("mul r1, r2, r2; add r4, r4, #1; add r5, r5, #1", 2),
    # In an IT block a 16-bit ADD leaves the flags alone, so the ADC does not wait for the MUL.
    ("mul r2, r1, r3; it eq; addeq r4, r2, #1; adc r1, r3, r3; nop", 3),
    ("mul r2, r1, r3; nop; adds r4, r2, #1; adc r1, r3, r3; nop", 6),
    # The store holds the port until its data is ready, and the next load with it.
    ("ldr r1, [r0]; mul r1, r1, r1; str r1, [r0, #4]", 8),
    # Independent work passes a chain of multiplications, for as far as the window reaches.
    (".rept 4; mul r1, r1, r1; .endr; .rept 12; mov r2, #0; .endr", 16),
]
FAR = ".rept 30; mul r1, r1, r1; .endr; .rept 100; mov r2, #0; .endr"
UNPRICED = {
    "exclusive": ("ldrex r2, [r0]", "ldrex"),
    "after_pmcr": ("mrc p15, 0, r1, c9, c12, 0; ldrex r2, [r0]", "ldrex"),
    "perhaps_counter": ("cmp r0, #0; it eq; mrceq p15, 0, r0, c9, c13, 0; ldr r1, [r0]", "mrceq"),
    "root": ("vsqrt.f64 d0, d1", "vsqrt"),
    "system": ("mrc p15, 0, r1, c0, c0, 0", "mrc"),
}


def function(code, turns=TURNS):
    return (
        "push {r4-r6, lr}; mov r6, sp; sub sp, #128; add r0, sp, #32; bic r0, #31; mov r3, #0;"
        f".rept {turns}; {code}; .endr; mov sp, r6; pop {{r4-r6, pc}}"
    )


@pytest.fixture(scope="module")
def board(tmp_path_factory):
    bodies = {mode: {f"{mode}_empty": function("")} for mode in ONLY}
    for n, (mode, code, _) in enumerate(CASES):
        bodies[mode][f"snippet{n}"] = function(code)
    bodies["thumb"] |= {f"overlap{n}": function(code) for n, (code, _) in enumerate(OVERLAPS)}
    bodies["thumb"] |= {name: function(code, 1) for name, (code, _) in UNPRICED.items()}
    bodies["thumb"] |= {
        "far": function(FAR, 1),
        "fault": "udf #0",
        "stopped": "movs r1, #0; mcr p15, 0, r1, c9, c12, 0; bx lr",
    }
    files = {f"{m}.S": assembly(**bodies[m]).replace(".thumb", f".{m}") for m in ONLY}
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
    return {mode: charges(board, f"{mode}_empty") for mode in ONLY}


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
