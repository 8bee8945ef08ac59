"""The command line: its commands, and how an error becomes an exit code."""

import io
import signal
import sys
from typing import NoReturn

import click

from curvebench import console
from curvebench.commands import (
    analysis,
    bench,
    catalogue,
    choose,
    compare,
    export,
    firmware,
    kat,
    machine,
    prove,
    record,
    tables,
    validate,
)
from curvebench.errors import Error, ToolError, UsageError

INTERRUPTED = 130

_COMMANDS = [
    *(bench.bench_command, kat.kat_command, analysis.ct_command, analysis.profile_command),
    *(prove.prove_command, choose.choose_command),
    *(tables.tables_command, tables.report_command, record.record_command),
    *(compare.compare_command, validate.validate_command, catalogue.list_command),
    *(firmware.build_command, export.export_command),
    *(firmware.flash_command, firmware.emulate_command),
    *(machine.setup_command, machine.doctor_command),
]


@click.group(
    commands=_COMMANDS,
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True},
)
@click.version_option(package_name="curvebench")
def cli() -> None:
    """Benchmarks of elliptic curves on bare-metal ARM, on a board or in Renode.

    Exit codes: 0 all well; 1 a check failed; 2 bad usage or a bad input file; 3 a tool, the build
    or the target failed.
    """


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
