"""The options that several commands share, gathered into the objects that they describe."""

import dataclasses
import functools
import math
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

from curvebench.build.units import OPTIMISATION
from curvebench.manifests.boards import USUAL
from curvebench.operation import MAX_MESSAGE_BYTES
from curvebench.paths import RESULTS
from curvebench.run.campaign import DEFAULT_WORKERS
from curvebench.run.selection import Selection
from curvebench.run.subject import Sampling
from curvebench.targets.target import DEFAULT_TIMEOUT, DEFAULT_UNWATCHED_SECONDS, Access

Command = Callable[..., None]
Decorator = Callable[[Command], Command]

PATH = click.Path(path_type=Path, readable=False)
MAX_SAMPLES = 10_000


class Number(click.FloatRange):
    """Click lets NaN through any range."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if math.isnan(number):
            self.fail(f"{value} is not a number.", param, ctx)
        return number


def gathered_as(name: str, kind: Any, *options: Decorator) -> Decorator:
    """Adds the options, and passes their values as one `kind`, in the parameter `name`."""

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def gather(**values: Any) -> None:
            fields = [field.name for field in dataclasses.fields(kind) if field.name in values]
            gathered = kind(**{field: values.pop(field) for field in fields})
            command(**values, **{name: gathered})

        decorated: Command = gather
        for option in reversed(options):
            decorated = option(decorated)
        return decorated

    return decorate


def _many(flag: str, name: str, text: str, **settings: Any) -> Decorator:
    return click.option(flag, name, multiple=True, help=f"{text} Repeatable.", **settings)


impl_dirs = _many(
    "--impl-dir", "impl_dirs", "Add an implementation of your own.", type=PATH, metavar="DIR"
)
peers = _many("--peer", "peers", "Add a library from the catalogue, or 'all'.", metavar="NAME")
boards = _many(
    "--board",
    "boards",
    f"A board, or 'all' that Renode can run; by default {', '.join(USUAL)}.",
    metavar="NAME",
)
board_dirs = _many("--board-dir", "board_dirs", "A board of your own.", type=PATH, metavar="DIR")
clocks = _many(
    "--clock", "clocks", "A core clock; the board's first by default.", type=int, metavar="MHZ"
)
ram = click.option(
    "--ram", metavar="NAME", help="The bank for a call's stack and buffers; sram1 by default."
)

selection = gathered_as(
    "selection",
    Selection,
    boards,
    board_dirs,
    clocks,
    ram,
    _many("--impl", "impls", "A built-in implementation; all by default.", metavar="NAME"),
    impl_dirs,
    peers,
    click.option(
        "--built-in/--no-built-in", default=True, help="Run ours beside the other code, or not."
    ),
    _many("--only", "only", "Operations, such as 'x25519.*'.", metavar="GLOB"),
    _many("--variant", "variants", "A named set of build options, or 'all'.", metavar="NAME"),
    _many(
        "--opt",
        "opts",
        "What to optimise; speed by default.",
        type=click.Choice(list(OPTIMISATION)),
    ),
)

sampling = gathered_as(
    "sampling",
    Sampling,
    click.option(
        "-n",
        "samples",
        type=click.IntRange(1, MAX_SAMPLES),
        default=Sampling.samples,
        help="Random inputs per operation.",
    ),
    click.option("--seed", default=Sampling.seed, help="The seed of those inputs."),
    click.option(
        "--message-bytes",
        type=click.IntRange(0, MAX_MESSAGE_BYTES),
        default=Sampling.message_bytes,
        help="Length of the messages that are signed or verified.",
    ),
)

workers = click.option(
    "-j",
    "workers",
    type=click.IntRange(1, 64),
    default=DEFAULT_WORKERS,
    help="How many emulators to run at once.",
)
results_directory = click.option(
    "--results",
    "directory",
    type=PATH,
    default=RESULTS,
    show_default=False,
    metavar="DIR",
    help="Use this in place of results/.",
)

timeout = click.option(
    "--timeout",
    type=Number(0.1, 3600),
    metavar="SECONDS",
    help=f"How long a call may take, in Renode in emulated time: {DEFAULT_TIMEOUT:g} by default, "
    f"or {DEFAULT_UNWATCHED_SECONDS:g} on an emulated Cortex-A.",
)
image = click.option(
    "--image",
    type=click.IntRange(min=1),
    default=1,
    metavar="N",
    help="Which image, when the selection takes more than one.",
)
model = click.option(
    "--model/--no-model",
    default=True,
    help="In Renode, model cycles where there is a model, or only count instructions.",
)
u_boot = click.option(
    "--u-boot", is_flag=True, help="With --port, load a Cortex-A board through U-Boot's `loady`."
)
_port = (
    u_boot,
    click.option(
        "--port", metavar="DEVICE_OR_URL", help="A serial port instead of Renode, or 'auto'."
    ),
    click.option("--via", metavar="COMMAND", help="How to reach a Linux target, such as 'ssh pi'."),
    click.option("--flash/--no-flash", default=True, help="With --port, load the image first."),
)
timed_access = gathered_as("access", Access, *_port, model, timeout)
untimed_access = gathered_as("access", Access, *_port, timeout)
