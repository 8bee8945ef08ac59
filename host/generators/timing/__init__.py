"""Estimates that steer the schedulers. Reported cycles come from the models in renode/ alone."""

import csv
from pathlib import Path


def rules_of(core: str) -> dict[str, dict[str, str]]:
    """The table of costs that a core's timing model reads too: its rows by their names, in the
    file's order. A line that starts with # is a comment."""
    with (Path(__file__).resolve().parents[3] / "renode" / core / "rules.csv").open() as file:
        lines = [line for line in map(str.strip, file) if line and not line.startswith("#")]
    return {row["rule"]: row for row in csv.DictReader(lines)}
