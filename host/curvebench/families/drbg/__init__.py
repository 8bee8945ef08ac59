"""The random bit generator."""

from curvebench.families.drbg import operations, vectors
from curvebench.families.family import Family

FAMILY = Family(
    "drbg",
    "Hash_DRBG",
    operations.OPERATIONS,
    rsp_readers=[vectors.trials],
    acvp_readers=[vectors.acvp],
)
