"""The routines that a NIST back end provides, against big integers."""

from itertools import product
from random import Random

import pytest

from curvebench.families.nist.curves import CURVES, P521
from generators.nist import curves as generated
from generators.nist.tables import comb_spacing
from support.builds import each_build, machine_for
from support.limbs import edgy, pack, unpack
from support.machine import Out, Same, back_end

each_curve = pytest.mark.parametrize("curve", CURVES, ids=lambda curve: curve.name)


class Arithmetic:
    """Numbers go in and come out in the stored form, so that a test chooses their limbs."""

    def __init__(self, build, curve):
        self.machine, self.curve = machine_for(build), curve
        self.limbs = -(-curve.bits // 32)
        self.size = back_end("nist", build.name).manifest.elements[curve.name].bytes
        self.r = 1 if curve is P521 else 2**curve.bits
        self.inverse_r = pow(self.r, -1, curve.p)
        self.loose = curve is P521 and build.name in ("portable", "umaal")

    def call(self, name, *arguments):
        return self.machine.call(f"cb_{self.curve.name}_{name}", *arguments)

    def words(self, *numbers):
        return pack(*numbers, size=4 * self.limbs)

    def load(self, *numbers):
        if self.loose:
            return self.words(*numbers)
        return b"".join(self.call("field_load", Out(self.size), self.words(n))[0] for n in numbers)

    def store(self, elements):
        pieces = [elements[at : at + self.size] for at in range(0, len(elements), self.size)]
        if self.loose:
            assert max(unpack(elements, self.size)) <= 16 * self.curve.p
        stored = [self.call("field_store", Out(4 * self.limbs), piece)[0] for piece in pieces]
        return unpack(b"".join(stored), 4 * self.limbs)

    def extremes(self):
        p = self.curve.p
        found = [0, 1, 2, p // 2, p // 2 + 1, p - 2, p - 1, self.r % p, 2 ** (self.curve.bits - 1)]
        return found + [p, p + 1, 2 * p, 16 * p - 1, 16 * p] * self.loose

    def edgy(self, random, modulus=None):
        modulus = modulus or (16 * self.curve.p + 1 if self.loose else self.curve.p)
        return edgy(random, self.limbs) % 2 ** modulus.bit_length() % modulus

    def point(self, point, z):
        """With the largest numbers that stand for its coordinates."""
        p, (x, y) = self.curve.p, point
        plain = (x * z**2, y * z**3, z)
        return self.load(*(c * self.r % p + 15 * p * self.loose for c in plain))

    def coordinates(self, elements):
        return [c * self.inverse_r % self.curve.p for c in self.store(elements)]

    def affine(self, elements):
        return self.curve.from_jacobian(self.curve.pack(*self.coordinates(elements)))


@each_build("nist")
@each_curve
def test_field_routines(build, curve, full):
    f, random, p = Arithmetic(build, curve), Random(1), curve.p
    pairs = list(product(f.extremes(), repeat=2))
    pairs += [(f.edgy(random), f.edgy(random)) for _ in range(600 if full else 150)]
    # Results next to 0 and p, where the last correction is decided.
    for target in (1, 2, p - 1, p - 2, f.edgy(random, p), f.edgy(random, p)):
        a = random.randrange(1, p)
        pairs += [(a, target * f.r * pow(a, -1, p) % p), (a, (target - a) % p), (a, p - a)]
    for a, b in pairs:
        x, y, out = f.load(a), f.load(b), Out(f.size)
        results = [f.call(f"field_{name}", out, x, y)[0] for name in ("add", "sub", "mul")]
        results.append(f.call("field_sqr", out, x)[0])
        expected = [a + b, a - b, a * b * f.inverse_r, a * a * f.inverse_r, a]
        assert f.store(b"".join([*results, x])) == [e % p for e in expected], (hex(a), hex(b))


@each_build("nist")
@each_curve
def test_results_may_replace_operands(build, curve):
    f, random, p = Arithmetic(build, curve), Random(2), curve.p
    a, b, c, d = (random.randrange(p) for _ in range(4))
    x, y, z, w = map(f.load, (a, b, c, d))
    ab, cd = a * b * f.inverse_r % p, c * d * f.inverse_r % p
    for name, expected in [("add", (a + b) % p), ("sub", (a - b) % p), ("mul", ab)]:
        assert f.store(f.call(f"field_{name}", x, Same(0), y)[0]) == [expected]
        assert f.store(f.call(f"field_{name}", y, x, Same(0))[0]) == [expected]
    assert f.store(f.call("field_sqr", x, Same(0))[0]) == [a * a * f.inverse_r % p]
    for arguments in [
        (Out(f.size), Out(f.size), x, y, z, w),
        (x, z, Same(0), y, Same(1), w),
        (y, w, x, Same(0), z, Same(1)),
    ]:
        assert f.store(b"".join(f.call("field_mul_pair", *arguments)[:2])) == [ab, cd]
    shared = f.call("field_mul_pair", x, y, Same(0), Same(1), Same(1), z)[:2]
    assert f.store(b"".join(shared)) == [ab, b * c * f.inverse_r % p]


@each_build("nist")
@each_curve
def test_division(build, curve, full):
    f, random = Arithmetic(build, curve), Random(3)
    for m in (curve.p, curve.n):
        pairs = list(product([0, 1, m - 1], [0, 1, 2, m // 2, m - 1, 2 ** (curve.bits - 1)]))
        pairs += [(f.edgy(random, m), f.edgy(random, m)) for _ in range(100 if full else 20)]
        pairs += [(random.randrange(m), random.randrange(m)) for _ in range(10)]
        for a, b in pairs:
            got = f.call("divide", f.words(a), Same(0), f.words(b), f.words(m))[0]
            assert got == f.words(a * pow(b, -1, m) % m if b else 0), (hex(a), hex(b))


@each_build("nist")
@each_curve
def test_point_formulas(build, curve, full):
    f, random, p = Arithmetic(build, curve), Random(4), curve.p
    smallest = [q for x in range(9) if (q := curve.decode(b"\2" + curve.pack(x)))]
    points = smallest + [curve.multiple_of_base(random.randrange(1, curve.n)) for _ in range(3)]
    for _ in range(100 if full else 20):
        one, other = random.sample(points, 2)
        z, w = (f.edgy(random, p) * f.inverse_r % p or 1 for _ in range(2))
        start, count = f.point(one, z), random.choice([1, 2, 5])
        assert f.affine(f.call("point_double", start, count)[0]) == curve.multiply(2**count, one)
        for name, factor, length in [("point_add", w, 3), ("point_add_affine", 1, 2)]:
            total, same, opposite = (
                f.call(name, start, f.point(q, factor)[: length * f.size])[0]
                for q in (other, one, (one[0], p - one[1]))
            )
            assert f.affine(total) == curve.add(one, other)
            assert f.coordinates(same)[::2] == [0, 0]
            assert [c == 0 for c in f.coordinates(opposite)[::2]] == [False, True]


@each_build("nist")
@each_curve
def test_table_scans(build, curve):
    f, random, p = Arithmetic(build, curve), Random(5), curve.p
    numbers = [1, 1, p - 1, p - 1, *(f.edgy(random, p) or 1 for _ in range(8))]
    numbers += [random.randrange(1, p) for _ in range(20)]
    loose = [n + random.choice([0, 15 * p]) * f.loose for n in numbers]
    for name, table in [("select_stored", f.words(*numbers)), ("select_affine", f.load(*loose))]:
        for index, negate in product(range(16), (0, 1)):
            x, y = numbers[2 * index : 2 * index + 2]
            got = f.call(name, Out(2 * f.size), table, index, negate)[0]
            assert f.store(got) == [x, p - y if negate else y]


@each_curve
def test_the_addition_that_makes_the_tables_agrees_with_openssl(curve):
    one, two, three = map(curve.multiple_of_base, (1, 2, 3))
    assert (curve.add(one, one), curve.add(two, one)) == (two, three)


@pytest.mark.parametrize("blocks", [13, 9])
def test_a_comb_that_is_not_safe_is_refused(blocks):
    with pytest.raises(ValueError, match="not safe for every scalar"):
        comb_spacing(generated.P256, blocks)
