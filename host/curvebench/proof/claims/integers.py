"""Claims that a result is a polynomial in the operands over a power of two, rounded down.

A result of n bits is claimed mod 2^n, so it is the quotient itself wherever that fits.
"""

from itertools import cycle, islice

from curvebench.proof.algebra.forms import Coefficients, Variables, combine
from curvebench.proof.algebra.linear import Linear
from curvebench.proof.algebra.systems import telescoped
from curvebench.proof.claims.call import Call, Setting
from curvebench.proof.claims.file import Claim
from curvebench.proof.execution.calls import check_return
from curvebench.proof.refusal import require
from curvebench.proof.terms import Term


def prove(claim: Claim, setting: Setting) -> None:
    require(not claim.count and not claim.cases, "counts and cases need a modulus")
    call = Call(claim, setting, claim.inputs, claim.outputs)
    call.machine.run()
    check_return(call.machine)

    def given(name: str) -> Term:
        kind, (limbs,) = call.inputs[name.removesuffix(".lowest")]
        whole = setting.graph.sum(zip(kind.weights, limbs, strict=True))
        return whole if name in call.inputs else limbs[0]

    linear = Linear()
    for name, (dividend, bits) in claim.formula.results(given, {}).items():
        kind, limbs = claim.members[name].type, []
        words = [call.machine.term(cell) for cell in call.cells(name)]
        for word, (low, high) in zip(words, kind.ranges, strict=True):
            value = word.unsigned() - (word.unsigned() >> 31 << 32) if low < 0 else word.unsigned()
            (form,) = linear.of([value])
            exact = all(c % kind.stored_times == 0 for c in form.coefficients.values())
            require(
                exact, f"a limb of {name} is not stored times {kind.stored_times}", word.address
            )
            # In two's complement a word lies in this range, whatever its form's interval is.
            limb = (form.within(-(2**31), 2**31 - 1) if low < 0 else form).over(kind.stored_times)
            inside = low <= limb.low and limb.high <= high
            require(inside, f"a limb of {name} may be outside its range", word.address)
            limbs.append(limb)
        result = combine(*zip(kind.weights, limbs, strict=True))
        low, high = kind.bounds
        require(low <= result.low and result.high <= high, f"{name} may be outside its bounds")
        (wanted,) = linear.of([setting.graph.constant(0) + dividend])
        width = bits + sum(islice(cycle(kind.limb_bits), kind.limbs))
        rest = combine((1, wanted), (-(1 << bits), result))
        is_remainder = _is_small(linear.variables, rest.coefficients, width, bits)
        require(is_remainder, f"{name} is not what the claim says", words[-1].address)


def _is_small(variables: Variables, form: Coefficients, width: int, bits: int) -> bool:
    """Whether the form is congruent mod 2^width to a number from 0 to 2^bits - 1."""
    row = telescoped(variables, variables.expanded(form, 1 << width))
    ends = [sorted((c * variables[v].low, c * variables[v].high)) for v, c in row.items()]
    return sum(low for low, _ in ends) >= 0 and sum(high for _, high in ends) < 1 << bits
