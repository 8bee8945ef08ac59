"""Inputs that the operations on a NIST curve must refuse."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random

from curvebench.families.nist.curves import Curve
from curvebench.operation import BadInput, Inputs, flipped, forgeries


@dataclass(frozen=True)
class Spoilers:
    curve: Curve

    def scalar(self, _: Random, first: bytes, *rest: bytes) -> Iterator[BadInput]:
        """The secret key comes first."""
        yield BadInput("a secret of 0", (self.curve.pack(0), *rest))
        yield BadInput("a secret of n", (self.curve.pack(self.curve.n), *rest))

    def nonce(self, _: Random, secret: bytes, digest: bytes, __: bytes) -> Iterator[BadInput]:
        yield BadInput("a nonce of 0", (secret, digest, self.curve.pack(0)))
        yield BadInput("a nonce of n", (secret, digest, self.curve.pack(self.curve.n)))

    def point(self, _: Random, *inputs: bytes) -> Iterator[BadInput]:
        """The point comes last, in either form."""
        curve, (*rest, point) = self.curve, inputs
        near = (flipped(point, -1, bits) for bits in range(1, 256))
        outside = next(data for data in near if not curve.decode(data))
        yield BadInput("a point that is not on the curve", (*rest, outside))
        small = (curve.decode(b"\2" + curve.pack(x)) for x in itertools.count(1))
        x, y = next(filter(None, small))
        whole = len(point) > 1 + curve.size
        unreduced = (curve.encode if whole else curve.compress)((x + curve.p, y))
        yield BadInput("a point whose x is not below p", (*rest, unreduced))
        if whole:
            yield BadInput("the point (0, 0)", (*rest, curve.encode((0, 0))))

    def signature(
        self, random: Random, key: bytes, digest: bytes, signature: bytes
    ) -> Iterator[BadInput]:
        curve = self.curve
        d, k = (random.randrange(1, curve.n) for _ in range(2))
        other_key = curve.encode(curve.multiple_of_base(d))

        def near_miss(bit: int) -> Inputs:
            """A signature whose equation gives r, but which holds r with a bit changed."""
            r = curve.multiple_of_base(k)[0] % curve.n ^ 1 << bit
            s = (curve.leftmost_bits(digest) + r * d) * pow(k, -1, curve.n) % curve.n
            return other_key, digest, curve.pack(r, s)

        yield from forgeries(key, digest, signature, other_key)
        yield BadInput("a signature right but for r's lowest bit", near_miss(0), forgery=True)
        high = near_miss(curve.bits - 2)
        yield BadInput("a signature right but for a high bit of r", high, forgery=True)
