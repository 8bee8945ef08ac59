"""`curvebench validate`: checks the timing models against published figures again."""

from collections.abc import Sequence
from pathlib import Path

import click

from curvebench import console
from curvebench.commands import options
from curvebench.commands.validate_board import Attached, attached_options, check_board
from curvebench.errors import CheckError, UsageError
from curvebench.manifests.boards import choose_boards
from curvebench.report import terminal
from curvebench.report.table import words
from curvebench.report.validation import comparisons_table, errors_table
from curvebench.targets.models import model_version
from curvebench.validation.figures import (
    Comparison,
    read_comparisons,
    validation_files,
    write_comparisons,
)
from curvebench.validation.rerun import rerun


def _outcome(stored: Comparison, fresh: Comparison, model: str) -> str:
    if stored.peer:
        return "holds" if fresh == stored else f"WAS {stored.modelled:,} in model {stored.model}"
    return "not run" + ("" if stored.model == model else f"; from model {stored.model}")


def _show(path: Path, stored: Sequence[Comparison], fresh: Sequence[Comparison]) -> None:
    places = {(row.board, row.ram): row for row in stored}
    models = {place: model_version(row.run_on()) for place, row in places.items()}
    outcomes = [_outcome(a, b, models[a.board, a.ram]) for a, b in zip(stored, fresh, strict=True)]
    core = path.parent.name
    terminal.show(
        [comparisons_table(core, fresh, words("Now", outcomes)), errors_table(core, fresh)]
    )


@click.command("validate")
@options.boards
@options.workers
@click.option("--write", is_flag=True, help="Store the figures that come out.")
@attached_options
def validate_command(boards: list[str], workers: int, write: bool, attached: Attached) -> None:
    """Run the timing models' validation again, and exit 1 if a stored figure no longer holds.

    It fetches and runs each routine that the catalogue of peers has. The other rows are shown as
    they are stored. With --port it checks the model against that board instead.
    """
    if attached:
        check_board(boards, attached, workers, write)
        return
    chosen = [board.timing_rules for board in choose_boards(boards)]
    cores = {rules.parent for rules in chosen if rules}
    files = {
        path: read_comparisons(path)
        for path in validation_files()
        if not boards or path.parent in cores
    }
    if not files:
        raise UsageError("none of these boards has a timing model with a validation")
    runnable = [row for rows in files.values() for row in rows if row.peer]
    now = dict(zip(runnable, rerun(runnable, workers), strict=True))
    for path, stored in files.items():
        fresh = [now.get(row, row) for row in stored]
        _show(path, stored, fresh)
        if write and fresh != stored:
            write_comparisons(path, fresh)
            console.note(f"Wrote {path}")
    changed = [row.routine for row in runnable if now[row] != row]
    if changed and not write:
        advice = "these no longer hold; --write stores the new figures:"
        raise CheckError("\n".join([advice, *changed]))
    others = sum(map(len, files.values())) - len(runnable)
    console.say(f"\n{len(runnable)} rows were run again. The catalogue lacks the code of {others}.")
