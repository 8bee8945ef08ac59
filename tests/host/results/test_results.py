"""Result files, and what `compare` makes of them."""

import os
from pathlib import Path

import pytest

from curvebench.errors import UsageError
from curvebench.files import write_atomically
from curvebench.results.format import Row
from curvebench.results.logbook import without_paths
from support import curvebench, spawn
from support.runs import RunFiles, context_for, row

UNCHECKED = {"checked": False, "digests": ["a1", "b2", "c3"]}
FAILURE = {"board": "stm32f401", "impl": "two", "reason": "wrong answer"}


@pytest.fixture
def run(tmp_path):
    return RunFiles(tmp_path)


@pytest.mark.parametrize("form", ["md", "csv", "tex", "html", "bib", "text"])
def test_control_characters_in_a_result_file_never_reach_the_terminal(run, form):
    path = run(row(impl="\x1b[2J\x9bx\n| forged |"))
    for done in (curvebench("tables", path, "--format", form), curvebench("compare", path, path)):
        assert not {"\x1b", "\x9b"} & set(done.succeeded().out)
    assert "\n| forged" not in curvebench("tables", path).out


@pytest.mark.parametrize(
    ("rows", "keys", "message"),
    [
        ([row()], {"format": 2}, "has format 2"),
        ([row(), row()], {}, "two rows for x25519.shared"),
        ([], {}, "has no rows"),
        ([row(median="fast")], {}, "results.0.median"),
        ([row(median=10**400)], {}, "results.0.median"),
        ([row(clock_mhz=0)], {}, "results.0.clock_mhz"),
        ([row(samples=[])], {}, "results.0.samples"),
        ([row(source="emulator")], {}, "a row from the emulator counts instructions"),
        ([row(unit="instructions")], {}, "a row from the model counts cycles"),
    ],
)
def test_a_bad_result_is_refused_with_the_cause(run, rows, keys, message):
    curvebench("tables", run(*rows, context={}, **keys)).failed(2, message)


@pytest.mark.parametrize(
    ("text", "message"),
    [("", "not JSON"), ('{\n"format": 1,', ":2: "), ("[]", "no `format`"), ("[" * 10**5, "JSON")],
    ids=["empty", "cut", "list", "deep"],
)
def test_a_file_that_is_no_result(tmp_path, text, message):
    (tmp_path / "run.json").write_text(text)
    curvebench("tables", tmp_path / "run.json").failed(2, message)


def test_a_locale_without_the_letters_is_no_traceback(run):
    with spawn("tables", run(row(impl="Zoë")), PYTHONIOENCODING="ascii") as process:
        assert r"Zo\xeb" in process.communicate()[0]
    assert process.returncode == 0


def test_tables_will_not_overwrite_their_input(run):
    path = run(row())
    before = path.read_text()
    curvebench("tables", path, "--out", path).failed(2, "would overwrite")
    assert path.read_text() == before


