"""SHA-256, SHA-384 and SHA-512."""

from curvebench.families.family import Family
from curvebench.families.hash import operations, vectors

FAMILY = Family(
    "hash",
    "SHA-2",
    operations.OPERATIONS,
    rsp_readers=[vectors.trials],
    acvp_readers=[vectors.acvp],
)
