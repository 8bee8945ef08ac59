"""The oracle of X25519 and Ed25519 beside other libraries, and the reader of sign.input."""

import pytest
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from nacl import bindings as sodium
from nacl.exceptions import CryptoError

from curvebench.families import OPERATIONS
from curvebench.operation import MAX_MESSAGE_BYTES
from support import curvebench
from support.cases.curve25519 import edge_signatures, edges
from support.curve25519 import (
    is_valid,
)
from support.limbs import pack


def oracle(operation, *inputs):
    return OPERATIONS[operation].oracle(*inputs)


def sodium_sign(seed, message):
    key, pair = sodium.crypto_sign_seed_keypair(seed)
    return key, sodium.crypto_sign(message, pair)[:64]


def succeeds(function, *arguments):
    try:
        function(*arguments)
    except (CryptoError, InvalidSignature):
        return False
    return True


def test_libsodium_agrees_with_the_oracle_on_the_edge_cases():
    for name, secret, *others in edges():
        answer = oracle(name, secret, *others) if name in OPERATIONS else None
        match name:
            case "x25519.keygen":
                assert answer.outputs == (sodium.crypto_scalarmult_base(secret),)
            case "x25519.shared" if answer.accepted:
                assert answer.outputs == (sodium.crypto_scalarmult(secret, *others),)
            case "x25519.shared":
                assert not succeeds(sodium.crypto_scalarmult, secret, *others)
            case "ed25519.sign":
                assert (secret[32:], *answer.outputs) == sodium_sign(secret[:32], *others)


def test_where_the_rule_differs_from_other_libraries():
    """docs/curve25519.md lists exactly these differences."""
    accepted, unlike_openssl, unlike_sodium = set(), set(), set()
    for kind, key, message, signature in edge_signatures():
        valid = is_valid(key, message, signature)
        assert oracle("ed25519.verify", key, message, signature).accepted == valid
        accepted.update([kind] * valid)
        if valid != succeeds(Ed25519PublicKey.from_public_bytes(key).verify, signature, message):
            unlike_openssl.add((kind, valid))
        if valid != succeeds(sodium.crypto_sign_open, signature + message, key):
            unlike_sodium.add((kind, valid))
    assert accepted == {"mixed order", "small-order key", "small-order R"}
    assert unlike_openssl == {("non-canonical key", False)}
    assert unlike_sodium == {("small-order key", True), ("small-order R", True)}


def sign_input_line(seed, message):
    key, signature = sodium_sign(seed, message)
    return f"{(seed + key).hex()}:{key.hex()}:{message.hex()}:{(signature + message).hex()}:\n"


@pytest.mark.full
def test_kat_reads_sign_input_up_to_the_longest_message(tmp_path):
    lines = [
        sign_input_line(pack(n), bytes(n)) for n in (0, MAX_MESSAGE_BYTES, MAX_MESSAGE_BYTES + 1)
    ]
    pair, key, message, signed, _ = sign_input_line(pack(7), b"wrong").split(":")
    lines.append(":".join([pair, key, message, signed[64:128] + signed[:64] + signed[128:], "\n"]))
    path = tmp_path / "signatures.txt"
    path.write_text("A title\n" + "".join(lines).upper(), newline="\r\n")
    done = curvebench("kat", path, "--board", "teensy32", "--impl", "umaal").failed(
        1, f"{path}:5: "
    )
    assert f"Left out as too long: {path}:4" in done.out
    assert done.line("ed25519.sign")[-2:] == ["2", "1"]
    assert done.line("ed25519.verify")[-2:] == ["5", "1"]


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda line: line.replace(":", ":0", 1), "four fields of hex"),
        (lambda line: line.replace(":", ":00", 1), "fields of 64, 32"),
        (lambda line: line.replace(":6d:", ":6e:"), "two copies"),
    ],
)
def test_a_broken_sign_input_is_refused(damage, complaint, tmp_path):
    line, path = sign_input_line(pack(1), b"m"), tmp_path / "sign.input"
    path.write_text(line + damage(line))
    curvebench("kat", path).failed(2, f"{path}:2: ", complaint)
