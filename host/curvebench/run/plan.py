"""From the rows that are wanted to the images that can give them."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import NamedTuple

from curvebench import console
from curvebench.build.audit import foreign_code
from curvebench.build.elf import Elf
from curvebench.build.images import Harness, Image
from curvebench.build.sharing import fits, share_out
from curvebench.build.units import Unit, build_unit
from curvebench.errors import ToolError
from curvebench.manifests.boards import Board
from curvebench.manifests.implementations import Implementation
from curvebench.operation import Operation, Tier
from curvebench.run.omissions import Omissions


class Wanted(NamedTuple):
    """One row of a result, before it is measured."""

    board: Board
    clock_mhz: int | None
    opt: str
    implementation: Implementation
    operation: Operation
    message_bytes: int | None = None  # if not the run's own length


class Job(NamedTuple):
    unit: Unit
    operation: Operation
    message_bytes: int | None = None


class Leg(NamedTuple):
    """One image, and what to do while it runs."""

    image: Image
    jobs: Sequence[Job]


def _grouped(rows: Iterable[Wanted], key: Callable[[Wanted], Hashable]) -> list[list[Wanted]]:
    groups: dict[Hashable, list[Wanted]] = {}
    for row in rows:
        groups.setdefault(key(row), []).append(row)
    return list(groups.values())


def _units(harness: Harness, rows: Sequence[Wanted]) -> list[Unit]:
    """For rows of one build: the whole implementation, so that its figures do not depend on which
    are wanted. If that is too large for the board, one unit per wanted operation.

    A back end that takes half the board has its main operations apart, to fit beside the others'.
    """
    board, _, opt, implementation, *_ = rows[0]
    operations = list(implementation.operations.values())
    whole = build_unit(board, implementation, opt, operations)
    if not fits([whole], harness.room):
        parts = [[operation] for operation in operations]
    elif implementation.built_in and 2 * whole.rom_bytes > harness.room[0]:
        main = [operation for operation in operations if operation.tier >= Tier.MAIN]
        parts = [main, [operation for operation in operations if operation not in main]]
    else:
        return [whole]
    wanted = {row.operation.name for row in rows}
    parts = [part for part in parts if any(operation.name in wanted for operation in part)]
    return [build_unit(board, implementation, opt, part) for part in parts]


def _objection(unit: Unit, harness: Harness) -> str | None:
    """Why the board cannot run the unit."""
    if not fits([unit], harness.room):
        return (
            f"{unit.operations[0].name} needs {unit.rom_bytes} bytes of flash and "
            f"{unit.ram_bytes} of RAM; the board has {harness.room[0]} and {harness.room[1]}"
        )
    code = Elf(unit.object, harness.board.manifest.build.toolchain)
    return next(iter(foreign_code(harness.board, code)), None)


def _jobs(unit: Unit, rows: Sequence[Wanted]) -> list[Job]:
    lengths = [(row.operation.name, row.message_bytes) for row in rows]
    return [
        Job(unit, operation, length)
        for operation in unit.operations
        for name, length in dict.fromkeys(lengths)
        if name == operation.name
    ]


def _legs(harness: Harness, rows: Sequence[Wanted], omissions: Omissions) -> Iterator[Leg]:
    """For rows of one board, clock and --opt."""
    units, jobs = [], {}
    for build in _grouped(rows, lambda row: row.implementation.identity):
        implementation = build[0].implementation
        try:
            for unit in _units(harness, build):
                if reason := _objection(unit, harness):
                    omissions.skip(harness.board, implementation.title, reason)
                else:
                    units.append(unit)
                    jobs[unit.object] = _jobs(unit, build)
        except ToolError as error:
            if implementation.built_in:
                raise
            omissions.fail(harness.board, implementation.title, error)
    for together in share_out(units, harness):
        yield Leg(harness.link(together), [job for unit in together for job in jobs[unit.object]])


def plan(rows: Sequence[Wanted], omissions: Omissions) -> list[Leg]:
    """Builds the images. Rows share them where they can, as each costs a start or a flash."""
    setups = _grouped(rows, lambda row: (row.board.name, row.board.ram, row.clock_mhz))
    legs: list[Leg] = []
    with console.progress("Building", len(setups)) as begin:
        for setup in setups:
            board, clock, *_ = setup[0]
            begin(board.name + (f" at {clock} MHz" if clock else ""))
            harness = Harness(board, clock)
            for alike in _grouped(setup, lambda row: row.opt):
                legs += _legs(harness, alike, omissions)
    return legs
