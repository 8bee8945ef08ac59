"""Finds the polynomial in the input elements to which a form is congruent, mod a prime.

Putting in the definition of each remainder cancels every carry that the code passes on. What is
left should be input elements and products of limbs. The products make up a quadratic form, which
Lagrange's method writes as a sum of products of linear forms. If the code multiplies elements,
those are combinations of older elements, and are treated in the same way.

Each step subtracts something whose polynomial is known, so a poor choice can only fail the proof.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TypeAlias

import flint

from curvebench.proof.algebra.forms import ONE, Coefficients, Variables
from curvebench.proof.refusal import Unproved, require

Polynomial: TypeAlias = flint.fmpz_mod_mpoly
Explain = Callable[[list[int]], None]
_MOST_PRODUCTS = 10**8  # of terms, in one product of polynomials


class Residues:
    def __init__(self, variables: Variables, p: int, unknowns: int) -> None:
        self._variables, self.p = variables, p
        ring = flint.fmpz_mod_mpoly_ctx.get(("x", max(unknowns, 1)), modulus=p)
        self.symbols: Sequence[Polynomial] = ring.gens()
        self.zero: Polynomial = ring.constant(0)
        # Forms with their polynomials, by their youngest variable, whose coefficient is 1.
        self._known: dict[int, tuple[Coefficients, Polynomial]] = {ONE: ({ONE: 1}, self.zero + 1)}

    def learn(self, form: Coefficients, polynomial: Polynomial) -> None:
        """Takes note that the two are congruent."""
        rest, taken = self.reduce(form, expand=False)
        if rest:
            youngest = max(rest)
            scale = pow(rest[youngest], -1, self.p)
            scaled = {v: c * scale % self.p for v, c in rest.items()}
            self._known[youngest] = scaled, (polynomial - taken) * scale

    def reduce(self, form: Coefficients, expand: bool = True) -> tuple[Coefficients, Polynomial]:
        """A form and a polynomial whose sum is congruent to this form."""
        pending, queue = dict(form), sorted(-variable for variable in form)
        rest, polynomial = {}, self.zero
        while queue:
            variable = -heapq.heappop(queue)
            if not (factor := pending.pop(variable) % self.p):
                continue
            if variable in self._known:
                parts, known = self._known[variable]
                polynomial += known * factor
                factor = -factor
            elif expand and (definition := self._variables[variable].definition) is not None:
                parts = definition
            else:
                rest[variable] = factor
                continue
            for part, coefficient in parts.items():
                if part in pending:
                    pending[part] += factor * coefficient
                elif part != variable:
                    pending[part] = factor * coefficient
                    heapq.heappush(queue, -part)
        return rest, polynomial

    def polynomial(self, form: Coefficients, explain: Explain) -> Polynomial:
        """`explain` gets one chance to learn something of any variables that are left over."""
        unknown, polynomial = self.reduce(form, expand=False)
        if not unknown:
            return polynomial
        rest, found = self.reduce(unknown)
        if left_over := [v for v in rest if not self._variables[v].factors]:
            explain(left_over)
            rest, found = self.reduce(unknown)
        matrix: dict[int, Coefficients] = defaultdict(dict)  # of twice the quadratic form
        for variable, coefficient in rest.items():
            if not (factors := self._variables[variable].factors):
                raise self._blame([v for v in rest if not self._variables[v].factors])
            u, v = factors
            matrix[u][v] = matrix[v][u] = coefficient * (1 + (u == v)) % self.p
        while matrix:
            found += self._take_product(matrix, explain)
        self.learn(unknown, found)
        return polynomial + found

    def _take_product(self, matrix: dict[int, Coefficients], explain: Explain) -> Polynomial:
        """Subtracts a square or a product that clears one row or two, and gives its polynomial."""
        u = min(matrix)
        v = u if u in matrix[u] else min(matrix[u])
        u = v if v in matrix[v] else u
        a, b = dict(matrix[u]), dict(matrix[v])
        scale = pow(a[v] * (1 + (u == v)), -1, self.p)
        for first, second in (a, b), (b, a):
            for i, c in first.items():
                row, factor = matrix[i], c * scale % self.p
                for j, d in second.items():
                    row[j] = (row.get(j, 0) - factor * d) % self.p
        for i in a.keys() | b.keys():
            matrix[i] = {j: c for j, c in matrix[i].items() if c}
            if not matrix[i]:
                del matrix[i]
        x, y = self.polynomial(a, explain), self.polynomial(b, explain)
        require(len(x) * len(y) <= _MOST_PRODUCTS, "its polynomials are too large")
        return x * y * scale

    def _blame(self, left_over: list[int]) -> Unproved:
        variables = [self._variables[variable] for variable in sorted(left_over)]
        if made := [each for each in variables if each.name and each.address is not None]:
            return Unproved(f"there is no rule for {made[0].name}", made[0].address)
        if carries := [each for each in variables if each.division]:
            # A carry that is lost for good has few values. Wide ones come from a torn product.
            culprit = min(carries[::-1], key=lambda each: each.high - each.low)
            return Unproved("a carry or some high bits may be lost here", culprit.address)
        return Unproved(f"a result depends on {variables[-1].name}, not only on whole operands")
