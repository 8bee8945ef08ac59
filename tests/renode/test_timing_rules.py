"""Each rule of renode/cortex-m4/rules.csv, on a few instructions run by the real firmware."""

import re
from collections import Counter

import pytest

from curvebench.analysis.profile import take_profile
from curvebench.analysis.trace import read_ledger
from curvebench.errors import CheckError
from curvebench.manifests.boards import find_board
from curvebench.run.subject import Sampling
from curvebench.targets.models import read_rules
from support import assembly, own_operation, plant, session

RULES = read_rules(find_board("stm32f401"))
FLASH_ACR = 0x40023C00
PREFETCH, CODE_CACHE, DATA_CACHE = 0x100, 0x200, 0x400

# Instructions; the cycles that they take; and the part of those that the named rules charge.
# They start on a word boundary, r0 and r1 point to RAM, and a return follows.
SNIPPETS = [
    ("adds r2, r3; muls r2, r3; umaal r2, r3, r2, r3; umlal r2, r3, r2, r3", 4, {"execute": 4}),
    ("uadd8 r2, r2, r3; sel r2, r2, r3; smlad r2, r2, r3, r2; clz r2, r2", 4, {"execute": 4}),
    ("cmp r0, r0; bne 1f; nop; 1:", 3, {"branch": 0}),
    ("ldr r2, [r1]", 2, {"load": 1, "load-start": 1}),
    ("ldr r2, [r1]; ldrh r3, [r1]; ldrb r12, [r0]", 4, {"load": 3, "load-start": 1}),
    ("ldr r2, [r1]; nop; ldr r3, [r1]", 5, {"load-start": 2}),
    ("ldr r2, [r1], #4; ldr r3, [r1]", 4, {"load-start": 2, "address-wait": 0}),
    ("str r1, [r0]; nop; ldr r2, [r0]; ldr r2, [r2]", 6, {"load-start": 2}),
    ("ldr r2, =0x12345678; ldr r3, [r1]", 3, {"load-start": 1}),
    ("str r2, [r0]; str r3, [r0]", 2, {"store": 2}),
    ("ldr r2, [r1]; str r2, [r0]", 2, {"store": 0}),
    ("movs r3, #0; nop; str r2, [r0, r3]", 4, {"store-indexed": 1}),
    ("str r2, [r0]; ldr r2, [r1]", 4, {"store-drain": 1}),
    ("str r2, [r0]; ldm r1, {r1, r2}", 5, {"store-drain": 1}),
    ("push {r4-r7}; pop {r4-r7}", 10, {"multiple-start": 2, "multiple-word": 8}),
    ("ldrd r2, r3, [r1]; ldr r2, [r1]", 5, {"multiple-word": 2, "load-start": 1}),
    ("vpush {d0-d1}; vpop {s0-s3}", 10, {"multiple-start": 2, "multiple-word": 8}),
    ("mov r2, r1; ldr r3, [r2]", 4, {"address-wait": 1}),
    ("mov r2, r1; nop; ldr r3, [r2]", 4, {"address-wait": 0}),
    ("sub sp, #8; str r2, [sp]; add sp, #8", 4, {"address-wait": 1}),
    ("mov r2, r1; str r2, [r0]", 2, {"address-wait": 0}),
    ("ldr r2, [r1, #2]", 3, {"misaligned-data": 1}),
    ("ldrh r2, [r1, #1]", 3, {"misaligned-data": 1}),
    ("ldr r2, [r1, #1]", 4, {"misaligned-data": 2}),
    ("b 1f; nop; 1:", 2, {"branch": 1}),
    ("b 1f; 1:", 2, {"branch": 1}),
    ("movs r2, #3; 1: subs r2, #1; bne 1b", 9, {"branch": 2}),
    ("mov lr, lr", 2, {"return-wait": 1}),
    ("mov r3, lr; bl 1f; mov lr, r3; b 2f; 1: push {lr}; pop {pc}; 2:", 13, {"load-pc": 3}),
    ("b 1f; nop; nop; 1: nop.w", 4, {"misaligned-target": 1}),
    ("b 1f; nop; 1: nop.w", 3, {"misaligned-target": 0}),
    ("ldr r2, [r1]; nop.w; nop.w; nop.w", 6, {"misaligned-run": 1}),
    ("ldr r2, [r1]; nop.w; nop.w", 4, {"misaligned-run": 0}),
    ("ldr.w r2, [r1]; nop.w; nop.w; nop.w", 5, {"misaligned-run": 0}),
    ("vmov s0, r2; vmov r2, s0; vmov r2, r3, d0; vmov s0, s1, r2, r3", 6, {"vmov": 6}),
    ("cmp.w r0, r0; it eq; moveq r2, r3", 3, {"it": 1}),
    ("cmp r0, r0; it eq; moveq r2, r3", 2, {"it": 0}),
    ("cmp r0, r0; ite ne; ldrne r2, [r1]; ldreq r2, [r1]", 4, {"load": 1}),
    ("cbnz r0, 1f; nop; 1:", 3, {"branch-late": 2}),
    ("cbz r0, 1f; nop; 1:", 2, {"branch-late": 0}),
    ("adr r2, 1f; adds r2, #1; bx r2; .balign 4; 1:", 5, {"branch-late": 2}),
    ("movs r2, #0; nop; tbb [pc, r2]; .byte 2, 2; nop", 7, {"table-branch": 5}),
    ("vldr s0, [r1]; vldr s1, [r1]; vstr s0, [r0]", 3, {"fpu-memory": 2}),
    ("vadd.f32 s0, s1, s2; vmul.f32 s0, s1, s2; vneg.f32 s0, s1; vmrs r2, fpscr", 4, {"fpu": 4}),
    ("vmla.f32 s0, s1, s2; vfma.f32 s0, s1, s2", 6, {"fpu-accumulate": 6}),
    ("vdiv.f32 s0, s1, s2; vsqrt.f32 s0, s1", 28, {"fpu-divide": 28}),
    ("mrs r2, apsr; msr apsr_nzcvq, r2", 2, {"status-register": 2}),
    ("movs r2, #1; movs r3, #9; udiv r2, r2, r3", 4, {"divide": 2, "divide-step": 0}),
    ("movs r2, #9; movs r3, #9; udiv r2, r2, r3", 6, {"divide-step": 2}),
    ("movs r3, #1; negs r2, r3; udiv r2, r2, r3", 14, {"divide-step": 10}),
    ("movs r3, #1; negs r2, r3; sdiv r2, r2, r3", 6, {"divide-step": 2}),
    ("movs r2, #255; movs r3, #1; udiv r12, r2, r3; udiv r2, r3, r2", 10, {"divide-step": 4}),
    ("movs r2, #255; movs r3, #1; cmp r0, r0; it eq; udiveq r2, r2, r3", 9, {"divide": 2}),
    ("movs r2, #255; movs r3, #1; cmp r0, r0; it ne; udivne r2, r2, r3", 4, {"divide": 0}),
    (
        "movs r2, #255; movs r3, #1; cmp r2, r3; itet ls; udivls r2, r2, r3; udivhi r2, r2, r3;"
        "addls r2, #1",
        11,
        {"divide": 2, "divide-step": 4},
    ),
    ("yield; sev; wfe.w; pld [r1]; pli [r1, r0]", 5, {"hint": 5}),
    ("dmb; dsb; clrex", 3, {"barrier": 3}),
    ("isb", 3, {"instruction-barrier": 3}),
]
PLACE_RULES = {"flash-fetch", "flash-data", "ram-code", "bank-wake"}
OTHERS = {
    "straight": ".rept 400; nop.w; .endr",
    "looped": "movs r2, #100; 1: .rept 16; nop.w; .endr; subs r2, #1; bne 1b",
    "table": "adr r2, 1f; .rept 8; ldr r3, [r2]; nop; .endr; bx lr; .balign 16; 1: .word 0",
    "divide_input": "ldr r2, [r1]; movs r3, #1; udiv r2, r2, r3",
    "divide_often": "ldr r2, [r1]; movs r3, #1; 1: udiv r12, r2, r3; subs r2, #1; it mi;"
    "udivmi r12, r2, r3; bne 1b",
    "divide_if_large": "ldr r2, [r1]; movs r3, #7; cmp r2, #100; itte gt; udivgt r2, r2, r3;"
    "addgt r2, #1; movle r2, #3; str r2, [r0]",
    "system": "mrs r2, primask",
    "exclusive": "ldrex r2, [r1]",
    "fault": "udf #0",
    # Pauses the counter and SysTick alike, for 300 cycles.
    "pause_both": "ldr r0, =0xE0001000; ldr r1, =0xE000E010; movs r2, #0; movs r3, #5; nop;"
    "str r2, [r0]; str r2, [r1]; .rept 300; nop; .endr; str r3, [r0]; str r3, [r1]",
}
UNOPTIMISED = """
#pragma GCC optimize("O0")
void unoptimised(unsigned char *out, const signed char *in)
{
    short table[8];
    for (int i = 0; i < 8; i++)
        table[i] = in[i & 3] * i;
    for (int i = 0; i < 4; i++)
        out[i] = table[in[i] & 7] >> i;
}
"""


