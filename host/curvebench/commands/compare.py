"""`curvebench compare`: what changed between two runs, or how far the model is from a board."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import click

from curvebench import console
from curvebench.commands import options
from curvebench.commands.options import PATH
from curvebench.errors import CheckError, UsageError
from curvebench.report import terminal
from curvebench.report.table import Column, Table, numbers, words
from curvebench.results.format import Row, Run, read_run

Pair = tuple[Row, Row]
Change = tuple[int | None, int | None]  # the old figure and the new, where they are known

_CONDITIONS = (
    *("wait_states", "memory_control", "ram", "core", "kernel"),
    *("compiler", "flags", "emulator", "model"),
)
_FIGURES = {"median": "Old", "stack_bytes": "Old stack", "flash_bytes": "Old flash"}


def _extras(old: Row, new: Row) -> dict[str, Change]:
    """By the title of the old figure's column, which is shown if any row has such a figure."""
    slow = old.slow_first_call or new.slow_first_call
    return {
        "Old static RAM": (old.static_bytes, new.static_bytes),
        "Old heap": (old.heap_bytes or 0, new.heap_bytes or 0),
        "Old first call": (old.first_call, new.first_call) if slow else (None, None),
    }


def _percent(old: int, new: int) -> float:
    return 0.0 if old == new else 100 * (new - old) / old if old else float("inf")


def _unlike(old: Run, new: Run, before: Row, after: Row) -> Iterator[str]:
    (old_image, old_build), (new_image, new_build) = old.origin(before), new.origin(after)
    for key in _CONDITIONS if old_image and new_image else ():
        one, other = getattr(old_image, key), getattr(new_image, key)
        if one != other and None not in (one, other):
            yield f"{before.place}: {key} differs: {one} and {other}"
    if old_build and new_build and old_build.flags != new_build.flags:
        gone = [f"lost {flag}" for flag in old_build.flags if flag not in new_build.flags]
        come = [f"gained {flag}" for flag in new_build.flags if flag not in old_build.flags]
        change = ", ".join(gone + come) or "changed order"
        yield f"{before.place}: the flags of {before.implementation_title} {change}"
    counts = len(before.samples), len(after.samples)
    varies = len(set(before.samples)) > 1 or len(set(after.samples)) > 1
    if varies and counts[0] != counts[1]:
        yield f"{before.title}: the medians are of {counts[0]} and {counts[1]} samples"
    if before.stack_method != after.stack_method:
        methods = f"{before.stack_method} and {after.stack_method}"
        yield f"{before.place}: stack_method differs: {methods}"
    if after.slow_first_call and before.first_call is None:
        yield f"{before.title}: the first call is slow, and the old run did not record it"


def _warnings(old: Run, new: Run, pairs: Sequence[Pair]) -> list[str]:
    warnings = [
        f"the {n} run is incomplete"
        for n, r in (("old", old), ("new", new))
        if not r.context.complete
    ]
    if old.context.seed != new.context.seed:
        warnings.append(f"the seeds differ: {old.context.seed} and {new.context.seed}")
    for before, after in pairs:
        warnings += _unlike(old, new, before, after)
    return list(dict.fromkeys(warnings))


def _show(rows: Sequence[Row], columns: Iterable[Column]) -> None:
    names = [
        words("Board", (row.place for row in rows)),
        words("Operation", (row.operation_title for row in rows)),
        words("Implementation", (row.implementation_title for row in rows)),
    ]
    console.say(terminal.text(Table("", "", [*names, *columns])).strip("\n"))


def _columns(title: str, changes: Sequence[Change]) -> list[Column]:
    percents = ["" if a is None or b is None else f"{_percent(a, b):+.2f}%" for a, b in changes]
    return [
        numbers(title, (before for before, _ in changes)),
        numbers("New", (after for _, after in changes)),
        Column("Change", percents),
    ]


def _show_changes(pairs: Sequence[Pair]) -> None:
    columns = [words("Unit", (f"{old.unit} ({old.source})" for old, _ in pairs))]
    for key, title in _FIGURES.items():
        columns += _columns(title, [(getattr(old, key), getattr(new, key)) for old, new in pairs])
    extras = [_extras(*pair) for pair in pairs]
    for title in extras[0]:
        changes = [each[title] for each in extras]
        columns += _columns(title, changes) if any(map(any, changes)) else []
    _show([old for old, _ in pairs], columns)


