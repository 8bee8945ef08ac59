"""A core's validation.csv, and the errors that follow from it. docs/validation.md describes it."""

import csv
import functools
import io
import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Literal, get_args

from pydantic import Field, PositiveInt, field_serializer, model_validator

from curvebench.documents import Section
from curvebench.files import write_atomically
from curvebench.manifests.boards import Board, find_board
from curvebench.paths import ROOT
from curvebench.tabular import read_rows

NAME = "validation.csv"

Kind = Literal["assembly", "compiled", "loop"]
KINDS: dict[Kind, str] = {"assembly": "assembly", "compiled": "compiled C", "loop": "inner loops"}
Errors = dict[Kind, float]  # in percent


class Comparison(Section):
    """One published figure, beside the model's for the same code."""

    routine: str = Field(min_length=1)
    code: str = Field(min_length=1)
    source: str = Field(min_length=1)
    published: Decimal = Field(gt=0)
    chip: str = Field(min_length=1)
    conditions: str = ""
    kind: Kind
    wait_states: int | None = None  # None if no board's conditions are like the published ones
    informed_rule: bool
    board: str
    clock_mhz: int | None = None
    ram: str = ""  # the bank, if not the board's first
    modelled: Decimal = Field(gt=0)
    model: str
    # How the catalogue runs it: the count of `variant`, less that of `less`, divided by `per`.
    peer: str = ""
    operation: str = ""
    opt: Literal["speed", "size"] = "speed"
    variant: str = "default"
    less: str = ""
    per: PositiveInt = 1

    @model_validator(mode="after")
    def _can_be_run(self) -> "Comparison":
        if bool(self.peer) != bool(self.operation):
            raise ValueError("`peer` and `operation` go together")
        return self

    @field_serializer("informed_rule")
    def _spelt(self, informed: bool) -> str:
        return "yes" if informed else "no"

    def run_on(self) -> Board:
        return find_board(self.board).with_ram(self.ram) if self.ram else find_board(self.board)

    @property
    def error_percent(self) -> Decimal:
        return 100 * (self.modelled / self.published - 1)


def read_comparisons(path: Path) -> list[Comparison]:
    return read_rows(Comparison, path, header_has=("routine", "published"))


def write_comparisons(path: Path, comparisons: Iterable[Comparison]) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(Comparison.model_fields), lineterminator="\n")
    writer.writeheader()
    writer.writerows(each.model_dump(exclude_defaults=True) for each in comparisons)
    write_atomically(path, text.getvalue())


def validation_files() -> list[Path]:
    return sorted(ROOT.glob(f"renode/*/{NAME}"))


def worst_errors(alike: Sequence[Comparison]) -> Errors:
    """For each kind of code, rounded up. Figures that all informed a rule give none: a model that
    was made to fit them has not been checked by them."""
    errors: Errors = {}
    for kind in get_args(Kind):
        rows = [each for each in alike if each.kind == kind]
        if not all(each.informed_rule for each in rows):
            errors[kind] = math.ceil(10 * max(abs(each.error_percent) for each in rows)) / 10
    return errors


@functools.cache
def _all_comparisons() -> list[Comparison]:
    return [each for path in validation_files() for each in read_comparisons(path)]


def errors_of(model: str | None, wait_states: int | None) -> Errors | None:
    """The errors on whole routines, or None for a model that made no row.

    A model's identity covers its chip's flash, so no chip borrows the error of another.
    """
    made = [each for each in _all_comparisons() if each.model == model]
    known = [each for each in made if each.kind != "loop" and each.wait_states is not None]
    return worst_errors([e for e in known if e.wait_states == wait_states]) if made else None