@pytest.fixture(scope="module")
def snippets(tmp_path_factory):
    bodies = {f"snippet{n}": code for n, (code, _, _) in enumerate(SNIPPETS)} | OTHERS
    source = assembly(**{name: f"{body}; bx lr" for name, body in bodies.items()})
    source += '.section .ramfunc, "ax"\n' + assembly(in_ram=f"{OTHERS['divide_input']}; bx lr")
    directory = tmp_path_factory.mktemp("rules") / "snippets"
    operations = "\n".join(map(own_operation, [*bodies, "unoptimised", "in_ram"]))
    return plant(directory, {"snippets.S": source, "unoptimised.c": UNOPTIMISED}, operations)


@pytest.fixture(scope="module")
def board(snippets):
    with session(
        "stm32f401", [snippets, "probe"], also=["portable"], only=["x25519.*"], trace=True
    ) as s:
        yield s


def charges(board):
    """By rule, in the latest call, less the return that an empty call also has."""
    by_rule = Counter({"execute": -1, "branch": -1})
    for (_, rule), cycles in read_ledger(board.target).items():
        by_rule[rule] += cycles
    return by_rule


def test_every_rule_has_a_test():
    tested = {rule for _, _, parts in SNIPPETS for rule, cycles in parts.items() if cycles}
    assert tested | PLACE_RULES == set(RULES)


