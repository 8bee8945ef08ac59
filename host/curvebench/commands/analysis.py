"""`curvebench ct` and `curvebench profile`."""

import dataclasses
from pathlib import Path

import click

from curvebench.analysis import ct, profile
from curvebench.build.library import default_back_ends
from curvebench.commands import options
from curvebench.commands.options import PATH
from curvebench.run.selection import Selection
from curvebench.run.subject import Sampling
from curvebench.targets.target import Access


@click.command("ct")
@options.selection
@options.sampling
@options.timeout
@options.workers
@click.option(
    "--bits",
    type=click.IntRange(min=0),
    default=ct.DEFAULT_BITS,
    help="How many secrets with a single bit set to try.",
)
def ct_command(
    selection: Selection, sampling: Sampling, timeout: float | None, workers: int, bits: int
) -> None:
    """Check in Renode that branches and addresses do not depend on secrets."""
    ct.ct(selection, timeout, sampling, bits, workers)


@click.command("profile")
@click.argument("op")
@options.selection
@options.sampling
@options.model
@options.timeout
@click.option("--listing", metavar="FUNCTION", help="Also annotate this function's instructions.")
@click.option("--folded", type=PATH, metavar="FILE", help="Write stacks for a flame-graph viewer.")
def profile_command(
    op: str,
    selection: Selection,
    sampling: Sampling,
    model: bool,
    timeout: float | None,
    listing: str | None,
    folded: Path | None,
) -> None:
    """Show where the cycles of OP go: by default on the first board, in its best back end, or
    in the --impl-dir."""
    board = selection.in_renode().setups()[0][0]
    impls = list(selection.impls)
    if not impls:
        theirs = [each for each in selection.implementations() if not each.built_in]
        best = theirs or [each for each in default_back_ends(board) if op in each.operations]
        impls = [each.name for each in best]
    boards = selection.boards or [board.name]
    selection = dataclasses.replace(selection, boards=boards, impls=impls, only=[op])
    access = Access(model=model, trace=True, timeout=timeout)
    profile.profile(selection, access, sampling, listing, folded)
