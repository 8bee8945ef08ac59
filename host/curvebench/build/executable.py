"""Makes an image into a file that Linux can run."""

from pathlib import Path

from curvebench.build.images import Image
from curvebench.build.ninja import Recipe
from curvebench.paths import FIRMWARE


def executable(image: Image) -> Path:
    """It has one segment, as flash would. Kernels differ in how they load the image's own ELF
    file, whose initial data is stored apart from where it is used."""
    board, elf = image.board, image.elf.path
    recipe = Recipe(board, "executables", "any", elf)
    binary = recipe.add("image.bin", [elf], board.tool("objcopy"), "-O", "binary", elf, "image.bin")
    wrapper, build = FIRMWARE / "platform/linux/loadable/image.S", board.manifest.build
    command = [board.tool("gcc"), *build.flags, *build.link_flags, "-nostdlib", "-s"]
    command += ["-Wa,--noexecstack", f"-Wl,-Ttext={image.elf.origin:#x},-z,max-page-size=0x10000"]
    path = recipe.add("harness", [binary, wrapper], *command, wrapper, "-o", "harness")
    recipe.run(f"the executable for {board.name}")
    return path
