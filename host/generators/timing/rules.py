"""The tables of costs that the timing models read too."""

import csv
from pathlib import Path


def rules_of(core: str) -> dict[str, dict[str, str]]:
    """The rows by their names, in the file's order."""
    with (Path(__file__).resolve().parents[3] / "renode" / core / "rules.csv").open() as file:
        return {row["rule"]: row for row in csv.DictReader(file)}
