"""One tidy CSV table: a line per row of the runs, a column per fact."""

import csv
import io
from collections.abc import Sequence

from curvebench.console import printable
from curvebench.report.figures import Figure, Group
from curvebench.report.table import one_line
from curvebench.results.format import Row

_COUNTS = {"hardware": "measured_cycles", "model": "modelled_cycles"}


def _cell(value: object) -> object:
    """A leading apostrophe keeps a spreadsheet from running a name as a formula."""
    if not isinstance(value, str):
        return value
    text = printable(one_line(value))
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text


def _facts(group: Group, figure: Figure) -> dict[str, object]:
    row, build, conditions = figure.row, figure.build, group.conditions
    facts = {name: getattr(row, name) for name in Row.model_fields if name != "samples"}
    facts["accepts"] = "; ".join(row.accepts or ())
    facts["digests"] = " ".join(row.digests or ())
    facts |= {
        column: row.median if row.source == kind else None for kind, column in _COUNTS.items()
    }
    facts |= {
        "model_error_percent": group.error_percent,
        "ms": f"{row.median / row.clock_mhz / 1000:.6f}" if row.unit == "cycles" else None,
        "min": min(row.samples),
        "max": max(row.samples),
        "n": len(row.samples),
        "samples": " ".join(map(str, row.samples)),
    }
    for name in ("core", "wait_states", "compiler", "emulator", "model", "seed", "ram", "kernel"):
        facts[name] = getattr(conditions, name)
    for name in ("built_in", "licence", "citation", "repository", "commit", "requires", "flags"):
        value = getattr(build, name, None)
        facts[name] = " ".join(value) if isinstance(value, list) else value
    context = figure.context
    return facts | {
        "run": figure.run,
        "curvebench_commit": context.commit,
        "date": context.date,
        "complete": context.complete,
    }


def document(groups: Sequence[Group]) -> str:
    lines = [_facts(group, figure) for group in groups for figure in group.figures]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(lines[0])
    writer.writerows(map(_cell, line.values()) for line in lines)
    return text.getvalue()
