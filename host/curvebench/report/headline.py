"""The leading figures: for one board of each core, our builds beside the fastest peer."""

from collections.abc import Sequence
from dataclasses import replace

from curvebench.families import of_tier
from curvebench.operation import Tier
from curvebench.report import captions
from curvebench.report.figures import Figure, Group, fastest
from curvebench.report.standings import Match, contenders
from curvebench.report.table import Column, Table, filled, words


def headline_groups(groups: Sequence[Group]) -> list[Group]:
    """The first of each core that has our code in cycles, without wait states."""
    by_core: dict[str, Group] = {}
    for group in groups:
        conditions = group.conditions
        fit = conditions.source != "emulator" and not conditions.wait_states
        if fit and any(figure.ours for figure in group.figures):
            by_core.setdefault(group.core, group)
    return list(by_core.values())


def _rounded(count: int) -> str:
    """To three figures."""
    rounded = float(f"{count:.3g}")
    scale, suffix = (1e6, "M") if rounded >= 1e6 else (1e3, "k") if rounded >= 1e3 else (1, "")
    return f"{rounded / scale:#.3g}".rstrip(".") + suffix if rounded < 1e9 else f"{count:,}"


def _cost(figure: Figure | None) -> str:
    if not figure:
        return ""
    return f"{_rounded(figure.row.median)}, {figure.row.flash_bytes / 1024:.1f} KiB"


def _named(figure: Figure | None) -> str:
    return f"{figure.label}: {_cost(figure)}" if figure else ""


def _lead(group: Group, ours: Figure | None, peer: Figure | None) -> str:
    if not ours or not peer:
        return ""
    match = Match(group, ours, peer)
    return f"{match.ratio:.2f}" + (f", {match.doubt}" if match.doubt else "")


def _ours(group: Group, op: str, opt: str) -> Figure | None:
    return fastest(f for f in group.of(op) if f.ours and f.row.opt == opt)


def _table(group: Group) -> tuple[Table, list[Figure | None]]:
    ops = [op for op in of_tier(Tier.HEADLINE) if group.of(op)]
    pairs = [contenders(group, op, leaky=False) for op in ops]
    alone = [group.on_neon_alone(ours) for ours, _ in pairs]
    small = [_ours(group, op, "size") for op in ops]
    tiny = [_ours(group, op, "tiny") for op in ops]
    anyhow = (contenders(group, op, leaky=True)[1] for op in ops)
    leaky = [figure if figure and figure.leaky else None for figure in anyhow]
    columns = [
        words("Operation", ops),
        Column("Ours, fast", [_cost(ours) for ours, _ in pairs]),
        Column("Ours, NEON alone", list(map(_cost, alone))),
        Column("Ours, small", list(map(_cost, small))),
        Column("Ours, tiny", list(map(_cost, tiny))),
        words("Fastest peer", (_named(peer) for _, peer in pairs)),
        Column("Peer / ours", [_lead(group, *pair) for pair in pairs]),
        words("With secret addresses", map(_named, leaky)),
    ]
    caption = f"{group.conditions.core}, {group.place}: {captions.kind(group).lower()}, and flash"
    notes = captions.unverified([*(ours for ours, _ in pairs), *small, *tiny])
    notes += [captions.doubted_overlap(group)] * any(alone)
    peers = [*(peer for _, peer in pairs), *leaky]
    return Table(f"headline-{group.name}", caption, filled(columns), notes), peers


def _tables(groups: Sequence[Group]) -> list[tuple[Group, Table, list[Figure | None]]]:
    """Those of the leading boards that have any row."""
    made = ((group, *_table(group)) for group in headline_groups(groups))
    return [(group, table, peers) for group, table, peers in made if table.rows]


def in_brief(groups: Sequence[Group]) -> list[Table]:
    """A table for the top of each core's page."""
    return [
        replace(table, notes=[*table.notes, *captions.marks(peers), *captions.warnings([group])])
        for group, table, peers in _tables(groups)
    ]


def _cycles_and_lead(group: Group, ours: Figure, peer: Figure | None) -> str:
    cycles, lead = _rounded(ours.row.median) + " §" * ours.unverified, _lead(group, ours, peer)
    lead += peer.origin if peer and peer.other_model else ""
    return f"{cycles} ({lead})" if peer else cycles


def _all_cores(groups: Sequence[Group]) -> tuple[Table, list[Figure | None]]:
    """With the figures that carry a mark."""
    ops = [op for op in of_tier(Tier.HEADLINE) if any(group.of(op) for group in groups)]
    columns, notes, marked = [words("Operation", ops)], [], list[Figure | None]()
    for group in sorted(groups, key=lambda g: (g.conditions.cortex_a, len(g.core), g.core)):
        cells = []
        for ours, peer in (contenders(group, op, leaky=False) for op in ops):
            builds = [each for each in (ours, group.on_neon_alone(ours)) if each]
            cells.append(" or ".join(_cycles_and_lead(group, each, peer) for each in builds))
            marked += [*builds, peer if peer and peer.other_model else None]
        columns.append(Column(f"{group.conditions.core}, {captions.kind(group).lower()}", cells))
        if any(" or " in cell for cell in cells):
            notes.append(f"{captions.doubted_overlap(group)} The second figure is on NEON alone.")
    caption = "Our fastest code, and in brackets how many times as long the fastest peer takes"
    return Table("headline", caption, columns, notes), marked


def headline(groups: Sequence[Group]) -> tuple[list[Table], list[str]]:
    """The README's tables, and the notes that they share: all the cores, and the first in full."""
    cores = _tables(groups)
    chosen = [group for group, _, _ in cores]
    made = [_all_cores(chosen)] if chosen[1:] else []
    made += [(table, peers) for _, table, peers in cores[:1]]
    notes = [note for table, _ in made for note in table.notes]
    notes += captions.marks(figure for _, marked in made for figure in marked)
    return [table for table, _ in made], [*notes, *captions.warnings(chosen)]
