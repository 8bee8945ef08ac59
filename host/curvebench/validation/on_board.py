"""Runs the same images on a board and in its timing model."""

from collections.abc import Sequence
from dataclasses import dataclass

from curvebench.build.library import default_back_ends
from curvebench.errors import UsageError
from curvebench.manifests.boards import Board
from curvebench.manifests.implementations import Implementation
from curvebench.operation import Tier
from curvebench.results.format import Record, Run
from curvebench.results.logbook import Logbook
from curvebench.run.campaign import Campaign
from curvebench.run.measure import measure
from curvebench.run.omissions import Omissions
from curvebench.run.plan import Leg, Wanted, plan
from curvebench.run.subject import Sampling, Subject
from curvebench.targets.target import Access
from curvebench.validation.snippets import as_implementation

_SAMPLES = 3


class Pair(Record):
    """One snippet or operation, with its median on the board and in the model."""

    op: str
    rules: str = ""  # of a snippet
    code: str = ""
    board: int
    model: int

    @property
    def error_percent(self) -> float | None:
        return 100 * (self.model / self.board - 1) if self.board else None


class Trial(Record):
    """At one clock, and in one bank of RAM."""

    pairs: list[Pair]
    board: Run
    model: Run


@dataclass(frozen=True)
class Setup:
    board: Board
    clock_mhz: int | None


def usual_setups(board: Board) -> list[Setup]:
    """Enough for every rule to apply: no wait states, the most of them, and each slow bank."""
    first, highest = board.default_clock, max(board.manifest.clocks_mhz, default=None)
    setups = [Setup(board, clock) for clock in dict.fromkeys([first, highest])]
    slow = [bank.name for bank in board.banks[1:] if bank.slow and not board.ram]
    return setups + [Setup(board.with_ram(name), first) for name in slow]


def main_operations(board: Board) -> list[tuple[Implementation, str]]:
    offered = ((e, op) for e in default_back_ends(board) for op in e.operations.values())
    return [(each, operation.name) for each, operation in offered if operation.tier >= Tier.MAIN]


def _run(title: str, agenda: Sequence[Leg], access: Access, workers: int, log: Logbook) -> Run:
    def visit(subject: Subject) -> None:
        if subject.target.source == "emulator":
            raise UsageError(f"{access.port} counts instructions, which say nothing of a model")
        log.enter(subject, measure(subject, Sampling(), lambda got: len(got) == _SAMPLES, False))

    Campaign(title, visit, access, workers, omissions=log.omissions).follow(agenda)
    log.complete = True
    return log.run()


def try_setup(setup: Setup, access: Access, workers: int, omissions: Omissions) -> Trial:
    """The board goes first, so that a wrong port costs no wait. A row that fails on either side
    has no pair, and is entered in `omissions`."""
    snippets, cases = as_implementation(setup.board)
    chosen = [*((snippets, name) for name in cases), *main_operations(setup.board)]
    rows = [Wanted(setup.board, setup.clock_mhz, "speed", e, e.operations[op]) for e, op in chosen]
    agenda, logs = plan(rows, omissions), (Logbook(Sampling.seed), Logbook(Sampling.seed))
    on_board = _run("On the board", agenda, access, workers, logs[0])
    in_model = _run("In the model", agenda, Access(), workers, logs[1])
    omissions.failures += [failure for log in logs for failure in log.omissions.failures]

    modelled, pairs = {row.op: row.median for row in in_model.results}, []
    for row in (row for row in on_board.results if row.op in modelled):
        pair = Pair(op=row.op, board=row.median, model=modelled[row.op])
        if row.op in cases:
            mode, snippet = cases[row.op]
            pair.rules, pair.code = snippet.subject, f".{mode}; {snippet.code}"
        pairs.append(pair)
    return Trial(pairs=pairs, board=on_board, model=in_model)
