"""The claim that a routine runs the Montgomery ladder of RFC 7748, section 5, for every scalar.

At the head of the loop, with the counter at t, the claim's `view` of the elements is the RFC's
(x2 : z2) and (x3 : z3) as they are before the pass for bit t. The RFC's formulas are homogeneous in
each of those pairs, so a pair may be off by a factor that is not zero.
"""

import random
from collections.abc import Mapping
from typing import Any

from curvebench.proof.algebra.solver import can_be_nonzero
from curvebench.proof.claims import expressions
from curvebench.proof.claims.call import Call, Setting
from curvebench.proof.claims.elements import Element
from curvebench.proof.claims.file import Claim, Ladder
from curvebench.proof.claims.loops import Loop
from curvebench.proof.claims.meaning import Meanings
from curvebench.proof.claims.montgomery import (
    POINT,
    TOP_BIT,
    P,
    Pair,
    Scalar,
    added,
    doubled,
    require_field,
)
from curvebench.proof.execution.calls import check_return
from curvebench.proof.execution.machine import Machine
from curvebench.proof.refusal import Unproved, require
from curvebench.proof.terms import Term, cone, evaluate


def _step(second: Pair, third: Pair, u: Any, swap: int) -> tuple[Pair, Pair]:
    second, third = (third, second) if swap else (second, third)
    return doubled(*second), added(second, third, (u, 1))


def _is_multiple(ours: Pair, theirs: Pair, z: Any) -> bool:
    """By a constant other than zero times a power of z."""
    factor = ours[0] // theirs[0] if theirs[0] != 0 else theirs[0]
    is_power = len(factor) == 1 and factor == factor.coeffs()[0] * z ** factor.total_degree()
    return is_power and all(a == factor * b for a, b in zip(ours, theirs, strict=True))


def _pairs(text: str, values: Mapping[str, Any]) -> tuple[Pair, Pair]:
    known = dict(values)
    try:
        for left, right in expressions.equations(text):
            name = expressions.path(left, known.__getitem__)
            known[name] = expressions.value(right, known.__getitem__, P) + 0 * values["u"]
        return (known["x2"], known["z2"]), (known["x3"], known["z3"])
    except (KeyError, ValueError) as error:
        raise Unproved(f"the claim's ladder cannot be read: {error}") from None


def prove(claim: Claim, setting: Setting) -> None:
    assert claim.routine.ladder
    require(claim.members.keys() == {*POINT, "scalar", "u"}, "it must take p.x, p.z, scalar and u")
    held = [kind for kind, _ in claim.held.values()]
    require_field([claim.members[name].type for name in (*POINT, "u")] + held)
    _Proof(Call(claim, setting, [*POINT, "u"], POINT), claim.routine.ladder).run()


