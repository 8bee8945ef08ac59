"""results/: the files derived from the runs, and the check that the runs are still true."""

import json
import re
import shutil

import pytest

from curvebench.run.recording import Recording
from support import ROOT, curvebench, spawn
from support.runs import RunFiles, context_for, row

README = "Before\n<!-- headline -->\nold\n<!-- /headline -->\nAfter\n"


@pytest.fixture
def results(tmp_path):
    run = RunFiles(tmp_path / "results")
    run(row(500, impl="umaal"), row(950, "zynq7000", impl="neon"), name="ours.json")
    run(row(1000, impl=r"\1 peer"), row(1000, "zynq7000"), name="peers/theirs.json")
    shutil.copy(ROOT / "results" / "published.csv", tmp_path / "results")
    (tmp_path / "README.md").write_text(README)
    return tmp_path


def report(place, *options):
    paths = ["--results", place / "results", "--readme", place / "README.md"]
    return curvebench("report", *paths, *options)


def contents(place):
    return {path.relative_to(place): path.read_bytes() for path in place.rglob("*.*")}


def test_the_headline_is_written_between_its_lines(results):
    report(results).succeeded()
    text = (results / "README.md").read_text()
    assert text.startswith("Before\n<!-- headline -->\n\n| Operation | Cortex-M4F: modelled")
    assert r"| 500 | \\1 peer | 2.00 | 950 | one | 1.05 (within the model's error) |" in text
    assert text.endswith("\n<!-- /headline -->\nAfter\n")
    (results / "README.md").write_text("No block\n")
    report(results).failed(2, "needs one line <!-- headline -->")


def test_the_same_runs_give_the_same_bytes_anywhere(results, tmp_path_factory):
    elsewhere = shutil.copytree(results, tmp_path_factory.mktemp("other") / "place")
    report(results).succeeded()
    arguments = ["report", "--results", elsewhere / "results", "--readme", elsewhere / "README.md"]
    with spawn(*arguments, PYTHONHASHSEED=1, LC_ALL="C", TZ="Asia/Tokyo") as process:
        assert process.wait() == 0
    assert contents(results) == contents(elsewhere)


@pytest.mark.parametrize(
    "name", ["README.md", "results/tables.tex", "results/plots/cycles-stm32f401-24.svg"]
)
def test_a_stale_file_is_named_and_left_alone(results, name):
    report(results).succeeded()
    report(results, "--check").succeeded()
    (results / name).write_text((results / name).read_text().replace("500", "400"))
    before = contents(results)
    report(results, "--check").failed(1, str(results / name))
    assert contents(results) == before


def test_a_plot_whose_rows_are_gone_goes_too(results):
    report(results).succeeded()
    (results / "results/plots/old.svg").touch()
    report(results, "--check").failed(1, "old.svg")
    report(results).succeeded()
    assert not (results / "results/plots/old.svg").exists()


def test_peers_recorded_under_another_model_are_pointed_out(results):
    rows = [row(impl="late")]
    RunFiles(results / "results")(*rows, context=context_for(rows, model="ff"), name="peers/l.json")
    report(results).failed(0, "l.json on stm32f401 at 24 MHz is compared with nothing")


def test_the_committed_runs_are_whole_and_say_where_their_code_is_from():
    paths = [*ROOT.glob("results/*.json"), *ROOT.glob("results/peers/*.json")]
    assert paths
    for path in paths:
        run = json.loads(path.read_text())
        assert run["context"]["complete"]
        assert not run["failures"]
        assert not re.findall(r"""["\s=](?:-\w+)?/\w+/""", path.read_text())
        for build in (b for image in run["context"]["images"] for b in image["implementations"]):
            assert build["built_in"] == (path.parent.name != "peers")
            assert build["built_in"] or (build["repository"] and build["commit"] and build["flags"])