@pytest.mark.parametrize("index", range(len(SNIPPETS)), ids=[code for code, _, _ in SNIPPETS])
def test_snippet(board, index):
    """Without a warm-up, so this is also the first time that Renode runs the code."""
    _, cycles, parts = SNIPPETS[index]
    outcome = board.call(f"snippet{index}")
    count, charged = outcome.count, charges(board)
    unverified = sum(n for rule, n in charged.items() if RULES[rule]["evidence"] == "unverified")
    assert outcome.unverified_share == unverified / (count + 2)
    assert {rule: charged[rule] for rule in parts} == parts
    assert count == charged.total() == cycles


@pytest.mark.parametrize(("operation", "text"), [("system", "mrs r2"), ("exclusive", "ldrex")])
def test_an_instruction_without_a_rule_is_an_error(board, operation, text):
    with pytest.raises(CheckError, match=f"cannot price `{text}.* in {operation} .*--no-model"):
        board.call(operation)
    assert board.call("snippet0").count == 4


def test_renode_sees_a_pause_that_the_firmware_cannot(board):
    label = board.subject("pause_both").unit.implementation.label
    assert not board.target._request(f"call {label} pause_both 00000000").error
    with pytest.raises(CheckError, match="it paused or set the cycle counter"):
        board.call("pause_both")


def test_code_in_ram_is_unverified_and_its_divisions_take_the_longest(board):
    outcome = board.call("in_ram")
    assert (outcome.count, outcome.unverified_share) == (3 + 12, 1)
    assert charges(board)["ram-code"] == 3 + 12 + 2


