"""`curvebench report`: writes all that is derived from the runs in results/, or checks it."""

import re
from pathlib import Path

from curvebench import console
from curvebench.errors import CheckError, UsageError
from curvebench.files import read_text, write_atomically
from curvebench.report import markdown, overview
from curvebench.report.formats import FORMATS, Contents, read_groups
from curvebench.report.published import read_published
from curvebench.report.standings import headline

PUBLISHED = "published.csv"
# Git ignores these, so a clone lacks them.
_UNCOMMITTED = {
    "csv": "tables.csv",
    "tex": "tables.tex",
    "html": "report.html",
    "bib": "sources.bib",
}
_HEADLINE = re.compile(r"(?<=^<!-- headline -->\n).*?(?=^<!-- /headline -->$)", re.M | re.S)


def recorded_runs(directory: Path) -> list[Path]:
    paths = [*sorted(directory.glob("*.json")), *sorted(directory.glob("peers/*.json"))]
    if not paths:
        raise UsageError(f"{directory} has no result file")
    return paths


def _with_headline(readme: Path, contents: Contents) -> str:
    table = headline(contents.groups)
    parts = [markdown.paragraph(" ".join([table.caption, *table.notes]))]
    block = "\n\n".join([markdown.grid(table), *parts]) if table.rows else ""
    text, found = _HEADLINE.subn(lambda _: f"\n{block}\n\n", read_text(readme, 1 << 20))
    if found != 1:
        raise UsageError(f"{readme} needs one line <!-- headline --> and one <!-- /headline -->")
    return text


def _derive(directory: Path, readme: Path | None) -> dict[Path, str]:
    groups = read_groups(recorded_runs(directory))
    for group in groups:
        if not any(figure.ours for figure in group.figures):
            runs = ", ".join(dict.fromkeys(figure.run for figure in group.figures))
            console.note(
                f"Warning: {runs} on {group.place} is compared with nothing: no run of ours has "
                "the same compiler, model and seed"
            )
    contents = Contents(groups, read_published(directory / PUBLISHED))
    plots = contents.plots()
    texts = overview.pages(groups, contents.sections(), plots)
    texts |= {name: FORMATS[form](contents) for form, name in _UNCOMMITTED.items()}
    texts |= {f"{overview.PLOTS}/{plot.name}.svg": plot.svg for plot in plots}
    files = {directory / name: text for name, text in texts.items()}
    return files | ({readme: _with_headline(readme, contents)} if readme else {})


def refresh(directory: Path, readme: Path | None, check: bool) -> None:
    files = _derive(directory, readme)
    stale = [p for p, text in files.items() if not p.is_file() or p.read_bytes() != text.encode()]
    pages = filter(overview.is_core_page, directory.glob(f"{overview.CORES}/*.md"))
    found = {*directory.glob(f"{overview.PLOTS}/*.svg"), *pages}
    orphans = sorted(found - set(files))
    if check:
        optional = [directory / name for name in _UNCOMMITTED.values()]
        if names := [f"    {p}" for p in stale + orphans if p.exists() or p not in optional]:
            raise CheckError(
                "\n".join(["these are stale; `make tables` writes them again:", *names])
            )
        return
    for path in stale:
        write_atomically(path, files[path])
        console.note(f"Wrote {path}")
    for path in orphans:
        path.unlink()
        console.note(f"Removed {path}")
