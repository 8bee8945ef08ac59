"""Boards: each directory of `boards/` that holds a `board.toml`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, PositiveFloat

from curvebench.documents import Section, read_manifest
from curvebench.errors import UsageError, unknown_name
from curvebench.paths import ROOT


class ChipId(Section):
    mask: int
    value: int


class Build(Section):
    platform: str
    flags: tuple[str, ...]
    link_flags: tuple[str, ...] = ()
    linker_script: Path
    toolchain: str = "arm-none-eabi-"
    libopencm3: str | None = None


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
    timing_error_percent: float | None = None  # the worst in the model's validation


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
    renode: Renode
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

    def describe_clocks(self) -> str:
        clocks = ", ".join(map(str, self.manifest.clocks_mhz))
        return f"{clocks} MHz" if clocks else "as the boot loader left it"

    def path(self, relative: Path) -> Path:
        return (self.directory / relative).resolve()

    def tool(self, name: str) -> str:
        return self.manifest.build.toolchain + name


def all_boards() -> list[Board]:
    manifests = sorted((ROOT / "boards").glob("*/board.toml"))
    boards = [Board(path.parent, read_manifest(BoardManifest, path)) for path in manifests]
    return sorted(boards, key=lambda board: board.manifest.position)


def find_board(name: str) -> Board:
    boards = {board.name: board for board in all_boards()}
    if name not in boards:
        raise UsageError(unknown_name("board", name, boards))
    return boards[name]
