"""The algebra's forms, intervals and lemmas hold for actual numbers, and so do the solver's."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curvebench.proof.algebra import division, solver
from curvebench.proof.algebra.linear import Linear, Words
from curvebench.proof.refusal import Unproved
from curvebench.proof.terms import ONES, Graph, cone, evaluate
from support.proofs import algebra_faults

RANGES = [(0, ONES), (0, 1), (-1, 0), (-(2**31), 2**31 - 1), (-(2**15), 2**15 - 1), (5, 2**26)]
CONSTANTS = [1, 2, 19, 38, 2**15, 2**28, 2**31, ONES - 37, ONES, 0xFF00FF]
BITS = [1, 2, 6, 15, 16, 26, 29, 31, 32]
OPERATIONS = [
    lambda a, b, c, k: a + b,
    lambda a, b, c, k: a - b,
    lambda a, b, c, k: ~a,
    lambda a, b, c, k: a * c,
    lambda a, b, c, k: a + c,
    lambda a, b, c, k: a.unsigned() * b.signed(),
    lambda a, b, c, k: a << k,
    lambda a, b, c, k: a >> k,
    lambda a, b, c, k: a + (1 << k - 1) >> k,
    lambda a, b, c, k: a - (a >> k << k),
    lambda a, b, c, k: a.unsigned(k),
    lambda a, b, c, k: a.signed(k),
    lambda a, b, c, k: a.unsigned(),
    lambda a, b, c, k: a.signed() >> 31,
    lambda a, b, c, k: (a.unsigned() + b.unsigned()).carry(),
    lambda a, b, c, k: (a.unsigned() + a.unsigned()).unsigned(),
    lambda a, b, c, k: a.unsigned(k) + (b << k),
    lambda a, b, c, k: a.bitwise("and", b),
    lambda a, b, c, k: a.bitwise("or", b << k),
    lambda a, b, c, k: a.bitwise("xor", b),
    lambda a, b, c, k: a.bitwise("xor", a.bitwise("xor", b)),
    lambda a, b, c, k: a.bitwise("and", a.graph.constant(c)),
    lambda a, b, c, k: a.bitwise("xor", a.graph.constant(c)),
    lambda a, b, c, k: (a.signed() >> 31).blend(a, b),
    lambda a, b, c, k: a.unsigned(2).choose(lambda n: b << n),
]
BACK = st.integers(1, 4)
STEPS = st.lists(
    st.tuples(st.sampled_from(OPERATIONS), BACK, BACK, *map(st.sampled_from, (CONSTANTS, BITS))),
    min_size=2,
    max_size=12,
)


@st.composite
def programs(draw):
    """Some terms, and a few sets of values for their inputs."""
    graph = Graph()
    inputs = [graph.input("x", *draw(st.sampled_from(RANGES))) for _ in range(4)]
    terms = list(inputs)
    for operation, a, b, c, k in draw(STEPS):
        terms.append(operation(terms[-a], terms[-b], c, k))
    ends = {x: st.sampled_from([x.low, x.high]) | st.integers(x.low, x.high) for x in inputs}
    return terms, draw(st.lists(st.fixed_dictionaries(ends), min_size=3, max_size=3))


def check_forms(examples):
    @settings(max_examples=examples, phases=["generate"])
    @given(programs())
    def check(program):
        terms, samples = program
        linear = Linear(2**61 - 1, 0, Words(1, 2**31))
        linear.of(terms)
        for inputs in samples:
            assert algebra_faults(linear, inputs) == []

    check()


def test_each_form_equals_its_term(full):
    check_forms(5000 if full else 200)


def test_a_planted_fault_in_a_rule_of_division_is_caught(monkeypatch):
    monkeypatch.setattr(division.Divider, "_other_shapes", lambda self, x, bits: {bits: 0})
    with pytest.raises(AssertionError):
        check_forms(200)


@settings(max_examples=25)
@given(programs())
def test_bit_vectors_compute_as_the_integers_do(program):
    terms, (inputs, *_) = program
    values = evaluate(cone(terms), inputs)
    fixed = [term - value for term, value in inputs.items()]
    assert not solver.can_be_nonzero([term - values[term] for term in terms], fixed)
    assert solver.can_be_nonzero([terms[-1] - (values[terms[-1]] + 1)], fixed)


def test_a_solver_that_runs_out_of_steps_proves_nothing(monkeypatch):
    graph = Graph()
    a, b = (graph.input("x", 0, 63) for _ in range(2))
    identity = [(a + b) * (a - b) - (a * a - b * b)]
    assert not solver.can_be_nonzero(identity, [])
    monkeypatch.setattr(solver, "MOST_STEPS", 100)
    with pytest.raises(Unproved, match="gave up after 100 steps"):
        solver.can_be_nonzero(identity, [])
