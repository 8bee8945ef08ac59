"""`curvebench setup` and `curvebench doctor`: get what is missing or damaged, or only name it."""

from collections.abc import Callable

import click

from curvebench import console
from curvebench.errors import ToolError
from curvebench.manifests.boards import all_boards
from curvebench.toolchain import opencm3, renode, system


def _opencm3_builds() -> list[tuple[str, str]]:
    """Each target and toolchain that a board needs libopencm3 for."""
    builds = [board.manifest.build for board in all_boards()]
    return sorted({(each.libopencm3, each.toolchain) for each in builds if each.libopencm3})


@click.command("setup")
@click.option("--tests", is_flag=True, help="Also install what the tests need.")
@click.option("--full", is_flag=True, help="And what `make test-full` needs besides.")
def setup_command(tests: bool, full: bool) -> None:
    """Install whatever is missing or damaged: system tools, Renode, libopencm3."""
    for_tests = tests or full
    required = system.BUILDING + (system.TESTING if for_tests else ())
    required += system.FULL_TESTING if full else ()
    if not opencm3.find_source():
        required += (system.GIT,)
    try:
        system.install(tuple(dict.fromkeys(required + system.AARCH64 + system.FLASHING)))
    except ToolError as error:
        if for_tests or not all(package.location() for package in required):
            raise
        console.note(f"The 32-bit boards run in Renode as it is. For the rest, {error}")
    renode.mend()
    for build in _opencm3_builds():
        opencm3.mend(*build)


def _renode_program() -> str | None:
    found = renode.find()
    return found.program if found else None


def _opencm3_damage() -> str | None:
    return next(filter(None, (opencm3.damage(*build) for build in _opencm3_builds())), None)


def _state(
    locate: Callable[[], object], damage: Callable[[], str | None] = lambda: None
) -> tuple[str, str]:
    try:
        if not (where := locate()):
            return "MISSING", ""
        fault = damage()
    except ToolError as error:
        return "MISSING", str(error)
    return ("DAMAGED", fault) if fault else ("found", str(where))


@click.command("doctor")
def doctor_command() -> None:
    """Say what is missing or damaged on this machine."""
    packages = system.BUILDING + system.AARCH64 + system.FLASHING
    emulator = _state(_renode_program, renode.damage)
    rows = [
        *((p.name, p.purpose, *_state(p.location)) for p in packages),
        (f"Renode {renode.VERSION}", "runs images without a board", *emulator),
        ("libopencm3", "drives the STM32F4", *_state(opencm3.find_source, _opencm3_damage)),
    ]
    console.say_table(("Tool", "Purpose", "State", "Where"), rows, text_columns=4)
    faults = [
        f"{fault.lower()}: {', '.join(names)}. "
        for fault in ("MISSING", "DAMAGED")
        if (names := [name for name, _, state, _ in rows if state == fault])
    ]
    if faults:
        raise ToolError("".join(faults) + "`make setup` installs what it can.")
