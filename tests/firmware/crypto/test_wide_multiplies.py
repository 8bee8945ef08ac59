"""A Cortex-A53 multiplies 64-bit registers sooner if an upper half is zero. `ct` cannot see it."""

import functools
import struct
from random import Random

import pytest
from unicorn import UC_HOOK_CODE, arm64_const

from curvebench.manifests.boards import find_board
from curvebench.manifests.implementations import built_in_implementations
from curvebench.operation import Tier
from support.builds import Build, machine_for
from support.machine import CODE, CODE_BYTES
from support.subjects import Subject

WIDE_MULTIPLIES = (0x9B000000, 0x9B400000, 0x9BC00000)  # MADD and MSUB, SMULH, UMULH
REGISTERS = [getattr(arm64_const, f"UC_ARM64_REG_X{n}") for n in range(31)]
REGISTERS += [arm64_const.UC_ARM64_REG_XZR]
SAMPLE = ("ed25519.sign", "fourq.shared")


@functools.cache
def wide_multiplies(machine):
    words = enumerate(struct.iter_unpack("<I", machine.uc.mem_read(CODE, CODE_BYTES)))
    return {CODE + 4 * at: word for at, (word,) in words if word & 0xFFE00000 in WIDE_MULTIPLIES}


def pattern_of_halves(machine, call):
    """For each wide multiplication that `call` runs, which factors have an upper half of zero."""
    uc, seen = machine.uc, []

    def note(_, address, __, word):
        factors = [uc.reg_read(REGISTERS[word >> shift & 31]) for shift in (5, 16)]
        seen.append((address, *(factor < 2**32 for factor in factors)))

    sites = wide_multiplies(machine).items()
    hooks = [uc.hook_add(UC_HOOK_CODE, note, word, at, at) for at, word in sites]
    uc.ctl_flush_tb()
    try:
        call()
    finally:
        for hook in hooks:
            uc.hook_del(hook)
    return tuple(seen)


def secret_operations():
    """Without the two larger NIST curves, which share P-256's C."""
    for each in built_in_implementations():
        if not each.missing_features(find_board("imx8m")):
            build = Build(each.directory.parent.name, "imx8m", each.name)
            for name, operation in each.operations.items():
                on_bytes = operation.tier >= Tier.RECORDED and not any(
                    a.element for a in operation.arguments
                )
                if on_bytes and operation.secret_bytes(1) and not name.startswith(("p384", "p521")):
                    marks = () if name in SAMPLE else pytest.mark.full
                    yield pytest.param(build, name, id=f"{name}-{each.name}", marks=marks)


@pytest.mark.parametrize(("build", "name"), list(secret_operations()))
def test_no_upper_half_is_zero_for_some_secrets_only(build, name):
    subject = Subject(build, name)
    size = subject.operation.secret_bytes(32)
    secrets = [b"\x01" * size, bytes(31) + b"\x01" * size, (b"\x01" + bytes(31)) * size]
    secrets += [Random(seed).randbytes(size) for seed in range(3)]
    patterns = set()
    for secret in secrets:
        inputs = subject.operation.sample(Random(0), 32, secret)
        if subject.operation.oracle(*inputs).accepted:
            patterns.add(pattern_of_halves(subject.machine, lambda i=inputs: subject.answer(i)))
    assert len(patterns) == 1


def test_a_planted_wide_multiplication_is_found(tmp_path):
    (tmp_path / "f.c").write_text("long square(long x) { return x * x; }")
    machine = machine_for(Build("hash", "imx8m", "portable"), tmp_path / "f.c")
    patterns = {
        pattern_of_halves(machine, lambda x=x: machine.call("square", x)) for x in (1, 2, 2**32)
    }
    assert len(patterns) == 2
