"""The firmware's request loop as a program for the host, which talks on its standard streams."""

import subprocess
from pathlib import Path

from curvebench.paths import CRYPTO, FIRMWARE
from support import ROOT
from support.machine import back_end


def build(harness: Path, program: Path) -> Path:
    """The linker script's four symbols are the ends of the driver's one section."""
    sources = [*harness.glob("*.c"), ROOT / "tests" / "drivers" / "harness.c"]
    flags = ["-O1", "-fsanitize=address,undefined", "-fno-sanitize-recover=all", '-DBOARD_NAME="h"']
    flags += [f"-I{path}" for path in (harness, FIRMWARE / "platform", CRYPTO / "include")]
    for name in ("ld_operations", "ld_image"):
        flags += [f"-Wl,--defsym={name}_start=__start_operations"]
        flags += [f"-Wl,--defsym={name}_end=__stop_operations"]
    sources += back_end("drbg", "portable").sources
    subprocess.run(["cc", *flags, *sources, "-o", program], check=True)
    return program
