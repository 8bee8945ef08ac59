"""FourQ's committed tables, computed again with nothing from the oracle or the generator.

The generator builds them with the oracle's arithmetic, so a mistake there would agree with itself.
This uses projective coordinates, where the oracle's are affine, and Costello and Longa's constants.
"""

import re
from pathlib import Path

import pytest

SOURCES = Path(__file__).resolve().parents[3] / "firmware/crypto/fourq"

P = 2**127 - 1
N = 0x29CBC14E5E0A72F05397829CBC14E5DFBD004DFE0F79992FB2540EC7768CE7
D = (0x00000000000000E40000000000000142, 0x5E472F846657E0FCB3821488F1FC0C8D)
GX = (0x1A3472237C2FB305286592AD7B3833AA, 0x1E1F553F2878AA9C96869FB360AC77F6)
GY = (0x0E3FEE9BA120785AB924A2462BCBB287, 0x6E1C4AF8630E024249A7C344844C8B5C)
PHI = 0x6D9069DC876C883C18F03C13D737624874F0B5E4DAA9BCDF0E63CE8997864
PSI = 0x18C475353519268C4C2510AB53B51ECB3688CA09EF0E885DC7F2B7CDFD2A88
ZERO, ONE, TWO = (0, 0), (1, 0), (2, 0)


def plus(a, b, sign=1):
    return (a[0] + sign * b[0]) % P, (a[1] + sign * b[1]) % P


def times(*factors):
    real, imaginary = ONE
    for a, b in factors:
        real, imaginary = (real * a - imaginary * b) % P, (real * b + imaginary * a) % P
    return real, imaginary


def add(one, other):
    """In extended coordinates (X : Y : Z : T), for any two points."""
    (x1, y1, z1, t1), (x2, y2, z2, t2) = one, other
    sums, differences = times(plus(y1, x1), plus(y2, x2)), times(plus(y1, x1, -1), plus(y2, x2, -1))
    zz, tt = times(TWO, z1, z2), times(TWO, D, t1, t2)
    e, f, g, h = (
        plus(sums, differences, -1),
        plus(zz, tt, -1),
        plus(zz, tt),
        plus(sums, differences),
    )
    return times(e, f), times(g, h), times(f, g), times(e, h)


POWERS = [(GX, GY, ONE, times(GX, GY))]
while len(POWERS) < 256:
    POWERS.append(add(POWERS[-1], POWERS[-1]))


def multiple(scalar):
    point = (ZERO, ONE, ONE, ZERO)
    for bit in range(scalar.bit_length()):
        point = add(point, POWERS[bit]) if scalar >> bit & 1 else point
    return point


def elements(text):
    words = [int(word, 16) for word in re.findall(r"0x(\w{8})\b", text)]
    parts = [sum(words[at + n] << 32 * n for n in range(4)) for at in range(0, len(words), 4)]
    assert max(parts) < P
    return list(zip(parts[0::2], parts[1::2], strict=True))


def wrong_entries(text, scalars):
    """The entry for a point is (y + x) / 2, (y - x) / 2 and d x y."""
    stored = elements(text)
    entries = zip(stored[0::3], stored[1::3], stored[2::3], scalars, strict=True)
    wrong = []
    for index, (total, difference, product, scalar) in enumerate(entries):
        x, y, z, t = multiple(scalar)
        found = times(TWO, z, total), times(TWO, z, difference), times(z, product)
        if found != (plus(y, x), plus(y, x, -1), times(D, t)):
            wrong.append(index)
    return wrong


def comb_scalars(width, tables):
    steps = 247 // (width * tables) + 1
    return [
        sum(((2 * entry + 1) >> row & 1) << row * steps * tables for row in range(width))
        << table * steps
        for table in range(tables)
        for entry in range(2 ** (width - 1))
    ]


COMB_TABLE = (SOURCES / "comb_table.c").read_text()
COMBS = re.findall(r"COMB_W == (\d+) && \w+COMB_V == (\d+)\n([^#]*)", COMB_TABLE)


def test_the_constants_here_are_those_of_a_group_of_order_n():
    xx, yy = times(GX, GX), times(GY, GY)
    assert plus(yy, xx, -1) == plus(ONE, times(D, xx, yy))
    x, y, z, _ = multiple(N)
    assert x == ZERO
    assert y == z != ZERO
    assert (PHI**2 % N, PSI**2 % N) == (N - 80, 32)


def test_every_comb_entry():
    assert sum(text.count("0x") for _, _, text in COMBS) == COMB_TABLE.count("0x") > 0
    for width, tables, text in COMBS:
        assert wrong_entries(text, comb_scalars(int(width), int(tables))) == [], (width, tables)


def test_every_odd_multiple():
    scalars = [odd * each % N for odd in range(1, 128, 2) for each in (1, PHI, PSI, PHI * PSI)]
    assert wrong_entries((SOURCES / "window_table.c").read_text(), scalars) == []


def test_the_multiples_of_d():
    text = (SOURCES / "constants.c").read_text()

    def constant(name):
        (value,) = elements(re.search(rf"cb_fourq_{name} = .*", text)[0])
        return value

    assert [constant(name) for name in ("d", "twice_d", "four_d")] == [
        times(D, (factor, 0)) for factor in (1, 2, 4)
    ]
    assert times(constant("half"), TWO) == ONE


@pytest.mark.parametrize("coordinate", range(3))
def test_one_planted_bit_is_found(coordinate):
    width, tables, text = min(COMBS, key=lambda comb: len(comb[2]))
    word = re.findall(r"0x\w{8}", text)[5 * 24 + 8 * coordinate]
    planted = text.replace(word, f"0x{int(word, 16) ^ 1:08X}")
    assert wrong_entries(planted, comb_scalars(int(width), int(tables))) == [5]
