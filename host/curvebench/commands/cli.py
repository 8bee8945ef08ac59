"""The command line."""

import dataclasses
import io
import shutil
import signal
import sys
import time
from pathlib import Path
from typing import NoReturn

import click

from curvebench import console
from curvebench.analysis import ct, profile
from curvebench.build.elf import Elf
from curvebench.build.images import Image
from curvebench.build.library import build_library, default_back_ends
from curvebench.commands import bench, compare, kat, options, record
from curvebench.commands.export import export
from curvebench.commands.options import PATH
from curvebench.errors import Error, ToolError, UsageError
from curvebench.families import OPERATIONS
from curvebench.files import write_atomically
from curvebench.manifests.boards import all_boards, find_board
from curvebench.paths import RESULTS, build_dir
from curvebench.report import derived
from curvebench.report.formats import FORMATS, Contents, read_groups
from curvebench.report.published import read_published
from curvebench.results.format import read_run
from curvebench.run.campaign import Sampling
from curvebench.run.plan import Report, Selection, build_images
from curvebench.targets import flashers
from curvebench.targets.target import Access, connect
from curvebench.toolchain import setup

INTERRUPTED = 130


@click.group(context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.version_option(package_name="curvebench")
def cli() -> None:
    """Benchmarks of elliptic curves on bare-metal ARM, on a board or in Renode.

    Exit codes: 0 all well; 1 a check failed; 2 bad usage or a bad input file; 3 a tool, the build
    or the target failed.
    """


@cli.command("bench")
@options.selection
@options.sampling
@options.timed_access
@options.extent
@click.option("--out", type=PATH, metavar="FILE", help="Write the result JSON here.")
def bench_command(
    selection: Selection, sampling: Sampling, access: Access, extent: bench.Extent, out: Path | None
) -> None:
    """Build, run, check every answer, and print a table.

    Without --only or --all it times the main operations, and all those of each --impl-dir.
    """
    bench.bench(selection, access, sampling, extent, out)


@cli.command("kat")
@click.argument("files", nargs=-1, type=PATH)
@options.selection
@options.untimed_access
@click.option(
    "--max-calls",
    type=click.IntRange(min=1),
    default=kat.DEFAULT_MAX_CALLS,
    help="Leave out an iterated case that takes more calls.",
)
def kat_command(files: list[Path], selection: Selection, access: Access, max_calls: int) -> None:
    """Run the built-in known-answer tests, or those in FILES."""
    kat.kat(selection, dataclasses.replace(access, model=False), files, max_calls)


@cli.command("ct")
@options.selection
@options.sampling
@options.timeout
@click.option(
    "--bits",
    type=click.IntRange(min=0),
    default=ct.DEFAULT_BITS,
    help="How many secrets with a single bit set to try.",
)
def ct_command(selection: Selection, sampling: Sampling, timeout: float | None, bits: int) -> None:
    """Check in Renode that branches and addresses do not depend on secrets."""
    ct.ct(selection, timeout, sampling, bits)


@cli.command("profile")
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
    board = selection.setups()[0][0]
    impls = list(selection.impls)
    if not impls:
        theirs = [each for each in selection.implementations() if not each.built_in]
        best = theirs or [each for each in default_back_ends(board) if op in each.operations]
        impls = [each.name for each in best]
    boards = selection.boards or [board.name]
    selection = dataclasses.replace(selection, boards=boards, impls=impls, only=[op])
    access = Access(model=model, trace=True, timeout=timeout)
    profile.profile(selection, access, sampling, listing, folded)


@cli.command("tables")
@click.argument("results", nargs=-1, type=PATH)
@click.option("--format", "form", type=click.Choice(list(FORMATS)), default="md")
@click.option(
    "--table", "only", multiple=True, metavar="GLOB", help="Tables or plots by name. Repeatable."
)
@click.option("--published", type=PATH, metavar="FILE", help="Add the papers' tables, from this.")
@click.option("--out", type=PATH, metavar="FILE", help="Write here, not to standard output.")
def tables_command(
    results: list[Path], form: str, only: list[str], published: Path | None, out: Path | None
) -> None:
    """Merge result files into tables; by default those in results/, with its published.csv."""
    paths = results or derived.recorded_runs(RESULTS)
    if not results and not published and (RESULTS / derived.PUBLISHED).exists():
        published = RESULTS / derived.PUBLISHED
    if out and out.resolve() in [path.resolve() for path in [*paths, published] if path]:
        raise UsageError(f"--out would overwrite the input {out}")
    if only and form in ("csv", "bib"):
        raise UsageError(f"--table does not go with --format {form}, which covers every row")
    contents = Contents(read_groups(paths), read_published(published) if published else (), only)
    contents.check_names()
    text = FORMATS[form](contents)
    if out:
        write_atomically(out, text)
    else:
        console.say(text.removesuffix("\n"))


@cli.command("report")
@options.results_directory
@click.option("--readme", type=PATH, metavar="FILE", help="Also write this file's headline block.")
@click.option("--check", is_flag=True, help="Write nothing, and exit 1 if anything is stale.")
def report_command(directory: Path, readme: Path | None, check: bool) -> None:
    """Write every table, page and plot that is derived from the runs in results/."""
    derived.refresh(directory, readme, check)


@cli.command("record")
@options.boards
@options.results_directory
@options.workers
@click.option("--out", type=PATH, metavar="DIR", help="Write the runs here instead.")
@click.option(
    "--check",
    type=click.Choice(["quick", "full"]),
    help="Write nothing, and exit 1 if a recorded figure comes out differently.",
)
@click.option("--strict", is_flag=True, help="With --check: exit 1 if a board goes unchecked.")
def record_command(
    boards: list[str],
    directory: Path,
    workers: int,
    out: Path | None,
    check: str | None,
    strict: bool,
) -> None:
    """Run the rows that results/recording.toml lists, into a result file per board."""
    chosen = [board for board, _ in Selection(boards=boards).setups()]
    if check and out:
        raise UsageError("--check writes nothing, so it does not go with --out")
    if strict and not check:
        raise UsageError("--strict goes with --check")
    if check:
        record.check(chosen, directory, check == "quick", strict, workers)
    else:
        record.record(chosen, directory, out or directory, workers)


@cli.command("compare")
@click.argument("old", type=PATH)
@click.argument("new", type=PATH)
@click.option(
    "--threshold",
    type=options.Number(min=0),
    metavar="PERCENT",
    help="Exit 1 if a count, memory or size grew by more, or the model is off by more.",
)
@click.option(
    "--strict",
    is_flag=True,
    help="Exit 1 if a row vanished, changed its outputs or checks less, or the new run failed.",
)
def compare_command(old: Path, new: Path, threshold: float | None, strict: bool) -> None:
    """Show what changed between two runs, or the model's error against a hardware run."""
    compare.compare(read_run(old), read_run(new, may_be_empty=strict), threshold, strict)


@cli.command("list")
@options.selection
def list_command(selection: Selection) -> None:
    """Show the boards, the implementations and their operations."""
    boards = [find_board(name) for name in selection.boards] or all_boards()
    rows = [[b.name, b.manifest.title, b.manifest.core, b.describe_clocks()] for b in boards]
    console.say_table(["Board", "Hardware", "Core", "Clocks"], rows, text_columns=4)

    chosen = dataclasses.replace(
        selection, variants=selection.variants or ["all"]
    ).implementations()
    runs_on = {e.name: [b.name for b in boards if not e.missing_features(b)] for e in chosen}
    console.say()
    console.say_table(
        ["Implementation", "Boards"], [[n, " ".join(b)] for n, b in runs_on.items()], 2
    )

    offers: dict[str, list[str]] = {name: [] for name in OPERATIONS}
    for each in chosen:
        for operation in filter(selection.wants, each.operations.values()):
            offers.setdefault(operation.name, []).append(each.title)
    rows = [[name, ", ".join(titles)] for name, titles in offers.items() if titles]
    console.say()
    console.say_table(["Operation", "Implementations and +variants"], rows, text_columns=2)


def _images(selection: Selection) -> list[Image]:
    report = Report()
    images = build_images(selection, report)
    report.conclude(anything_ran=bool(images))
    return images


def _contents(image: Image) -> str:
    """Each implementation in the image, with the families of operations that it has there."""
    families: dict[str, dict[str, None]] = {}
    for unit in image.units:
        names = (operation.name.partition(".")[0] for operation in unit.operations)
        families.setdefault(unit.title, {}).update(dict.fromkeys(names))
    return "; ".join(f"{title} ({', '.join(names)})" for title, names in families.items())


def _one_image(selection: Selection, number: int) -> Image:
    if len(selection.boards) != 1:
        raise UsageError("name exactly one --board")
    images = _images(selection)
    if number > len(images):
        raise UsageError(f"there is no --image {number}: the selection fits in {len(images)}")
    if len(images) > 1:
        console.note(f"This takes {len(images)} images. Using image {number}; --image N chooses:")
        for index, image in enumerate(images, start=1):
            console.note(f"  {index}: {_contents(image)}")
    return images[number - 1]


@cli.command("build")
@options.selection
@click.option("--lib", is_flag=True, help="Build libcurvebench.a instead.")
def build_command(selection: Selection, lib: bool) -> None:
    """Build images, as build/BOARD/firmware.elf and .hex."""
    if lib:
        for board in dict.fromkeys(board for board, _ in selection.setups()):
            console.say(str(build_library(board, (selection.opts or ["speed"])[-1])))
        return
    images = _images(selection)
    for index, image in enumerate(images):
        earlier = sum(other.board == image.board for other in images[:index])
        name = f"firmware-{earlier + 1}.elf" if earlier else "firmware.elf"
        path = Path(shutil.copy(image.elf.path, build_dir() / image.board.name / name))
        flashers.write_hex(image.board, path, path.with_suffix(".hex"))
        console.say(f"{path}: image {image.identity:08x}, {image.elf.flash_bytes:,} bytes of flash")


@cli.command("export")
@click.argument("directory", type=PATH)
@click.option("--board", required=True, metavar="NAME", help="A board with a core like yours.")
@click.option("--only", multiple=True, metavar="GLOB", help="Operations; all by default.")
def export_command(directory: Path, board: str, only: list[str]) -> None:
    """Copy the library's files for some operations into a new DIRECTORY."""
    export(find_board(board), only, directory)


@cli.command("flash")
@options.selection
@options.image
@click.option("--elf", type=PATH, metavar="FILE", help="Load this image instead of building one.")
def flash_command(selection: Selection, image: int, elf: Path | None) -> None:
    """Load a physical board. An image that could harm it is refused."""
    if len(selection.boards) != 1:
        raise UsageError("name exactly one --board")
    board = find_board(selection.boards[0])
    toolchain = board.manifest.build.toolchain
    chosen = Elf.from_user(elf, toolchain) if elf else _one_image(selection, image).elf
    flashers.flash(board, chosen)


@cli.command("emulate")
@options.selection
@options.image
@options.model
def emulate_command(selection: Selection, image: int, model: bool) -> None:
    """Run one board in Renode until Ctrl-C, and print the pty that is its serial port."""
    with connect([_one_image(selection, image)], Access(model=model)) as target:
        assert target.emulator
        target.close()
        console.say(target.emulator.port)
        console.note("Open that with a serial terminal and type `selftest`, or pass it to --port.")
        while True:
            time.sleep(0.2)
            target.emulator.check()


@cli.command("setup")
@click.option("--tests", is_flag=True, help="Also install what the tests need.")
@click.option("--full", is_flag=True, help="And what `make test-full` needs besides.")
def setup_command(tests: bool, full: bool) -> None:
    """Install whatever is missing or damaged: system tools, Renode, libopencm3."""
    setup.set_up(for_tests=tests or full, full=full)


@cli.command("doctor")
def doctor_command() -> None:
    """Say what is missing or damaged on this machine."""
    setup.doctor()


def _fail(message: str, code: int) -> NoReturn:
    console.note(f"curvebench: {message}")
    sys.exit(code)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for a locale without a name's letters
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, signal.default_int_handler)
    try:
        cli.main(prog_name="curvebench", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        sys.exit(UsageError.exit_code)
    except (click.Abort, KeyboardInterrupt):
        _fail("interrupted", INTERRUPTED)
    except Error as error:
        _fail(str(error), error.exit_code)
    except OSError as error:
        _fail(str(error), ToolError.exit_code)