def test_a_failed_write_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError(28, "No space left on device")

    (tmp_path / "run.json").write_text("old")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(UsageError, match="No space left"):
        write_atomically(tmp_path / "run.json", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_an_unwritable_out_is_refused_before_the_run(tmp_path):
    (tmp_path / "file").touch()
    for out in (tmp_path, tmp_path / "file" / "run.json"):
        assert "Building" not in curvebench("bench", "--out", out).failed(2, "cannot write").err


@pytest.mark.parametrize("key", ["median", "stack_bytes", "flash_bytes"])
def test_compare_holds_each_figure_to_the_threshold(run, key):
    old, new = run(row()), run(row(**{key: row()[key] * 105 // 100}))
    assert "+5.00%" in curvebench("compare", old, new).succeeded().out
    curvebench("compare", old, new, "--threshold", 5).succeeded()
    curvebench("compare", new, old, "--threshold", 0).succeeded()
    curvebench("compare", old, new, "--threshold", 4.9).failed(1, f"{key} grew by 5.00%")


@pytest.mark.parametrize(
    ("first", "samples", "slow"),
    [
        (None, [100], False),
        (300, [100], False),
        (301, [100], True),
        (10_500, [1, 10_000], False),
        (10_501, [1, 10_000], True),
    ],
)
def test_a_first_call_is_slow_by_both_a_share_and_a_count(first, samples, slow):
    found = Row(**row(first_call=first, samples=samples)).slow_first_call
    assert found == (first if slow else None)


def test_a_threshold_that_nothing_could_pass_is_refused(run):
    curvebench("compare", run(row()), run(row()), "--threshold", "nan").failed(2, "--threshold")


def test_compare_gives_the_models_error_in_either_order(run):
    measured, modelled = run(row(50_000, source="hardware")), run(row(49_000))
    for pair in [(measured, modelled), (modelled, measured)]:
        done = curvebench("compare", *pair, "--threshold", 1.5).failed(1, "off by -2.00%")
        assert done.line("x25519.shared")[-3:] == ["50,000", "49,000", "-2.00%"]
        assert "Model error" in done.out


def test_compare_names_rows_without_a_partner_and_changed_conditions(run):
    def context(seed, compiler):
        images = [{"board": "stm32f401", "clock_mhz": 24, "compiler": compiler}]
        return {"seed": seed, "images": images}

    old = run(row(), row(impl="gone"), context=context(0, "gcc 12"))
    new = run(row(), row(message_bytes=64), context=context(1, "gcc 13"))
    done = curvebench("compare", old, new).failed(0, "seeds differ", "gcc 12 and gcc 13")
    assert "gone" in done.line("Only in the old run")
    assert "(64" in done.line("Only in the new run")


def test_instructions_are_not_compared_with_cycles(run):
    done = curvebench("compare", run(row()), run(row(source="emulator", unit="instructions")))
    assert "Not comparable" in done.failed(2, "no comparable row").out


def test_a_new_run_that_failed_or_stopped_early_does_not_pass_a_threshold(run):
    old = run(row(), row(impl="two"))
    curvebench("compare", old, run(row(), failures=[FAILURE]), "--threshold", 9).failed(1, "wrong")
    cut_short = run(row(), context={"complete": False})
    curvebench("compare", old, cut_short, "--threshold", 9).failed(1, "incomplete")


def test_compare_warns_of_changed_flags_and_of_medians_over_other_inputs(run):
    before, after = row(samples=[1, 48_000, 50_000]), row(samples=[48_000, 50_000])
    old, new = run(before), run(after, context=context_for([after], {"flags": ["-O3"]}))
    curvebench("compare", old, new).failed(0, "one lost -O2, gained -O3", "of 3 and 2 samples")
    assert not curvebench("compare", old, old).err


def test_stack_that_moves_into_static_data_still_counts(run):
    old, new = run(row(static_bytes=0)), run(row(stack_bytes=100, static_bytes=900))
    curvebench("compare", old, new, "--threshold", 5).failed(1, "RAM grew from 400 to 1,000")
    curvebench(
        "compare", old, run(row(stack_bytes=100, static_bytes=300)), "--threshold", 0
    ).succeeded()


@pytest.mark.parametrize(
    ("before", "after", "finding"),
    [
        ({}, {"impl": "renamed"}, "Only in the old run"),
        ({}, {"source": "emulator", "unit": "instructions"}, "Not comparable"),
        (UNCHECKED, UNCHECKED | {"digests": ["a1", "b2", "ff"]}, "Outputs changed"),
        (UNCHECKED, UNCHECKED | {"digests": ["ff"], "source": "hardware"}, "Outputs changed"),
        ({}, UNCHECKED, "No longer checked"),
        ({"validates": True}, {"validates": False}, "No longer validates"),
        ({"accepts": ["zero"]}, {"accepts": ["zero", "a twist"]}, "Now accepts a twist"),
    ],
)
def test_what_compare_shows_fails_it_when_strict(run, before, after, finding):
    old, new = run(row(**before), row(impl="two")), run(row(**after), row(impl="two"))
    assert "one" in curvebench("compare", old, new, "--threshold", 0).succeeded().line(finding)
    curvebench("compare", old, new, "--strict").failed(1, finding)
    curvebench("compare", old, new, "--strict", "--threshold", 50).failed(1, finding)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ({}, {"median": 99_000}),
        (UNCHECKED, UNCHECKED | {"digests": ["A1", "b2"]}),
        (UNCHECKED, {}),
        ({"validates": False, "accepts": ["zero"]}, {"validates": True, "accepts": []}),
    ],
)
def test_strict_passes_a_new_row_and_what_is_no_worse(run, before, after):
    done = curvebench("compare", run(row(**before)), run(row(**after), row(impl="two")), "--strict")
    assert not done.succeeded().err


@pytest.mark.parametrize("rows", [[], [row(impl="two")], [row(board="imx8m")]])
def test_strict_fails_when_every_row_vanished(run, rows):
    curvebench("compare", run(row()), run(*rows)).failed(2)
    curvebench("compare", run(row()), run(*rows), "--strict").failed(1, "Only in the old run")


def test_strict_needs_no_threshold_to_fail_a_run_that_failed(run):
    failed, cut_short = run(row(), failures=[FAILURE]), run(row(), context={"complete": False})
    for new, finding in ((failed, "wrong answer"), (cut_short, "the new run is incomplete")):
        shown = curvebench("compare", run(row()), new).succeeded()
        assert finding in shown.out + shown.err
        done = curvebench("compare", run(row()), new, "--strict").failed(1)
        assert finding in done.err.partition("refused by --strict")[2]


def test_strict_says_when_it_cannot_tell_whether_outputs_changed(run):
    new = run(row(**UNCHECKED))
    reseeded = run(row(checked=False, digests=["ff"]), context={"seed": 1})
    for old, why in ((run(row(checked=False)), "the old run has no"), (reseeded, "the seeds")):
        curvebench("compare", old, new, "--strict").failed(0, f"the outputs changed: {why}")


@pytest.mark.parametrize(
    ("key", "before", "after", "title", "finding"),
    [
        ("static_bytes", 0, 4000, "static RAM", "RAM grew from 400 to 4,400 bytes"),
        ("heap_bytes", 100, 102, "heap", "the heap grew from 100 to 102 bytes"),
        ("heap_bytes", None, 8, "heap", "the heap grew from 0 to 8 bytes"),
        ("first_call", 48_000, 90_000, "first call", "first call grew from 48,000 to 90,000"),
        ("first_call", 90_000, 92_000, "first call", "first call grew from 90,000 to 92,000"),
    ],
)
def test_compare_shows_and_limits_a_cost_that_few_rows_have(
    run, key, before, after, title, finding
):
    old, new = run(row(**{key: before})), run(row(**{key: after}))
    done = curvebench("compare", old, new, "--threshold", 1).failed(1, finding)
    assert f"Old {title}" in done.out
    assert done.line("x25519.shared")[-3:-1] == [f"{before or 0:,}", f"{after:,}"]
    assert f"Old {title}" in curvebench("compare", new, old, "--threshold", 0).succeeded().out


def test_compare_leaves_out_what_no_row_has(run):
    old, new = (run(row(static_bytes=0, first_call=count)) for count in (48_000, 49_000))
    done = curvebench("compare", old, new, "--threshold", 0).succeeded()
    assert done.line("Board")[-4:] == ["Old", "flash", "New", "Change"]


def test_compare_warns_of_what_the_runs_found_differently(run):
    new = run(row(stack_method="pointer", first_call=90_000))
    done = curvebench("compare", run(row()), new, "--threshold", 0)
    done.failed(0, "stack_method differs: paint and pointer", "the old run did not record it")


@pytest.mark.parametrize(
    ("text", "shared"),
    [
        ("-I/home/me/include", "-I.../include"),
        ('-DFILE="/home/me/x.h"', '-DFILE=".../x.h"'),
        ("file:///home/me/repository", "file://.../repository"),
        ("/my code/src/f.c:1: error\n /usr/bin/ld: no", ".../src/f.c:1: error\n .../ld: no"),
        ("https://example.org/a/b", "https://example.org/a/b"),
        ("-I../include/a -DHALF=1/2", "-I../include/a -DHALF=1/2"),
    ],
)
def test_a_result_names_no_folder_of_this_machine(text, shared):
    assert without_paths(text, [Path("/my code")]) == shared
