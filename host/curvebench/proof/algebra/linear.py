"""Gives each term a linear form that is equal to it.

Where an operation has no rule for its operands, the result is a new variable of which only the
interval is known. A claim that depends on it then fails.

Much of this file chooses among forms that are all equal to the term, so that later steps succeed.
A poor choice can fail a proof, but cannot make a false claim pass.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from curvebench.proof.algebra.bitwise import Bitwise
from curvebench.proof.algebra.carries import Carries
from curvebench.proof.algebra.division import Divider
from curvebench.proof.algebra.forms import ONE, Form, Variables, add_to, combine, constant
from curvebench.proof.algebra.residues import Residues
from curvebench.proof.algebra.systems import MOST_VALUES
from curvebench.proof.refusal import Unproved
from curvebench.proof.terms import BITWISE, ONES, Term, cone


class Words(NamedTuple):
    """How a field's elements are held in whole words. It guides the search, and proves nothing."""

    limbs: int
    most: int


class Linear:
    def __init__(
        self,
        p: int = 0,
        unknowns: int = 0,
        words: Words | None = None,
        choices: list[int] | None = None,
    ) -> None:
        """Without a prime there is no solver, and so dropped carries are left as they are."""
        self.variables = Variables()
        self.forms: dict[Term, Form] = {}  # one that is put here beforehand is taken as given
        self.residues = Residues(self.variables, p or 3, unknowns)
        self.carries = Carries(self.variables, self.residues)
        divider = Divider(self.variables)
        self.divide = divider.divide
        self._bitwise = Bitwise(self.variables, divider, self.carries, choices)
        self._words, self._settles = words, bool(p)
        # Which low and high parts of each term the results depend on, and so which are dropped.
        self._divisions: dict[tuple[str, Term, int], Term] = {}

    def give(self, values: Mapping[Term, int]) -> None:
        self.forms |= {term: constant(value) for term, value in values.items()}

    def of(self, roots: Sequence[Term]) -> list[Form]:
        terms = [term for term in cone(roots, self.forms) if term not in self.forms]
        for term in terms:
            if term.op in ("quotient", "carry", "unsigned"):
                kind = "low" if term.op == "unsigned" else "high"
                self._divisions[kind, term.operands[0], term.numbers[0]] = term
        for term in terms:
            self._of(term)
        return [self.forms[root] for root in roots]

    def _of(self, term: Term) -> Form:
        """Its operands must have their forms."""
        if term not in self.forms:
            operands = [self.forms[operand] for operand in term.operands]
            if term.op in ("signed", "unsigned") and term.numbers[0] <= 32:
                # Start from the word, if that is needed anyway, so that all its parts agree.
                word = self._divisions.get(("low", term.operands[0], 32), term)
                operands = operands if word is term else [self._of(word)]
            self.variables.address = term.address
            try:
                self.forms[term] = self._form(term, operands).within(term.low, term.high)
            except Unproved as refusal:
                raise Unproved(str(refusal), term.address) from None
        return self.forms[term]

    def _form(self, term: Term, x: Sequence[Form]) -> Form:
        match term.op, term.numbers:
            case "input", _:
                self.variables.address = None
                return self.variables.unknown(term.low, term.high, term.name)
            case "constant", (value,):
                return constant(value)
            case "sum", (offset, *factors):
                return self._sum(term, combine(*zip(factors, x, strict=True)).plus(offset))
            case "product", _:
                return self.variables.multiply(*x)
            case "quotient" | "carry", (bits,):
                return self._quotient(term, x[0], bits)
            case "unsigned", (bits,):
                return self._unsigned(term, x[0], bits)
            case "signed", (bits,):
                return self._signed(x[0], bits)
            case "choice", (first,) if x[0].is_constant:
                return x[1 + x[0].low - first]
        result = self._bitwise.of(term.op, *x) if term.op in BITWISE else None
        result = self._bitwise.blend(*x) if term.op == "blend" else result
        return result or self.variables.unknown(term.low, term.high, f"this {term.op} of unknowns")

    def _sum(self, term: Term, total: Form) -> Form:
        if not self.variables.has_products(total.coefficients):  # columns are long, and cancel late
            total = self._with_remainders(self.variables.tightened(total))
            if total.low >= 0 and total.high <= ONES and ("high", term, 32) not in self._divisions:
                self.carries.note_word(total)
        return total

    def _with_remainders(self, x: Form) -> Form:
        """Sees that y - (y >> k << k) is a remainder, and so is small."""
        for variable, c in x.coefficients.items():
            source = self.variables[variable].division
            if source and source.remainder != variable and c % (1 << source.bits) == 0:
                other, times = dict(x.coefficients), -c >> source.bits
                add_to(other, times, {source.remainder: 1})
                add_to(other, -times, self.variables[source.remainder].definition or {})
                if (y := self.variables.bounded(other)).high - y.low <= (x.high - x.low) // 2:
                    return y.within(x.low, x.high)
        return x

    # ---- Wrapping ----

    def _quotient(self, term: Term, x: Form, bits: int) -> Form:
        remainder, quotient = self.divide(x, bits)
        is_dropped = ("low", term.operands[0], bits) not in self._divisions
        if is_dropped and (low_bits := self._fixed_low_bits(x, bits)) is not None:
            self.carries.note_zero(remainder.plus(-low_bits))
            self.carries.note_zero(combine((1, x), (-(1 << bits), quotient)).plus(-low_bits))
        return quotient

    def _fixed_low_bits(self, x: Form, bits: int) -> int | None:
        """Montgomery's reduction drops low bits, which it has made zero."""
        rest = dict(x.coefficients)
        while (youngest := max(rest, default=ONE)) != ONE:
            if (c := rest.pop(youngest)) % (1 << bits):
                if (definition := self.variables[youngest].definition) is None:
                    return None
                add_to(rest, c, definition)
        return rest.get(ONE, 0) % (1 << bits)

    def _unwrapped(self, x: Form, bits: int) -> Form:
        """A form that is congruent to x mod 2^bits, with what its remainders were taken of."""
        total = dict(x.coefficients)
        for variable, c in x.coefficients.items():
            source = self.variables[variable].division
            if source and source.remainder == variable and (c << source.bits) % (1 << bits) == 0:
                add_to(total, -c, {variable: 1})
                add_to(total, c, source.dividend.coefficients)
        return self.variables.bounded(total)

    def _unsigned(self, term: Term, x: Form, bits: int) -> Form:
        """The remainder of x, or of a form that is congruent to it."""
        x = self.variables.tightened(x)
        if x.low >> bits == x.high >> bits:
            return self.divide(x, bits)[0]
        if x.high - x.low < MOST_VALUES or self.variables.as_bit(x):  # a mask, as a rule
            remainder, quotient = self.divide(x, bits)
            self.carries.count(x)
            self.carries.count(quotient)
            return remainder
        is_shifted = all(c % 2 == 0 for c in x.coefficients.values())
        addends = _addends(term.operands[0])
        doubled = len(addends) > 1 and addends[0] is addends[1]
        if bits != 32 or (is_shifted and not doubled):
            return self.divide(x, bits)[0]
        dropped = ("high", term.operands[0], bits) not in self._divisions
        if dropped and not doubled and (short := self._unwrapped(x, bits)).high - short.low < ONES:
            x = short
        remainder, quotient = self.divide(x, bits)
        if doubled:
            # A square's doubled limbs must be multiplied in terms of the limbs themselves.
            return combine((1, x), (-(1 << bits), quotient)).within(0, ONES)
        if dropped and self._settles and not quotient.is_constant:
            return self._settle(term, x, remainder, quotient)
        return remainder

    def _settle(self, term: Term, x: Form, remainder: Form, dropped: Form) -> Form:
        """The word whose carry is dropped. It is the top of an element, if a chain leads to it."""
        chain = [remainder, *self._words_below(term.operands[0])]
        number = None
        if all(self.variables[v].high - self.variables[v].low <= 1 for v in x.coefficients):
            self.carries.count(x)  # it is made of masks and flags alone
        if self._words and len(chain) >= self._words.limbs:
            limbs = chain[: self._words.limbs][::-1]
            number = combine(*((1 << 32 * index, limb) for index, limb in enumerate(limbs)))
        if carry := self.carries.settle(dropped, number):
            word = self.variables.tightened(combine((1, x), (-(1 << 32), carry))).within(0, ONES)
            if word.high - word.low < ONES // 2 or self.variables.as_bit(word):
                return word  # which says more than a name for it would
        if number and self._words and self._words.most < number.high:
            self.carries.is_element(number, dropped, self._words.most)
        return remainder

    def _words_below(self, total: Term) -> list[Form]:
        """The results of the instructions whose carry flags lead to this sum, the latest first."""
        words = []
        while carries := [each for each in _addends(total) if each.op == "carry"]:
            total = carries[-1].operands[0]
            if total.unsigned() not in self.forms:
                break
            words.append(self.forms[total.unsigned()])
        return words

    def _signed(self, x: Form, bits: int) -> Form:
        """A form that is congruent to x and lies from -half to half - 1. Only one value does."""
        half, x = 1 << bits - 1, self.variables.tightened(x)
        if -half <= x.low and x.high < half:
            return x
        for whole in x, self._unwrapped(x, bits):
            kept = {v: c for v, c in whole.coefficients.items() if c % (1 << bits)}
            y = whole if len(kept) == len(whole.coefficients) else self.variables.bounded(kept)
            if y.low + half >> bits == y.high + half >> bits:
                return y.plus(-(y.low + half >> bits << bits))
        if x.low >= 0 and x.high < 1 << bits and bits == 32:
            return combine((1, x), (-(1 << bits), self.divide(x, bits - 1)[1]))
        return self.divide(x.plus(half), bits)[0].plus(-half)


def _addends(term: Term) -> Sequence[Term]:
    return term.operands if term.op == "sum" else [term]
