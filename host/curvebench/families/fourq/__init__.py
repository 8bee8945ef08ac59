"""FourQ, its key agreement and SchnorrQ."""

from curvebench.families.family import Family
from curvebench.families.fourq import operations, vectors

FAMILY = Family(
    "fourq",
    "FourQ",
    operations.OPERATIONS,
    rsp_readers=[vectors.trials],
)
