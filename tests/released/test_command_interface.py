"""A script written for the release's commands, make targets and variables still runs."""

import os
import shutil
import subprocess
from pathlib import Path
from unittest import mock

import click
import pytest

from curvebench.commands.cli import cli
from curvebench.errors import UsageError
from support import ROOT, curvebench, planted
from support.released import INTERFACE, RELEASE, lost


def describe(group):
    """By command and spelling of an option, words for all that a script may rely on."""
    found = {}
    for name, command in {"curvebench": group, **group.commands}.items():
        required = [each.name for each in command.params if each.required]
        found[name] = [f"requires={len(required)}"]
        for each in command.params:
            flag = getattr(each, "is_flag", False)
            words = ["flag" if flag else "value", *getattr(each.type, "choices", ())]
            words += ["repeats"] if each.multiple or each.nargs < 0 else []
            words += [f"default={each.default}"] if type(each.default) in (int, str) else []
            spellings = each.opts if isinstance(each, click.Option) else ["ARGUMENT"]
            found |= {f"{name} {spelling}": words for spelling in spellings}
    return found


def lost_options():
    lines = (line.split(": ") for line in (RELEASE / "options.txt").read_text().splitlines())
    return lost({name: words.split() for name, words in lines}, describe(cli))


def test_every_command_takes_the_options_that_it_took():
    assert lost_options() == []


@pytest.mark.parametrize(
    ("command", "option", "change", "loss"),
    [
        ("bench", "--out", {"opts": ["--output"]}, "bench --out: value"),
        ("bench", "--board", {"multiple": False}, "bench --board: repeats"),
        ("tables", "--format", {"default": "text"}, "tables --format: default=md"),
        ("tables", "--out", {"required": True}, "tables: requires=0"),
    ],
)
def test_a_planted_change_of_an_option_is_caught(command, option, change, loss):
    (found,) = [each for each in cli.commands[command].params if option in each.opts]
    with mock.patch.multiple(found, **change):
        assert lost_options() == [loss]


def test_every_board_clock_back_end_variant_and_operation_keeps_its_name():
    def names(listing):
        rows = [line.replace(",", "").split() for line in listing.splitlines() if line]
        return {first: rest for first, *rest in rows}

    then, now = names((RELEASE / "list.txt").read_text()), curvebench("list").succeeded().out
    assert lost(then, names(now)) == []
    assert lost(then, names(now.replace("+swap-logic", "+logic"))) == [
        "x25519.shared: umaal+swap-logic"
    ]


def lost_targets(makefile, directory):
    (directory / "Makefile").write_text(makefile)
    make = ["make", "--dry-run", "--old-file=.venv/ready"]
    make += ["BOARD=teensy32", "CLOCK=72", "ARGS=--passed-on"]

    def words(target):
        done = subprocess.run([*make, target], cwd=directory, capture_output=True, text=True)
        return done.stdout.split()

    then = {target: text.split() for target, text in INTERFACE["make"].items()}
    return lost(then, {target: words(target) for target in then})


def test_every_make_target_runs_what_it_ran(tmp_path):
    makefile = (ROOT / "Makefile").read_text()
    assert lost_targets(makefile, tmp_path) == []
    assert "lib: --lib" in lost_targets(makefile.replace("\nlib:", "\nlibrary:"), tmp_path)
    assert "bench: 72" in lost_targets(makefile.replace("$(CLOCK)", "$(MHZ)"), tmp_path)


def exit_codes():
    """After success, a failed check, a bad file, a missing tool, and Ctrl-C."""
    run, failed = RELEASE / "results/imx8m.json", RELEASE / "results/schoolbook.json"
    done = [
        curvebench("compare", run, run, "--threshold", 0),
        curvebench("compare", failed, failed, "--threshold", 0),
        curvebench("compare", run, RELEASE / "list.txt"),
        curvebench("doctor", RENODE=RELEASE / "absent"),
    ]
    with mock.patch.object(Path, "open", side_effect=KeyboardInterrupt):
        done.append(curvebench("compare", run, run))
    return [each.code for each in done]


def test_the_exit_codes_mean_what_they_meant(monkeypatch):
    assert exit_codes() == [0, 1, 2, 3, 130]
    monkeypatch.setattr(UsageError, "exit_code", 64)
    assert exit_codes() == [0, 1, 64, 3, 130]


def stand_in(path, script):
    path.write_text(f"#!/bin/sh\n{script}\n")
    path.chmod(0o755)
    return path


BUILD = ["build", "--board", "teensy32", *planted("wrong")]


@pytest.mark.parametrize(
    ("variable", "command", "sign"),
    [
        ("RENODE", ["doctor"], "{}"),
        ("OPENCM3_DIR", ["doctor"], "{}"),
        ("CURVEBENCH_CACHE_DIR", ["doctor"], "libopencm3. `make setup`"),
        ("CURVEBENCH_BUILD_DIR", BUILD, "{}/teensy32/firmware.elf"),
        ("CURVEBENCH_CFLAGS", BUILD, "{}"),
        ("CURVEBENCH_CLANG", BUILD, "{}"),
        ("OPENOCD_SCRIPT", ["flash", "--board", "stm32f401", *planted("wrong")], "{}"),
    ],
)
def test_a_variable_is_heeded_under_its_name_and_no_other(tmp_path, variable, command, sign):
    """Its value is a path where nothing is. The OpenOCD here cannot reach a board."""
    value = tmp_path / "absent"
    stand_in(tmp_path / "openocd", "exit 1")
    others = {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}", "OPENCM3_DIR": ""}

    def heeded(name):
        done = curvebench(*command, **others | {name: value})
        return sign.format(value) in done.out + done.err

    assert heeded(variable)
    assert not heeded(f"{variable}_RENAMED")


def test_python_names_the_interpreter_of_the_virtual_environment(tmp_path):
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    stand_in(tmp_path / "python3", "echo the usual one")
    chosen = stand_in(tmp_path / "chosen", "echo the chosen one")
    environment = os.environ | {"PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}", "PYTHON": ""}

    def output(name):
        command, variables = ["sh", ROOT / "scripts/venv.sh"], environment | {name: str(chosen)}
        return subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True).stdout

    assert b"with the chosen one" in output("PYTHON")
    assert b"with the usual one" in output("PYTHON_RENAMED")
