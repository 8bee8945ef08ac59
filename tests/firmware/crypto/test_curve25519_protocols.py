"""X25519 and Ed25519 against OpenSSL and libsodium, and what they leave behind."""

import functools
import itertools
from random import Random

import pytest
from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PublicKey
from nacl import bindings as sodium
from nacl.exceptions import CryptoError

from curvebench.families import OPERATIONS
from curvebench.operation import MAX_MESSAGE_BYTES
from support import curvebench
from support.boards import ONE_PER_OBJECT_CODE
from support.builds import (
    REFUSED,
    Build,
    each_build,
    each_option,
    functions_leaving_secrets,
    machine_for,
    oracle_answers,
    run_sanitized,
)
from support.curve25519 import (
    BASE,
    ORDER,
    P,
    add,
    awkward,
    challenge,
    decode,
    encode,
    is_valid,
    multiply,
    torsion,
)
from support.limbs import pack, unpack
from support.machine import Out, Same


def openssl(operation, *inputs):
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


def verifies(machine, key, message, signature, **options):
    machine.call("cb_ed25519_verify", key, message, len(message), signature, **options)
    assert machine.status in (0, REFUSED)
    return machine.status == 0


def small_order_peers():
    """Those on the curve come from the Edwards torsion; -1 is the twist's. With other spellings."""
    us = {(1 + y) * pow(1 - y, P - 2, P) % P for _, y in torsion()} | {P - 1}
    return [pack(u + extra) for u in sorted(us) for extra in (0, 2**255, *[P] * (u < 19))]


@each_option("curve25519")
def test_x25519(build, full):
    machine, random = machine_for(build), Random(1)
    peers = [pack(awkward(random)) for _ in range(12 if full else 6)] + [
        pack(2**255 - 1),
        pack(P + 9),
    ]
    for index, peer in enumerate(peers + small_order_peers()):
        secret, shift = pack(awkward(random)), index % 4
        expected = openssl("x25519.shared", secret, peer)
        assert expected.accepted == succeeds(sodium.crypto_scalarmult, secret, peer)
        if expected.accepted:
            assert expected.outputs[0] == sodium.crypto_scalarmult(secret, peer)
        for name, *more in [("cb_x25519",), ("cb_x25519_randomised", pack(awkward(random)))]:
            shared = machine.call(name, Out(32), secret, peer, *more, misalign=shift)[0]
            assert shared == expected.outputs[0]
            assert machine.status == (0 if expected.accepted else REFUSED)
        key = machine.call("cb_x25519_keygen", Out(32), secret, misalign=shift)[0]
        assert (
            key
            == sodium.crypto_scalarmult_base(secret)
            == openssl("x25519.keygen", secret).outputs[0]
        )


@each_option("curve25519")
def test_ed25519(build):
    """The lengths put a padding boundary into each of the two hashes of the message."""
    machine, random = machine_for(build), Random(2)
    for index, length in enumerate([0, 1, 47, 48, 79, 80, 96, 64, 10_000]):
        seed, message, shift = pack(awkward(random)), random.randbytes(length), index % 4
        key, expected = sodium_sign(seed, message)
        assert openssl("ed25519.sign", seed + key, message).outputs == (expected,)
        assert machine.call("cb_ed25519_public_key", Out(32), seed, misalign=shift)[0] == key
        pair = machine.call("cb_ed25519_key_from_seed", Out(64), seed, misalign=shift)[0]
        assert pair == seed + key
        arguments = Out(64), pair, message, length
        assert machine.call("cb_ed25519_sign", *arguments, misalign=shift)[0] == expected
        assert verifies(machine, key, message, expected, misalign=shift)
        assert not verifies(machine, key, message + b"\0", expected)
        forged = unpack(expected, 64)[0] ^ 1 << random.randrange(512)
        assert not verifies(machine, key, message, pack(forged, size=64))


@each_build("curve25519")
def test_outputs_may_overlap_inputs(build):
    machine, random = machine_for(build), Random(3)
    secret, peer, message = random.randbytes(32), random.randbytes(32), random.randbytes(64)
    shared = sodium.crypto_scalarmult(secret, peer)
    key, signature = sodium_sign(secret, message)
    assert machine.call("cb_x25519", secret, Same(0), peer)[0] == shared
    assert machine.call("cb_x25519", peer, secret, Same(0))[0] == shared
    assert machine.call("cb_x25519_keygen", secret, Same(0))[0] == sodium.crypto_scalarmult_base(
        secret
    )
    assert machine.call("cb_ed25519_public_key", secret, Same(0))[0] == key
    assert machine.call("cb_ed25519_key_from_seed", secret + peer, Same(0))[0] == secret + key
    assert machine.call("cb_ed25519_sign", message, secret + key, Same(0), 64)[0] == signature


