"""`curvebench choose`: which library fits a product?"""

import fnmatch
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from curvebench import console
from curvebench.build.library import link_from_library
from curvebench.build.units import link_together
from curvebench.commands import options
from curvebench.commands.options import PATH
from curvebench.errors import ToolError, UsageError, check_names, check_patterns
from curvebench.families import OPERATIONS
from curvebench.manifests.boards import all_boards
from curvebench.paths import RESULTS
from curvebench.peers.catalogue import catalogue
from curvebench.report import derived, terminal
from curvebench.report.choice import Linker, Question, answer, can_answer
from curvebench.report.figures import Group
from curvebench.report.formats import read_groups
from curvebench.report.libraries import Library, libraries


def _size(text: str) -> int:
    found = re.fullmatch(r"([0-9]{1,12}) ?(?:([KM])i?)?B?", text, re.IGNORECASE)
    if not found:
        raise ValueError(f"{text!r} is not a size such as 4096, 32K or 1M.")
    return int(found[1]) << {"K": 10, "M": 20}.get((found[2] or "").upper(), 0)


def _bytes(flag: str, text: str) -> options.Decorator:
    return click.option(flag, type=_size, metavar="BYTES", help=text)


def _places(groups: Sequence[Group], board: str, clock: int | None) -> list[Group]:
    check_names("board with results", [board], [group.conditions.board for group in groups])
    timed = [group for group in groups if group.conditions.board == board and can_answer(group)]
    if not timed:
        raise UsageError(f"{board} has only counts of instructions, which give no time")
    clocks = sorted({group.conditions.clock_mhz for group in timed})
    if clock is not None and clock not in clocks:
        raise UsageError(f"{board} has results at {', '.join(map(str, clocks))} MHz, not {clock}")
    return [group for group in timed if group.conditions.clock_mhz == (clock or clocks[0])]


def _linker(board_name: str) -> Linker:
    board = next((each for each in all_boards() if each.name == board_name), None)

    def link(library: Library, ops: Sequence[str]) -> tuple[int, int] | None:
        """Only the code that the figures are of."""
        builds = [library.figures[op].build for op in ops]
        peer = catalogue().get(library.name)
        try:
            if board and all(build and build.in_library for build in builds):
                symbols = [OPERATIONS[op].function for op in ops]
                elf = link_from_library(board, library.opt, symbols)[1]
            elif board and peer and all(b and b.pin == peer.manifest.source.sha256 for b in builds):
                console.note(f"Linking {library.title}")
                elf = link_together(board, peer.offering(ops), library.opt, ops)
            else:
                return None
        except ToolError as error:
            console.note(f"The size of {library.title} is only estimated: {error}")
            return None
        return elf.flash_bytes, elf.ram_bytes

    return link


@click.command("choose")
@click.argument("results", nargs=-1, type=PATH)
@click.option("--board", required=True, metavar="NAME", help="The board that is most like yours.")
@click.option("--clock", type=int, metavar="MHZ", help="Its clock; the lowest by default.")
@click.option(
    "--only", multiple=True, required=True, metavar="GLOB", help="An operation. Repeatable."
)
@options.gathered_as(
    "limits",
    Question,
    _bytes("--max-flash", "The flash for all of them, such as 32K."),
    _bytes("--max-ram", "The RAM for stack, heap and static data."),
    _bytes("--message-bytes", "Extrapolate to messages of this length."),
)
@click.option(
    "--link/--no-link",
    default=True,
    help="Fetch and link each library to weigh the set, or only estimate its size.",
)
def choose_command(
    results: list[Path],
    board: str,
    clock: int | None,
    only: list[str],
    limits: Question,
    link: bool,
) -> None:
    """Show which libraries offer some operations within a budget, and how long they take.

    The times come from result files; by default those in results/.
    """
    groups = _places(read_groups(results or derived.recorded_runs(RESULTS)), board, clock)
    known = dict.fromkeys(op for g in groups for each in libraries(g) for op in each.figures)
    check_patterns("operation with results", only, known)
    ops = list(dict.fromkeys(op for pattern in only for op in fnmatch.filter(known, pattern)))
    question = replace(limits, operations=ops)
    linker = _linker(board) if link else lambda *_: None
    terminal.show([answer(group, question, linker) for group in groups])
