"""Runs the catalogue's code for the rows of a validation."""

from collections.abc import Sequence
from decimal import Decimal
from statistics import median_low

from curvebench.errors import check_names
from curvebench.peers.catalogue import catalogue
from curvebench.run.campaign import Campaign
from curvebench.run.measure import measure
from curvebench.run.omissions import Omissions
from curvebench.run.plan import Wanted, plan
from curvebench.run.subject import Sampling, Subject
from curvebench.targets.models import model_version
from curvebench.targets.target import Access
from curvebench.validation.figures import Comparison

_SAMPLES = 3

Key = tuple[object, ...]


def _wanted(row: Comparison, variant: str) -> Wanted:
    check_names("peer", [row.peer], catalogue())
    builds = [each for one in catalogue()[row.peer].implementations for each in one.variants()]
    check_names("variant", [variant], [each.variant for each in builds])
    offers = {op: each for each in builds if each.variant == variant for op in each.operations}
    check_names("operation", [row.operation], offers)
    board, code = row.run_on(), offers[row.operation]
    clock = row.clock_mhz or board.default_clock
    if row.clock_mhz:
        check_names("clock", [str(clock)], list(map(str, board.manifest.clocks_mhz)))
    return Wanted(board, clock, row.opt, code, code.operations[row.operation])


def _key(row: Wanted) -> Key:
    place = row.board.name, row.board.ram, row.clock_mhz
    return *place, row.opt, row.implementation.title, row.operation.name


def rerun(rows: Sequence[Comparison], workers: int) -> list[Comparison]:
    """The same rows, with the figures that today's models give."""
    terms = [[_wanted(row, name) for name in (row.variant, row.less) if name] for row in rows]
    counts: dict[Key, int] = {}

    def visit(subject: Subject) -> None:
        got = measure(subject, Sampling(), lambda so_far: len(so_far) == _SAMPLES, False)
        image, unit = subject.target.image, subject.unit
        ran = Wanted(image.board, image.clock_mhz, unit.opt, unit.implementation, subject.operation)
        counts[_key(ran)] = median_low(got.counts)

    omissions = Omissions()
    wanted = [term for each in terms for term in each]
    campaign = Campaign("Validating", visit, Access(), workers, omissions=omissions)
    campaign.follow(plan(wanted, omissions))
    omissions.conclude(anything_ran=all(_key(term) in counts for term in wanted))

    fresh = []
    for row, (first, *less) in zip(rows, terms, strict=True):
        count = counts[_key(first)] - sum(counts[_key(term)] for term in less)
        modelled = Decimal(f"{count / row.per:.3f}".rstrip("0"))
        update = {"modelled": modelled, "model": model_version(first.board)}
        fresh.append(row.model_copy(update=update))
    return fresh
