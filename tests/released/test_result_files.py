"""The release's result files open whole, and a new one has every key that they have."""

import csv
import io
import json

import pytest

from curvebench.report.formats import FORMATS
from curvebench.results.format import read_run, write_run
from support import PLANTED, curvebench, own_operation, plant
from support.released import RELEASE

RUNS = sorted(RELEASE.glob("results/*.json"))


def leaves(value, keys=()):
    """Every number, string, truth value and null, with the keys that lead to it."""
    if not isinstance(value, dict | list):
        return {(keys, value)}
    items = value.items() if isinstance(value, dict) else enumerate(value)
    return {leaf for key, item in items for leaf in leaves(item, (*keys, key))}


def lost_values(old, new):
    return leaves(json.loads(old.read_text())) - leaves(json.loads(new.read_text()))


@pytest.mark.parametrize("path", RUNS, ids=lambda path: path.stem)
def test_reading_and_writing_loses_nothing(path, tmp_path):
    assert lost_values(path, write_run(read_run(path), tmp_path / "run.json")) == set()


def test_a_reader_that_dropped_a_value_would_be_caught(tmp_path):
    run = read_run(RUNS[0])
    run.results[1].static_bytes = None
    lost = lost_values(RUNS[0], write_run(run, tmp_path / "run.json"))
    assert [keys for keys, _ in lost] == [("results", 1, "static_bytes")]


def test_every_row_reaches_the_tables():
    def facts(rows):
        keys = ("board", "clock_mhz", "op", "impl", "variant", "opt", "median", "flash_bytes")
        return sorted([str(row[key]) for key in keys] for row in rows)

    tables = {
        form: curvebench("tables", *RUNS, "--format", form).succeeded().out
        for form in FORMATS
        if form != "svg"
    }
    rows = [row for path in RUNS for row in json.loads(path.read_text())["results"]]
    assert facts(csv.DictReader(io.StringIO(tables["csv"]))) == facts(rows)
    for form in ("md", "tex", "html", "text"):
        assert [row for row in rows if f"{row['median']:,}" not in tables[form]] == []


def shape(text):
    """The keys that have a value, without the places in lists, and the type of each."""
    return {
        (*(key for key in keys if isinstance(key, str)), type(value))
        for keys, value in leaves(json.loads(text))
        if value is not None
    }


def test_the_releases_example_runs_and_is_written_with_the_same_keys(tmp_path):
    """Beside it are code that fails and code that the board cannot run, to fill every list."""
    old, new = RELEASE / "results/schoolbook.json", tmp_path / "run.json"
    unfit = plant(tmp_path, {"f.c": ""}, own_operation("f"), extra='requires = ["neon"]')
    directories = [RELEASE / "implementations/schoolbook", PLANTED / "wrong", unfit]
    options = [word for each in directories for word in ("--impl-dir", each)]
    options += ["--no-built-in", "--board", "teensy32", "-n", 2, "--out", new]
    curvebench("bench", *options).failed(1, "wrong answer")

    then, now = shape(old.read_text()), new.read_text()
    # No published figure checks this chip at this clock. The release too wrote null for "unknown".
    assert [each["model_error_percent"] for each in json.loads(now)["context"]["images"]] == [None]
    then.remove(("context", "images", "model_error_percent", float))
    assert then - shape(now) == set()
    assert then - shape(now.replace('"stack_bytes"', '"stack"')) == {
        ("results", "stack_bytes", int)
    }
    compared = curvebench("compare", old, new).succeeded()
    assert "4,598" in compared.line("f25519.mul")
    assert "Only in" not in compared.out
