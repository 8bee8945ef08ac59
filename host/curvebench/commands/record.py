"""`curvebench record`: makes the project's own result files, or checks that they are still true.

results/recording.toml says which rows there are.
"""

import fnmatch
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field

from curvebench import console
from curvebench.build.compilers import compiler_version
from curvebench.build.images import Image
from curvebench.build.library import default_back_ends
from curvebench.build.units import Unit
from curvebench.documents import Section, read_manifest
from curvebench.errors import CheckError, UsageError, unknown_name
from curvebench.families import OPERATIONS
from curvebench.files import check_writable
from curvebench.manifests.boards import Board
from curvebench.manifests.implementations import (
    DEFAULT_VARIANT,
    Implementation,
    built_in_implementations,
)
from curvebench.operation import MAX_MESSAGE_BYTES, Operation, Tier
from curvebench.results.format import Row, Run, read_run, write_run
from curvebench.results.logbook import Logbook
from curvebench.run.campaign import Job, Sampling, Subject, visit_images
from curvebench.run.measure import measure
from curvebench.run.plan import Report, Selection, build_images
from curvebench.targets.target import Access

PLAN = "recording.toml"

Positive = Annotated[int, Field(gt=0)]


class Batch(Section):
    """Rows on every board that can run them."""

    back_ends: tuple[str, ...] = ()  # by default the best: those of the board's library
    clocks: Literal["first", "all"] = "first"
    only: tuple[str, ...] = ("*",)
    variants: tuple[str, ...] = (DEFAULT_VARIANT,)
    opt: Literal["speed", "size"] = "speed"
    message_bytes: int = Field(default=Sampling.message_bytes, ge=0, le=MAX_MESSAGE_BYTES)
    quick: bool = False

    def implementations(self, board: Board) -> list[Implementation]:
        named = [each for each in built_in_implementations() if _matches(each.name, self.back_ends)]
        back_ends = named if self.back_ends else default_back_ends(board)
        usable = [each for each in back_ends if not each.missing_features(board)]
        builds = [variant for each in usable for variant in each.variants()]
        return [each for each in builds if _matches(each.variant, self.variants)]


class Plan(Section):
    samples: Positive
    agreeing: Positive
    budget: Positive
    batch: tuple[Batch, ...] = Field(min_length=1)

    def enough(self, counts: Sequence[int]) -> bool:
        settled = len(counts) >= self.agreeing and len(set(counts)) == 1
        return settled or len(counts) >= self.samples or sum(counts) > self.budget


@dataclass(frozen=True)
class _Wanted:
    """One row, but for the board."""

    clock: int | None
    opt: str
    directory: Path
    variant: str
    op: str
    message_bytes: int | None


@dataclass(frozen=True)
class _Exactly(Selection):
    chosen: Sequence[Implementation] = ()

    def implementations(self) -> list[Implementation]:
        return list(self.chosen)


def _matches(name: str, patterns: Sequence[str]) -> bool:
    return any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns)


def _read_plan(path: Path) -> Plan:
    plan = read_manifest(Plan, path)
    builds = [variant for each in built_in_implementations() for variant in each.variants()]
    for batch in plan.batch:
        for kind, patterns, names in (
            ("operation", batch.only, list(OPERATIONS)),
            ("back end", batch.back_ends, [each.name for each in builds]),
            ("variant", batch.variants, [each.variant for each in builds]),
        ):
            for pattern in patterns:
                if not fnmatch.filter(names, pattern):
                    raise UsageError(f"{path}: {unknown_name(kind, pattern, names)}")
    return plan


def _wanted(board: Board, batches: Sequence[Batch]) -> Iterator[tuple[_Wanted, Implementation]]:
    for batch in batches:
        clocks = board.manifest.clocks_mhz if batch.clocks == "all" else ()
        for each in batch.implementations(board):
            for name, operation in each.operations.items():
                named = "only" in batch.model_fields_set
                if (operation.tier >= Tier.RECORDED or named) and _matches(name, batch.only):
                    length = batch.message_bytes if operation.takes_message else None
                    for clock in clocks or (board.default_clock,):
                        build = (batch.opt, each.directory, each.variant)
                        yield _Wanted(clock, *build, name, length), each


class _Agenda:
    """The images that hold the batches' rows. Batches share images, since each costs a start."""

    def __init__(self, boards: Sequence[Board], batches: Sequence[Batch], report: Report) -> None:
        self._rows = {board.name: dict(_wanted(board, batches)) for board in boards}
        self.images: list[tuple[Image, list[Job]]] = []
        for board in boards:
            rows = self._rows[board.name]
            for clock, opt in dict.fromkeys((row.clock, row.opt) for row in rows):
                here = {
                    (row.directory, row.variant): implementation
                    for row, implementation in rows.items()
                    if (row.clock, row.opt) == (clock, opt)
                }
                clocks = [clock] if clock else []
                selection = _Exactly([board.name], clocks, opts=[opt], chosen=list(here.values()))
                for image in build_images(selection, report):
                    offered = [(unit, op) for unit in image.units for op in unit.operations]
                    if jobs := [job for job in offered if self.lengths(image, *job)]:
                        self.images.append((image, jobs))

    def lengths(self, image: Image, unit: Unit, operation: Operation) -> list[int | None]:
        """The message lengths to time the operation at; None if it takes no message."""
        build = (unit.opt, unit.implementation.directory, unit.implementation.variant)
        return [
            row.message_bytes
            for row in self._rows[image.board.name]
            if (row.clock, row.op) == (image.clock_mhz, operation.name)
            and (row.opt, row.directory, row.variant) == build
        ]


