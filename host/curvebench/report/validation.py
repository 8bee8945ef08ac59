"""The tables of a timing model's validation."""

from collections.abc import Sequence

from curvebench.report.table import Column, Table, numbers, words
from curvebench.validation.figures import KINDS, Comparison, worst_errors


def _wait_states(row: Comparison) -> str:
    return "unknown" if row.wait_states is None else str(row.wait_states)


def comparisons_table(core: str, rows: Sequence[Comparison], *more: Column) -> Table:
    columns = [
        words("Routine", (row.routine + " *" * row.informed_rule for row in rows)),
        words("Kind", (KINDS[row.kind] for row in rows)),
        words("Chip", (row.chip for row in rows)),
        Column("Wait\nstates", list(map(_wait_states, rows))),
        Column("Quoted\ncycles", [f"{row.published:,}" for row in rows]),
        Column("Modelled\ncycles", [f"{row.modelled:,}" for row in rows]),
        Column("Error", [f"{row.error_percent:+.2f}%" for row in rows]),
        *more,
    ]
    caption = f"The {core} model against figures that others measured on silicon"
    return Table(f"validation-{core}", caption, columns, ["* This figure informed a rule."])


def errors_table(core: str, rows: Sequence[Comparison]) -> Table:
    alike: dict[tuple[object, ...], list[Comparison]] = {}
    for row in rows:
        if row.wait_states is not None:
            alike.setdefault((row.model, row.wait_states, row.kind), []).append(row)
    groups = list(alike.values())
    worst = [worst_errors(group).get(group[0].kind) for group in groups]
    columns = [
        words("Run on", (", ".join(dict.fromkeys(row.board for row in g)) for g in groups)),
        words("Model", (group[0].model for group in groups)),
        numbers("Wait\nstates", (group[0].wait_states for group in groups)),
        words("Kind", (KINDS[group[0].kind] for group in groups)),
        numbers("Figures", map(len, groups)),
        numbers("That informed\na rule", (sum(row.informed_rule for row in g) for g in groups)),
        Column("Worst\nerror", [f"±{error:g}%" if error else "unknown" for error in worst]),
    ]
    return Table(f"errors-{core}", f"The errors of the {core} model", columns)
