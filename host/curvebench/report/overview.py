"""The Markdown of results/: a summary, and a page per core with the tables of its boards."""

from collections.abc import Sequence
from pathlib import Path

from curvebench.report import markdown
from curvebench.report.figures import Group, slug
from curvebench.report.plots import Plot
from curvebench.report.table import Section

CORES, PLOTS = "cores", "plots"  # directories
_INDEX = "README.md"

_SUMMARY = """# Results

This page has the main figures of every board, and the tables that span several cores. `make tables`
writes it from the runs beside it, and [docs/results.md](../docs/results.md) says how to read it.

Each core has a page of its own. It lists every row that was recorded there, and sets our figures
beside the peers' and the published ones:

{links}

`make tables` also writes all the tables as `report.html`, `tables.csv` and `tables.tex`, with
BibTeX entries in `sources.bib`. Git ignores those four, and CI publishes them as the artifact
`tables`.

{tables}"""

_CORE = """# Results on the {core}

`make tables` writes this page. [The summary](../README.md) compares the cores, and
[docs/results.md](../../docs/results.md) says how to read the tables.

{links}

{tables}"""


def is_core_page(path: Path) -> bool:
    """Whether `pages` wrote it, and not a person."""
    return path.read_bytes().startswith(_CORE.partition("{")[0].encode())


def _titled(core: str) -> str:
    return markdown.escape(core or "unnamed core")


def _core_page(core: str, sections: Sequence[Section], plots: Sequence[Plot]) -> str:
    titles, text = [section.title for section in sections], markdown.document(sections)
    if plots:
        titles.append("Plots")
        text += "\n## Plots\n"
    for plot in plots:
        text += f"\n![{markdown.escape(plot.caption)}](../{PLOTS}/{plot.name}.svg)\n"
    links = "\n".join(f"- [{markdown.escape(title)}](#{slug(title)})" for title in titles)
    return _CORE.format(core=_titled(core), links=links, tables=text)


def pages(
    groups: Sequence[Group], sections: Sequence[Section], plots: Sequence[Plot]
) -> dict[str, str]:
    """The text of each page, by its path. Every table and plot is on exactly one of them."""
    paths = {group.name: f"{CORES}/{slug(group.core)}.md" for group in groups}

    def home(name: str) -> str:
        """What shows a single group is called KIND-GROUP, and the rest is for the summary."""
        return paths.get(name.partition("-")[2], _INDEX)

    def part(path: str) -> list[Section]:
        parts = (Section(s.title, [t for t in s.tables if home(t.name) == path]) for s in sections)
        return [each for each in parts if each.tables]

    found, links = {}, []
    for path, core in {paths[group.name]: group.core for group in groups}.items():
        found[path] = _core_page(core, part(path), [p for p in plots if home(p.name) == path])
        boards = dict.fromkeys(g.conditions.board for g in groups if paths[g.name] == path)
        links.append(f"- [{_titled(core)}]({path}): {markdown.escape(', '.join(boards))}")
    summary = _SUMMARY.format(links="\n".join(links), tables=markdown.document(part(_INDEX)))
    return {_INDEX: summary} | found