def _run(
    boards: Sequence[Board],
    batches: Sequence[Batch],
    enough: Callable[[Sequence[int]], bool] | None,
    workers: int,
) -> Run:
    """Without `enough`, a row has one sample, and no bad input is tried."""
    log = Logbook(Sampling.seed)
    agenda = _Agenda(boards, batches, log.report)

    def visit(subject: Subject) -> None:
        for length in agenda.lengths(subject.target.image, subject.unit, subject.operation):
            sampling = Sampling() if length is None else Sampling(message_bytes=length)
            log.enter(subject, measure(subject, sampling, enough or bool, enough is not None))

    visit_images("Timing", agenda.images, Access(), log.report, visit, workers)
    log.report.conclude(anything_ran=bool(agenda.images))
    log.complete = True
    return log.run()


def _share_of(board: Board, run: Run) -> Run:
    images = [image for image in run.context.images if image.board == board.name]
    return Run(
        context=run.context.model_copy(update={"images": images}),
        results=[row for row in run.results if row.board == board.name],
        skipped=[each for each in run.skipped if each.board == board.name],
    )


def _file(directory: Path, board: Board) -> Path:
    return directory / f"{board.name}.json"


def record(boards: Sequence[Board], directory: Path, out: Path, workers: int) -> None:
    """Writes a file per board into `out`, and nothing if any row fails."""
    plan = _read_plan(directory / PLAN)
    for board in boards:
        check_writable(_file(out, board))
    run = _run(boards, plan.batch, plan.enough, workers)
    for board in boards:
        if (share := _share_of(board, run)).results:
            console.note(f"Wrote {write_run(share, _file(out, board))}")


def _differences(recorded: Row, fresh: Row) -> Iterator[str]:
    """A quick check has the first sample only, so its stack may be shallower, and no bad inputs."""
    before, now = recorded.model_dump(exclude_unset=True), fresh.model_dump()
    if fresh.accepts is None:
        before = {key: before[key] for key in before if key not in ("validates", "accepts")}
    if len(fresh.samples) < len(recorded.samples):
        for key in ("median", "instructions", "unverified_percent"):
            before.pop(key, None)
        before["samples"] = recorded.samples[: len(fresh.samples)]
        if len(set(recorded.samples)) > 1 and fresh.stack_bytes < recorded.stack_bytes:
            del before["stack_bytes"]
    for key, value in before.items():
        if key in now and now[key] != value:
            yield f"{key} is {now[key]}, and was recorded as {value}"


def _same_compiler(board: Board, run: Run) -> bool:
    ours = compiler_version(board)
    others = sorted({image.compiler for image in run.context.images} - {ours})
    if others:
        console.say(f"{board.name}: not checked: recorded with {others[0]}, and this is {ours}")
    return not others


def check(
    boards: Sequence[Board], directory: Path, quick: bool, strict: bool, workers: int
) -> None:
    """Runs the rows again on each board whose compiler is the recorded one.

    A strict check fails if there is a board of which it ran no row.
    """
    plan = _read_plan(directory / PLAN)
    runs = {board.name: read_run(_file(directory, board)) for board in boards}
    boards = [board for board in boards if _same_compiler(board, runs[board.name])]
    batches = [batch for batch in plan.batch if batch.quick or not quick]
    busy = {board.name for board in boards if any(_wanted(board, batches))}
    if strict and (idle := [name for name in runs if name not in busy]):
        alike = {board.name for board in boards}
        causes = [
            f"{name}: "
            + (f"{PLAN} has no row to run" if name in alike else "the compiler is another")
            for name in idle
        ]
        raise CheckError("\n".join(["--strict, and nothing would be checked on:", *causes]))
    if not boards:
        return
    fresh = _run(boards, batches, None if quick else plan.enough, workers)

    recorded = {row.identity: row for board in boards for row in runs[board.name].results}
    problems = []
    for row in fresh.results:
        partner = recorded.pop(row.identity, None)
        found = _differences(partner, row) if partner else ["it is not recorded"]
        problems += [f"{row.title}: {difference}" for difference in found]
    if not quick:
        problems += [f"{row.title}: it is no longer run" for row in recorded.values()]
    if problems:
        advice = "the recorded figures are out of date; `make results` records them again:"
        raise CheckError("\n".join([advice, *problems]))
    names = ", ".join(board.name for board in boards)
    console.say(f"{names}: {len(fresh.results)} rows are as recorded")
