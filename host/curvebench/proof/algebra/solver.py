"""The only two questions that go to Z3. Its effort is limited by a count of steps, not by time."""

from collections.abc import Iterable, Mapping, Sequence
from math import floor

import z3
from flint import fmpq

from curvebench.proof.refusal import Unproved
from curvebench.proof.terms import ONES, Term, cone

MOST_STEPS = 5_000_000


def _solver(logic: str, context: z3.Context) -> z3.Solver:
    solver = z3.SolverFor(logic, ctx=context)
    solver.set(rlimit=MOST_STEPS)
    return solver


def _is_satisfiable(solver: z3.Solver) -> bool:
    if (answer := solver.check()) == z3.unknown:
        raise Unproved(f"the solver gave up after {MOST_STEPS:,} steps")
    return bool(answer == z3.sat)


def real(value: int | fmpq) -> str:
    """In SMT-LIB, as are all the conditions below."""
    text = f"(/ {abs(value.numerator)} {value.denominator})"
    return text if value >= 0 else f"(- {text})"


def weighted(parts: Iterable[tuple[int | fmpq, str]]) -> str:
    return f"(+ 0 0 {' '.join(f'(* {real(factor)} {name})' for factor, name in parts)})"


class Reals:
    """Linear conditions on real numbers."""

    def __init__(self) -> None:
        self._context = z3.Context()  # so that no other proof affects this one

    def example(
        self, unknowns: Sequence[str], conditions: Iterable[str], wanted: Mapping[int, str]
    ) -> dict[int, int] | None:
        """None if the conditions cannot all hold. Else the wanted values, rounded down."""
        solver = _solver("QF_LRA", self._context)
        lines = [f"(declare-const {name} Real)" for name in unknowns]
        solver.from_string("\n".join([*lines, *(f"(assert {each})" for each in conditions)]))
        if not _is_satisfiable(solver):
            return None
        model = solver.model()
        values = {
            key: model.eval(z3.Real(name, self._context), True) for key, name in wanted.items()
        }
        return {key: floor(value.as_fraction()) for key, value in values.items()}


def can_be_nonzero(terms: Sequence[Term], zeros: Sequence[Term]) -> bool:
    """Whether some input makes one of the terms nonzero while all the `zeros` are zero.

    The bit vectors are wide enough for every interval, so they compute as the integers do.
    """
    every, context = cone([*terms, *zeros]), z3.Context()
    width = 2 + max(max(-term.low, term.high, ONES) for term in every).bit_length()
    solver = _solver("QF_BV", context)
    vectors: dict[Term, z3.BitVecRef] = {}
    for term in every:
        if term.op == "input":
            vectors[term] = vector = z3.BitVec(f"x{term.age}", width, context)
            solver.add(vector >= term.low, vector <= term.high)
        elif term.is_constant:
            vectors[term] = z3.BitVecVal(term.low, width, context)
        else:
            vectors[term] = _vector(term, [vectors[operand] for operand in term.operands])
    solver.add(z3.Or([vectors[term] != 0 for term in terms] + [z3.BoolVal(False, context)]))
    solver.add(*(vectors[term] == 0 for term in zeros))
    return _is_satisfiable(solver)


def _vector(term: Term, x: Sequence[z3.BitVecRef]) -> z3.BitVecRef:
    match term.op, term.numbers:
        case "sum", (offset, *factors):
            return sum((factor * each for factor, each in zip(factors, x, strict=True)), offset)
        case "product", _:
            return x[0] * x[1]
        case "quotient" | "carry", (bits,):
            return x[0] >> min(bits, x[0].size() - 1)
        case "unsigned" | "signed", (bits,):
            return ((x[0] - term.low) & (1 << bits) - 1) + term.low
        case "blend", _:
            mixed = x[1] & x[0] | x[2] & ~x[0] & ONES
            return z3.If(x[0] == ONES, x[1], z3.If(x[0] == 0, x[2], mixed))
        case "choice", (first,):
            chosen = x[1]
            for number, option in enumerate(x[2:], start=first + 1):
                chosen = z3.If(x[0] == number, option, chosen)
            return chosen
    return {"and": x[0] & x[1], "or": x[0] | x[1], "xor": x[0] ^ x[1]}[term.op]
