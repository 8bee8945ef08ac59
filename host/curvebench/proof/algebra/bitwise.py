"""AND, OR and XOR of words, where one is a constant or a mask, or their bits lie apart."""

from curvebench.proof.algebra.carries import Carries
from curvebench.proof.algebra.division import Divider
from curvebench.proof.algebra.forms import Form, Variables, combine, constant
from curvebench.proof.refusal import require
from curvebench.proof.terms import ONES, runs

MOST_CHOICES = 4


class Bitwise:
    def __init__(
        self, variables: Variables, divider: Divider, carries: Carries, choices: list[int] | None
    ) -> None:
        """With `choices`, each mask that meets data is *assumed* to be as the next of them says.
        Zeros are added to the list as they are needed. The caller must go through every list."""
        self._variables, self._divide, self._carries = variables, divider.divide, carries
        self._choices, self._chosen = choices, dict[object, int]()
        self._exclusive_ors: dict[object, Form] = {}

    def of(self, op: str, a: Form, b: Form) -> Form | None:
        """Both are from 0 to 2^32 - 1."""
        if op == "xor" and (known := self._exclusive_ors.get(frozenset([a.key, b.key]))):
            return known
        if both := self._conjunction(a, b) or self._conjunction(b, a):
            each, common = {"and": (0, 1), "or": (1, -1), "xor": (1, -2)}[op]
            return self._variables.tightened(combine((each, a), (each, b), (common, both)))
        if op != "xor":
            return None
        # Nothing is known of it but that a second XOR undoes it, which is how code picks a or b.
        result = self._variables.unknown(0, ONES, "this xor of unknowns")
        for x, y, z in (a, b, result), (a, result, b), (b, result, a):
            self._exclusive_ors[frozenset([x.key, y.key])] = z
        return result

    def blend(self, mask: Form, ones: Form, zeros: Form) -> Form | None:
        if mask.is_constant:
            return {ONES: ones, 0: zeros}.get(mask.low)
        found = self._variables.as_bit(mask)
        if not found or found[1] != ONES:
            return None
        return combine((1, zeros), (1, self._times_bit(combine((1, ones), (-1, zeros)), found[0])))

    def _conjunction(self, x: Form, mask: Form) -> Form | None:
        if mask.is_constant:
            return self._with_constant(x, mask.low)
        if x.is_constant:
            return None
        if found := self._variables.as_bit(mask):
            (bit, step), other = found, self._variables.as_bit(x)
            if other and other[0].key in (bit.key, _negated(bit).key):
                no, yes = (x.low, x.high) if other[0].key == bit.key else (x.high, x.low)
                return _either(bit, no & mask.low, yes & mask.high)
            if step == ONES:
                return self._times_bit(x, bit)
        above = 1 << x.high.bit_length()
        return constant(0) if all(c % above == 0 for c in mask.coefficients.values()) else None

    def _with_constant(self, x: Form, mask: int) -> Form:
        if found := self._variables.as_bit(x):
            return _either(found[0], x.low & mask, x.high & mask)
        fields = ((at, self._divide(self._divide(x, at)[1], bits)[0]) for at, bits in runs(mask))
        return combine(*((1 << at, field) for at, field in fields))

    def _times_bit(self, x: Form, bit: Form) -> Form:
        if self._choices is None:
            return self._variables.multiply(x, bit)
        if bit.key not in self._chosen:
            index = len(self._chosen) // 2
            require(index < MOST_CHOICES, f"more than {MOST_CHOICES} masks choose among data")
            self._choices += [0] * (index == len(self._choices))
            value = self._choices[index]
            self._chosen |= {bit.key: value, _negated(bit).key: 1 - value}
            self._carries.assume(bit, value)
        return x if self._chosen[bit.key] else constant(0)


def _negated(bit: Form) -> Form:
    return _either(bit, 1, 0)


def _either(bit: Form, no: int, yes: int) -> Form:
    return combine((yes - no, bit)).plus(no)
