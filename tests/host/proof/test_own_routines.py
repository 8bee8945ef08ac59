"""A user's own routines: what is proved, what is refused, and what the refusal says."""

import shutil

import pytest

from support import ROOT, curvebench
from support.proofs import M4, own

EXAMPLE = ROOT / "examples" / "mersenne61"
TYPES = """
[types.small]
modulus = 65521
limbs = 1
at_most = 65520

[types.any]
modulus = 65521
limbs = 1
"""
ADD = "ldr r1, [r1]; ldr r2, [r2]; adds r1, r2; str r1, [r0]"
LOOP = "ldr r1, [r1]; 1: {}; subs r2, #1; bne 1b; str r1, [r0]; bx lr"
NEGATE = "movw r3, #65521; subs r1, r3, r1"


def prove(directory, *options):
    return curvebench("prove", "--no-built-in", "--impl-dir", directory, "--board", M4, *options)


def claim(name, gives="r = a + b", extra="", **arguments):
    types = {"r": "any", "a": "small", "b": "small"} | arguments
    listed = ", ".join(f'{key} = "{kind}"' for key, kind in types.items() if kind)
    return (
        f'[[routines]]\nname = "{name}"\narguments = {{ {listed} }}\ngives = "{gives}"\n{extra}\n'
    )


def reduced(name):
    return claim(name, r="small")


def counted(name):
    extra = 'feeds = { r = "a" }\nheld.a = { type = "up_to_p", at = "r1" }'
    return claim(name, "r = -a", extra, b="", count="count")


REFUSALS = {
    "branches": ("ldr r3, [r1]; cmp r3, #0; beq 1f; nop; 1: " + ADD, "`beq", "branch may depend"),
    "indexes": ("ldr r3, [r1]; and r3, #1; ldr r3, [r1, r3, lsl #2]", "`ldr", "address may depend"),
    "overruns": (ADD + "; str r1, [r0, #4]", "`str r1, [r0, #4]`", "writes to byte 4 of r"),
    "scribbles": ("str r0, [r1]", "`str r0, [r1]`", "writes to byte 0 of a"),
    "overreads": ("ldr r3, [r1, #4]; " + ADD, "`ldr r3", "reads byte 4 of a"),
    "clobbers": (ADD + "; movs r4, #0", "`bx lr`", "r4 is not restored"),
    "clobbers_fpu": (ADD + "; .fpu vfp; vmov s16, r1", "`bx lr`", "s16 is not restored"),
    "leaks_stack": (ADD + "; sub sp, #8", "`bx lr`", "stack pointer is not restored"),
    "below_sp": ("str r0, [sp, #-4]; " + ADD, "`str r0", "neither a result nor in its frame"),
    "trusts_popped": (
        "ldr r3, [r1]; push {r3}; add sp, #4; sub sp, #4; mov r1, sp; " + ADD + "; add sp, #4",
        "",
        "may be lost",
    ),
    "divides": ("udiv r3, r3, r3; " + ADD, "`udiv", "no rule for this instruction"),
    "predicates": ("cmp r0, r0; it eq; moveq r3, #0; " + ADD, "`it eq`", "no rule"),
    "mixes": (
        "ldr r1, [r1]; ldr r2, [r2]; eors r1, r2; str r1, [r0]",
        "`eors",
        "no rule for this xor",
    ),
    "is_data": (".word 0xffffffff", "is_data+0x0", "not an instruction"),
    "jumps_away": ("bx r0", "`bx r0`", "not a return address"),
    "forgets": ("nop", "", "what byte 0 of r happened to hold"),
    "is_off_by_one": (
        ADD + "; adds r1, #1; str r1, [r0]",
        "`adds r1, #1`",
        "not what the claim says",
    ),
    "spins": ("b .", "", "has not returned after 100,000 instructions"),
}
# a + b, less p if that does not borrow.
PICK = """ldr r1, [r1]; ldr r2, [r2]; add r1, r2; movw r3, #65521; subs r2, r1, r3
    {}; {}; str r1, [r0]; bx lr"""
