"""Searches for an order of products that takes few instructions, by simulated annealing.

The order decides how many words wait in registers at once, and so how many are spilled. Paste a
better one into its field's class. arith/prime_field.py explains the notation.
"""

import argparse
import math
import textwrap
from collections.abc import Callable
from functools import cache, partial
from random import Random

from generators.arith.prime_field import Multiplier, strips
from generators.asm.instruction import FRAME
from generators.compile.scalar.program import ScalarProgram
from generators.compile.scalar.spill import spill
from generators.curve25519.field import F25519, F25519OnStack
from generators.fourq.field import Fp
from generators.nist.fields import FIELDS

_KINDS: list[type[Multiplier]] = [F25519, F25519OnStack, Fp, *FIELDS]
KINDS = {kind.__name__: kind for kind in _KINDS}

LONGEST_MOVE = 8
STAR_CHANCE = 0.15  # that a move changes a star, and not the order
FIRST_TEMPERATURE, LAST_TEMPERATURE = 0.8, 0.15  # in instructions


def instructions(kind: type[Multiplier], square: bool, registers: int, order: str) -> float:
    """Of a product or a square, reduced and stored. It is infinite if the order leaves words that
    were never added. The first factor has just been computed, so it is in registers if it fits."""
    program = ScalarProgram()
    field = kind(program)
    field.product_order = field.square_order = order
    a, b, result = (FRAME + 4 * kind.size * index for index in range(3))
    x = field.argument(range(kind.size)) if kind.size <= 8 else field.at(a)
    try:
        field.store(result, field.sqr(x) if square else field.mul(x, field.at(b)))
    except ValueError:
        return math.inf
    return len(spill(program, registers).steps)


def _neighbour(order: str, random: Callable[[], float]) -> str:
    """One product gains or loses its star, or a run of up to three moves a little way."""
    products = order.split()
    at = int(random() * len(products))
    if random() < STAR_CHANCE:
        products[at] = products[at][:2] if "*" in products[at] else f"{products[at]}*"
    else:
        run = products[at : at + 1 + int(3 * random() ** 2)]
        del products[at : at + len(run)]
        to = max(0, at + round((2 * random() - 1) * LONGEST_MOVE))
        products[to:to] = run
    return " ".join(products)


def anneal(cost: Callable[[str], float], start: str, moves: int, seed: int) -> str:
    """The cheapest order met. A move that costs more is taken with a chance that falls with the
    temperature."""
    cost = cache(cost)
    random = Random(seed).random  # the one method whose sequence Python keeps between versions
    best = order = start
    for move in range(moves):
        temperature = FIRST_TEMPERATURE * (LAST_TEMPERATURE / FIRST_TEMPERATURE) ** (move / moves)
        other = _neighbour(order, random)
        if cost(other) - cost(order) <= -temperature * math.log(1 - random()):
            order = other
            best = min(best, order, key=cost)
    return best


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m generators.search", description=__doc__)
    parser.add_argument("field", choices=KINDS)
    parser.add_argument("--square", action="store_true", help="order a square, not a product")
    parser.add_argument("--registers", type=int, choices=range(10, 15), default=14)
    parser.add_argument("--moves", type=int, default=20_000, help="20,000 by default")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--refine", action="store_true", help="start from the committed order")
    given = parser.parse_args(arguments)

    kind = KINDS[given.field]
    cost = partial(instructions, kind, given.square, given.registers)
    committed = kind.square_order if given.square else kind.product_order
    widths = ([min(n, kind.size - at) for at in range(0, kind.size, n)] for n in range(1, 9))
    plain = min((strips(kind.size, each, given.square) for each in widths), key=cost)
    found = anneal(cost, committed if given.refine else plain, given.moves, given.seed)
    print(
        f"instructions: {cost(plain)} in strips, {cost(committed)} committed, {cost(found)} found"
    )
    print(textwrap.fill(" ".join(found.split()), 72))


if __name__ == "__main__":
    main()
