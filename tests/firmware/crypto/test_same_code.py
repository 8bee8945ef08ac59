"""The rule that spares a build a test: all the code that the test can reach has passed it."""

import pytest

from support.builds import Build, machine_for, once_per_code
from support.machine import Out

DEFAULT = Build("curve25519")


def is_spared(build, function):
    @once_per_code
    def test(build):
        machine_for(build).call(function, Out(32), bytes(32), bytes(32))

    test(DEFAULT)
    try:
        test(build)
    except pytest.skip.Exception:
        return True
    return False


def test_the_same_assembly_runs_once():
    other = DEFAULT._replace(variant="swap-logic")
    assert is_spared(other, "cb_f25519_mul")


def test_a_difference_in_what_a_function_calls_is_seen():
    other = DEFAULT._replace(variant="swap-logic")
    assert machine_for(other).sizes["cb_x25519"] == machine_for(DEFAULT).sizes["cb_x25519"]
    assert not is_spared(other, "cb_x25519")
