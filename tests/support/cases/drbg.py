"""The calls of the DRBG that are no operation."""

from dataclasses import replace

from curvebench.families import OPERATIONS
from curvebench.families.drbg.operations import STATE_BYTES, generate
from curvebench.operation import Answer, Argument

_GENERATE = OPERATIONS["drbg.generate_with_input"]

UNLISTED = (
    replace(
        _GENERATE,
        name="drbg.generate_part_of_a_block",
        symbol=_GENERATE.function,
        outputs=(Argument("output", 77, variable=True),),
        oracle=lambda state, additional: generate(77, state, additional),
    ),
    replace(
        OPERATIONS["drbg.generate"],
        name="drbg.uninstantiate",
        outputs=(),
        oracle=lambda _: Answer((bytes(STATE_BYTES),)),
        spoil=None,
    ),
)
