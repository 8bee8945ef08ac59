"""The function that makes a signing key, which both signature schemes have."""

from dataclasses import replace

from curvebench.families import OPERATIONS
from curvebench.operation import Answer, Argument


def key_from_seed(scheme):
    keygen = OPERATIONS[f"{scheme}.keygen"]
    return replace(
        keygen,
        name=f"{scheme}.key_from_seed",
        symbol="",
        outputs=(Argument("key", 64),),
        oracle=lambda seed: Answer((seed + keygen.oracle(seed).outputs[0],)),
    )
