"""`curvebench setup` and `curvebench doctor`."""

import click

from curvebench.toolchain import setup


@click.command("setup")
@click.option("--tests", is_flag=True, help="Also install what the tests need.")
@click.option("--full", is_flag=True, help="And what `make test-full` needs besides.")
def setup_command(tests: bool, full: bool) -> None:
    """Install whatever is missing or damaged: system tools, Renode, libopencm3."""
    setup.set_up(for_tests=tests or full, full=full)


@click.command("doctor")
def doctor_command() -> None:
    """Say what is missing or damaged on this machine."""
    setup.doctor()