@functools.cache
def edge_signatures():
    """(kind, key, message, signature, valid), with torsion added to keys and to commitments."""
    random, cases = Random(4), []

    def sign(kind, secret, key, nonce, commitment, extra=0):
        message = random.randbytes(8)
        response = (nonce + challenge(commitment, key, message) * secret) % ORDER + extra
        case = key, message, commitment + pack(response)
        cases.append((kind, *case, is_valid(*case)))

    secret, nonce = random.randrange(ORDER), random.randrange(ORDER)
    public, committed = multiply(secret, BASE), multiply(nonce, BASE)
    for t, s in itertools.product(torsion(), torsion()[::2]):
        sign("mixed order", secret, encode(add(public, t)), nonce, encode(add(committed, s)))
    for t in torsion() * 2:
        sign("small-order key", 0, encode(t), nonce, encode(committed))
        sign("small-order R", secret, encode(public), 0, encode(t))
    for extra in (ORDER, 2 * ORDER, 15 * ORDER):
        sign("large S", secret, encode(public), nonce, encode(committed), extra % (2**256 - ORDER))
    for spelling in (pack(P + 1), pack(1 | 2**255), pack(P + 1 | 2**255)):  # all of the identity
        sign("non-canonical key", 0, spelling, nonce, encode(committed))
        sign("non-canonical R", secret, encode(public), 0, spelling)
    off_curve = next(pack(y) for y in range(2, 99) if not decode(pack(y)))
    sign("key off the curve", 0, off_curve, nonce, encode(committed))
    return cases


def test_where_the_rule_differs_from_other_libraries():
    """docs/curve25519.md lists exactly these differences."""
    accepted, unlike_openssl, unlike_sodium = set(), set(), set()
    for kind, key, message, signature, valid in edge_signatures():
        assert openssl("ed25519.verify", key, message, signature).accepted == valid
        accepted.update([kind] * valid)
        if valid != succeeds(Ed25519PublicKey.from_public_bytes(key).verify, signature, message):
            unlike_openssl.add((kind, valid))
        if valid != succeeds(sodium.crypto_sign_open, signature + message, key):
            unlike_sodium.add((kind, valid))
    assert accepted == {"mixed order", "small-order key", "small-order R"}
    assert unlike_openssl == {("non-canonical key", False)}
    assert unlike_sodium == {("small-order key", True), ("small-order R", True)}


@each_build("curve25519")
def test_the_acceptance_rule(build):
    for kind, *case, valid in edge_signatures():
        assert verifies(machine_for(build), *case) == valid, kind


def secret_calls(seed):
    random = Random(seed)
    secret, peer = random.randbytes(32), pack(9)
    yield "cb_x25519", Out(32), secret, peer
    yield "cb_x25519_randomised", Out(32), secret, peer, random.randbytes(32)
    yield "cb_x25519_keygen", Out(32), secret
    yield "cb_ed25519_public_key", Out(32), secret
    yield "cb_ed25519_key_from_seed", Out(64), secret
    yield "cb_ed25519_sign", Out(64), secret + sodium_sign(secret, b"")[0], bytes(300), 300


@each_option("curve25519")
def test_nothing_secret_is_left_behind(build):
    assert functions_leaving_secrets(machine_for(build), secret_calls) == set()


def test_a_short_wipe_is_noticed():
    machine = machine_for(Build("curve25519", flags="-DCB_WIPE_MARGIN=-448"))
    assert functions_leaving_secrets(machine, secret_calls) == {call[0] for call in secret_calls(0)}


@pytest.mark.parametrize(
    "flags", [[], ["-DCB_SMALL"], ["-DCB_COMB_FUJII_ARANHA", "-DCB_SECRET_ADDRESSES"]]
)
def test_portable_code_under_sanitizers(flags):
    random = Random(5)
    requests = [("ed25519.verify", *case[1:4]) for case in edge_signatures()]
    requests += [("x25519.shared", pack(awkward(random)), peer) for peer in small_order_peers()]
    for length in range(40):
        requests.append(("x25519.shared", pack(awkward(random)), pack(awkward(random))))
        for name in (
            "x25519.keygen",
            "x25519.shared_randomised",
            "ed25519.keygen",
            "ed25519.sign",
            "ed25519.verify",
        ):
            requests.append((name, *OPERATIONS[name].sample(random, 7 * length)))
    assert run_sanitized(["curve25519"], ["curve25519.c"], flags, requests) == oracle_answers(
        requests
    )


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


@pytest.mark.full
@pytest.mark.parametrize("board", ONE_PER_OBJECT_CODE)
def test_the_authors_vectors_on_each_board(board, public_vectors, tmp_path):
    path = tmp_path / "sign.input"
    path.write_text(sign_input_line(pack(1), b""))
    path = public_vectors / "ed25519_sign.input" if public_vectors else path
    count = len(path.read_text().split())
    done = curvebench("kat", path, "--board", board).succeeded()
    names = {"imx8m": ["portable"], "zynq7000": ["portable", "umaal", "neon"]}
    for name in names.get(board, ["portable", "umaal"]):
        assert done.line("ed25519.sign", name)[-2:] == [str(count), "0"]
