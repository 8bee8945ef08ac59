"""`curvebench validate --port`: checks a timing model against the user's own board."""

import itertools
import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import click

from curvebench import console
from curvebench.commands import options
from curvebench.errors import UsageError
from curvebench.files import check_writable, write_atomically
from curvebench.report import terminal
from curvebench.report.board_check import trial_tables
from curvebench.run.omissions import Omissions
from curvebench.run.selection import Selection
from curvebench.targets import ports
from curvebench.targets.target import Access
from curvebench.validation.on_board import Setup, try_setup, usual_setups


@dataclass(frozen=True)
class Attached:
    """The options that concern a board on a port."""

    port: str | None = None
    out: Path | None = None
    board_dirs: Sequence[Path] = ()
    clocks: Sequence[int] = ()
    ram: str | None = None
    u_boot: bool = False
    timeout: float | None = None

    def __bool__(self) -> bool:
        return self != Attached()


attached_options = options.gathered_as(
    "attached",
    Attached,
    click.option("--port", metavar="DEVICE_OR_URL", help="Check the model against this board."),
    click.option("--out", type=options.PATH, metavar="FILE", help="With --port, write this file."),
    *(options.board_dirs, options.clocks, options.ram, options.u_boot, options.timeout),
)


def _unused_name(board: str) -> Path:
    """A check takes minutes of a person's time, so none replaces an earlier one."""
    names = (Path(f"validation-{board}{f'-{n}' * (n > 1)}.json") for n in itertools.count(1))
    return next(name for name in names if not name.exists())


def check_board(boards: Sequence[str], given: Attached, workers: int, write: bool) -> None:
    if not given.port:
        raise UsageError(
            "--out, --board-dir, --clock, --ram, --u-boot and --timeout go with --port"
        )
    if write:
        raise UsageError("--write stores published comparisons, so it does not go with --port")
    selection = Selection(
        boards, given.clocks, board_dirs=given.board_dirs, ram=given.ram, u_boot=given.u_boot
    )
    board = selection.one_board("--port needs exactly one --board, to know what is on it")
    if not board.timing_rules:
        raise UsageError(f"{board.name} has no timing model to check; `bench` measures it")
    setups = [Setup(*each) for each in selection.setups()] if given.clocks else usual_setups(board)
    access = Access(port=ports.resolve(given.port, board), timeout=given.timeout)
    out = given.out or _unused_name(board.label)
    check_writable(out)

    omissions, trials = Omissions(), []
    for setup in setups:
        trials.append(trial := try_setup(setup, access, workers, omissions))
        complete = len(trials) == len(setups)
        document = {
            "board_check": 1,
            "complete": complete,
            "trials": [t.model_dump() for t in trials],
        }
        write_atomically(out, json.dumps(document, indent=1) + "\n")
        terminal.show(trial_tables(trial))
    console.say(f"\nWrote {out}. Please send it to the project, whatever it shows.")
    omissions.conclude(anything_ran=any(trial.pairs for trial in trials))
