"""Seeding from noise: the health tests, and what they leave behind."""

import math
import re
from random import Random

import pytest

from curvebench.families.drbg import operations as drbg
from curvebench.paths import CRYPTO
from support.builds import each_build, each_option, machine_for
from support.machine import Out

ABSENT, STUCK, BIASED = -4, -5, -6
BATCH, WINDOW, NONCE = 1024, 512, 256
ENTROPY, ALARM = 0.5, 2.0**-20
OLD_STATE = drbg.State(1, 2, 3).encode()


def proportion_cutoff(entropy):
    p, tail = 2**-entropy, 0.0
    for count in range(WINDOW, -1, -1):
        tail += math.comb(WINDOW, count) * p**count * (1 - p) ** (WINDOW - count)
        if tail > ALARM:
            return count + 1
    raise AssertionError


REPETITIONS = 1 + math.ceil(-math.log2(ALARM) / ENTROPY)
COPIES = proportion_cutoff(ENTROPY)


def healthy(seed=0):
    """Two batches without the value 7."""
    return bytes(Random(seed).choices(range(8, 256), k=2 * BATCH))


def planted(start, samples):
    return healthy()[:start] + samples + healthy()[start + len(samples) :]


def run_of(length, start):
    return planted(start, b"\7" * length)


def crowd_of(copies, start):
    """A window that begins with a 7, and has so many of them, in short runs."""
    others = range(1, 5 * (WINDOW - copies), 5)
    return planted(start, bytes(healthy(1)[i] if i in others else 7 for i in range(WINDOW)))


def broken_ramp(start):
    """A window of one step, with too many jumps for the repetition count test."""
    return planted(start - 2, bytes((i + i // 30 * 77) % 256 for i in range(WINDOW + 2)))


def recording(samples):
    return bytes([len(samples) // BATCH, 0]) + samples


def seed(machine, verb, samples, source="replay_noise"):
    """The status and the state."""
    address = machine.function_pointer(source) if source else 0
    arguments = OLD_STATE, address, recording(samples), b"label", 5
    state = machine.call(f"cb_drbg_{verb}_from_noise", *arguments)[0]
    return (machine.status ^ 1 << 31) - (1 << 31), state


def seeded_state(samples, label):
    return drbg.instantiate(samples[BATCH:-NONCE], samples[-NONCE:], label).outputs[0]


GOOD = {
    "uniform": healthy(),
    "just half a bit": bytes(Random(1).choices([7, 8], [2**-0.5, 1 - 2**-0.5], k=2 * BATCH)),
    "the longest run": run_of(REPETITIONS - 1, 1500),
    "the largest crowd": crowd_of(COPIES - 1, BATCH),
}
BAD = {
    "zeros": (bytes(2 * BATCH), STUCK),
    "a run at the start": (run_of(REPETITIONS, 0), STUCK),
    "a run across the batches": (run_of(REPETITIONS, BATCH - 20), STUCK),
    "a run at the end": (run_of(REPETITIONS, 2 * BATCH - REPETITIONS), STUCK),
    **{f"a crowd at {n}": (crowd_of(COPIES, n), BIASED) for n in range(0, 2 * BATCH, WINDOW)},
    "a flicker": (planted(1100, b"\7\6" * 22), STUCK),
    "a ramp": (planted(1100, bytes(n % 256 for n in range(200, 332, 3))), STUCK),
    "a broken ramp": (broken_ramp(BATCH), BIASED),
    "no samples": (b"", ABSENT),
    "only the start-up batch": (healthy()[:BATCH], ABSENT),
}


def test_the_cut_offs_follow_from_the_assumed_entropy():
    source = (CRYPTO / "drbg" / "noise.c").read_text()
    stated = dict(re.findall(r"#define (\w+)_CUTOFF +(\d+)u", source))
    assert stated == {"REPETITION": str(REPETITIONS), "PROPORTION": str(COPIES)}


@each_build("drbg", sanitized=True)
def test_a_healthy_source_seeds_with_its_second_batch(build):
    machine = machine_for(build)
    for name, samples in GOOD.items():
        assert seed(machine, "instantiate", samples) == (0, seeded_state(samples, b"label")), name
        expected = drbg.reseed(OLD_STATE, samples[BATCH:], b"label").outputs
        assert seed(machine, "reseed", samples) == (0, *expected), name


@each_build("drbg", sanitized=True)
@pytest.mark.parametrize(
    ("verb", "after"),
    [("instantiate", bytes(len(OLD_STATE))), ("reseed", OLD_STATE)],
    ids=["new", "old"],
)
def test_each_fault_is_an_error(build, verb, after):
    machine = machine_for(build)
    for name, (samples, error) in BAD.items():
        assert seed(machine, verb, samples) == (error, after), name
    assert seed(machine, verb, healthy(), source=None) == (ABSENT, after)
    assert seed(machine, verb, healthy()[:BATCH], source="idle_noise") == (STUCK, after)


@each_option("drbg")
@pytest.mark.parametrize("verb", ["instantiate", "reseed"])
def test_no_sample_is_left_behind(build, verb):
    machine = machine_for(build)
    source = machine.function_pointer("replay_noise")
    for spoil in (lambda s: s, lambda s: s[:BATCH], lambda s: s[:-50] + bytes(50)):
        one, other = (
            machine.leftovers(
                f"cb_drbg_{verb}_from_noise",
                OLD_STATE,
                source,
                recording(spoil(samples)),
                Out(0),
                0,
            )
            for samples in (healthy(1), healthy(2))
        )
        assert one == other
