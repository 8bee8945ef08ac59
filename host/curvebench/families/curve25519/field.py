"""The field of 2^255 - 19, checked with big integers.

An element travels as 32 little-endian bytes. Inputs are below 2^255, and outputs below p.
"""

from collections.abc import Callable

from curvebench.operation import Answer, Argument, Inputs, Operation, Tier, by_name

P = 2**255 - 19
A24 = 121666  # (486662 + 2) / 4


def _below_2_255(*elements: bytes) -> Inputs:
    return tuple(element[:31] + bytes([element[31] & 0x7F]) for element in elements)


def _operation(
    name: str,
    operands: str,
    formula: Callable[..., int],
    tier: Tier = Tier.RECORDED,
    note: str = "",
) -> Operation:
    def oracle(*elements: bytes) -> Answer:
        value = formula(*(int.from_bytes(element, "little") for element in elements))
        return Answer(((value % P).to_bytes(32, "little"),))

    return Operation(
        f"f25519.{name}",
        (Argument("r", 32, element="f25519"),),
        tuple(Argument(operand, 32, secret=True, element="f25519") for operand in operands),
        oracle,
        mend=_below_2_255,
        tier=tier,
        note=note,
    )


OPERATIONS = by_name(
    _operation("add", "ab", lambda a, b: a + b),
    _operation("sub", "ab", lambda a, b: a - b),
    _operation("mul", "ab", lambda a, b: a * b, Tier.MAIN),
    _operation("sqr", "a", lambda a: a * a, Tier.MAIN),
    _operation("mul_a24", "a", lambda a: a * A24, note=f"r = {A24} a."),
    _operation("inv", "a", lambda a: pow(a, P - 2, P)),
)
