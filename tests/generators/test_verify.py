"""The verifier catches faults that are planted in finished code, and in each compiler's passes."""

from dataclasses import replace

import pytest

from generators.asm.instruction import FRAME, Place, Program
from generators.asm.verify import VerifyError, verify
from generators.compile import weave
from generators.compile.scalar import function as scalar
from generators.compile.scalar import schedule
from generators.compile.scalar.program import ScalarProgram, words_at
from generators.compile.vector import allocate, for_a64
from generators.compile.vector import function as vector
from generators.compile.vector.bounds import unsigned
from generators.compile.vector.program import VectorProgram
from generators.curve25519.field import F25519
from generators.curve25519.neon import edwards
from generators.curve25519.neon.arithmetic import Field
from generators.fourq.neon import routines
from generators.isa import neon32, thumb2
from generators.nist.dual.kernels import Kernels
from generators.nist.dual.radix import RADICES
from generators.nist.dual.target import AARCH64
from generators.sha2 import listing

SUM = """\
ldr r2, [r1, #0]
adds r2, r2, r2
str r2, [sp, #0]
ldr r3, [r1, #4]
eor r12, r3, r3, lsr #1
str r12, [sp, #4]
ldr r2, [sp, #0]
adc r3, r3, r2
str r3, [r0, #0]
ldr r2, [sp, #4]
"""


def check(text):
    program = ScalarProgram(pointers_may_alias=True)
    r, (a, b) = program.pointer(0), words_at(program.pointer(1), 2)
    twice = program.op("adds", a, a)
    program.result(2, program.op("eor", b, b, suffix="lsr #1"))
    program.store(program.op("adc", b, twice), r)
    code = [*map(thumb2.parse, text.splitlines())]
    verify(code, [program], thumb2.meaning, thumb2.REGISTERS[:5], spills=range(8))


@pytest.mark.parametrize(
    ("right", "wrong", "complaint"),
    [
        pytest.param("r12", "r3", "7, adc, computes", id="clobbered register"),
        pytest.param("eor ", "eors ", "7, adc, computes", id="clobbered flags"),
        pytest.param("adds", "add", "7, adc, computes", id="flags never set"),
        pytest.param("r2, [sp, #4]", "r2, [sp, #0]", "result in r2", id="wrong slot"),
        pytest.param("[sp, #4]", "[sp, #0]", "7, adc, computes", id="shared slot"),
        pytest.param("[sp, #4]", "[sp, #8]", "offset 8", id="slot outside the frame"),
        pytest.param("r12", "r4", "r4 is changed", id="register that is not free"),
        pytest.param("lsr #1", "lsr #2", "4, eor, computes", id="wrong shift"),
        pytest.param("[r0, #0]", "[r1, #0]", "offset 0", id="wrong pointer"),
        pytest.param("str r3, [r0, #0]\n", "", "offset 0", id="lost store"),
        pytest.param(
            "ldr r2, [r1, #0]\nadds r2, r2, r2",
            "adds r2, r2, r2\nldr r2, [r1, #0]",
            "0, adds, computes",
            id="swapped order",
        ),
        pytest.param(
            "ldr r2, [r1, #0]",
            "str r1, [r0, #0]\nldr r2, [r1, #0]",
            "when the pointers are equal",
            id="store above a load that it may alias",
        ),
    ],
)
def test_a_planted_fault_is_caught(right, wrong, complaint):
    check(SUM)
    with pytest.raises(VerifyError, match=complaint):
        check(SUM.replace(right, wrong))


@pytest.mark.parametrize(
    "each",
    [
        thumb2.instruction("umaal", ["r0", "r1"], ["r1", "r0", "r2", "r3"]),
        thumb2.parse("umull r0, r0, r2, r3"),
        neon32.move((1, 2), (4, 5)),
    ],
    ids=["tied input elsewhere", "one register for two outputs", "halves of two q registers"],
)
def test_registers_that_the_text_would_not_show_are_caught(each):
    with pytest.raises(VerifyError, match="cannot have those registers"):
        verify([each], [Program([each])], neon32.meaning, each.writes)


