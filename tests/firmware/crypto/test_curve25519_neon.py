"""What is particular to the `neon` back end: its bounds, and its ladder from the lowest bit."""

from random import Random

import pytest

from curvebench.families import OPERATIONS
from generators.asm.instruction import Place
from generators.compile.vector.bounds import BoundsError
from generators.compile.vector.program import VectorProgram as Program
from generators.curve25519.neon import edwards as neon_edwards
from generators.curve25519.neon import ladder as neon_ladder
from generators.curve25519.neon.arithmetic import DIFFERENCE, SUM, Field
from support.builds import Build, machine_for
from support.curve25519 import BASE, P, add, multiply, torsion
from support.limbs import pack
from support.machine import Out

NEON = Build("curve25519", "zynq7000", "neon")


def test_every_position_of_the_lowest_set_bit(full):
    """The upward ladder starts there. The peers have every kind of large order."""
    machine, random = machine_for(NEON), Random(1)
    ys = [add(multiply(7, BASE), point)[1] for point in torsion()]
    on_the_twist = [u for u in range(2, 30) if pow(u**3 + 486662 * u * u + u, P // 2, P) != 1]
    peers = [(1 + y) * pow(1 - y, -1, P) % P for y in ys] + on_the_twist[:8]
    lowest = range(3, 255) if full else [3, 4, 5, 31, 32, 33, 127, 224, 252, 253, 254]
    for index, bit in enumerate(lowest):
        for count, above in enumerate([0, -1, random.getrandbits(256)]):
            secret = pack(((above | 1) << bit) % 2**256)
            peer = pack(peers[(3 * index + count) % len(peers)])
            expected = OPERATIONS["x25519.shared"].oracle(secret, peer)
            assert machine.call("cb_x25519", Out(32), secret, peer)[0] == expected.outputs[0]


@pytest.mark.parametrize(
    "formula",
    [
        lambda field, a: field.mul(a, a),
        lambda field, a: field.sqr(a),
        lambda field, a: field.mul_pair(field.pair(a, a), field.pair(a, a)),
        lambda field, a: field.sqr_pair(field.pair(a, a)),
    ],
)
def test_the_generator_refuses_a_sum_as_the_first_factor(formula):
    field = Field(Program())
    formula(field, field.load(Place("r0"), DIFFERENCE))
    with pytest.raises(BoundsError, match="overflow"):
        formula(field, field.load(Place("r0"), SUM))


def test_the_generator_refuses_formulas_that_could_overflow(monkeypatch):
    monkeypatch.setattr(neon_ladder, "_centred", lambda field, total: total)
    with pytest.raises(BoundsError, match=r"D A \+ C B"):
        neon_ladder.addition_upwards()
    monkeypatch.setattr(Field, "sub", Field.add)
    for formula in (neon_edwards.doubling, neon_edwards.addition):
        with pytest.raises(BoundsError):
            formula()
