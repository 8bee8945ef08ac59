"""Images under QEMU, whose reading of a core and a chip is not ours."""

import os
import subprocess
import tty
from contextlib import contextmanager
from unittest import mock

from curvebench.run import campaign
from curvebench.targets.target import Access, connect
from curvebench.toolchain.system import QEMU
from support import curvebench


@contextmanager
def qemu_port(architecture, *options):
    """Gives a pty that is joined to the last serial port."""
    assert QEMU.location(), f"{QEMU.program} is missing: install {QEMU.name}"
    command = [f"qemu-system-{architecture}", "-nodefaults", "-display", "none", "-nic", "none"]
    theirs, ours = os.openpty()
    tty.setraw(ours)
    command += [*options, "-serial", "stdio"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs) as process:
        try:
            yield os.ttyname(ours)
        finally:
            process.kill()
            os.close(theirs)
            os.close(ours)


@contextmanager
def _zynq(candidates, access):
    """Unlike Renode, QEMU enforces NEON's alignment qualifiers."""
    listing = candidates[0].elf.instructions.values()
    unchecked = [str(each) for each in listing if ":256]" in each.operands]
    assert not unchecked, f"QEMU checks an alignment only up to 128 bits: {unchecked}"
    machine = ["-machine", "xilinx-zynq-a9", "-m", "512M", "-kernel", candidates[0].elf.path]
    with qemu_port("arm", *machine, "-serial", "null") as port:
        untimed = Access(port=port, flash=False, timeout=access.timeout, timed=False)
        with connect(candidates, untimed) as target:
            yield target


def kat_under_qemu(*arguments):
    with mock.patch.object(campaign, "connect", _zynq):
        return curvebench("kat", "--board", "zynq7000", *arguments)
