"""What intervals cannot show: that a dropped carry is harmless, and that a number is in bounds."""

from collections.abc import Sequence
from math import gcd

from curvebench.proof.algebra.forms import ONE, Coefficients, Form, Variables, add_to, combine
from curvebench.proof.algebra.residues import Residues
from curvebench.proof.algebra.solver import Reals, real, weighted
from curvebench.proof.algebra.systems import MOST_VALUES, System
from curvebench.proof.refusal import require

_MOST_COUNTED = 12  # more carries than this are left only by part of a number


class Carries:
    def __init__(self, variables: Variables, residues: Residues) -> None:
        self._variables, self._residues = variables, residues
        self._reals = Reals()
        self._assumed: list[Form] = []
        self.facts: list[Form] = []  # numbers whose intervals are tighter than their limbs' are

    def _system(self, forms: Sequence[Form], deep: bool) -> System:
        return System(self._variables, self.facts, [*forms, *self._assumed], deep)

    def count(self, form: Form) -> None:
        """Has the solver treat the form's small quotients as integers."""
        for index in form.coefficients:
            variable = self._variables[index]
            if self._variables.is_quotient(index) and variable.high - variable.low < MOST_VALUES:
                variable.counted = True

    def note_word(self, word: Form) -> None:
        """A word that is a sum of quotients, whose interval their equations would not give."""
        for index in filter(self._variables.is_quotient, word.coefficients):
            self._variables[index].word = self._variables[index].word or word

    def assume(self, bit: Form, value: int) -> None:
        """For one case of a proof by cases."""
        self.count(bit)
        self._assumed.append(Form(bit.coefficients, value, value))
        self._residues.learn(bit.coefficients, self._residues.zero + value)

    def note_zero(self, form: Form) -> None:
        self._residues.learn(form.coefficients, self._residues.zero)
        if len(form.coefficients) == 1 and not form.offset:
            variable = self._variables[max(form.coefficients)]
            variable.low = variable.high = 0

    def settle(self, dropped: Form, number: Form | None) -> Form | None:
        """Learns how a dropped carry is tied to other integers, and gives it in terms of older
        ones if it can. `number` is what its chain of carries computes."""
        for index in filter(self._variables.is_quotient, dropped.coefficients):
            self._variables[index].counted = True
        if number:
            self._count_left_over(number)
        for deep in False, True:
            relations = self._relations(self._system([dropped], deep))
            for relation in relations:
                self._residues.learn(relation, self._residues.zero)
            if any(dropped.coefficients.keys() - {ONE} & each.keys() for each in relations):
                break
        for relation in sorted(relations, key=len):
            for sign in 1, -1:
                same = combine((1, dropped), (sign, Form(relation, 0, 0))).coefficients
                if max(same, default=ONE) < max(dropped.coefficients):
                    return self._variables.bounded(same)
        return None

    def explain(self, left_over: list[int]) -> None:
        """Learns how some variables are tied to each other, if they are few and small."""
        variables = [self._variables[index] for index in left_over]
        small = all(each.division and each.high - each.low < MOST_VALUES for each in variables)
        if small and len(variables) <= _MOST_COUNTED:
            for variable in variables:
                variable.counted = True
            forms = list(map(self._variables.form, left_over))
            for relation in self._relations(self._system(forms, deep=True)):
                self._residues.learn(relation, self._residues.zero)

    def _count_left_over(self, number: Form) -> None:
        left_over, _ = self._residues.reduce(number.coefficients)
        if sum(map(self._variables.is_quotient, left_over)) <= _MOST_COUNTED:
            self.count(Form(left_over, 0, 0))

    def _relations(self, system: System) -> list[Coefficients]:
        """The linear equations that the counted variables meet in every solution.

        It starts from the false equation 1 = 0 and the equations x = 0. Each solution that breaks
        one costs one, so this ends. Those that no solution can break are proved.
        """
        names = system.counted | {ONE: "1"}
        equations: list[Coefficients] = [{variable: 1} for variable in sorted(names)]
        while equations:
            sums = [weighted((c, names[v]) for v, c in each.items()) for each in equations]
            broken = " ".join(f"(>= {each} 1) (<= {each} (- 1))" for each in sums)
            conditions = [*system.conditions, f"(or {broken})"]
            point = self._reals.example(system.unknowns, conditions, system.counted)
            if point is None:
                require({ONE: 1} not in equations, "the facts contradict each other")
                return equations
            equations = _through(equations, point | {ONE: 1})
        return []

    def is_within(self, number: Form, low: int, high: int, deep: bool = True) -> bool:
        """Whether the number is proved to lie in the interval, which then becomes a fact."""
        number = self._variables.tightened(number)
        if low <= number.low and number.high <= high:
            return True
        if any(f.key == number.key and low <= f.low and f.high <= high for f in self.facts):
            return True
        for depth in (False, True)[: 1 + deep]:
            system = self._system([number], depth)
            value = system.values[0]
            outside = f"(or (<= {value} {real(low - 1)}) (>= {value} {real(high + 1)}))"
            conditions = [*system.conditions, outside]
            if self._reals.example(system.unknowns, conditions, {}) is None:
                self.facts.append(number.within(low, high))
                return True
        return False

    def is_element(self, number: Form, dropped: Form, most: int) -> bool:
        """The same from 0 to `most`, for the result of a chain whose last carry is dropped."""
        system = self._system([number, dropped], deep=False)
        value = system.values[0]
        conditions = [*system.conditions, f"(or (<= {value} (- 1)) (>= {value} {most + 1}))"]
        conditions += self._no_zero_divisors(number, system)
        if self._reals.example(system.unknowns, conditions, {}) is not None:
            return False
        self.facts.append(number.within(0, most))
        return True

    def _no_zero_divisors(self, number: Form, system: System) -> list[str]:
        """Say that the number is c a b mod p, for a and b from 0 to p - 1 and c other than 0. If
        it is p, then the prime p divides a or b, so a b is 0."""
        p, conditions = self._residues.p, []
        for (product, factors), value in zip(system.products, system.product_values, strict=True):
            if all(each.low >= 0 and each.high < p for each in factors):
                (ours, known), (theirs, their_known) = (
                    self._residues.reduce(each.coefficients) for each in (number, product)
                )
                if ours and ours.keys() == theirs.keys():
                    c = ours[max(ours)] * pow(theirs[max(ours)], -1, p) % p
                    if known == their_known * c and all(ours[v] == theirs[v] * c % p for v in ours):
                        conditions.append(f"(or (not (= {system.values[0]} {p})) (= {value} 0))")
        return conditions


def _through(equations: Sequence[Coefficients], point: dict[int, int]) -> list[Coefficients]:
    """Fewer equations, each a combination of these that holds at the point."""
    errors = [sum(c * point[v] for v, c in each.items()) for each in equations]
    if not any(errors):  # the solution was not in integers, so nothing is learnt from it
        return []
    pivot = next(index for index, error in enumerate(errors) if error)
    kept = []
    for index, (equation, error) in enumerate(zip(equations, errors, strict=True)):
        if index != pivot:
            mixed = {v: c * errors[pivot] for v, c in equation.items()}
            add_to(mixed, -error, equations[pivot])
            common = gcd(*mixed.values())
            kept.append({v: c // common for v, c in mixed.items()})
    return kept
