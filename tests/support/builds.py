"""How a family of the library is built for its tests: for Unicorn, and for the host."""

import functools
import itertools
import os
import subprocess
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple
from unittest import mock

import pytest

from curvebench.families import OPERATIONS
from curvebench.families.vector_files import read_trials
from curvebench.manifests.boards import find_board
from curvebench.operation import Answer
from curvebench.paths import CRYPTO, build_dir
from curvebench.targets.wire import hex_words
from support.boards import ONE_PER_OBJECT_CODE, board_with
from support.machine import Out, back_end, load

DRIVERS = Path(__file__).parents[1] / "drivers"
REFUSED = 2**32 - 1
FULL = pytest.mark.full

_PLAIN = [("speed", ""), ("size", "")]
_LEVELS = [*_PLAIN, ("speed", "-O0"), ("speed", "-O1"), ("speed", "-O3"), ("size", "-O0")]
_LEVELS += [("speed", "clang"), ("size", "clang"), ("speed", "clang -O0"), ("speed", "clang -O3")]


class Build(NamedTuple):
    family: str
    board: str = board_with("cortex-m", "fpu")
    name: str = "umaal"
    opt: str = "speed"
    variant: str = "default"
    flags: str = ""  # perhaps after the word `clang`

    @property
    def environment(self):
        _, clang, flags = self.flags.rpartition("clang")
        return {"CURVEBENCH_CLANG": clang, "CURVEBENCH_CFLAGS": flags} if self.flags else {}


def _sample(family, name, boards):
    """A back end twice at most: on its first board, and on another instruction set or else for
    size. The variants of assembly once."""
    first = Build(family, boards[0], name)
    if "aarch64" in find_board(boards[-1]).manifest.features:
        other = first._replace(board=boards[-1])
    else:
        other = first._replace(board=boards[1], opt="size") if boards[1:] else first
    variants = back_end(family, name).manifest.variants if name != "portable" else ()
    return [first, other, *(first._replace(variant=variant) for variant in variants)]


def _everything(family, name, boards, levels):
    """The default build on every board. Boards of one platform get nearly the same object code,
    so they take turns at the other options."""
    platforms = {}
    for board in boards:
        platforms.setdefault(find_board(board).manifest.build.platform, []).append(board)
    builds = [Build(family, board, name) for board in boards]
    for alike in platforms.values():
        options = [(opt, "default", flags) for opt, flags in levels[1:]]
        opts = ("speed", "size") if boards[0] in alike else ("speed",)
        variants = back_end(family, name).manifest.variants
        options += [(opt, variant, "") for variant in variants for opt in reversed(opts)]
        turns = zip(itertools.cycle(reversed(alike)), options)
        builds += [Build(family, board, name, *option) for board, option in turns]
    return builds


def _each(family, levels, variants):
    sample, builds = [], []
    for name in sorted(path.parent.name for path in (CRYPTO / family).glob("*/impl.toml")):
        lacks = back_end(family, name).missing_features
        boards = [b for b in ONE_PER_OBJECT_CODE if not lacks(find_board(b))]
        sample += _sample(family, name, boards)
        builds += _everything(family, name, boards, levels)
    marked = [
        pytest.param(b, id="-".join(filter(None, b[1:])), marks=() if b in sample else FULL)
        for b in dict.fromkeys(sample + builds)
        if variants or b.variant == "default"
    ]
    return pytest.mark.parametrize("build", marked)


def each_build(family):
    """Every back end on every board, and for size on each platform."""
    return _each(family, _PLAIN, variants=False)


def each_option(family):
    """Those, and every variant and optimisation level."""
    return _each(family, _LEVELS, variants=True)


@functools.cache
def machine_for(build, *extra_sources):
    with mock.patch.dict(os.environ, build.environment):
        return load(build.board, build.family, build.name, build.opt, build.variant, extra_sources)


def functions_leaving_secrets(machine, calls):
    """`calls(seed)` yields the same calls for every seed, but with other secrets."""
    runs = [{call[0]: machine.leftovers(*call) for call in calls(seed)} for seed in range(3)]
    return {name for name in runs[0] if not runs[0][name] == runs[1][name] == runs[2][name]}


class Subject:
    """Runs an operation in Unicorn, by the harness's rules for passing arguments."""

    def __init__(self, build, operation):
        self.machine = machine_for(build)
        self.entry = back_end(build.family, build.name).entry(operation)
        self.operation = OPERATIONS[operation]

    def call(self, inputs, misalign=0):
        operation, words = self.operation, []
        values = [*(Out(output.size) for output in operation.outputs), *inputs]
        for argument, value in zip(operation.arguments, values, strict=True):
            length = value.size if isinstance(value, Out) else len(value)
            words += [value, length] if argument.variable else [value]
        buffers = self.machine.call(self.entry, *words, misalign=misalign)
        after = zip(operation.arguments, buffers, strict=True)
        outputs = tuple(v for each, v in after if each in operation.outputs or each.in_place)
        accepted = not operation.can_refuse or self.machine.status == 0
        return SimpleNamespace(answer=Answer(outputs, accepted))

    def answer(self, inputs):
        return self.call(inputs).answer

    def mismatch(self, got, expected):
        return None if got == expected else f"got {got}"


def failed_trials(build, path):
    """The names of the file's trials that fail, and how many it has."""
    trials = read_trials(path)
    subjects = {name: Subject(build, name) for name in {trial.operation for trial in trials}}
    return [trial.name for trial in trials if trial.run(subjects[trial.operation])], len(trials)


@functools.cache
def _sanitized_program(families, drivers, flags):
    program = build_dir() / f"{families[0]}{''.join(flags)}-{os.getpid()}"
    program.parent.mkdir(parents=True, exist_ok=True)
    portable = [back_end(family, "portable") for family in families]
    sources = {source for each in portable for source in each.sources}
    sources |= {DRIVERS / name for name in ("driver.c", *drivers)}
    options = ["-std=c11", "-O1", "-Wall", "-Wextra", "-Werror", *flags]
    options += [f"-I{CRYPTO / 'include'}", f"-I{portable[0].directory}"]
    options += ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
    subprocess.run(["cc", *options, *sorted(sources), "-o", program], check=True)
    return program


def run_sanitized(families, drivers, flags, requests):
    """Runs portable C on the host. A request is a verb and its inputs; an answer is the status
    and the output."""
    program = _sanitized_program(tuple(families), tuple(drivers), tuple(flags))
    lines = [f"{verb} {hex_words([*inputs, b'', b''][:3])}\n" for verb, *inputs in requests]
    done = subprocess.run(
        [program], input="".join(lines), capture_output=True, text=True, check=False
    )
    assert done.returncode == 0, done.stderr
    answers = [line.split(" ") for line in done.stdout.splitlines()]
    return [(int(status), bytes.fromhex(output)) for status, output in answers]


def oracle_answers(requests):
    """What run_sanitized should give, where the verbs are operations."""
    answers = [OPERATIONS[name].oracle(*inputs) for name, *inputs in requests]
    return [(answer.accepted - 1, b"".join(answer.outputs)) for answer in answers]
