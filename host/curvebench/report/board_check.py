"""The tables in which a board checks its timing model."""

from collections.abc import Sequence

from curvebench.report.table import Column, Table, numbers, words
from curvebench.validation.on_board import Pair, Trial

_NOT_HARDWARE = "The port leads to an emulator, so these figures say nothing about silicon."


def _counts(pairs: Sequence[Pair], measured: bool) -> list[Column]:
    errors = (pair.error_percent for pair in pairs)
    return [
        numbers("Measured\ncycles" if measured else "Emulated\ncycles", (p.board for p in pairs)),
        numbers("Modelled\ncycles", (pair.model for pair in pairs)),
        Column("Error", ["" if error is None else f"{error:+.2f}%" for error in errors]),
    ]


def trial_tables(trial: Trial) -> list[Table]:
    """The snippets that differ, if any do, and then every operation."""
    if not trial.pairs:
        return []
    row, image = trial.board.results[0], trial.board.context.images[0]
    place, measured = (
        row.place + (f" in {image.ram}" if image.ram else ""),
        row.source == "hardware",
    )
    snippets = [pair for pair in trial.pairs if pair.code]
    differing = [pair for pair in snippets if pair.board != pair.model]
    operations = [pair for pair in trial.pairs if not pair.code]
    notes = [f"{len(snippets) - len(differing)} of {len(snippets)} snippets agree to the cycle."]
    notes += [] if measured else [_NOT_HARDWARE]

    rules, code = words("Rules", (p.rules for p in differing)), (p.code for p in differing)
    columns = [rules, *_counts(differing, measured), words("Code", code)]
    tables = [Table("snippets", f"{place}: the snippets that differ", columns)] if differing else []
    columns = [words("Operation", (p.op for p in operations)), *_counts(operations, measured)]
    return [*tables, Table("operations", f"{place}: the main operations", columns, notes)]
