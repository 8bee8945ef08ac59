import subprocess

import pytest

from curvebench.build.elf import Elf
from curvebench.manifests.boards import find_board
from support.machine import CODE, AArch64, Machine, Thumb


@pytest.fixture
def assemble(tmp_path):
    """Gives a machine that has the functions of an assembly text."""

    def machine(text, aarch64=False):
        source, image = tmp_path / "functions.S", tmp_path / "functions.elf"
        source.write_text(text)
        build = find_board("imx8m" if aarch64 else "zynq7000").manifest.build
        link = ["-nostdlib", "-static", f"-Wl,--build-id=none,-e,0,-Ttext={CODE:#x}"]
        command = [f"{build.toolchain}gcc", *build.flags, *link, source, "-o", image]
        subprocess.run(command, check=True)
        return Machine(Elf(image, build.toolchain), AArch64 if aarch64 else Thumb)

    return machine
