"""`tables` and `compare` do work in proportion to the rows. Work is lines of Python run."""

import sys

import pytest

from curvebench.report import figures
from support import ROOT, curvebench
from support.runs import RunFiles, context_for, row

PUBLISHED = ["--published", ROOT / "results" / "published.csv"]


def operations(count):
    """One image, in which a back end and a peer each have them all."""
    names = [f"op{n}" for n in range(count // 2)]
    rows = [row(op=name, impl=impl) for name in names for impl in ("umaal", "peer")]
    return [(rows, context_for(rows[:2], {"operations": names}))]


def implementations(count):
    """One image. The names differ only in what a BibTeX key leaves out."""
    rows = [row(1000 + n, impl=f"peer{chr(0x4E00 + n)}") for n in range(count)]
    context = context_for([row(impl="umaal"), *rows])
    image, *others = context["images"]
    image["implementations"] += [each["implementations"][0] for each in others]
    return [([row(impl="umaal"), *rows], context | {"images": [image]})]


def images(count):
    rows = [row(impl="umaal", message_bytes=n, variant=f"v{n}") for n in range(count)]
    return [(rows, context_for(rows))]


def conditions(count):
    """Every row has a table of its own, and all the tables would have one name."""
    rows = [row(impl="umaal", op=f"op{n}") for n in range(count)]
    context = context_for(rows)
    for n, image in enumerate(context["images"]):
        image["compiler"] = f"gcc {n}"
    return [(rows, context)]


def files(count):
    """They all disagree on one row."""
    return [([row(1000 + n)], context_for([row()])) for n in range(count)]


def lines_run(*arguments, code=0):
    count = 0

    def trace(frame, *_):
        """A library's function counts as one line."""
        nonlocal count
        count += 1
        return (
            trace
            if frame.f_globals.get("__name__", "").startswith(("curvebench", __name__))
            else None
        )

    before = sys.gettrace()
    sys.settrace(trace)
    try:
        done = curvebench(*arguments)
    finally:
        sys.settrace(before)
    done.failed(code)
    return count


def growth(directory, shape, work):
    """The second doubling's extra work over the first's: 2 if it is linear, 4 if quadratic."""
    run = RunFiles(directory)
    sets = [[run(*rows, context=c) for rows, c in shape(count)] for count in (24, 48, 96)]
    work(sets[0])  # fills the caches
    small, middle, large = map(work, sets)
    return (large - middle) / (middle - small)


LINEAR = 2.05
SHAPES = [operations, implementations, images, conditions]


@pytest.mark.parametrize(
    "form",
    [
        "html",
        "csv",
        "bib",
        *(pytest.param(f, marks=pytest.mark.full) for f in ("md", "text", "tex")),
    ],
)
@pytest.mark.parametrize("shape", [*SHAPES, files])
def test_tables(tmp_path, shape, form):
    def work(paths):
        return lines_run("tables", *paths, *PUBLISHED, "--format", form)

    assert growth(tmp_path, shape, work) < LINEAR


@pytest.mark.parametrize("shape", [operations, implementations])
def test_a_plot(tmp_path, shape):
    def work(paths):
        return lines_run("tables", *paths, "--format", "svg", "--table", "cycles-*")

    assert growth(tmp_path, shape, work) < LINEAR


@pytest.mark.parametrize("shape", SHAPES)
def test_compare(tmp_path, shape):
    assert growth(tmp_path, shape, lambda p: lines_run("compare", *p, *p, "--strict")) < LINEAR


@pytest.mark.parametrize("change", [{"median": "fast"}, {"impl": "same"}])
def test_refusing_a_file(tmp_path, change):
    def shape(count):
        return [
            ([row(impl=f"peer{n}") | (change if n > count / 2 else {}) for n in range(count)], {})
        ]

    assert growth(tmp_path, shape, lambda paths: lines_run("tables", *paths, code=2)) < LINEAR


def test_a_planted_scan_of_every_row_is_caught(tmp_path, monkeypatch):
    def scan(group, op):
        return [figure for figure in group.figures if figure.row.op == op]

    monkeypatch.setattr(figures.Group, "of", scan)
    assert growth(tmp_path, operations, lambda paths: lines_run("tables", *paths)) > LINEAR
