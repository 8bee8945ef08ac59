"""The field routines of the `umaal` back end."""

from generators.arith.routines import Routine, repeated_squaring
from generators.curve25519.field import F25519
from generators.isa.thumb2 import PREAMBLE

DIRECTORY = "firmware/crypto/curve25519/umaal"
A24 = 121666

_HEADER = """/*
 * The field of 2^255 - 19 with UMAAL, for Cortex-M4 and ARMv7-A. backend_api.h has the
 * contracts. host/generators/arith/prime_field.py argues each bound and carry.
 */
"""

_FOR_C = (
    Routine(F25519, "cb_f25519_add", "r = a + b", F25519.add, 2, registers=9),
    Routine(
        F25519, "cb_f25519_mul_a24", f"r = {A24} a", lambda f, a: f.scale(a, A24), 1, registers=7
    ),
)
_FOR_BOTH = (
    Routine(F25519, "cb_f25519_sub", "r = a - b", F25519.sub, 2, registers=12),
    Routine(F25519, "cb_f25519_mul", "r = a b", F25519.mul, 2),
    Routine(F25519, "cb_f25519_sqr", "r = a^2", F25519.sqr, 1),
)
_FOR_THE_SMALL_LADDER = (
    Routine(
        F25519,
        "cb_f25519_butterfly",
        "r[0], r[1] = r[0] + r[1], r[0] - r[1]",
        F25519.butterfly,
        0,
        in_place=2,
    ),
    Routine(
        F25519,
        "cb_f25519_add_a24",
        f"r += {A24} a",
        lambda f, r, a: f.add(r, a, A24),
        1,
        in_place=1,
    ),
)


def source() -> str:
    """The small build's ladder calls routines that may change r4 to r11, and C calls wrappers."""
    small = [each.compile(saves_registers=False) for each in _FOR_BOTH + _FOR_THE_SMALL_LADDER]
    small += [each.wrapper() for each in _FOR_BOTH]
    fast = [each.compile() for each in _FOR_BOTH]
    fast.append(repeated_squaring(F25519, "cb_f25519_sqr_times"))
    always = [each.compile() for each in _FOR_C]
    parts = [*always, "\n#ifdef CB_SMALL", *small, "#else", *fast, "#endif\n"]
    return _HEADER + PREAMBLE + "".join(map(str, parts))


FILES = {f"{DIRECTORY}/field.S": source}
