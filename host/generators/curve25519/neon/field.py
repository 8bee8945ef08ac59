"""The field routines of the `neon` back end, each vectorised within one element."""

from collections.abc import Callable

from generators.arith.prime_field import Element
from generators.curve25519.neon.arithmetic import (
    DIFFERENCE,
    SUM_OR_DIFFERENCE,
    Field,
    Limbs,
    Row,
)
from generators.curve25519.neon.words import WordsOnStack, frame
from generators.curve25519.umaal.field import A24
from generators.neon.bounds import exactly
from generators.neon.listing import CALLER_SAVED, PREAMBLE, Function
from generators.neon.program import Program
from generators.neon.steps import Place
from generators.neon.weave import function_of, woven
from generators.thumb import program as thumb

DIRECTORY = "firmware/crypto/curve25519/neon"

_HEADER = """/*
 * The field of 2^255 - 19 in radix 2^25.5. backend.h has the ranges, and field.h the aliasing and
 * secrets. The generator has checked that no lane can overflow.
 */
"""


def _routine(name: str, contract: str, formula: Callable[..., Row], *operands: Limbs) -> Function:
    field = Field(Program(pointers_may_alias=True))
    rows = [field.load(Place(f"r{1 + i}"), limbs) for i, limbs in enumerate(operands)]
    field.store(Place("r0"), formula(field, *rows))
    function = Function(f"cb_f25519_{name}", contract)
    function.add(field.program, CALLER_SAVED)
    return function


def _times_a24() -> Function:
    field = Field(Program(pointers_may_alias=True))
    factor = field.program.broadcast("r2", exactly(A24), 2)
    field.store(Place("r0"), field.scaled(field.load(Place("r1"), DIFFERENCE), factor))
    function = Function("cb_f25519_mul_a24", f"r = {A24} a")
    function.lines(f"movw        r2, #{A24 % 2**16}", f"movt        r2, #{A24 >> 16}")
    function.add(field.program, CALLER_SAVED)
    return function


def _repeated_squaring() -> Function:
    """Each squaring waits for the last one's carries, which suits the integer unit better."""
    result, count, registers = frame(0), frame(4), range(4, 12)
    start, step, end = (WordsOnStack(thumb.Program()) for _ in range(3))

    start.program.store(start.program.argument(0), result)
    start.program.store(start.program.argument(2), count)
    first = start.from_limbs(start.program.pointer(1), DIFFERENCE)
    start.program.results.update(zip(first.limbs, registers, strict=True))

    left = step.program.op("sub", thumb.Word(home=count), suffix="#1")
    step.program.store(left, count)
    square = step.sqr(Element([*map(step.program.argument, registers)], step.loosest))
    step.program.results.update(zip(square.limbs, registers, strict=True))

    last = Element([*map(end.program.argument, registers)], square.bound)
    end.store_limbs(thumb.Place(thumb.Word(home=result), 0), last)

    before, loop, after = (woven(Program(), each.program, 8) for each in (start, step, end))
    again = f"ldr         r0, [sp, #{count.offset}]", "cmp         r0, #0", "bne         1b"
    contract = "r = a^(2^count), for count >= 1"
    return function_of("cb_f25519_sqr_times", contract, before, "1:", loop, *again, after)


def source() -> str:
    two = DIFFERENCE, DIFFERENCE
    always = (
        _routine("add", "r = a + b", lambda f, a, b: f.shortened(f.add(a, b)), *two),
        _routine("sub", "r = a - b", lambda f, a, b: f.shortened(f.sub(a, b)), *two),
        _routine("mul", "r = a b", Field.mul, DIFFERENCE, SUM_OR_DIFFERENCE),
        _routine("sqr", "r = a^2", Field.sqr, DIFFERENCE),
        _times_a24(),
    )
    routines = "".join(map(str, always))
    return f"{_HEADER}{PREAMBLE}{routines}\n#ifndef CB_SMALL{_repeated_squaring()}#endif\n"


FILES = {f"{DIRECTORY}/field.S": source}
