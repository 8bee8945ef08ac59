"""The claim that a routine runs Joye's ladder, from the lowest bit of any clamped scalar k.

Before the pass for bit i it holds three points. R is [2^i] P, and is held twice: as (RX : RZ), and
as A = RX + RZ and B = RX - RZ. The others are [m] P and [2^i - m] P, for m = k mod 2^i. (X : Z) is
the one that was last added to, and (OX : OZ) the other. Three masks are -1 or 0:

    bit      bit i is set
    swap     bit i differs from the bit below it
    fresh    no bit below i is set, so the points are taken to be infinity and R
"""

from collections.abc import Mapping
from itertools import product
from typing import Any

from curvebench.proof.algebra.solver import can_be_nonzero
from curvebench.proof.claims.call import Call, Setting
from curvebench.proof.claims.elements import Element
from curvebench.proof.claims.file import Claim
from curvebench.proof.claims.loops import Loop
from curvebench.proof.claims.meaning import Meanings, require_equal
from curvebench.proof.claims.montgomery import POINT, TOP_BIT, Scalar, added, doubled, require_field
from curvebench.proof.execution.calls import check_return
from curvebench.proof.refusal import require
from curvebench.proof.terms import Term

_ELEMENTS = ("X", "Z", "OX", "OZ", "RX", "RZ", "A", "B")
_MASKS = ("bit", "swap", "fresh")


def _state(kept: Any, other: Any, r: Any) -> dict[str, Any]:
    return dict(zip(_ELEMENTS, (*kept, *other, *r, r[0] + r[1], r[0] - r[1]), strict=True))


def _step(s: Mapping[str, Any], swap: int, fresh: int) -> dict[str, Any]:
    """Either spelling of R will do, since the start and each step make them agree."""
    kept, other, r = (s["X"], s["Z"]), (s["OX"], s["OZ"]), (s["RX"], s["RZ"])
    kept, other = (other, kept) if swap else (kept, other)
    kept, other = ((kept[0], 0), r) if fresh else (kept, other)
    return _state(
        added(r, kept, other), other, doubled((s["A"] + s["B"]) / 2, (s["A"] - s["B"]) / 2)
    )


def _split(state: Mapping[str, Element]) -> tuple[dict[str, Element], list[Term]]:
    return {name: state[name] for name in _ELEMENTS}, [next(state[n].limbs) for n in _MASKS]


def prove(claim: Claim, setting: Setting) -> None:
    fits = claim.members.keys() == {*POINT, "scalar"} and claim.held.keys() == {*_ELEMENTS, *_MASKS}
    fits = fits and all(claim.held[name][0].ranges == [(-1, 0)] for name in _MASKS)
    require(fits, f"it must take p.x, p.z and scalar, and hold {', '.join(_ELEMENTS + _MASKS)}")
    require_field([claim.members[n].type for n in POINT] + [claim.held[n][0] for n in _ELEMENTS])
    call, graph = Call(claim, setting, POINT, POINT), setting.graph
    scalar, zero = Scalar(call, is_clamped=True), graph.constant(0)
    loop = Loop(call.machine, claim.routine.name, zero, zero, step=1)
    loop.hold_as_claimed(claim)

    first, masks = _split(loop.read(call.machine))
    meanings = Meanings(call.inputs, list(first.values()), {})
    point = [meanings.inputs[name] for name in POINT]
    for name, wanted in _state(point, point, point).items():
        require_equal(f"{name} at the start", first[name], meanings.of(name, first[name]), wanted)
    require(masks == [zero, zero, zero - 1], "the masks do not start as they should", loop.head)

    general = loop.at(zero)
    before, (bit, swap, fresh) = _split(loop.put_unknowns(general))
    after: dict[str, Element] = {}
    for word in range(8):  # of the scalar, in which the next bit lies
        least, most = max(32 * word - 1, 0), min(32 * word + 30, TOP_BIT - 1)
        machine, i = general.copy(), graph.input("the counter", least, most, secret=False)
        loop.set_counter(machine, i)
        loop.pass_once(machine, i)
        state, masks = _split(loop.read(machine))
        require(not after or state == after, "its arithmetic depends on the counter", loop.head)
        after, following = state, -(i + 1).choose(scalar.bit)
        wanted_masks = following, following.bitwise("xor", bit), fresh.bitwise("and", ~bit)
        errors = [(x - y).unsigned() for x, y in zip(masks, wanted_masks, strict=True)]
        require(not can_be_nonzero(errors, []), "a mask does not follow the scalar", loop.head)

    loop.set_counter(general, graph.constant(TOP_BIT))
    general.run(until=loop.head)
    check_return(general)
    results = [
        *after.items(),
        ("X", call.result(general, "p.x")),
        ("Z", call.result(general, "p.z")),
    ]
    for swapped, is_fresh in product((0, -1), repeat=2):
        meanings = Meanings(before, [x for _, x in results], {swap: swapped, fresh: is_fresh})
        step = _step(meanings.inputs, swapped, is_fresh)
        for name, element in results:
            require_equal(name, element, meanings.of(name, element), step[name])
