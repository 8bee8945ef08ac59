"""`curvebench record`: makes the project's own result files, or checks that they are still true.

results/recording.toml says which rows there are.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import click

from curvebench import console
from curvebench.build.compilers import compiler_version
from curvebench.commands import options
from curvebench.commands.options import PATH
from curvebench.errors import CheckError, UsageError
from curvebench.files import check_writable
from curvebench.manifests.boards import Board
from curvebench.manifests.implementations import Implementation
from curvebench.results.format import Row, Run, read_run, write_run
from curvebench.results.logbook import Logbook
from curvebench.run.campaign import Campaign
from curvebench.run.measure import measure
from curvebench.run.plan import Wanted, plan
from curvebench.run.recording import MANIFEST, Batch, read_recording
from curvebench.run.selection import Selection
from curvebench.run.subject import Sampling, Subject
from curvebench.targets.target import Access


@dataclass(frozen=True)
class Library:
    """Whose rows are recorded: those of one peer, or by default ours."""

    theirs: Sequence[Implementation] = ()

    def rows(self, boards: Sequence[Board], batches: Sequence[Batch]) -> list[Wanted]:
        pairs = product(boards, batches)
        return [row for board, batch in pairs for row in batch.rows(board, self.theirs)]

    def runs_on(self, board: Board) -> bool:
        return not self.theirs or not all(each.missing_features(board) for each in self.theirs)

    def file(self, directory: Path, board: Board) -> Path:
        if not self.theirs:
            return directory / f"{board.name}.json"
        return directory / "peers" / f"{self.theirs[0].label}.{board.name}.json"


def _libraries(selection: Selection) -> list[Library]:
    by_name: dict[str, list[Implementation]] = {}
    for each in selection.theirs():
        by_name.setdefault(each.name, []).append(each)
    return list(map(Library, by_name.values())) or [Library()]


def _run(
    rows: Sequence[Wanted], enough: Callable[[Sequence[int]], bool] | None, workers: int
) -> Run:
    """Without `enough`, a row has one sample, and no bad input is tried."""
    log = Logbook(Sampling.seed, list({row.implementation.directory for row in rows}))
    agenda = plan(rows, log.omissions)
    accepts: dict[object, list[str] | None] = {}  # the same code answers alike at every clock

    def visit(subject: Subject) -> None:
        length = subject.message_bytes
        sampling = Sampling() if length is None else Sampling(message_bytes=length)
        code = (subject.unit.object, subject.operation.name, length)
        tried = code in accepts
        measurement = measure(subject, sampling, enough or bool, enough is not None and not tried)
        measurement.accepts = accepts.setdefault(code, measurement.accepts)
        log.enter(subject, measurement)

    Campaign("Timing", visit, Access(), workers, omissions=log.omissions).follow(agenda)
    log.omissions.conclude(anything_ran=bool(agenda))
    log.complete = True
    return log.run()


def _share_of(board: Board, run: Run) -> Run:
    images = [image for image in run.context.images if image.board == board.name]
    return Run(
        context=run.context.model_copy(update={"images": images}),
        results=[row for row in run.results if row.board == board.name],
        skipped=[each for each in run.skipped if each.board == board.name],
        overlaps=[each for each in run.overlaps if each.board == board.name],
    )


def record(
    library: Library, boards: Sequence[Board], directory: Path, out: Path, workers: int
) -> None:
    """Writes a file per board into `out`, and nothing if any row fails."""
    recording = read_recording(directory)
    for board in boards:
        check_writable(library.file(out, board))
    run = _run(library.rows(boards, recording.batch), recording.enough, workers)
    for board in boards:
        if (share := _share_of(board, run)).results:
            console.note(f"Wrote {write_run(share, library.file(out, board))}")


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


def check_recorded(
    library: Library,
    boards: Sequence[Board],
    directory: Path,
    quick: bool,
    strict: bool,
    workers: int,
) -> None:
    """Runs the rows again on each board whose compiler is the recorded one.

    A strict check fails if there is a board of which it ran no row.
    """
    recording = read_recording(directory)
    runs = {board.name: read_run(library.file(directory, board)) for board in boards}
    boards = [board for board in boards if _same_compiler(board, runs[board.name])]
    rows = library.rows(boards, [batch for batch in recording.batch if batch.quick or not quick])
    busy = {row.board.name for row in rows}
    if strict and (idle := [name for name in runs if name not in busy]):
        alike = {board.name for board in boards}
        causes = [
            f"{name}: "
            + (f"{MANIFEST} has no row to run" if name in alike else "the compiler is another")
            for name in idle
        ]
        raise CheckError("\n".join(["--strict, and nothing would be checked on:", *causes]))
    if not boards:
        return
    fresh = _run(rows, None if quick else recording.enough, workers)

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
    whose = f"{library.theirs[0].name} on " if library.theirs else ""
    console.say(f"{whose}{names}: {len(fresh.results)} rows are as recorded")


@click.command("record")
@options.boards
@options.peers
@options.impl_dirs
@options.results_directory
@options.workers
@click.option("--out", type=PATH, metavar="DIR", help="Write the runs here instead.")
@click.option(
    "--check",
    type=click.Choice(["quick", "full"]),
    help="Write nothing, and exit 1 if a recorded figure comes out differently.",
)
@click.option("--strict", is_flag=True, help="With --check: exit 1 if a board goes unchecked.")
def record_command(
    boards: list[str],
    peers: list[str],
    impl_dirs: list[Path],
    directory: Path,
    workers: int,
    out: Path | None,
    check: str | None,
    strict: bool,
) -> None:
    """Run the rows that results/recording.toml lists, into a result file per board.

    With --peer or --impl-dir it records that code instead of ours, into results/peers/.
    """
    chosen = [board for board, _ in Selection(boards=boards).in_renode().setups()]
    if check and out:
        raise UsageError("--check writes nothing, so it does not go with --out")
    if strict and not check:
        raise UsageError("--strict goes with --check")
    libraries = _libraries(Selection(peers=peers, impl_dirs=impl_dirs))
    agenda = [(each, on) for each in libraries if (on := list(filter(each.runs_on, chosen)))]
    if not agenda:
        raise UsageError("none of these boards can run that code")
    for library, usable in agenda:
        if check:
            check_recorded(library, usable, directory, check == "quick", strict, workers)
        else:
            record(library, usable, directory, out or directory, workers)
