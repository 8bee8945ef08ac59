"""The claim that a routine is `cb_divsteps` of firmware/crypto/common/divsteps.h, for all words.

Thirty steps have too many paths to follow. So the proof cuts the code after each step, and takes
the step alone, for each parity of g and sign of zeta. It finds the cuts by running samples, and
then proves them. The code keeps a row (u, v) of a matrix in one word, as -u - 2^16 v, and
multiplies the matrices of two runs of fifteen steps.
"""

import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from curvebench.proof.algebra.forms import combine
from curvebench.proof.algebra.linear import Linear
from curvebench.proof.claims.call import Call, Setting
from curvebench.proof.claims.file import WORD, Claim
from curvebench.proof.execution.calls import check_return
from curvebench.proof.refusal import require
from curvebench.proof.terms import ONES, Graph, Term, cone, evaluate

HALF, SAMPLES = 15, 48
Cuts = Mapping[int, Sequence[Term]]  # the code's terms for each of a state's five words


class State(NamedTuple):
    """Of integers, or of terms. The first three matter only mod 2^32."""

    zeta: Any
    f: Any
    g: Any
    u: Any = 1
    v: Any = 0
    q: Any = 0
    r: Any = 1

    def words(self) -> list[Any]:
        return [self.zeta, self.f, self.g, -self.u - (self.v << 16), -self.q - (self.r << 16)]

    def step(self, odd: int, negative: int) -> "State":
        zeta, f, g, u, v, q, r = self
        if odd and negative:
            return State(~zeta - 1, g, _halved(g + ONES * f), 2 * q, 2 * r, q - u, r - v)
        return State(zeta - 1, f, _halved(g + odd * f), 2 * u, 2 * v, q + odd * u, r + odd * v)


def _halved(x: Any) -> Any:
    return (x.unsigned() if isinstance(x, Term) else x & ONES) >> 1


def _entries(steps: int) -> tuple[int, int]:
    """The range of an entry of the matrix of so many steps."""
    return 1 - 2**steps, 2**steps


def prove(claim: Claim, setting: Setting) -> None:
    _, *words = claim.routine.arguments.items()
    fits = [kind for _, kind in words] == [WORD] * 3 and len(claim.members) == 4
    require(fits, "divsteps take a matrix of four words, and then zeta, f and g")
    call = Call(claim, setting, [], claim.members)
    machine = call.machine
    machine.run()
    check_return(machine)
    results = [machine.term("r0"), *(machine.term(call.cells(n)[0]) for n in claim.members)]
    check(list(call.words.values()), results)


def check(arguments: Sequence[Term], results: Sequence[Term]) -> None:
    """From zeta, f and g, to zeta, u, v, q and r. Those four are from 1 - 2^30 to 2^30."""
    cuts, proof = _find_cuts(results, arguments), _Proof(results[0].graph)
    proof.check_ranges()
    for index in range(2 * HALF):
        cuts[index + 1] = proof.step(index, cuts[index], cuts[index + 1])
    require(results[0] in cuts[2 * HALF][0], "it does not return zeta", results[0].address)
    proof.product(cuts[HALF], cuts[2 * HALF], results[1:])


def _find_cuts(results: Sequence[Term], arguments: Sequence[Term]) -> list[Cuts]:
    """For each step, the terms that agree with its words on every sample."""
    terms, chance = cone(results, stop=arguments), random.Random(0)
    runs, states = [], []
    for _ in range(SAMPLES):
        f, g = (chance.randint(each.low, each.high) for each in arguments[1:])
        state = State(chance.randint(-9, 9) & ONES, f | 1, g)
        runs.append(evaluate(terms, dict(zip(arguments, state, strict=False))))
        states.append([state])
        for index in range(2 * HALF):
            state = State(*state[:3]) if index == HALF else state
            states[-1].append(state := state.step(state.g & 1, state.zeta >> 31 & 1))
    by_values = defaultdict(list)
    for term in terms:
        by_values[tuple(run[term] & ONES for run in runs)].append(term)
    cuts: list[Cuts] = [{word: [argument] for word, argument in enumerate(arguments)}]
    for index in range(1, 2 * HALF + 1):
        columns = zip(*(each[index].words() for each in states), strict=True)
        cuts.append({i: by_values[tuple(x & ONES for x in xs)] for i, xs in enumerate(columns)})
    return cuts


class _Proof:
    def __init__(self, graph: Graph) -> None:
        self._graph = graph

    def _matrix(self, steps: int) -> list[Term]:
        if not steps:
            return [self._graph.constant(entry) for entry in (1, 0, 0, 1)]
        return [self._graph.input("an entry", *_entries(steps)) for _ in range(4)]

    def check_ranges(self) -> None:
        for steps, odd, negative in product(range(2 * HALF), (0, 1), (0, 1)):
            new, (low, high) = (
                State(0, 0, 0, *self._matrix(steps)).step(odd, negative),
                _entries(steps + 1),
            )
            require(
                all(low <= x.low and x.high <= high for x in new[3:]), "an entry grows too fast"
            )

    def _assume(self, linear: Linear, cuts: Cuts, words: Mapping[int, Term]) -> None:
        """Each term is its word plus some multiple of 2^32."""
        for index, word in words.items():
            (form,) = linear.of([word])
            for term in cuts.get(index, ()):
                least, most = -(form.high - term.low >> 32), term.high - form.low >> 32
                turns = linear.variables.unknown(least, max(least, most), "a word's unused bits")
                linear.forms[term] = combine((1, form), (1 << 32, turns))

    def step(self, index: int, before: Cuts, after: Cuts) -> Cuts:
        """Those of the later cuts that follow from the earlier ones."""
        graph, steps, proved = self._graph, index % HALF, dict(after)
        for odd, negative in product((0, 1), repeat=2):
            zeta = graph.input("zeta", 0, 2**31 - 1) + (negative << 31)
            f, g = graph.input("f", 0, ONES), 2 * graph.input("g", 0, 2**31 - 1) + odd
            old = State(zeta, f, g, *self._matrix(steps))
            new, linear = old.step(odd, negative), Linear()
            self._assume(linear, before, dict(enumerate(old.words()[: 5 if steps else 3])))
            for word, wanted in enumerate(new.words()):
                proved[word] = [x for x in proved[word] if _congruent(linear, x, wanted)]
        needed = (0, 3, 4) if index == 2 * HALF - 1 else (0, 2, 3, 4)
        place = next((x.address for word in after for x in after[word]), None)
        require(all(proved[word] for word in needed), f"step {index + 1} is not a divstep", place)
        return proved

    def product(self, first: Cuts, second: Cuts, results: Sequence[Term]) -> None:
        linear, (a, b) = Linear(), (self._matrix(HALF) for _ in range(2))
        for cuts, entries in (first, a), (second, b):
            rows = State(0, 0, 0, *entries).words()
            self._assume(linear, cuts, {3: rows[3], 4: rows[4]})
        for result, (row, column) in zip(results, product((0, 2), (0, 1)), strict=True):
            wanted = b[row] * a[column] + b[row + 1] * a[column + 2]
            agree = _congruent(linear, result, wanted)
            require(agree, "the matrix is not the product of the steps", result.address)


def _congruent(linear: Linear, a: Term, b: Term) -> bool:
    (difference,) = linear.of([a - b])
    return not linear.variables.expanded(difference.coefficients, 2**32)
