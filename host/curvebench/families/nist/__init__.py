"""ECDH and ECDSA on P-256, P-384 and P-521."""

from curvebench.families.family import Family
from curvebench.families.nist import agreement_vectors, ecdsa_vectors, operations

FAMILY = Family(
    "nist",
    "The NIST curves",
    operations.OPERATIONS,
    rsp_readers=[agreement_vectors.trials, ecdsa_vectors.trials],
    acvp_readers=[agreement_vectors.acvp, ecdsa_vectors.acvp],
)