def test_division_follows_its_operands_and_survives_a_reset(board):
    def costs():
        dividends = [0, 1, 0x1F, 0x20, 0xFFFF, 0xFFFFFFFF, 0]
        return [board.call("divide_input", n.to_bytes(4, "little")).count - 3 for n in dividends]

    assert costs() == [2, 4, 5, 6, 8, 12, 2]
    with pytest.raises(CheckError, match="faulted"):
        board.call("fault")
    assert costs() == [2, 4, 5, 6, 8, 12, 2]


def test_watching_a_division_does_not_disturb_its_it_block(board):
    assert [board.word("divide_if_large", n) for n in (700, 100, 2**31, 707)] == [101, 3, 3, 102]


def test_each_of_many_divisions_is_priced(board):
    """A turn divides its number by 1, skips a division, and branches."""
    for turns in (100, 20_000, 100, 1000):
        count = board.call("divide_often", turns.to_bytes(4, "little")).count
        steps = sum(2 + (n.bit_length() + 2) // 4 for n in range(1, turns + 1))
        assert (charges(board)["divide"], charges(board)["divide-step"]) == (2 * turns, steps)
        assert count == 3 + steps + turns * (2 + 1 + 1 + 2) - 1


def stalls(board, register, value, operation):
    before = board.word("peek", register)
    board.poke((register, 4, value))
    try:
        board.call(operation, timed=True)
        return charges(board)
    finally:
        board.poke((register, 4, before))


def test_fetches_wait_as_flash_acr_says(board):
    """`straight` fills 100 lines of 16 bytes, which is more than the cache holds."""

    def waits(value, operation):
        return stalls(board, FLASH_ACR, value, operation)["flash-fetch"]

    assert waits(0, "straight") == 0
    assert waits(2, "straight") == pytest.approx(200, abs=6)
    assert waits(5, "straight") == pytest.approx(500, abs=15)
    assert waits(2 | PREFETCH, "straight") < 6
    assert waits(5 | PREFETCH, "straight") == pytest.approx(200, abs=15)  # a line per six cycles
    assert waits(5, "looped") > 2000
    assert waits(5 | CODE_CACHE, "looped") < 30


def test_loads_wait_as_flash_acr_says(board):
    def waits(value):
        return stalls(board, FLASH_ACR, value | CODE_CACHE, "table")["flash-data"]

    assert waits(0) == 0
    assert waits(5) >= 8 * 5
    assert waits(5 | DATA_CACHE) <= 10


CLASSES = [
    (r"(ldm|stm|push|pop|ldrd|strd|vldm|vstm|vpush|vpop).*", "multiple-start"),
    (r"ldr.*", "load"),
    (r"str.*", "store"),
    (r"it[te]*", "it"),
    (r"vmov", "vmov"),
    (r".*", "execute"),
]


def registers(text):
    return set(re.findall(r"\b(?:r\d+|sp|lr|ip|fp|sl)\b", text))


@pytest.mark.parametrize("operation", ["x25519.shared", "unoptimised"])
def test_the_decoder_agrees_with_objdump_on_compiled_code(board, operation):
    """On the class of each instruction, and on which registers form and feed an address."""
    profile = take_profile(board.subject(operation), Sampling())
    listing = profile.elf.instructions
    rules = {address: set() for address in profile.executions}
    for address, rule in profile.ledger:
        rules[address].add(rule)
    waits = 0
    for address, charged in rules.items():
        this, before = listing[address], listing.get(address - 2) or listing.get(address - 4)
        kind = next(rule for pattern, rule in CLASSES if re.fullmatch(pattern, this.mnemonic))
        assert charged & {rule for _, rule in CLASSES} <= {kind}, this
        assert kind in charged or kind in ("store", "it"), this  # these can be free
        computed = before and re.match(r"(add|sub|mov|and|orr|eor|ls[lr])", before.mnemonic)
        if computed and (base := re.search(r"\[(.*)\]", this.operands)):
            feeds = before.operands.split(",")[0] in registers(base[1])
            if profile.executions[before.address] == profile.executions[address]:
                assert ("address-wait" in charged) == feeds, (before, this)
                waits += feeds
    assert waits > 0 if operation == "unoptimised" else len(rules) > 500
