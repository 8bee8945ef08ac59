"""Points (x : z) of Curve25519 and clamped scalars, as RFC 7748 has them, for both ladders."""

from collections.abc import Sequence
from typing import Any

from curvebench.proof.claims.call import Call
from curvebench.proof.claims.types import Number
from curvebench.proof.refusal import require
from curvebench.proof.terms import ONES, Term

P, A24, TOP_BIT = 2**255 - 19, 121665, 254
POINT = "p.x", "p.z"
Pair = tuple[Any, Any]


def doubled(x: Any, z: Any) -> Pair:
    aa, bb = (x + z) ** 2, (x - z) ** 2
    return aa * bb, (aa - bb) * (aa + A24 * (aa - bb))


def added(first: Pair, second: Pair, difference: Pair) -> Pair:
    (x2, z2), (x3, z3), (x1, z1) = first, second, difference
    da, cb = (x3 - z3) * (x2 + z2), (x3 + z3) * (x2 - z2)
    return z1 * (da + cb) ** 2, x1 * (da - cb) ** 2


def require_field(types: Sequence[Number]) -> None:
    fits = all(kind.modulus == P and not kind.complex for kind in types)
    require(fits, "a ladder's elements must be mod 2^255 - 19")


class Scalar:
    """The argument `scalar`: any eight words, or any that are clamped already."""

    def __init__(self, call: Call, is_clamped: bool) -> None:
        graph, cells = call.machine.graph, call.cells("scalar")
        require(len(cells) == 8, "a ladder's scalar must be eight words")
        self._words = [graph.input("the scalar", 0, ONES) for _ in cells]
        if is_clamped:
            self._words[0] = graph.input("the scalar", 0, 2**29 - 1) << 3
            self._words[7] = graph.input("the scalar", 2**30, 2**31 - 1)
        call.machine.cells |= zip(cells, self._words, strict=True)

    def bit(self, t: int) -> Term:
        """After clamping."""
        if t < 3 or t >= TOP_BIT:
            return self._words[0].graph.constant(int(t == TOP_BIT))
        return self._words[t // 32].field(t % 32, 1)
