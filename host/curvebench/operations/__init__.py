"""The catalogue of operations, each with an oracle that shares nothing with the firmware."""

from curvebench.operations import drbg, ed25519, f25519, fourq, nist, sha2, x25519
from curvebench.operations.spec import Operation

OPERATIONS: dict[str, Operation] = {
    operation.name: operation
    for family in (x25519, ed25519, f25519, fourq, nist, sha2, drbg)
    for operation in family.OPERATIONS
}

# What a plain `bench` times. P-384 and P-521 have one row each, being slow to emulate.
CURVE_OPERATIONS = (
    *("x25519.keygen", "x25519.shared", "ed25519.keygen", "ed25519.sign", "ed25519.verify"),
    *("fourq.varbase", "fourq.fixedbase", "fourq.double", "fourq.shared"),
    *("schnorrq.sign", "schnorrq.verify"),
    *("p256.keygen", "p256.ecdh", "p256.sign", "p256.verify", "p384.ecdh", "p521.ecdh"),
)
MAIN_OPERATIONS = (
    *CURVE_OPERATIONS,
    *("f25519.mul", "f25519.sqr", "fp2.mul", "p256.field_mul"),
    *("sha256.block", "sha512.block", "drbg.generate"),
)
