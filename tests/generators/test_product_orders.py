"""Orders of products: what a field refuses, and the search for short ones."""

import re
from functools import partial

import pytest

from generators import search
from generators.arith.routines import Routine
from generators.asm.instruction import FRAME
from generators.compile.scalar.program import ScalarProgram
from generators.curve25519.field import F25519, P
from generators.isa.thumb2 import PREAMBLE


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [(lambda order: order[1:], "each product once"), (lambda order: order[::-1], "never added")],
)
def test_a_wrong_order_of_products_is_refused(damage, complaint):
    field = F25519(ScalarProgram())
    field.square_order = " ".join(damage(field.square_order.split()))
    with pytest.raises(ValueError, match=complaint):
        field.sqr(field.at(FRAME))


def test_the_search_prints_a_shorter_order_that_squares(capsys, assemble):
    search.main(["F25519", "--square", "--registers", "12", "--moves", "400"])
    summary, order = capsys.readouterr().out.split("\n", 1)
    plain, _, found = map(int, re.findall(r"\d+", summary))
    assert found == search.instructions(F25519, True, 12, order) < plain

    kind = type("Found", (F25519,), {"square_order": order})
    machine = assemble(PREAMBLE + str(Routine(kind, "sqr", "", kind.sqr, (1,)).compile()))
    for a in (2**256 - 1, 3**161):
        got = machine.call("cb_f25519_sqr", bytes(32), a.to_bytes(32, "little"))[0]
        assert int.from_bytes(got, "little") % P == a * a % P


def test_a_seed_decides_the_search():
    cost = partial(search.instructions, F25519, True, 12)
    start = search.strips(8, [8], square=True)
    first, again, other = (search.anneal(cost, start, 60, seed) for seed in (1, 1, 2))
    assert first == again != other
