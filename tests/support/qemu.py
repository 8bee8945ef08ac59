"""The zynq7000 image under QEMU, which unlike Renode enforces NEON's alignment qualifiers."""

import os
import subprocess
import tty
from contextlib import contextmanager
from unittest import mock

from curvebench.run import campaign
from curvebench.targets.target import Access, Target
from curvebench.toolchain.system import QEMU
from support import curvebench


@contextmanager
def qemu_port(image):
    """Runs the image, and gives a pty that is joined to UART1."""
    program = QEMU.location()
    assert program, f"{QEMU.program} is missing: install {QEMU.name}"
    command = [program, "-machine", "xilinx-zynq-a9", "-m", "512M", "-kernel", image.elf.path]
    command += ["-nodefaults", "-display", "none", "-nic", "none"]
    command += ["-serial", "null", "-serial", "stdio"]
    theirs, ours = os.openpty()
    tty.setraw(ours)
    with subprocess.Popen(command, stdin=theirs, stdout=theirs) as process:
        try:
            yield os.ttyname(ours)
        finally:
            process.kill()
            os.close(theirs)
            os.close(ours)


class Uncounted(Target):
    """The collector would refuse QEMU, whose chip has no ID and whose counter stands still."""

    source = "emulator"

    def _greet(self):
        self._begun = False
        self.hello = self._link.hello()
        assert self.hello.number("image", 16) == self.image.identity


@contextmanager
def connect(candidates, access):
    listing = candidates[0].elf.instructions.values()
    unchecked = [str(each) for each in listing if ":256]" in each.operands]
    assert not unchecked, f"QEMU checks an alignment only up to 128 bits: {unchecked}"
    with qemu_port(candidates[0]) as port:
        target = Uncounted(candidates, Access(port=port, flash=False, timeout=access.timeout))
        try:
            target.open()
            yield target
        finally:
            target.close()


def kat_under_qemu(*arguments):
    with mock.patch.object(campaign, "connect", connect):
        return curvebench("kat", "--board", "zynq7000", *arguments)
