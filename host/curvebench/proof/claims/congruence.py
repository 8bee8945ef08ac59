"""Claims that each result is congruent to a polynomial in the operands, and is of its type."""

from collections.abc import Mapping, Sequence
from typing import Any

from curvebench.proof.claims import elements
from curvebench.proof.claims.call import Call, Setting
from curvebench.proof.claims.elements import Element
from curvebench.proof.claims.file import Claim
from curvebench.proof.claims.loops import Loop
from curvebench.proof.claims.meaning import Meanings, require_equal
from curvebench.proof.execution.calls import check_return
from curvebench.proof.refusal import Unproved, require
from curvebench.proof.terms import ONES, cone

Results = Sequence[tuple[str, Element]]  # each with the name of the equation that it should meet


def prove(claim: Claim, setting: Setting) -> None:
    call = Call(claim, setting, claim.inputs, claim.outputs)
    if claim.count:
        return _prove_by_induction(call, claim.count)
    call.machine.run()
    check_return(call.machine)
    return _compare(call, call.inputs, [(n, call.result(call.machine, n)) for n in claim.outputs])


def _compare(call: Call, inputs: Mapping[str, Element], results: Results) -> None:
    if call.claim.cases:
        return _compare_by_cases(call, inputs, results)
    try:
        return _compare_once(call, inputs, results, None)
    except Unproved:
        if not _holds_by_choices(call, inputs, results):
            raise


def _compare_once(
    call: Call, inputs: Mapping[str, Element], results: Results, choices: list[int] | None
) -> None:
    meanings = Meanings(inputs, [element for _, element in results], {}, choices)
    wanted = call.claim.formula.results(meanings.inputs.__getitem__, {})
    for name, element in results:
        require_equal(name, element, meanings.of(name, element), wanted[name])


def _holds_by_choices(call: Call, inputs: Mapping[str, Element], results: Results) -> bool:
    """Takes each value of each mask in turn, for code that picks one of two results with a mask."""
    terms = cone(limb for _, element in results for limb in element.limbs)
    waiting: list[list[int]] = [[]] if any(t.op in ("and", "blend") for t in terms) else []
    holds = bool(waiting)
    while holds and waiting:
        choices = waiting.pop()
        fixed = len(choices)
        try:
            _compare_once(call, inputs, results, choices)
        except Unproved:
            holds = False
        waiting += [[*choices[:index], 1] for index in range(fixed, len(choices))]
    return holds


def _compare_by_cases(call: Call, inputs: Mapping[str, Element], results: Results) -> None:
    """A result that does not depend on the small arguments is worked out only once."""
    small = {call.words[name] for name in call.claim.cases}
    found: dict[int, Any] = {}
    changing = list(range(len(results)))
    for number, case in enumerate(call.claim.every_case()):
        given = {call.words[name]: value for name, value in case.items()}
        meanings = Meanings(inputs, [results[index][1] for index in changing], given)
        found |= {index: meanings.of(*results[index]) for index in changing}
        wanted = call.claim.formula.results(meanings.inputs.__getitem__, case)
        for index, (name, element) in enumerate(results):
            require_equal(name, element, found[index], wanted[name])
        if not number:
            changing = [i for i in changing if small.intersection(cone(results[i][1].limbs))]


def _prove_by_induction(call: Call, count: str) -> None:
    """The formula is applied `count` times, with results fed back as operands.

    At the head of the loop the machine holds those operands, and a counter n. That is so at first.
    If n > 1, a pass leads back there with the formula applied once, and with n - 1. If n = 1, it
    leads to the return, with the formula applied once.
    """
    claim, first, graph = call.claim, call.machine, call.machine.graph
    feeds = claim.routine.feeds or {name: name for name in claim.outputs if name in claim.inputs}
    require(feeds, "no result is an operand of the next pass; name one in `feeds`")
    n = graph.input("the counter", 2, ONES, secret=False)
    loop = Loop(first, claim.routine.name, call.words[count], n)

    places = {name: (claim.members[name].type, call.cells(name)) for name in feeds.values()}
    for name in places.keys() & claim.held.keys():
        kind, where = claim.held[name]
        places[name] = kind, elements.located(kind, where, first)
    loop.hold(places)

    at_first = loop.read(first)
    meanings = Meanings(call.inputs, list(at_first.values()), {})
    for name, element in at_first.items():
        title = f"{name} at the head of the loop"
        require_equal(title, element, meanings.of(title, element), meanings.inputs[name])

    again = loop.at(n)
    state = loop.put_unknowns(again)
    last = again.copy()
    loop.set_counter(last, graph.constant(1))
    loop.pass_once(again, n)
    last.run(until=loop.head)
    check_return(last)
    next_state = loop.read(again)
    results = [(result, next_state[operand]) for result, operand in feeds.items()]
    results += [(name, call.result(last, name)) for name in claim.outputs]
    _compare(call, call.inputs | state, results)
