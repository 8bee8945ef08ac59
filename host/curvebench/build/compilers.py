"""Which compiler builds implementations. The harness and the link are always GCC's."""

import functools
import os
from pathlib import Path

from curvebench.manifests.boards import Board
from curvebench.toolchain.process import run, version


@functools.cache
def _like(gcc: str) -> tuple[str, ...]:
    """What makes Clang's objects suit this GCC's linker and C library."""
    target = run([gcc, "-dumpmachine"]).strip()
    flags = (f"--target={target}", "-Qunused-arguments")
    if not target.endswith("eabi"):  # the board's flags name its C library
        return flags
    newlib = Path(run([gcc, "-print-file-name=libc.a"]).strip()).parent.parent
    return (*flags, "-fshort-enums", f"-idirafter{newlib / 'include'}")


def compiler(board: Board) -> list[str]:
    gcc, clang = board.tool("gcc"), os.environ.get("CURVEBENCH_CLANG")
    # With location views, GCC's debug information for a function in .data does not assemble.
    return [clang, *_like(gcc)] if clang else [gcc, "-gno-variable-location-views"]


def compiler_version(board: Board) -> str:
    return version(compiler(board)[0])
