"""FourQ's three scalar multiplications, and FourQ against other curves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from curvebench.report import captions, published
from curvebench.report.figures import Figure, Group, fastest, median
from curvebench.report.published import Quotation
from curvebench.report.table import Table, filled, numbers, words

TITLE = "Longa, FourQNEON"
WORK = "Longa"
CORES = ("Cortex-A7", "Cortex-A8", "Cortex-A9", "Cortex-A15")


@dataclass(frozen=True)
class Line:
    title: str
    op: str
    work: str | None = WORK  # whose published figure belongs in it
    variant: str = "default"

    def timed(self, group: Group) -> Figure | None:
        build = (self.variant, "speed")
        ours = [figure for figure in group.of(self.op) if figure.ours]
        return fastest(f for f in ours if (f.row.variant, f.row.opt) == build)

    def quoted(self, quotations: Sequence[Quotation], core: str) -> Quotation | None:
        return published.find(quotations, work=self.work or "", op=self.op, core=core)


MULTIPLICATIONS = [
    Line("Variable base", "fourq.varbase"),
    Line("Fixed base, the paper's 80 points", "fourq.fixedbase", variant="comb-7k"),
    Line("Fixed base, our default table", "fourq.fixedbase", work=None),
    Line("Double scalar", "fourq.double"),
]
CURVES = [
    Line("FourQ", "fourq.varbase"),
    Line("Kummer", "kummer.varbase", "Bernstein, Chuengsatiansup, Lange and Schwabe"),
    Line("Curve25519", "x25519.shared", "Bernstein and Schwabe"),
    Line("NIST K-283", "k283.varbase", "Câmara et al."),
]


def _table(
    name: str,
    caption: str,
    lines: Sequence[Line],
    groups: Sequence[Group],
    quotations: Sequence[Quotation],
) -> Table:
    quoted = {core: [line.quoted(quotations, core) for line in lines] for core in CORES}
    columns = [words("", (line.title for line in lines))]
    columns += [
        numbers(f"{core}\nquoted\ncycles", map(published.cycles, cells))
        for core, cells in quoted.items()
    ]
    for group in groups:
        timed = [line.timed(group) for line in lines]
        back_ends = ", ".join(dict.fromkeys(figure.row.impl for figure in timed if figure))
        title = captions.heading(group, group.conditions.core, back_ends)
        columns += filled([numbers(title, map(median, timed))])
    notes = published.sources(cell for cells in quoted.values() for cell in cells)
    notes += captions.unverified(line.timed(group) for group in groups for line in lines)
    return Table(name, caption, columns, [*notes, *captions.footnotes(groups)])


def tables(groups: Sequence[Group], quotations: Sequence[Quotation]) -> Iterator[Table]:
    groups = [g for g in groups if not g.conditions.wait_states and MULTIPLICATIONS[0].timed(g)]
    groups.sort(key=lambda group: not group.conditions.cortex_a)
    if not groups:
        return
    caption = "Scalar multiplication on FourQ, with cache protection (the paper's Table 1)"
    yield _table("longa-fourq", caption, MULTIPLICATIONS, groups, quotations)
    caption = "Variable-base scalar multiplication at the 128-bit level (the paper's Table 2)"
    yield _table("longa-curves", caption, CURVES, groups, quotations)
