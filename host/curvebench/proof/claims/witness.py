"""Looks for an input on which a claim that was not proved is in fact false."""

import random
from collections.abc import Mapping, Sequence
from typing import Any

from curvebench.proof.claims.call import Call, Setting
from curvebench.proof.claims.elements import Element
from curvebench.proof.claims.expressions import Complex
from curvebench.proof.claims.file import Claim
from curvebench.proof.claims.types import Number
from curvebench.proof.refusal import Unproved
from curvebench.proof.terms import Term, cone, evaluate

MOST_EVALUATIONS = 3_000_000  # of terms
MOST_TRIES = 2_000


def edge_limbs(kind: Number, chance: random.Random) -> list[int]:
    """Limbs of the type that provoke carries: at the ends of their ranges, or near a bound."""
    low, high = kind.bounds
    for _ in range(20):
        style, odd_one = chance.randrange(4), chance.randrange(len(kind.ranges))
        ends = [(a, b, min(a + 1, b), chance.randint(a, b)) for a, b in kind.ranges]
        limbs = [chance.choice(each) for each in ends]
        if style < 2:
            limbs = [x if i == odd_one else ends[i][style] for i, x in enumerate(limbs)]
        elif style == 2:
            near = chance.choice([low, high, kind.modulus or high]) + chance.randint(-40, 40)
            limbs = _cut(kind, near)
        inside = all(a <= x <= b for x, (a, b) in zip(limbs, kind.ranges, strict=True))
        if inside and low <= kind.spelled(limbs) <= high:
            return limbs
    return _cut(kind, chance.randint(max(low, 0), high))


def _cut(kind: Number, number: int) -> list[int]:
    limbs = []
    for weight in kind.weights[::-1]:
        limb, number = divmod(number, weight) if weight else (0, number)
        limbs.append(limb)
    return limbs[::-1]


def edge_inputs(call: Call, chance: random.Random) -> dict[Term, int]:
    values = {call.words[name]: chance.choice(each) for name, each in call.claim.cases.items()}
    for kind, components in call.inputs.values():
        for limbs in components:
            values |= zip(limbs, edge_limbs(kind, chance), strict=True)
    return values


def _numbers(element: Element, values: Mapping[Term, int]) -> list[list[int]]:
    return [[values.get(limb, limb.low) for limb in limbs] for limbs in element.components]


def is_of_type(kind: Number, components: Sequence[list[int]]) -> bool:
    low, high = kind.bounds
    return all(
        low <= kind.spelled(limbs) <= high
        and all(a <= x <= b for x, (a, b) in zip(limbs, kind.ranges, strict=True))
        for limbs in components
    )


def _residue(element: Element, values: Mapping[Term, int], p: int) -> Any:
    kind = element.type
    parts = [kind.spelled(x) * pow(kind.montgomery, -1, p) % p for x in _numbers(element, values)]
    return Complex(*parts) if kind.complex else parts[0]


def _shown(element: Element, values: Mapping[Term, int]) -> str:
    kind, components = element.type, _numbers(element, values)
    if set(kind.limb_bits) == {32}:
        return ", ".join(f"{kind.spelled(limbs):#x}" for limbs in components)
    return ", ".join(f"limbs {limbs}" for limbs in components)


def is_met(call: Call, results: Mapping[str, Element], values: Mapping[Term, int]) -> bool:
    """Whether these values of all the terms are as the claim says."""
    p, case = call.claim.formula.p, {name: values[call.words[name]] for name in call.claim.cases}
    wanted = call.claim.formula.results(lambda name: _residue(call.inputs[name], values, p), case)
    for name, element in results.items():
        error = Complex.of(_residue(element, values, p)) - Complex.of(wanted[name])
        if error.real % p or error.imaginary % p:
            return False
    return all(is_of_type(each.type, _numbers(each, values)) for each in results.values())


def run_once(claim: Claim, setting: Setting) -> tuple[Call, dict[str, Element]]:
    """The call, with a count of 1 if it has one, and its results."""
    call = Call(claim, setting, claim.inputs, claim.outputs)
    if claim.count:
        count, one = call.words[claim.count], setting.graph.constant(1)
        call.machine.cells |= {c: one for c, value in call.machine.cells.items() if value is count}
    call.machine.run()
    return call, {name: call.result(call.machine, name) for name in claim.outputs}


def find(claim: Claim, setting: Setting) -> dict[str, str] | None:
    if not (claim.routine.gives and claim.formula.p):
        return None
    try:
        call, results = run_once(claim, setting)
    except Unproved:
        return None
    terms, chance = cone(limb for each in results.values() for limb in each.limbs), random.Random(0)
    for _ in range(min(MOST_TRIES, MOST_EVALUATIONS // len(terms))):
        inputs = edge_inputs(call, chance)
        values = evaluate(terms, inputs)
        legal = all(is_of_type(x.type, _numbers(x, values)) for x in call.inputs.values())
        if legal and not is_met(call, results, values):
            shown = {name: _shown(element, values) for name, element in call.inputs.items()}
            shown |= {name: str(values[call.words[name]]) for name in claim.cases}
            return shown | ({claim.count: "1"} if claim.count else {})
    return None
