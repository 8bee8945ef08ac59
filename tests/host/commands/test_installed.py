"""The command as pip installs it, away from any checkout."""

import os
import re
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
LICENCE = (ROOT / "LICENSE").read_bytes()


def from_wheel(tmp_path):
    pip = [sys.executable, "-m", "pip", "wheel", *OFFLINE]
    subprocess.run([*pip, "--wheel-dir", tmp_path, ROOT], check=True)
    return next(tmp_path.glob("*.whl"))


def from_git(tmp_path):
    """A repository of the files as they are now, committed or not."""
    repository = tmp_path / "repository"
    left_out = shutil.ignore_patterns(".*", "__pycache__")
    for name in ("boards", "firmware", "host", "ld", "peers", "renode"):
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


class Installation:
    """The command in an environment of its own, and an empty directory to run it in."""

    def __init__(self, source, place):
        self.command = install(source(place), place / "an environment")
        shutil.rmtree(place / "repository", ignore_errors=True)
        self.cache, self.directory = new_cache(place / "cache"), place / "elsewhere"
        self.directory.mkdir()

    def run(self, *arguments):
        environment = os.environ | {"CURVEBENCH_CACHE_DIR": str(self.cache)}
        environment |= {"CURVEBENCH_BUILD_DIR": "", "PYTHONPATH": ""}
        words = [self.command, *arguments, "--board", "teensy32"]
        return subprocess.check_output(words, cwd=self.directory, env=environment, text=True)

    def files(self, pattern):
        (site,) = self.command.parents[1].glob("lib/*/site-packages")
        found = (path for path in site.glob(pattern) if path.is_file() and path.suffix != ".pyc")
        return {path.relative_to(site): path.read_bytes() for path in found}


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    return Installation(from_wheel, tmp_path_factory.mktemp("wheel"))


def test_it_runs_anywhere_and_builds_the_same_image_in_the_cache(wheel):
    wheel.run("bench", "--impl", "thumb2", "--only", "sha256.block", "-n", "1", "--out", "run.json")
    (row,) = read_rows(wheel.directory / "run.json")
    assert (row["op"], row["source"]) == ("sha256.block", "model")
    assert [entry.name for entry in wheel.directory.iterdir()] == ["run.json"]

    path, _, description = wheel.run("build", *planted("wrong")).partition(": ")
    assert Path(path).is_relative_to(wheel.cache / "build")
    ours = curvebench("build", "--board", "teensy32", *planted("wrong")).succeeded()
    assert description == ours.out.partition(": ")[2]


def test_it_carries_the_licence_that_export_copies(wheel):
    assert [*wheel.files("curvebench-*/licenses/LICENSE").values()] == [LICENCE]


@pytest.mark.full
def test_from_git_it_has_the_same_files_and_exports_the_library(wheel, tmp_path):
    """Exporting compiles the whole library, in a cache that is still empty."""
    cloned = Installation(from_git, tmp_path)
    assert cloned.files("curvebench/**/*") == wheel.files("curvebench/**/*")
    cloned.run("export", "copy", "--only", "sha256.hash")
    assert (cloned.directory / "copy" / "LICENSE").read_bytes() == LICENCE
    origin = (cloned.directory / "copy" / "origin.txt").read_text()
    assert re.search(r"^commit: [0-9a-f]{40}$", origin, re.MULTILINE)
