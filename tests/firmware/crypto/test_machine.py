"""The machine on which the library is tested stops code that strays."""

import pytest
from unicorn import UcError

from support.builds import Build, machine_for
from support.machine import BUFFER_BYTES, BUFFERS, CODE, STACK, Out

BUILDS = [Build("hash", name="thumb2"), Build("hash", "imx8m", "portable")]


@pytest.mark.parametrize("build", BUILDS, ids=str)
@pytest.mark.parametrize(
    ("digest", "message"),
    [
        (CODE, b"abc"),
        (0, b"abc"),
        (STACK - 16, b"abc"),
        (BUFFERS + BUFFER_BYTES - 16, b"abc"),
        (Out(32), 0),
        (Out(32), BUFFERS + BUFFER_BYTES - 2),
    ],
    ids=["code", "null", "below the stack", "past the buffers", "read null", "read past"],
)
def test_a_stray_access_faults_every_time(build, digest, message):
    machine = machine_for.__wrapped__(build)
    for _ in range(2):
        assert machine.call("cb_sha256", Out(32), b"abc", 3)[0].hex().startswith("ba7816bf")
        with pytest.raises(UcError):
            machine.call("cb_sha256", digest, message, 3)
