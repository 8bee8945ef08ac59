"""Figures quoted from publications; docs/results.md describes the file."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Literal

from pydantic import Field

from curvebench.documents import Section, validate
from curvebench.errors import UsageError
from curvebench.files import read_text

MAX_BYTES = 1 << 20


class Quotation(Section):
    work: str = Field(min_length=1)
    op: str = Field(min_length=1)
    method: str = ""
    core: str = Field(min_length=1)
    platform: str = ""
    value: Decimal = Field(gt=0, lt=1 << 64)
    unit: Literal["cycles", "us", "ms"]
    source: str = Field(min_length=1)
    second_hand: bool = False
    note: str = ""

    @property
    def microseconds(self) -> float | None:
        scale = {"us": 1, "ms": 1000}.get(self.unit)
        return float(self.value * scale) if scale else None


def _names(cells: Iterable[str]) -> list[str]:
    return [re.sub(r"[\s-]+", "_", cell.strip().lower()) for cell in cells]


def _find_header(lines: Sequence[str]) -> tuple[int, str]:
    """How many lines stand above the header, as a title may, and what parts its cells."""
    for above, line in enumerate(lines):
        for delimiter in ",;\t":
            if {"source", "value"} <= set(_names(line.replace('"', "").split(delimiter))):
                return above, delimiter
    return len(lines), ","


def _values(header: Sequence[str], cells: Sequence[str]) -> dict[str, str]:
    """Empty cells at the end of a line may be left off."""
    if len(cells) > len(header):
        raise csv.Error(f"{len(cells)} cells, under a header of {len(header)}")
    pairs = zip(header, cells, strict=False)
    values = {key: cell for key, cell in pairs if cell and key in Quotation.model_fields}
    if "unit" in values:
        values["unit"] = values["unit"].lower()
    figure = values.get("value", "")
    grouped = values.get("unit") == "cycles" and re.fullmatch(r"[0-9]{1,3}\.[0-9]{3}", figure)
    if grouped or "," in figure:
        raise csv.Error(
            f"value: {figure[:40]!r} can be read in two ways; "
            "write it without grouped digits, and with a point before any fraction"
        )
    return values


def read_published(path: Path) -> list[Quotation]:
    lines = io.StringIO(read_text(path, MAX_BYTES)).readlines()
    above, delimiter = _find_header(lines)
    reader = csv.reader(lines[above:], delimiter=delimiter, skipinitialspace=True)

    def here() -> str:
        return f"{path}:{above + reader.line_num}"

    quotations = []
    try:
        header = _names(next(reader, []))
        if twice := [name for name in Quotation.model_fields if header.count(name) > 1]:
            raise csv.Error(f"the column `{twice[0]}` appears twice")
        for cells in ([cell.strip() for cell in line] for line in reader):
            if any(cells):
                quotations.append(validate(Quotation, _values(header, cells), here()))
    except csv.Error as error:
        raise UsageError(f"{here()}: {error}") from None
    if not quotations:
        raise UsageError(f"{path} has no row under a header with `value` and `source` in it")
    return quotations


def find(quotations: Sequence[Quotation], **wanted: str) -> Quotation | None:
    matching = (q for q in quotations if all(getattr(q, k) == v for k, v in wanted.items()))
    return next(matching, None)


def cycles(quotation: Quotation | None) -> int | None:
    return int(quotation.value) if quotation and quotation.unit == "cycles" else None


def reference(quotation: Quotation) -> str:
    return ("second-hand, from " if quotation.second_hand else "") + quotation.source


def sources(quotations: Iterable[Quotation | None]) -> list[str]:
    """A note that says where the quoted cells come from."""
    borrowed: dict[str, dict[str, None]] = {}
    for quotation in filter(None, quotations):
        works = borrowed.setdefault(quotation.source, {})
        works.update({quotation.work: None} if quotation.second_hand else {})
    found = [
        source + (f", second-hand for {' and for '.join(works)}" if works else "")
        for source, works in borrowed.items()
    ]
    note = f"Quoted, not reproduced: {'; '.join(found)}. A cell without a source is empty."
    return [note] if found else []
