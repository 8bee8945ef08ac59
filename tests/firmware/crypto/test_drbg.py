"""Hash_DRBG on the compiled code, against the oracle, which NIST's cases hold in place."""

from hashlib import sha256
from random import Random

import pytest

from curvebench.errors import UsageError
from curvebench.families.drbg import operations as drbg
from curvebench.families.drbg.operations import MODULUS, RESEED_INTERVAL, STATE_BYTES, State
from curvebench.families.vector_files import read_trials
from support.builds import SANITIZED, Build, each_build, machine_for
from support.machine import Out
from support.subjects import failed_trials
from support.vector_files import hash_drbg

BAD_LENGTH, NOT_INSTANTIATED, RESEED_REQUIRED = -1, -2, -3
QUICK_BUILD = Build("drbg", name="thumb2")


def sized(*values):
    return [word for value in values for word in (value, len(value))]


def status(machine):
    return int.from_bytes(machine.status.to_bytes(4, "little"), "little", signed=True)


def any_state(random, counter=1):
    return State(random.randrange(MODULUS), random.randrange(MODULUS), counter).encode()


def generate(machine, length, state, additional=b"", **options):
    arguments = Out(length), length, state, *sized(additional)
    return tuple(machine.call("cb_drbg_generate_with_input", *arguments, **options)[:2])


def test_the_oracle_gives_nists_first_answer():
    entropy = bytes.fromhex("a65ad0f345db4e0effe875c3a2e71f42c7129d620ff5c119a9ef55f05185e0fb")
    nonce = bytes.fromhex("8581f9317517276e06e9607ddbcbcc2e")
    (state,) = drbg.instantiate(entropy, nonce, b"").outputs
    for _ in range(2):
        output, state = drbg.generate(128, state).outputs
    assert output.hex().endswith("0eeaeb91120415528b2295910281b02dd431f4c9f70427df")


@each_build("drbg", sanitized=True)
def test_random_lives(build, full):
    machine, random = machine_for(build), Random(1)

    def text(least=0):
        return random.randbytes(least + random.choice([0, 1, random.randrange(140)]))

    for life in range(200 if full else 12):
        inputs = text(32), text(16), text()
        arguments = Out(STATE_BYTES), *sized(*inputs)
        state = machine.call("cb_drbg_instantiate", *arguments, misalign=life % 4)[0]
        assert (machine.status, state) == (0, *drbg.instantiate(*inputs).outputs)
        for length in random.sample([0, 1, 31, 32, 33, 63, 64, 65, 200], 4):
            additional = text()
            expected = drbg.generate(length, state, additional).outputs
            assert generate(machine, length, state, additional, misalign=life % 4) == expected
            assert machine.status == 0
            state = expected[1]
            if random.randrange(3) == 0:
                inputs = text(32), text()
                (expected,) = drbg.reseed(state, *inputs).outputs
                state = machine.call("cb_drbg_reseed", state, *sized(*inputs))[0]
                assert (machine.status, state) == (0, expected)


@each_build("drbg")
def test_carries_of_every_length(build):
    """Both V + 1 in the output and V + H + C + counter carry up to each word, and off the top."""
    machine = machine_for(build)
    for bits in [*range(32, 440, 32), 440]:
        v = (1 << bits) - 1
        update = int.from_bytes(sha256(b"\3" + v.to_bytes(55, "big")).digest(), "big")
        for c in (-update % MODULUS, MODULUS - 1):
            state = State(v, c, 1).encode()
            got = machine.call("cb_drbg_generate", Out(64), 64, state)
            assert tuple(got) == drbg.generate(64, state).outputs


def test_the_longest_request_and_one_byte_more():
    machine, state = machine_for(QUICK_BUILD), any_state(Random(4))
    assert generate(machine, 65536, state) == drbg.generate(65536, state).outputs
    assert generate(machine, 65537, state) == (b"\xee" * 65537, state)
    assert status(machine) == BAD_LENGTH


@each_build("drbg")
def test_a_reseed_falls_due(build):
    machine = machine_for(build)
    _, state = generate(machine, 8, any_state(Random(5), RESEED_INTERVAL))
    assert status(machine) == 0
    assert generate(machine, 8, state) == (b"\xee" * 8, state)
    assert status(machine) == RESEED_REQUIRED
    generate(machine, 8, machine.call("cb_drbg_reseed", state, *sized(bytes(32), b""))[0])
    assert status(machine) == 0


@each_build("drbg")
def test_short_seeds_are_refused(build):
    machine, state = machine_for(build), any_state(Random(6))
    for entropy, nonce in ((31, 16), (32, 15), (0, 0)):
        after = machine.call(
            "cb_drbg_instantiate", state, *sized(bytes(entropy), bytes(nonce), b"")
        )
        assert (status(machine), after[0]) == (BAD_LENGTH, bytes(STATE_BYTES))
    after = machine.call("cb_drbg_reseed", state, *sized(bytes(31), bytes(40)))
    assert (status(machine), after[0]) == (BAD_LENGTH, state)


@each_build("drbg")
def test_an_uninstantiated_generator_is_blank_and_useless(build):
    machine = machine_for(build)
    (state,) = machine.call("cb_drbg_uninstantiate", any_state(Random(7)))
    assert state == bytes(STATE_BYTES)
    assert generate(machine, 8, state) == (b"\xee" * 8, state)
    assert status(machine) == NOT_INSTANTIATED
    assert machine.call("cb_drbg_reseed", state, *sized(bytes(32), b""))[0] == state
    assert status(machine) == NOT_INSTANTIATED


def test_an_input_of_4_gib_is_refused_unread():
    """Only a 64-bit machine can ask for it."""
    machine, state = machine_for(Build("drbg", SANITIZED, "portable")), any_state(Random(8))
    after = machine.call("cb_drbg_reseed", state, *sized(bytes(32)), b"x", 2**32)
    assert (status(machine), after[0]) == (BAD_LENGTH, state)


def _case(entropy_bytes=32, section="SHA-256"):
    """Its last byte is wrong."""
    right = hash_drbg(b"\x11" * 32 + b"\x22" * 16, [(None, b""), (None, b"\x33")], 128)
    return (
        f"[{section}]\nCOUNT = 0\nEntropyInput = {'11' * entropy_bytes}\nNonce = {'22' * 16}\n"
        "PersonalizationString =\nAdditionalInput =\nAdditionalInput = 33\n"
        f"ReturnedBits = {right[:-1].hex()}{right[-1] ^ 1:02x}\n"
    )


def test_a_wrong_case_fails(tmp_path):
    path = tmp_path / "wrong.rsp"
    path.write_text(_case())
    assert failed_trials(QUICK_BUILD, path) == ([f"{path}:2 COUNT = 0, step 3"], 3)


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        ("Hash_DRBG.rsp", _case(entropy_bytes=16), "too short"),
        ("Hash_DRBG.rsp", _case().replace("AdditionalInput = 33", ""), "no `AdditionalInput`"),
        ("Hash_DRBG.rsp", _case(section="SHA-512/256"), "holds no case"),
        ("Hash_DRBG.rsp", "# HMAC_DRBG options: SHA-256\n" + _case(), "holds no case"),
    ],
    ids=["short", "incomplete", "other-hash", "other-drbg"],
)
def test_bad_nist_files(name, text, complaint, tmp_path):
    (tmp_path / name).write_text(text)
    with pytest.raises(UsageError, match=complaint):
        read_trials(tmp_path / name)
