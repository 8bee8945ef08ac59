"""The command as pip installs it, away from any checkout."""

import os
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest

from curvebench.paths import cache_dir
from support import ROOT, curvebench, planted, read_rows

OFFLINE = ["--quiet", "--no-index", "--no-deps", "--no-build-isolation"]


def from_wheel(tmp_path):
    pip = [sys.executable, "-m", "pip", "wheel", *OFFLINE]
    subprocess.run([*pip, "--wheel-dir", tmp_path, ROOT], check=True)
    return next(tmp_path.glob("*.whl"))


def from_git(tmp_path):
    """A repository of the files as they are now, committed or not."""
    repository = tmp_path / "repository"
    left_out = shutil.ignore_patterns(".*", "__pycache__")
    for name in ("boards", "firmware", "host", "ld", "renode"):
        shutil.copytree(ROOT / name, repository / name, ignore=left_out)
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, repository)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init", "-q"], ["add", "."], ["commit", "-q", "--no-gpg-sign", "-m", "test"]):
        subprocess.run([*git, *command], cwd=repository, check=True)
    return f"git+{repository.as_uri()}"


def install(requirement, place):
    """A new environment, which borrows only the dependencies from this one."""
    venv.create(place)
    (site,) = place.glob("lib/*/site-packages")
    (site / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    pip = [place / "bin" / "python", "-m", "pip", "install", "--ignore-installed", *OFFLINE]
    subprocess.run([*pip, requirement], check=True)
    return place / "bin" / "curvebench"


def new_cache(place):
    """Has what set-up downloaded, and no build."""
    place.mkdir()
    for entry in cache_dir().iterdir():
        if entry.name != "build":
            (place / entry.name).symlink_to(entry)
    return place


@pytest.mark.parametrize("source", [from_wheel, pytest.param(from_git, marks=pytest.mark.full)])
def test_it_runs_anywhere_and_builds_the_same_image_in_the_cache(source, tmp_path):
    command = install(source(tmp_path), tmp_path / "an environment")
    shutil.rmtree(tmp_path / "repository", ignore_errors=True)
    cache, elsewhere = new_cache(tmp_path / "cache"), tmp_path / "elsewhere"
    elsewhere.mkdir()
    environment = os.environ | {"CURVEBENCH_CACHE_DIR": str(cache), "CURVEBENCH_BUILD_DIR": ""}
    environment.pop("PYTHONPATH", None)

    def run(*arguments):
        words = [command, *arguments, "--board", "teensy32"]
        return subprocess.check_output(words, cwd=elsewhere, env=environment, text=True)

    run("bench", "--impl", "thumb2", "--only", "sha256.block", "-n", "1", "--out", "run.json")
    (row,) = read_rows(elsewhere / "run.json")
    assert (row["op"], row["source"]) == ("sha256.block", "model")
    assert [entry.name for entry in elsewhere.iterdir()] == ["run.json"]

    path, _, description = run("build", *planted("wrong")).partition(": ")
    assert Path(path).is_relative_to(cache / "build")
    ours = curvebench("build", "--board", "teensy32", *planted("wrong")).succeeded()
    assert description == ours.out.partition(": ")[2]

    run("export", "copy", "--only", "sha256.hash")
    assert (elsewhere / "copy" / "LICENSE").read_text() == (ROOT / "LICENSE").read_text()
