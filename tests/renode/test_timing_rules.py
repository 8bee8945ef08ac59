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
from curvebench.validation.snippets import read_snippets
from support import assembly, own_operation, plant, session

RULES = read_rules(find_board("stm32f401"))
FLASH_ACR = 0x40023C00
PREFETCH, CODE_CACHE, DATA_CACHE = 0x100, 0x200, 0x400

EXAMPLES = read_snippets(find_board("stm32f401")).snippets
SNIPPETS = [(each.code, each.cycles, each.charges) for each in EXAMPLES if each.charges]
PLACE_RULES = {rule for each in EXAMPLES for rule in each.rules}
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
