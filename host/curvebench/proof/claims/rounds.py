"""The claim that a routine runs the rounds of an inversion mod p = 2^255 - 19, on NEON's lanes.

It holds the numbers f, g, d and e, a matrix and zeta. A pass applies the matrix to (f, g) and to
(d, e) as `cb_divsteps_apply` does, and then takes thirty divsteps from the new f and g, which gives
the next matrix. The first matrix is that of no change, and zeta starts at -1. After one pass more
than the count says, it stores f and d.
"""

from curvebench.proof.claims import divsteps, elements, integers
from curvebench.proof.claims.call import Call, Setting
from curvebench.proof.claims.file import WORD, Claim
from curvebench.proof.claims.formula import Quotient
from curvebench.proof.claims.loops import Loop
from curvebench.proof.execution.calls import check_return
from curvebench.proof.refusal import require

P, LIMBS = 2**255 - 19, 9
_NUMBERS = {"f": 0, "d": 1, "g": 2 * LIMBS, "e": 2 * LIMBS + 1}  # the first of every second word
_START = {"zeta": -1, "u": 2**30, "v": 0, "q": 0, "r": 2**30}


def _check_claim(claim: Claim) -> None:
    held = {name: kind for name, (kind, _) in claim.held.items()}
    fits = list(claim.routine.arguments.values())[1:] == [WORD] and held.keys() == {
        *_NUMBERS,
        *_START,
    }
    require(fits, f"it must take a state and a word, and hold {', '.join([*_NUMBERS, *_START])}")
    fits = [member.type.words for member in claim.members.values()] == [4 * LIMBS]
    fits &= all(held[name].weights == [2 ** (30 * i) for i in range(LIMBS)] for name in _NUMBERS)
    fits &= all(held[name].ranges == [(-(2**30), 2**30)] for name in "uvqr")
    fits &= held["zeta"].ranges == [(0, 2**32 - 1)] and all(
        k.stored_times == 1 for k in held.values()
    )
    require(fits, "its types are not those of nine limbs of 30 bits, and of a matrix")


def prove(claim: Claim, setting: Setting) -> None:
    _check_claim(claim)
    call, graph = Call(claim, setting, [], claim.members), setting.graph
    machine, state = call.machine, call.cells(*claim.members)
    places = {name: state[first::2][:LIMBS] for name, first in _NUMBERS.items()}
    given = {n: elements.put_unknown(machine, n, claim.held[n][0], at) for n, at in places.items()}
    machine.cells["r1"] = count = graph.input("the count", 0, 2**31 - 1, secret=False)
    n = graph.input("the counter", 1, 2**31 - 1, secret=False)
    loop = Loop(machine, claim.routine.name, count, n)
    loop.hold_as_claimed(claim)

    first = loop.read(machine)
    starts = all(first[name] == given[name] for name in _NUMBERS)
    starts &= all((next(first[name].limbs) - x).unsigned().high == 0 for name, x in _START.items())
    require(starts, "the loop does not start as it should", loop.head)

    again = loop.at(n)
    before, last = loop.put_unknowns(again), again.copy()
    loop.pass_once(again, n)
    after = {name: [again.term(cell) for cell in loop.cells(name)] for name in claim.held}
    value = {name: integers.number(element) for name, element in before.items()}
    lowest = {name: next(element.limbs) for name, element in before.items()}
    for a, b in "fg", "de":
        for name, (x, y) in (a, "uv"), (b, "qr"):
            low = value[x] * lowest[a] + value[y] * lowest[b]
            multiple = (low * pow(-P, -1, 2**30)).signed(30)
            total = value[x] * value[a] + value[y] * value[b] + multiple * P
            integers.check(name, claim.held[name][0], after[name], Quotient(total, 30))
    arguments = [lowest["zeta"], after["f"][0], after["g"][0]]
    divsteps.check(arguments, [after[name][0] for name in _START])

    loop.set_counter(last, graph.constant(0))
    last.run(until=loop.head)
    check_return(last)
    for name in "fd":
        stored = [last.cells.get(cell) for cell in places[name]]
        require(stored == after[name], f"it does not store {name}", last.address)