def product():
    field = F25519(ScalarProgram(pointers_may_alias=True))
    r, a, b = map(field.program.pointer, range(3))
    field.store(r, field.mul(field.at(a), field.at(b)))
    return field.program


def vector_product():
    field = Field(VectorProgram())
    a, b, c, d = (field.load(Place("r1", 48 * index)) for index in range(4))
    for index, row in enumerate(field.unpair(field.mul_pair(field.pair(a, b), field.pair(c, d)))):
        field.store(Place("r0", 48 * index), row)
    return field.program


def test_no_instruction_of_a_product_can_be_left_out():
    """Loads are spared, as one may fetch what its register happens to hold."""
    block = scalar.compiled(program := product(), 0, scalar.ALL, effort=1)
    for at in (at for at, each in enumerate(block.code) if not each.is_load):
        code = [*block.code[:at], *block.code[at + 1 :]]
        with pytest.raises(VerifyError):
            verify(code, [program], thumb2.meaning, thumb2.REGISTERS, range(block.frame_end))


def without_flags(each, meaning=thumb2.meaning):
    return meaning(each)._replace(reads=(), writes=())


def forgetful(predecessors):
    return lambda code, meaning: predecessors(code, without_flags)


def lanes_of_each_other():
    p = VectorProgram()
    a, b = (p.argument(name, [unsigned(8)] * 2) for name in ("d0", "d2"))
    p.result("q2", total := p.mlal(p.mull(a, b[1]), b, a[0]), total.lanes)
    return p


FAULTS = {
    "a scalar schedule that ignores the flags": (
        lambda: scalar.compiled(product(), 0, scalar.ALL, effort=200),
        schedule,
        "predecessors",
        forgetful,
    ),
    "vector spills that share a slot": (
        lambda: vector.compiled(vector_product(), 0, ["r12"], range(20)),
        allocate,
        "store",
        lambda store: lambda halves, place: store(halves, FRAME),
    ),
    "a cursor that does not advance": (
        lambda: vector.compiled(vector_product(), 0, ["r12"]),
        vector,
        "with_cursors",
        lambda real: (
            lambda *given: [
                [replace(each, suffix=each.suffix.strip("!")) for each in group]
                for group in real(*given)
            ]
        ),
    ),
    "a scan that comes after the loads it feeds": (
        routines._double_and_add,
        vector,
        "positions",
        lambda real: lambda steps, core, first: [len(steps)] * len(core),
    ),
    "a weave that ignores a handover": (
        edwards.doubling,
        weave,
        "_barriers",
        lambda real: lambda units, *order: [[0] * len(code) for code in units],
    ),
    "AArch64 code that loses a lane": (
        lambda: for_a64.compiled(lanes_of_each_other(), 0, 64, 4),
        for_a64,
        "schedule",
        lambda real: lambda steps, *_: [replace(s, lane=s.lane and 0) for s in steps],
    ),
    "AArch64 spills that share a slot": (
        lambda: Kernels(RADICES[-1], AARCH64).blocks,
        allocate,
        "store",
        lambda store: lambda halves, place: store(halves, FRAME),
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_faulty_pass_is_caught(fault, monkeypatch):
    compile_it, module, name, spoil = FAULTS[fault]
    compile_it()
    monkeypatch.setattr(module, name, spoil(getattr(module, name)))
    with pytest.raises(VerifyError):
        compile_it()


def test_a_cursor_that_holds_a_pointer_is_caught():
    with pytest.raises(VerifyError):
        vector.compiled(vector_product(), 0, ["r1"])


def test_a_short_encoding_that_spoils_a_carry_is_caught():
    def body(out):
        out("adds", "r0", "r0", "r1")
        out("lsr", "r2", "r2", "#1")
        out("adc", "r3", "r3", "r2")

    with pytest.raises(VerifyError, match="adcs, computes"):
        listing.source_file("f", "", body)