@pytest.mark.parametrize(
    ("counts", "enough"),
    [
        ([7, 7], False),
        ([7, 7, 7], True),
        ([7, 8, 7], False),
        ([1, 2, 3, 4], True),
        ([60, 41], True),
    ],
)
def test_sampling_stops_on_agreement_or_at_a_limit(counts, enough):
    assert Recording(samples=4, agreeing=3, budget=100, batch=[{}]).enough(counts) == enough


PLAN = """
samples = 3
agreeing = 2
budget = 10_000_000
[[batch]]
only = ["sha256.block", "ed25519.verify"]
quick = true
[[batch]]
only = ["ed25519.verify"]
message_bytes = 5
"""


def record(directory, *options):
    return curvebench("record", "--board", "teensy32", "--results", directory, *options)


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    directory = tmp_path_factory.mktemp("recorded")
    (directory / "recording.toml").write_text(PLAN)
    record(directory).succeeded()
    return directory


def altered(recorded, directory, change):
    run = json.loads((recorded / "teensy32.json").read_text())
    change(run)
    shutil.copy(recorded / "recording.toml", directory)
    (directory / "teensy32.json").write_text(json.dumps(run))
    return directory


def test_a_recording_has_the_plans_rows_from_one_image(recorded):
    run = json.loads((recorded / "teensy32.json").read_text())
    assert {
        (r["op"], r["impl"], r["message_bytes"], len(r["samples"])) for r in run["results"]
    } == {
        ("sha256.block", "thumb2", None, 2),
        ("ed25519.verify", "umaal", 32, 3),
        ("ed25519.verify", "umaal", 5, 3),
    }
    assert len(run["context"]["images"]) == 1


def test_the_quick_check_finds_one_cycle_in_one_row_and_nothing_else(recorded, tmp_path):
    def one_cycle_less(run):
        (block,) = [each for each in run["results"] if each["op"] == "sha256.block"]
        block["samples"][0] -= 1

    done = record(altered(recorded, tmp_path, one_cycle_less), "--check", "quick")
    (problem,) = done.failed(1).err.partition("records them again:\n")[2].splitlines()
    assert problem.startswith("teensy32 at 24 MHz, sha256.block, thumb2: samples is")


@pytest.mark.full
def test_the_full_check_passes_and_finds_rows_that_came_or_went(recorded, tmp_path):
    assert "3 rows are as recorded" in record(recorded, "--check", "full").succeeded().out
    renamed = altered(recorded, tmp_path, lambda run: run["results"][0].update(impl="gone"))
    record(renamed, "--check", "full").failed(1, "is not recorded", "gone: it is no longer run")


def test_with_another_compiler_the_check_says_so(recorded, tmp_path):
    other = altered(
        recorded, tmp_path, lambda run: run["context"]["images"][0].update(compiler="cc 9")
    )
    done = record(other, "--check", "quick").succeeded()
    assert "teensy32: not checked: recorded with cc 9, and this is arm-none-eabi-gcc" in done.out
    record(other, "--check", "quick", "--strict").failed(1, "teensy32: the compiler is another")


def test_a_strict_check_needs_rows_to_run(recorded, tmp_path):
    record(recorded, "--check", "quick", "--strict").succeeded()
    shutil.copy(recorded / "teensy32.json", tmp_path)
    (tmp_path / "recording.toml").write_text(PLAN.replace("quick = true", ""))
    record(tmp_path, "--check", "quick", "--strict").failed(1, "recording.toml has no row to run")
    record(tmp_path, "--strict").failed(2, "goes with --check")


def test_a_mistyped_plan_is_refused(tmp_path):
    (tmp_path / "recording.toml").write_text(PLAN.replace("sha256.block", "sha256.blok"))
    record(tmp_path).failed(2, "did you mean sha256.block?")


def test_clang_is_another_compiler(recorded):
    arguments = ["record", "--board", "teensy32", "--results", recorded, "--check", "quick"]
    assert "clang version" in curvebench(*arguments, CURVEBENCH_CLANG="clang").succeeded().out
