"""The built-in implementations against the others that ran under the same conditions."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from curvebench.families import of_tier
from curvebench.operation import Tier
from curvebench.report import captions
from curvebench.report.figures import Figure, Group, fastest, median
from curvebench.report.table import Column, Table, filled, numbers, words


@dataclass(frozen=True)
class Match:
    group: Group
    ours: Figure
    peer: Figure

    @property
    def ratio(self) -> float:
        return self.peer.row.median / self.ours.row.median

    @property
    def doubt(self) -> str | None:
        """Why the ratio does not say which is faster."""
        group = self.group
        if not group.ranks:
            return "not ranked"
        if group.conditions.source != "model":
            return None
        if group.error_percent is None:
            return "model's error unknown"
        low, high = sorted([self.ours.row.median, self.peer.row.median])
        return "within the model's error" if 100 * (1 - low / high) <= group.error_percent else None

    @property
    def verdict(self) -> str:
        counted = self.group.conditions.source == "emulator"
        better, worse = ("fewer", "more") if counted else ("faster", "slower")
        return self.doubt or ("level" if self.ratio == 1 else better if self.ratio > 1 else worse)


def _contenders(group: Group, op: str, leaky: bool) -> tuple[Figure | None, Figure | None]:
    """Our fastest default build and the fastest peer. With `leaky`, any build of either."""
    figures = [f for f in group.of(op) if f.row.checked and f.row.median and (leaky or not f.leaky)]
    ours = fastest(f for f in figures if f.ours and (f.plain or f.leaky))
    return ours, fastest(figure for figure in figures if not figure.ours)


def _matches(group: Group) -> Iterator[Match]:
    for op in dict.fromkeys(figure.row.op for figure in group.figures):
        for leaky in (False, True):
            ours, peer = _contenders(group, op, leaky)
            if ours and peer and peer.leaky == leaky:
                yield Match(group, ours, peer)


def standings(group: Group) -> Table | None:
    matches = list(_matches(group))
    if not matches:
        return None
    columns = [
        words("Operation", (match.ours.row.operation_title for match in matches)),
        words("Ours", (match.ours.label for match in matches)),
        numbers(captions.kind(group), (match.ours.row.median for match in matches)),
        words("Best peer", (match.peer.label for match in matches)),
        numbers(captions.kind(group), (match.peer.row.median for match in matches)),
        numbers("Peer / ours", (match.ratio for match in matches), ".2f"),
        words("Ours is", (match.verdict for match in matches)),
    ]
    notes = [
        "Code with secret addresses has a row of its own, where it is the peers' best.",
        *captions.marks(figure for match in matches for figure in (match.ours, match.peer)),
        *captions.warnings([group]),
        *captions.provenance([group]),
    ]
    return Table(f"peers-{group.name}", f"Best peers on {captions.caption(group)}", columns, notes)


def _lead(group: Group, ours: Figure | None, peer: Figure | None) -> str:
    if not ours or not peer:
        return ""
    match = Match(group, ours, peer)
    return f"{match.ratio:.2f}" + (f" ({match.doubt})" if match.doubt else "")


def headline(groups: Sequence[Group]) -> Table:
    """One board per core, in cycles without wait states."""
    by_core: dict[str, Group] = {}
    for group in groups:
        conditions = group.conditions
        fit = conditions.source != "emulator" and not conditions.wait_states
        if fit and any(figure.ours for figure in group.figures):
            by_core.setdefault(group.core, group)
    chosen = list(by_core.values())
    ops = [op for op in of_tier(Tier.HEADLINE) if any(group.of(op) for group in chosen)]
    columns = [words("Operation", ops)]
    notes = []
    for group in chosen:
        pairs = [_contenders(group, op, leaky=False) for op in ops]
        notes += captions.unverified(ours for ours, _ in pairs)
        notes += captions.marks(peer for _, peer in pairs)
        title = f"{group.conditions.core}:\n{captions.kind(group).lower()}"
        columns += [
            numbers(title, (median(ours) for ours, _ in pairs)),
            words("Best peer", (peer.label if peer else "" for _, peer in pairs)),
            Column("Peer / ours", [_lead(group, *pair) for pair in pairs]),
        ]
    places = " and ".join(group.place for group in chosen)
    caption = (
        f"On {places}. Ours is the default build, and the peer the fastest that ran under the same "
        "conditions; code that declares secret-dependent addresses is left out."
    )
    return Table("headline", caption, filled(columns), [*notes, *captions.warnings(chosen)])
