"""Claims that a result is a polynomial in the operands over a power of two, rounded down.

A result of n bits is claimed mod 2^n, so it is the quotient itself wherever that fits.
"""

from collections.abc import Sequence
from itertools import cycle, islice

from curvebench.proof.algebra.forms import Coefficients, Form, Variables, combine
from curvebench.proof.algebra.linear import Linear
from curvebench.proof.algebra.systems import telescoped
from curvebench.proof.claims.call import Call, Setting
from curvebench.proof.claims.elements import Element
from curvebench.proof.claims.file import Claim
from curvebench.proof.claims.formula import Quotient
from curvebench.proof.claims.types import Number
from curvebench.proof.execution.calls import check_return
from curvebench.proof.refusal import require
from curvebench.proof.terms import Term


def prove(claim: Claim, setting: Setting) -> None:
    require(not claim.count and not claim.cases, "counts and cases need a modulus")
    call = Call(claim, setting, claim.inputs, claim.outputs)
    call.machine.run()
    check_return(call.machine)

    def given(name: str) -> Term:
        element = call.inputs[name.removesuffix(".lowest")]
        return number(element) if name in call.inputs else next(element.limbs)

    for name, wanted in claim.formula.results(given, {}).items():
        words = [call.machine.term(cell) for cell in call.cells(name)]
        check(name, claim.members[name].type, words, wanted)


def number(element: Element) -> Term:
    return next(element.limbs).graph.sum(zip(element.type.weights, element.limbs, strict=True))


def check(name: str, kind: Number, words: Sequence[Term], wanted: Quotient) -> None:
    linear = Linear()
    limbs = [_limb(linear, name, kind, *each) for each in zip(words, kind.ranges, strict=True)]
    result, (low, high) = combine(*zip(kind.weights, limbs, strict=True)), kind.bounds
    require(low <= result.low and result.high <= high, f"{name} may be outside its bounds")
    (dividend,) = linear.of([words[0].graph.constant(0) + wanted.dividend])
    rest = combine((1, dividend), (-(1 << wanted.bits), result))
    width = wanted.bits + sum(islice(cycle(kind.limb_bits), kind.limbs))
    is_remainder = _is_small(linear.variables, rest.coefficients, width, wanted.bits)
    require(is_remainder, f"{name} is not what the claim says", words[-1].address)


def _limb(linear: Linear, name: str, kind: Number, word: Term, limits: tuple[int, int]) -> Form:
    if limits[0] >= 0:
        (form,) = linear.of([word.unsigned()])
    elif word.signed() is word:
        (form,) = linear.of([word])
    else:  # the signed value again, but in terms of the top bit, as code that rounds has it
        (form,) = linear.of([word.unsigned() - (word.unsigned() >> 31 << 32)])
        form = form.within(-(2**31), 2**31 - 1)
    exact = all(c % kind.stored_times == 0 for c in form.coefficients.values())
    require(exact, f"a limb of {name} is not stored times {kind.stored_times}", word.address)
    limb = form.over(kind.stored_times)
    inside = limits[0] <= limb.low and limb.high <= limits[1]
    require(inside, f"a limb of {name} may be outside its range", word.address)
    return limb


def _is_small(variables: Variables, form: Coefficients, width: int, bits: int) -> bool:
    """Whether the form is congruent mod 2^width to a number from 0 to 2^bits - 1."""
    row = telescoped(variables, variables.expanded(form, 1 << width))
    ends = [sorted((c * variables[v].low, c * variables[v].high)) for v, c in row.items()]
    return sum(low for low, _ in ends) >= 0 and sum(high for _, high in ends) < 1 << bits