MASKS = "ands r1, r3; bics r2, r3; orrs r1, r2"
SELECT = "uadd8 r3, r3, r3; sel r1, r1, r2"
OTHER_REFUSALS = {
    "picks_the_other": (
        PICK.format("sbc r3, r3, r3; mvns r3, r3", MASKS),
        reduced("picks_the_other"),
        "It is wrong for",
    ),
    "is_wrong_in_one_case": (
        PICK.format("sbc r3, r3, r3; add r1, #1", SELECT),
        reduced("is_wrong_in_one_case"),
        "It is wrong for",
    ),
    "is_wrong_in_the_other": (
        PICK.format("sbc r3, r3, r3; add r2, #1", SELECT),
        reduced("is_wrong_in_the_other"),
        "It is wrong for",
    ),
    "too_large": (ADD + "; bx lr", claim("too_large", r="small"), "r may be outside"),
    "overflows": (ADD + "; bx lr", claim("overflows", a="any"), "a carry or some high bits"),
    "not_in_place": (
        "movs r3, #0; str r3, [r0]; " + ADD + "; bx lr",
        claim("not_in_place", extra='may_be = { r = ["b"] }'),
        "when r is b: ",
    ),
    "counts_in_twos": (
        LOOP.format(NEGATE).replace("r2, #1", "r2, #2"),
        counted("counts_in_twos"),
        "NOT PROVED",
    ),
    "counts_a_byte": (
        "and r2, #255; " + LOOP.format(NEGATE),
        counted("counts_a_byte"),
        "NOT PROVED",
    ),
    "drifts": (
        "movw r3, #65521; " + LOOP.format("subs r1, r3, r1; adds r3, #1"),
        counted("drifts"),
        "NOT PROVED",
    ),
    "starts_wrong": (
        LOOP.format(NEGATE).replace("1: ", "adds r1, #1; 1: "),
        counted("starts_wrong"),
        "a at the head of the loop is not",
    ),
}
# Montgomery's reduction of a product, for a prime whose low word is nothing special.
MONTGOMERY = f"""
    push {{r4, r5, lr}}; ldr r1, [r1]; ldr r2, [r2]; umull r3, r4, r1, r2
    ldr r5, ={pow(-1000000007, -1, 2**32)}; mul r1, r3, r5
    ldr r2, =1000000007; umlal r3, r4, r1, r2
    str r4, [r0]; pop {{r4, r5, pc}}
"""
PROVED = {
    "picks": (PICK.format("sbc r3, r3, r3", MASKS), reduced("picks")),
    "selects": (PICK.format("sbc r3, r3, r3", SELECT), reduced("selects")),
    "adds": (ADD + "; bx lr", claim("adds", extra='may_be = { r = ["a", "b"] }')),
    "negates": (LOOP.format(NEGATE), counted("negates")),
    "montgomery": (MONTGOMERY, claim("montgomery", "r = a * b", r="lazy", a="lazy", b="lazy")),
}
MORE_TYPES = """
[types.up_to_p]
like = "small"
at_most = 65521

[types.lazy]
modulus = 1000000007
limbs = 1
montgomery = "2^32"
at_most = "2 * 1000000007"
"""


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """What one run prints about each routine above that it does not prove."""
    routines = {name: (f"{body}; bx lr", claim(name)) for name, (body, *_) in REFUSALS.items()}
    routines |= {name: row[:2] for name, row in (OTHER_REFUSALS | PROVED).items()}
    claims = TYPES + MORE_TYPES + "".join(text for _, text in routines.values())
    bodies = {name: body for name, (body, _) in routines.items()}
    done = prove(own(tmp_path_factory.mktemp("own"), claims, **bodies)).failed(1, "not every claim")
    assert f"{len(PROVED)} of {len(routines)} claims proved" in done.out, done.out
    return {
        part.partition(":")[0]: f"NOT PROVED {part}" for part in done.out.split("NOT PROVED ")[1:]
    }


def test_right_routines_are_proved(report):
    assert not report.keys() & PROVED.keys()


@pytest.mark.parametrize("name", REFUSALS)
def test_a_refusal_names_the_instruction_and_the_cause(report, name):
    _, instruction, cause = REFUSALS[name]
    assert instruction in report[name]
    assert cause in report[name]


@pytest.mark.parametrize("name", OTHER_REFUSALS)
def test_a_routine_that_does_not_meet_its_claim_is_refused(report, name):
    assert OTHER_REFUSALS[name][2] in report[name]


def test_a_refusal_gives_an_input_only_if_the_routine_is_wrong_for_it(report):
    a, b = (int(line.split("=")[1], 16) for line in report["overflows"].splitlines()[2:4])
    assert a + b >= 2**32
    assert "No input was found" in report["clobbers"]


def test_the_example_in_the_manual_prints_what_it_shows(tmp_path):
    manual = (ROOT / "docs" / "proofs.md").read_text()
    assert (EXAMPLE / "claims.toml").read_text() in manual
    assert prove(EXAMPLE).succeeded().out in manual
    source = shutil.copytree(EXAMPLE, tmp_path / "broken") / "mul.S"
    source.write_text(source.read_text().replace("adc     r2, r2, #0", "nop"))
    assert prove(source.parent).failed(1).out in manual


def test_compiled_c_can_be_proved(tmp_path):
    directory = own(tmp_path, TYPES + claim("sum"), unused="bx lr")
    function = "void sum(unsigned *r, const unsigned *a, const unsigned *b) { *r = *a + *b; }"
    (directory / "sum.c").write_text(function)
    assert "1 of 1 claims proved" in prove(directory).succeeded().out


def test_a_proof_is_not_carried_over_to_other_bytes(tmp_path):
    body = "ldr r3, =OFFSET; ldr r1, [r1]; adds r1, r3; str r1, [r0]; bx lr"
    variants = "".join(
        f'[variants.{name}]\nflags = ["-UOFFSET", "-DOFFSET={offset}", "-D{name}"]\n'
        for name, offset in (("same", 2 * 65521), ("other", 2 * 65521 + 1))
    )
    extra = f'flags = ["-DOFFSET={2 * 65521}"]\n{variants}'
    directory = own(tmp_path, TYPES + claim("f", "r = a", b=""), extra, f=body)
    done = prove(directory, "--variant", "all").failed(1)
    assert "own+same, speed: 1 of 1 claims proved (1 on the same bytes as above)" in done.out
    assert "own+other, speed: 0 of 1 claims proved" in done.out
