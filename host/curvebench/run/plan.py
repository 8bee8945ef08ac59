"""Turns what the user asked for into images."""

import fnmatch
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from curvebench import console
from curvebench.build.audit import foreign_code
from curvebench.build.elf import Elf
from curvebench.build.images import Harness, Image
from curvebench.build.sharing import fits, share_out
from curvebench.build.units import Unit, build_unit
from curvebench.errors import CheckError, Error, ToolError, UsageError, unknown_name
from curvebench.manifests.boards import Board, all_boards, find_board
from curvebench.manifests.implementations import (
    DEFAULT_VARIANT,
    Implementation,
    built_in_implementations,
    load_implementation,
)
from curvebench.operation import Operation, Tier
from curvebench.results.format import Omission


@dataclass(frozen=True)
class Selection:
    boards: Sequence[str] = ()
    clocks: Sequence[int] = ()
    impls: Sequence[str] = ()
    impl_dirs: Sequence[Path] = ()
    only: Sequence[str] = ()
    variants: Sequence[str] = ()
    opts: Sequence[str] = ()
    built_in: bool = True

    def wants(self, operation: Operation) -> bool:
        patterns = self.only or ["*"]
        return any(fnmatch.fnmatchcase(operation.name, pattern) for pattern in patterns)

    def setups(self) -> list[tuple[Board, int | None]]:
        """Boards with their clocks. Without --board, --clock picks the boards that have it."""
        boards = [find_board(name) for name in dict.fromkeys(self.boards)] or all_boards()
        if not self.clocks:
            return [(board, board.default_clock) for board in boards]
        setups: list[tuple[Board, int | None]] = [
            (board, clock)
            for board in boards
            for clock in board.manifest.clocks_mhz
            if clock in self.clocks
        ]
        unused_clock = set(self.clocks) - {clock for _, clock in setups}
        if unused_clock or set(self.boards) - {board.name for board, _ in setups}:
            offers = "; ".join(f"{board.name}: {board.describe_clocks()}" for board in boards)
            raise UsageError(f"--clock does not suit the boards. Their clocks are {offers}")
        return setups

    def implementations(self) -> list[Implementation]:
        """Each chosen variant of each chosen implementation that has a wanted operation."""
        if not self.built_in and not self.impl_dirs:
            raise UsageError("--no-built-in goes with --impl-dir")
        ours = built_in_implementations() if self.built_in else []
        directories = dict.fromkeys(directory.resolve() for directory in self.impl_dirs)
        theirs = [load_implementation(directory) for directory in directories]
        _check_distinct(ours + theirs)
        _check_known("implementation", self.impls, [each.name for each in ours + theirs])
        chosen = [each for each in ours if not self.impls or each.name in self.impls] + theirs

        builds = [variant for each in chosen for variant in each.variants()]
        _check_known("variant", self.variants, ["all", *(each.variant for each in builds)])
        if "all" not in self.variants:
            builds = [b for b in builds if b.variant in (self.variants or [DEFAULT_VARIANT])]

        names = [name for each in builds for name in each.operations]
        for pattern in self.only:
            if not fnmatch.filter(names, pattern):
                raise UsageError(unknown_name("operation of these implementations", pattern, names))
        return [each for each in builds if any(map(self.wants, each.operations.values()))]


def _check_known(kind: str, wanted: Sequence[str], known: Sequence[str]) -> None:
    for name in wanted:
        if name not in known:
            raise UsageError(unknown_name(kind, name, known))


def _check_distinct(implementations: Sequence[Implementation]) -> None:
    owners: dict[tuple[str, str], Path] = {}
    for each in implementations:
        for operation in each.operations:
            if (each.name, operation) in owners:
                raise UsageError(
                    f"{owners[each.name, operation]} and {each.directory} both offer {operation} "
                    f"under the name {each.name!r}; change the name in one manifest"
                )
            owners[each.name, operation] = each.directory


