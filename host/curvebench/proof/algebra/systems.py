"""Turns a question about some forms into a small system of linear conditions on real numbers.

An equation for each instruction would swamp the solver. So a quotient is replaced by
(dividend - remainder) / 2^bits, which makes a whole chain of carries one equation between numbers.
Only the few *counted* variables, such as dropped carries and the bits of masks, stay as integers.
Then variables that always occur in one proportion, as the limbs of a number do, become one.

Each step only leaves facts out. So if the system has no solution, no input gives one.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import combinations_with_replacement
from typing import NamedTuple

from flint import fmpq

from curvebench.proof.algebra.forms import ONE, Coefficients, Form, Variables
from curvebench.proof.algebra.solver import real, weighted

MOST_VALUES = 8  # of a variable whose values the solver goes through one by one
Row = dict[int, fmpq]


def telescoped(variables: Variables, form: Coefficients, words: list[Form] | None = None) -> Row:
    """The same form, with each quotient that is not counted put in terms of its remainder.
    The words that such quotients are part of are added to the list."""
    pending = {variable: fmpq(c) for variable, c in form.items()}
    queue = sorted(-variable for variable in form)
    row: Row = defaultdict(fmpq)
    while queue:
        index = -heapq.heappop(queue)
        variable, factor = variables[index], pending.pop(index)
        division = variable.division
        if division and division.remainder != index and not variable.counted:
            parts, factor = division.dividend.coefficients, factor / (1 << division.bits)
            row[division.remainder] -= factor
            if factor and variable.word and words is not None and variable.word not in words:
                words.append(variable.word)
        elif variable.definition and not division:
            parts = variable.definition
        else:
            row[index] += factor
            continue
        for part, coefficient in parts.items() if factor else ():
            if part not in pending:
                heapq.heappush(queue, -part)
            pending[part] = pending.get(part, 0) + factor * coefficient
    return {variable: c for variable, c in row.items() if c}


class Product(NamedTuple):
    form: Form
    factors: tuple[Form, Form]


class System:
    """What is known of some forms. `values` are those forms, and `counted` the integers."""

    def __init__(
        self, variables: Variables, facts: Sequence[Form], forms: Sequence[Form], deep: bool
    ) -> None:
        """A fact is a form that lies in its interval. A `deep` system also explains remainders
        that no fact covers, which is slower."""
        self._variables = variables
        self._words: list[Form] = []
        asked = [telescoped(variables, form.coefficients, self._words) for form in forms]
        covered = {variable for fact in facts for variable in fact.coefficients}
        zeros = self._equations([v for row in asked for v in row], covered if deep else None)
        used = {variable for row in asked + zeros for variable in row} - {ONE}
        self.products = list(self._products(facts, used))
        bounds = self._words + [fact for fact in facts if used & fact.coefficients.keys()]
        bounds += [product.form for product in self.products]
        rows = [*asked, *zeros, *(telescoped(variables, form.coefficients) for form in bounds)]

        self.unknowns: list[str] = []
        self.conditions: list[str] = []
        self.counted: dict[int, str] = {}
        sums = self._merge(rows)
        self.values = sums[: len(asked)]
        self.product_values = sums[len(sums) - len(self.products) :]
        self.conditions += [f"(= {each} 0)" for each in sums[len(asked) :][: len(zeros)]]
        bounded = zip([*forms, *bounds], self.values + sums[len(asked) + len(zeros) :], strict=True)
        self.conditions += [f"(<= {real(f.low)} {each} {real(f.high)})" for f, each in bounded]

    def _equations(self, waiting: list[int], covered: set[int] | None) -> list[Row]:
        """Rows that are zero: the definitions of the remainders that pin the integers down."""
        variables, rows, seen, defined = self._variables, [], set(), set()
        while waiting:
            if (index := waiting.pop()) in seen or not (division := variables[index].division):
                continue
            seen.add(index)
            shares_its_quotient = variables[division.remainder - 1].division is not division
            is_mask = division.dividend.high - division.dividend.low < MOST_VALUES
            explain = (
                shares_its_quotient or is_mask or (covered is not None and index not in covered)
            )
            if (variables[index].counted or explain) and division.remainder not in defined:
                defined.add(division.remainder)
                definition = variables[division.remainder].definition or {}
                if row := telescoped(variables, definition | {division.remainder: -1}, self._words):
                    rows.append(row)
                    waiting += row
        return rows

    def _products(self, facts: Sequence[Form], used: set[int]) -> Iterable[Product]:
        """Of any two facts, where the code has multiplied the two numbers."""
        pairs = {pair for variable in used if (pair := self._variables[variable].factors)}
        limbs = {limb for pair in pairs for limb in pair}
        factors = [fact for fact in facts if limbs & fact.coefficients.keys()]
        for a, b in combinations_with_replacement(factors, 2):
            u, v = max(a.coefficients), max(b.coefficients)
            if (min(u, v), max(u, v)) in pairs:
                yield Product(self._variables.multiply(a, b), (a, b))

    def _merge(self, rows: Sequence[Row]) -> list[str]:
        """Makes the unknowns, with their intervals, and writes each row in them."""
        columns: dict[int, Row] = defaultdict(dict)
        for number, row in enumerate(rows):
            for variable, coefficient in row.items():
                columns[variable][number] = coefficient
        groups: dict[object, list[tuple[fmpq, int]]] = defaultdict(list)
        for variable, column in sorted(columns.items()):
            scale, alone = next(iter(column.values())), self._variables[variable].counted
            ratios = ((number, str(c / scale)) for number, c in column.items())
            groups[variable if alone else tuple(ratios)].append((scale, variable))

        parts: list[list[tuple[fmpq, str]]] = [[] for _ in rows]
        for members in groups.values():
            (scale, first), name = members[0], f"x{len(self.unknowns)}"
            low = high = fmpq(0)
            for weight, variable in members:
                ends = self._variables[variable].low, self._variables[variable].high
                least, most = sorted(weight / scale * end for end in ends)
                low, high = low + least, high + most
            self.unknowns.append(name)
            self.conditions.append(f"(<= {real(low)} {name} {real(high)})")
            if self._variables[first].counted:
                self.counted[first] = name
                values = [f"(= {name} {real(low + step)})" for step in range(MOST_VALUES)]
                beyond = f"(>= {name} {real(low + MOST_VALUES)})"
                self.conditions.append(
                    f"(or {' '.join(values[: int((high - low).floor()) + 1])} {beyond})"
                )
            for number, coefficient in columns[first].items():
                parts[number].append((coefficient, name))
        return [weighted(each) for each in parts]
