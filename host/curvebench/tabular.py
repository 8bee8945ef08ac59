"""CSV files as spreadsheets save them, read into models. A complaint names the file and line."""

import csv
import io
import re
from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path

from curvebench.documents import Model, validate
from curvebench.errors import UsageError
from curvebench.files import read_text

MAX_BYTES = 1 << 20

Cells = dict[str, str]  # by column, without the empty ones


def _names(cells: Iterable[str]) -> list[str]:
    return [re.sub(r"[\s-]+", "_", cell.strip().lower()) for cell in cells]


def _find_header(lines: Sequence[str], names: Collection[str]) -> tuple[int, str]:
    """How many lines stand above the header, as a title may, and what parts its cells."""
    for above, line in enumerate(lines):
        for delimiter in ",;\t":
            if set(names) <= set(_names(line.replace('"', "").split(delimiter))):
                return above, delimiter
    return len(lines), ","


def read_rows(
    model: type[Model],
    path: Path,
    header_has: Sequence[str],
    tidy: Callable[[Cells], Cells] = dict,
) -> list[Model]:
    """Columns that the model lacks are ignored, and a line may leave off its last empty cells.

    `tidy` may refuse a line with csv.Error.
    """
    lines = io.StringIO(read_text(path, MAX_BYTES)).readlines()
    above, delimiter = _find_header(lines, header_has)
    reader = csv.reader(lines[above:], delimiter=delimiter, skipinitialspace=True)

    def here() -> str:
        return f"{path}:{above + reader.line_num}"

    rows = []
    try:
        header = _names(next(reader, []))
        if twice := [name for name in model.model_fields if header.count(name) > 1]:
            raise csv.Error(f"the column `{twice[0]}` appears twice")
        for cells in filter(any, ([cell.strip() for cell in line] for line in reader)):
            if len(cells) > len(header):
                raise csv.Error(f"{len(cells)} cells, under a header of {len(header)}")
            pairs = zip(header, cells, strict=False)
            values = {key: cell for key, cell in pairs if cell and key in model.model_fields}
            rows.append(validate(model, tidy(values), here()))
    except csv.Error as error:
        raise UsageError(f"{here()}: {error}") from None
    if not rows:
        named = " and ".join(f"`{name}`" for name in header_has)
        raise UsageError(f"{path} has no row under a header with {named} in it")
    return rows