def _growth(old: Row, new: Row, threshold: float) -> Iterator[str]:
    for key in _FIGURES:
        if (change := _percent(getattr(old, key), getattr(new, key))) > threshold:
            yield f"{key} grew by {change:.2f}%"
    if old.static_bytes is not None and new.static_bytes is not None:
        ram = old.stack_bytes + old.static_bytes, new.stack_bytes + new.static_bytes
        if new.static_bytes > old.static_bytes and _percent(*ram) > threshold:
            yield f"RAM grew from {ram[0]:,} to {ram[1]:,} bytes"
    heap = old.heap_bytes or 0, new.heap_bytes or 0
    if _percent(*heap) > threshold:
        yield f"the heap grew from {heap[0]:,} to {heap[1]:,} bytes"
    before, after = old.first_call, new.slow_first_call
    if before is not None and after and _percent(before, after) > threshold:
        yield f"the first call grew from {before:,} to {after:,} {new.unit}"


def _show_model_error(pairs: Sequence[Pair], threshold: float) -> list[str]:
    ordered = [sorted(pair, key=lambda row: row.source == "model") for pair in pairs]
    errors = [_percent(measured.median, modelled.median) for measured, modelled in ordered]
    rows = [measured for measured, _ in ordered]
    columns = [
        numbers("Measured cycles", (row.median for row in rows)),
        numbers("Modelled cycles", (modelled.median for _, modelled in ordered)),
        Column("Model error", [f"{error:+.2f}%" for error in errors]),
    ]
    _show(rows, columns)
    return [
        f"{row.title}: the model is off by {error:+.2f}%"
        for row, error in zip(rows, errors, strict=True)
        if abs(error) > threshold
    ]


def _doubt(old: Row, new: Row, same_seed: bool) -> str | None:
    """Why there is no telling whether an unchecked row's outputs changed."""
    if old.checked or new.checked:
        return None
    if not old.digests or not new.digests:
        return f"the {'new' if old.digests else 'old'} run has no digests of them"
    return None if same_seed else "the seeds differ"


def _lapses(old: Row, new: Row, same_seed: bool) -> Iterator[str]:
    """How the row is worse, other than by its figures."""
    if old.unit != new.unit:
        yield f"Not comparable, {old.unit} and {new.unit}"
    if old.checked and not new.checked:
        yield "No longer checked"
    if old.validates and new.validates is False:
        yield "No longer validates"
    elif old.accepts is not None:
        yield from (f"Now accepts {kind}" for kind in new.accepts or () if kind not in old.accepts)
    digests = zip(old.digests or (), new.digests or (), strict=False)
    if same_seed and any(before != after for before, after in digests):
        yield "Outputs changed"


@click.command("compare")
@click.argument("old_file", metavar="OLD", type=PATH)
@click.argument("new_file", metavar="NEW", type=PATH)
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
def compare_command(old_file: Path, new_file: Path, threshold: float | None, strict: bool) -> None:
    """Show what changed between two runs, or the model's error against a hardware run."""
    old, new = read_run(old_file), read_run(new_file, may_be_empty=strict)
    partners = {row.identity: row for row in new.results}
    pairs = [(row, partners[row.identity]) for row in old.results if row.identity in partners]
    alike = [(a, b) for a, b in pairs if a.source == b.source]
    checks = [(a, b) for a, b in pairs if {a.source, b.source} == {"hardware", "model"}]
    paired = {row.identity for row, _ in pairs}
    same_seed = old.context.seed == new.context.seed

    limit = float("inf") if threshold is None else threshold
    if alike:
        _show_changes(alike)
    excesses = [f"{a.title}: {each}" for a, b in alike for each in _growth(a, b, limit)]
    excesses += _show_model_error(checks, limit) if checks else []

    lapses = [f"{each}: {a.title}" for a, b in pairs for each in _lapses(a, b, same_seed)]
    lapses += [f"Only in the old run: {r.title}" for r in old.results if r.identity not in paired]
    added = [f"Only in the new run: {r.title}" for r in new.results if r.identity not in paired]
    failures = [f"the new run failed: {failure}" for failure in new.failures]
    for line in [*lapses, *added, *failures]:
        console.say(line)
    failures += [] if new.context.complete else ["the new run is incomplete"]

    warnings = _warnings(old, new, alike + checks)
    for before, after in pairs if strict else ():
        if doubt := _doubt(before, after, same_seed):
            warnings.append(f"{before.title}: cannot tell whether the outputs changed: {doubt}")
    if warnings:
        console.note("\n".join(f"Warning: {warning}" for warning in warnings))

    if not alike and not checks and not strict:
        raise UsageError("the runs have no comparable row")
    if threshold is not None and not strict:
        excesses += failures
    problems = [f"past the threshold of {limit:g}%:", *excesses] if excesses else []
    if strict and (lapses or failures):
        problems += ["refused by --strict:", *lapses, *failures]
    if problems:
        raise CheckError("\n".join(problems))
