"""The manual's page on the validation of the timing models, from each core's validation.csv."""

from dataclasses import replace
from pathlib import Path

from curvebench.report import markdown
from curvebench.report.table import Section, words
from curvebench.report.validation import comparisons_table, errors_table
from curvebench.validation.figures import read_comparisons, validation_files

_INTRODUCTION = """
# The models' errors

These tables set each timing model beside figures that others measured on silicon, and published
with their code. Every `±` in curvebench comes from them. [Validating a model](validating.md) says
how, and how to run them again.
"""


def _section(path: Path) -> Section:
    core, rows = path.parent.name, read_comparisons(path)
    sources = {text: n for n, text in enumerate(dict.fromkeys(row.source for row in rows), start=1)}
    table = comparisons_table(
        core,
        rows,
        words("Code", (row.code for row in rows)),
        words("Figure from", (f"[{sources[row.source]}]" for row in rows)),
        words("Conditions", (row.conditions for row in rows)),
        words("Run by", ("validate" if row.peer else "a copy from outside" for row in rows)),
    )
    notes = [*table.notes, *(f"[{number}] {text}" for text, number in sources.items())]
    return Section(core.title(), [errors_table(core, rows), replace(table, notes=notes)])


def page() -> str:
    return f"{_INTRODUCTION}\n{markdown.document(list(map(_section, validation_files())))}"


FILES = {"docs/model-errors.md": page}