@dataclass
class Report:
    """What did not run or went wrong, when the rest could go on."""

    skipped: list[Omission] = field(default_factory=list)
    failures: list[Omission] = field(default_factory=list)
    worst: type[Error] = CheckError

    def skip(
        self, board: Board, impl: str, reason: str, op: str | None = None, quietly: bool = False
    ) -> None:
        omission = Omission(board=board.name, impl=impl, op=op, reason=reason)
        if omission not in self.skipped:
            self.skipped.append(omission)
            if not quietly:
                console.note(f"Skipped {omission}")

    def fail(self, board: Board, impl: str, error: Error, op: str | None = None) -> None:
        failure = Omission(board=board.name, impl=impl, op=op, reason=str(error))
        self.failures.append(failure)
        self.worst = max(self.worst, type(error), key=lambda kind: kind.exit_code)
        console.note(f"FAILED {failure}".partition("\n")[0].removesuffix(":"))

    def conclude(self, anything_ran: bool) -> None:
        if self.failures:
            raise self.worst("\n".join([f"{len(self.failures)} failed:", *map(str, self.failures)]))
        if not anything_ran:
            raise UsageError("\n".join(["nothing was run", *map(str, self.skipped)]))


def _units(
    harness: Harness, implementation: Implementation, opt: str, wanted: Selection
) -> list[Unit]:
    """The whole implementation, so that its figures do not depend on --only. If that is too large
    for the board, one unit per wanted operation.

    A back end that takes half the board has its main operations apart, to fit beside the others'.
    """
    board = harness.board
    operations = list(implementation.operations.values())
    whole = build_unit(board, implementation, opt, operations)
    if not fits([whole], harness.room):
        parts = [[operation] for operation in operations]
    elif implementation.built_in and 2 * whole.rom_bytes > harness.room[0]:
        main = [operation for operation in operations if operation.tier >= Tier.MAIN]
        parts = [main, [operation for operation in operations if operation not in main]]
    else:
        return [whole]
    return [build_unit(board, implementation, opt, p) for p in parts if any(map(wanted.wants, p))]


def _objection(unit: Unit, harness: Harness) -> str | None:
    """Why the board cannot run the unit."""
    if not fits([unit], harness.room):
        return (
            f"{unit.operations[0].name} needs {unit.rom_bytes} bytes of flash and "
            f"{unit.ram_bytes} of RAM; the board has {harness.room[0]} and {harness.room[1]}"
        )
    code = Elf(unit.object, harness.board.manifest.build.toolchain)
    return next(iter(foreign_code(harness.board, code)), None)


def _images(harness: Harness, selection: Selection, opt: str, report: Report) -> Iterator[Image]:
    board = harness.board
    units = []
    for implementation in selection.implementations():
        if missing := implementation.missing_features(board):
            asked = not implementation.built_in or implementation.name in selection.impls
            lack = f"needs {', '.join(missing)}, which the board lacks"
            report.skip(board, implementation.title, lack, quietly=not asked)
            continue
        try:
            for unit in _units(harness, implementation, opt, selection):
                if reason := _objection(unit, harness):
                    report.skip(board, implementation.title, reason)
                else:
                    units.append(unit)
        except ToolError as error:
            if implementation.built_in:
                raise
            report.fail(board, implementation.title, error)
    yield from map(harness.link, share_out(units, harness))


def build_images(selection: Selection, report: Report) -> list[Image]:
    setups = selection.setups()
    chosen = selection.implementations()  # refuses a mistyped name before anything is built
    theirs = [load_implementation(place).name for place in selection.impl_dirs]
    for name in dict.fromkeys([*selection.impls, *theirs]):
        if all(each.name != name for each in chosen):
            console.note(f"Left out {name}: --only and --variant choose nothing of it")
    images: list[Image] = []
    with console.progress("Building", len(setups)) as begin:
        for board, clock in setups:
            begin(board.name + (f" at {clock} MHz" if clock else ""))
            harness = Harness(board, clock)
            for opt in dict.fromkeys(selection.opts or ["speed"]):
                images += _images(harness, selection, opt, report)
    return images
