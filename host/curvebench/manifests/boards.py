"""Boards: each directory of `boards/` that holds a `board.toml`."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, PositiveFloat, field_validator

from curvebench.documents import Section, read_manifest
from curvebench.errors import UsageError, check_names
from curvebench.paths import CHIPS, ROOT

# A board.toml of version 0.1 names these files where they were then.
_MOVED = {
    "renode/Stm32F401.cs": "renode/chips/stm32f4",
    "renode/Mk20Dx256.cs": "renode/chips/mk20",
    "renode/Zynq7000.cs": "renode/chips/zynq7000",
    "renode/Imx8M.cs": "renode/chips/imx8m",
    "renode/NoisyConverter.cs": "renode/common/NoisyConverter.cs",
    "renode/cortex-a53": "renode/platform/aarch64",
} | {
    old.format(name): new.format(name)
    for name in ("stm32f401", "teensy32", "zynq7000", "imx8m")
    for old, new in [
        ("ld/{}.ld", "boards/{}/memory.ld"),
        ("renode/{}.repl", "boards/{}/platform.repl"),
    ]
}


class ChipId(Section):
    mask: int
    value: int


class Build(Section):
    platform: str
    chip: str | None = None  # without one, the board's own files drive it
    flags: tuple[str, ...]
    link_flags: tuple[str, ...] = ()
    linker_script: Path
    toolchain: str = "arm-none-eabi-"
    libopencm3: str | None = None

    @field_validator("chip")
    @classmethod
    def _has_a_driver(cls, chip: str) -> str:
        check_names("chip", [chip], [path.name for path in CHIPS.iterdir() if path.is_dir()])
        return chip


class RequiredBytes(Section):
    address: int
    hex: str
    alternatives: tuple[str, ...] = ()  # accepted in place of `hex`
    reason: str


class Audit(Section):
    bank_boundaries: tuple[int, ...] = ()
    required_bytes: tuple[RequiredBytes, ...] = ()


class Renode(Section):
    platform: Path
    files: tuple[Path, ...] = ()
    timing_rules: Path | None = None
    timing_error_percent: float | None = None  # ignored: the validation gives the error


class Flasher(Section):
    remedy: str
    prompt: str | None = None
    seconds: PositiveFloat = 25  # for the load itself


class OpenOcd(Flasher):
    tool: Literal["openocd"]
    script: Path


class TeensyLoader(Flasher):
    tool: Literal["teensy_loader_cli"]
    mcu: str
    button_seconds: PositiveFloat = 600  # a person may be away when the next image falls due


class BoardManifest(Section):
    title: str
    core: str
    position: int = 0  # boards are listed by this, then by name
    features: frozenset[str]
    clocks_mhz: tuple[int, ...]
    chip_id: ChipId
    watchdog: bool  # whether the board recovers from a hang by itself
    build: Build
    audit: Audit = Audit()
    renode: Renode | None = None
    flasher: Annotated[OpenOcd | TeensyLoader, Field(discriminator="tool")]


@dataclass(frozen=True)
class Board:
    directory: Path
    manifest: BoardManifest

    @property
    def name(self) -> str:
        return self.directory.name

    @property
    def default_clock(self) -> int | None:
        """None where the boot loader decides."""
        return next(iter(self.manifest.clocks_mhz), None)

    @property
    def chip(self) -> str | None:
        """A manifest of version 0.1 names its family only through the chip's model."""
        build, renode = self.manifest.build, self.manifest.renode
        if build.chip or not renode or any(self.directory.glob("*.c")):
            return build.chip
        models = map(self.path, renode.files)
        return next((each.name for each in models if each.parent == ROOT / "renode/chips"), None)

    @property
    def renode(self) -> Renode:
        if not self.manifest.renode:
            raise self.no_platform()
        return self.manifest.renode

    @property
    def timing_rules(self) -> Path | None:
        """None where Renode only counts instructions, or cannot run the board."""
        rules = self.manifest.renode and self.manifest.renode.timing_rules
        return self.path(rules) if rules else None

    def no_platform(self) -> UsageError:
        return UsageError(
            f"{self.name} cannot be emulated: {self.directory / 'board.toml'} has no [renode] "
            "table. `bench` and `kat` can run on the board itself, with --port."
        )

    def describe_clocks(self) -> str:
        clocks = ", ".join(map(str, self.manifest.clocks_mhz))
        return f"{clocks} MHz" if clocks else "as the boot loader left it"

    def path(self, relative: Path) -> Path:
        path = (self.directory / relative).resolve()
        moved = None if path.exists() else _MOVED.get(os.path.relpath(path, ROOT))
        return ROOT / moved if moved else path

    def tool(self, name: str) -> str:
        return self.manifest.build.toolchain + name


def all_boards() -> list[Board]:
    manifests = sorted((ROOT / "boards").glob("*/board.toml"))
    boards = [Board(path.parent, read_manifest(BoardManifest, path)) for path in manifests]
    return sorted(boards, key=lambda board: board.manifest.position)


def find_board(name: str) -> Board:
    boards = {board.name: board for board in all_boards()}
    check_names("board", [name], boards)
    return boards[name]