class _Proof:
    def __init__(self, call: Call, ladder: Ladder) -> None:
        self._call, self._ladder, self._graph = call, ladder, call.machine.graph
        self._scalar = Scalar(call, is_clamped=not ladder.clamps)
        self._first_bit = self._graph.constant(ladder.first_bit)
        self._loop = Loop(call.machine, call.claim.routine.name, self._first_bit, self._first_bit)
        self._loop.hold_as_claimed(call.claim)

    def run(self) -> None:
        """A pass may leave things for the next, such as a mask. So the general state before bit t
        is what a pass leaves from the general state at t + 1, with any elements put in."""
        loop, ladder = self._loop, self._ladder
        self._check_start()
        self._check_pass(self._call.machine, self._first_bit)
        t = self._graph.input("the counter", ladder.last_bits, ladder.first_bit - 1, secret=False)
        last = self._graph.constant(ladder.last_bits - 1)
        for bit, check in (t, self._check_pass), (last, self._check_end):
            machine = loop.at(bit + 1)
            loop.pass_once(machine, bit + 1)
            check(machine, bit)

    def _swap(self, t: Term) -> Term:
        return t.choose(lambda at: self._scalar.bit(at).bitwise("xor", self._scalar.bit(at + 1)))

    def _check_start(self) -> None:
        ladder, state = self._ladder, self._loop.read(self._call.machine)
        meanings = Meanings(self._call.inputs, list(state.values()), {})
        found = {name: meanings.of(name, element) for name, element in state.items()}
        start = _pairs(ladder.start, meanings.inputs)
        viewed = _pairs(ladder.view, found | {"u": meanings.inputs["u"]})
        require(viewed == start, "the loop does not start as the claim says", self._loop.head)

        # The rest is algebra alone. It takes the first two unknowns for u and z.
        u, z = meanings.inputs["p.x"], meanings.inputs["p.z"]
        theirs = (u**0, 0 * u), (u, u**0)
        theirs = _step(*theirs, u, 1) if ladder.first_bit < TOP_BIT else theirs
        ours = _pairs(ladder.start, {"p.x": u * z, "p.z": z, "u": u})
        agree = all(_is_multiple(a, b, z) for a, b in zip(ours, theirs, strict=True))
        require(agree, "the claim's start is not the RFC's")

    def _check_pass(self, machine: Machine, t: Term) -> None:
        machine = machine.copy()
        inputs = self._loop.put_unknowns(machine) | {"u": self._call.inputs["u"]}
        self._loop.pass_once(machine, t)
        state = self._loop.read(machine)
        for swap, meanings in self._cases(inputs, list(state.values()), t).items():
            u, view = meanings.inputs["u"], self._ladder.view
            found = {name: meanings.of(name, element) for name, element in state.items()}
            wanted = _step(*_pairs(view, meanings.inputs), u, swap)
            agree = _pairs(view, found | {"u": u}) == wanted
            require(agree, "a pass is not the RFC's step", self._loop.head)

    def _check_end(self, machine: Machine, t: Term) -> None:
        """Bits 2, 1 and 0 are clear, so after this pass there is no swap, and no need of a sum."""
        inputs = self._loop.put_unknowns(machine) | {"u": self._call.inputs["u"]}
        machine.run()
        check_return(machine)
        point = {name: self._call.result(machine, name) for name in POINT}
        for swap, meanings in self._cases(inputs, list(point.values()), t).items():
            wanted = _pairs(self._ladder.view, meanings.inputs)[swap]
            for _ in range(t.low + 1):
                wanted = doubled(*wanted)
            x, z = (meanings.of(name, element) for name, element in point.items())
            require(_is_multiple((x, z), wanted, x**0), "its result is not the RFC's")

    def _cases(
        self, inputs: Mapping[str, Element], results: list[Element], t: Term
    ) -> dict[int, Meanings]:
        """For each value of the RFC's `swap`. That must fix every mask that meets an element."""
        arithmetic = {limb for each in inputs.values() for limb in each.limbs}
        masks: dict[Term, None] = {}
        for term in cone(limb for each in results for limb in each.limbs):
            if arithmetic.intersection(term.operands):
                arithmetic.add(term)
                masks |= dict.fromkeys(x for x in term.operands if x not in arithmetic)
        swap, cases = self._swap(t), {}
        for value in range(swap.low, swap.high + 1):
            guess = _example([*masks], swap, value)
            wrong = can_be_nonzero([mask - guess[mask] for mask in masks], [swap - value])
            require(not wrong, "what it selects does not follow the scalar's bits", self._loop.head)
            cases[value] = Meanings(inputs, results, {mask: guess[mask] for mask in masks})
        return cases


def _example(masks: list[Term], swap: Term, value: int) -> dict[Term, int]:
    terms, chance = cone([*masks, swap]), random.Random(0)
    for _ in range(100):
        inputs = {term: chance.randint(term.low, term.high) for term in terms if term.op == "input"}
        if (values := evaluate(terms, inputs))[swap] == value:
            break
    return values
