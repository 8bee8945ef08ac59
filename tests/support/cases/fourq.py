"""FourQ's and SchnorrQ's edge cases."""

import functools
from dataclasses import replace
from random import Random

from curvebench.families import OPERATIONS
from curvebench.families.fourq.curve import GENERATOR, NEUTRAL, ONE, ORDER, D, Fp2, P, Point
from curvebench.operation import Answer
from support.cases.keys import key_from_seed
from support.limbs import edgy, pack, unpack

UNLISTED = (
    key_from_seed("schnorrq"),
    replace(
        OPERATIONS["fourq.compress"],
        name="fourq.validate",
        symbol="",
        outputs=(),
        oracle=lambda point: Answer((), accepted=Point.read(point) is not None),
    ),
)


@functools.cache
def odd_points():
    """Points outside the subgroup: of every small order, and with a zero component."""
    found = [
        p
        for y in range(2, 9)
        for part in (y, y << 128, 1 | y << 128, 2 | y << 128)
        if (p := Point.read(pack(part)))
    ]
    order_56 = next(t for p in found if 28 * (t := ORDER * p) != NEUTRAL and 8 * t != NEUTRAL)
    small = [n * order_56 for n in (0, 1, 2, 4, 7, 8, 14, 28)]
    xs = [x for n in range(2, 12) for x in (Fp2(n), Fp2(0, n), Fp2(0, P - n))]
    axes = [Point(x, y) for x in xs if (y := ((ONE + x * x) * (ONE - D * x * x).inverse()).root())]
    return small, found[:4] + axes


def misspelt(data):
    """The same residues, with p or bit 127 added to one component."""
    parts = unpack(data, 16)
    changed = [
        [*parts[:at], part + extra, *parts[at + 1 :]]
        for at, part in enumerate(parts)
        for extra in (P, 2**127)
    ]
    return [pack(*each, size=16) for each in changed if max(each) < 2**128]


def edges():
    random = Random(1)
    small, large = odd_points()
    signing = ("schnorrq.keygen", "schnorrq.sign", "schnorrq.verify")
    found = [(name, *OPERATIONS[name].sample(random, size)) for name in signing for size in (0, 94)]

    point = bytes(random.getrandbits(64) * GENERATOR)
    ks = [0, 1, 2, ORDER - 1, ORDER, ORDER + 1, 2**255, 2**256 - 1, edgy(random), edgy(random)]
    for k, other in zip(map(pack, ks), map(pack, [0, *ks[:0:-1]]), strict=True):
        found += [("fourq.varbase", k, point), ("fourq.fixedbase", k), ("fourq.keygen", k)]
        found += [("fourq.double", k, other, point), ("fourq.shared_uncompressed", k, point)]
    k = random.randbytes(32)
    found += [("fourq.varbase", k, bytes(NEUTRAL)), ("fourq.double", k, k, bytes(NEUTRAL))]
    found.append(("fourq.double", pack(1), pack(ORDER - 1), bytes(GENERATOR)))

    for each in small + large:
        found += [("fourq.varbase_cleared", k, bytes(each)), ("fourq.shared", k, each.compressed())]
        negated = pack(unpack(each.compressed())[0] ^ 2**255)
        found += [
            ("fourq.decompress", d)
            for d in (each.compressed(), negated, *misspelt(each.compressed()))
        ]
        found += [("fourq.compress", data) for data in (bytes(each), *misspelt(bytes(each)))]
    found += [("fourq.decompress", pack(y)) for y in range(2, 12)]
    for bad in (point[:63] + bytes([point[63] ^ 1]), bytes(64)):
        names = ("varbase", "varbase_cleared", "shared_uncompressed")
        found += [("fourq.double", k, k, bad), *((f"fourq.{name}", k, bad) for name in names)]

    key, text, signature = OPERATIONS["schnorrq.verify"].sample(random, 5)
    commitment, (response,) = signature[:32], unpack(signature[32:])
    for forged in (
        commitment + pack(response + ORDER),
        commitment + pack(response ^ 1),
        key + signature[32:],
    ):
        found.append(("schnorrq.verify", key, text, forged))
    found.append(("schnorrq.verify", key, text + b"!", signature))
    for each in small:  # an implementation that skips the check takes some of these
        for commitment in ((5 * GENERATOR).compressed(), bytes(32)):
            found.append(("schnorrq.verify", each.compressed(), text, commitment + pack(5)))
    found += [("fourq.validate", data) for data in (bytes(small[1]), bytes(64))]
    return found
