"""One HTML file that needs no other: a chooser of libraries, the plots, and the tables."""

import base64
import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from importlib import resources
from typing import Any

from curvebench.report.plots import Plot
from curvebench.report.svg import markup_text
from curvebench.report.table import Column, Section, Table

_INTRODUCTION = (
    "What elliptic-curve cryptography costs on bare-metal ARM, in time, flash and RAM. A wrong "
    "answer gets no figure. Each caption says whether its cycles were read from hardware or come "
    "from a timing model, and how far that model is known to err."
)


def _asset(name: str) -> str:
    return "\n" + resources.files("curvebench.report").joinpath(name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _class(column: Column) -> str:
    return ' class="n"' if column.numeric else ""


def _table(table: Table) -> Iterator[str]:
    yield f'<article id="{table.name}"><h3>{markup_text(table.caption)}</h3>'
    yield '<div class="wide"><table><thead><tr>'
    for column in table.columns:
        title = "<br>".join(map(markup_text, column.title.split("\n")))
        button = f"<button>{title}</button>" if title else ""
        yield f'<th scope="col"{_class(column)}>{button}</th>'
    yield "</tr></thead><tbody>"
    for row in table.rows:
        cells = zip(table.columns, row, strict=True)
        yield f"<tr>{''.join(f'<td{_class(c)}>{markup_text(text)}</td>' for c, text in cells)}</tr>"
    yield "</tbody></table></div>"
    yield from (f"<p>{markup_text(note)}</p>" for note in table.notes)
    yield "</article>"


def _chooser(offers: Mapping[str, Any]) -> list[str]:
    data = escape(json.dumps(offers, separators=(",", ":")), quote=False).replace("'", "&#39;")
    return [f"<form id=\"chooser\" data-offers='{data}'>", _asset("chooser.html"), "</form>"]


def document(
    offers: Mapping[str, Any] | None, plots: Sequence[Plot], sections: Sequence[Section]
) -> str:
    """`offers` is what choice.py gives the chooser."""
    opening = {"Which library?": _chooser(offers)} if offers else {}
    if plots:
        opening["Plots"] = [f'<figure id="{plot.name}">{plot.svg}</figure>' for plot in plots]
    parts = opening | {s.title: [line for t in s.tables for line in _table(t)] for s in sections}
    titles = {f"part-{n}": markup_text(title) for n, title in enumerate(parts, start=1)}
    bodies = [
        "\n".join([f'<section id="{anchor}"><h2>{title}</h2>', *body, "</section>"])
        for (anchor, title), body in zip(titles.items(), parts.values(), strict=True)
    ]
    style, script = _asset("page.css"), _asset("page.js") + _asset("chooser.js")
    policy = f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}"
    lines = [
        "<!DOCTYPE html>",
        '<html lang="en"><head><meta charset="utf-8">',
        f'<meta http-equiv="Content-Security-Policy" content="{policy}">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f"<title>curvebench results</title><style>{style}</style></head><body>",
        f"<header><h1>curvebench results</h1><p>{_INTRODUCTION}</p></header>",
        "<nav>",
        *(f'<a href="#{anchor}">{title}</a>' for anchor, title in titles.items()),
        "</nav><main>",
        *bodies[: len(opening)],
        '<div id="tables"><search><input type="search" id="filter" aria-label="Filter the rows"'
        ' placeholder="Filter the tables, as in: teensy32 x25519 -portable">',
        '<output id="count" for="filter"></output></search>',
        *bodies[len(opening) :],
        f"</div></main><script>{script}</script></body></html>",
    ]
    return "\n".join(lines) + "\n"
