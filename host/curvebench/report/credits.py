"""Whose code the figures are of."""

from collections.abc import Sequence
from dataclasses import dataclass

from curvebench.report.captions import short_commit
from curvebench.report.figures import Group
from curvebench.report.table import Table, filled, words

# What every build has, and what the captions already give.
_USUAL_FLAGS = ("-g", "-ffunction-sections", "-fdata-sections", "-Wall", "-Wextra")


@dataclass(frozen=True)
class Credit:
    name: str
    built_in: bool
    licence: str
    citation: str
    repository: str
    commit: str
    fetched: bool  # by --peer


def credited(groups: Sequence[Group]) -> dict[Credit, list[str]]:
    """Each implementation, with the flags of each of its builds beyond the board's."""
    commits = (f.context.commit for group in groups for f in group.figures if f.ours)
    ours = ", ".join(dict.fromkeys(map(short_commit, filter(None, commits))))
    found: dict[Credit, dict[str, None]] = {}
    for group in groups:
        for figure in group.figures:
            if build := figure.build:
                commit = ours if build.built_in else short_commit(build.commit)
                about = (build.licence, build.citation, build.repository, commit, bool(build.pin))
                usual = (*_USUAL_FLAGS, *group.conditions.flags)
                flags = " ".join(flag for flag in build.flags if flag not in usual)
                builds = found.setdefault(Credit(build.name, build.built_in, *about), {})
                builds.update({flags: None} if figure.row.variant == "default" else {})
    ordered = sorted(found, key=lambda credit: (not credit.built_in, credit.name))
    return {credit: list(found[credit]) for credit in ordered}


def _how(credit: Credit) -> str:
    if credit.built_in:
        return "built in"
    return f"--peer {credit.name}" if credit.fetched else "your own copy, with --impl-dir"


def credits_table(groups: Sequence[Group]) -> Table | None:
    found = credited(groups)
    if not found:
        return None
    columns = [
        words("Implementation", (credit.name for credit in found)),
        words("Licence", (credit.licence for credit in found)),
        words("From", ("curvebench" if each.built_in else each.repository for each in found)),
        words("Commit", (credit.commit for credit in found)),
        words("To measure it again", map(_how, found)),
        words("Flags", ("; ".join(builds) for builds in found.values())),
        words("Citation", (credit.citation for credit in found)),
    ]
    note = "Flags follow the board's. The result files have them in full, for each variant."
    return Table("implementations", "The implementations", filled(columns), [note])
