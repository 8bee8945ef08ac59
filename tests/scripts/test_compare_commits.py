"""scripts/compare_commits.py, on a repository of its own with a change of each kind planted."""

import os
import shutil
import subprocess
import sys

import pytest

from curvebench.paths import cache_dir
from support import ROOT
from support.boards import board_with

BOARD = board_with("cortex-m", "fpu")
RECORDING = "samples = 1\nagreeing = 1\nbudget = 1\n[[batch]]\nquick = true\nonly = ['sha256.b*']"


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """The project with only the hashes and the DRBG, which build quickly."""
    root = tmp_path_factory.mktemp("repository")
    left_out = shutil.ignore_patterns("__pycache__", "local", "plots")
    for name in ("boards", "firmware", "host", "ld", "renode", "results", "scripts"):
        shutil.copytree(ROOT / name, root / name, ignore=left_out)
    for family in ("curve25519", "fourq", "nist"):
        shutil.rmtree(root / "firmware/crypto" / family)
    (root / "results/recording.toml").write_text(RECORDING)
    author = ["-c", "user.name=test", "-c", "user.email=test@invalid", "-c", "commit.gpgsign=false"]
    for command in (["init"], ["add", "."], [*author, "commit", "-m", "old"]):
        subprocess.run(["git", "-C", root, *command], check=True, capture_output=True)
    return root


def compare(root, part):
    command = [sys.executable, root / "scripts/compare_commits.py", "HEAD", "--board", BOARD]
    # The commit is unpacked in the user's cache. Renode and libopencm3 stay where they are.
    places = {"XDG_CACHE_HOME": str(root / "cache"), "CURVEBENCH_CACHE_DIR": str(cache_dir())}
    options = {"env": os.environ | places, "capture_output": True, "text": True}
    return subprocess.run([*command, "--part", part], **options)


def slow(*values):
    return pytest.param(*values, marks=pytest.mark.full)


@pytest.mark.parametrize(
    ("part", "file", "old", "new", "named"),
    [
        ("generated", "firmware/crypto/hash/thumb2/sha256_block.S", "eor", "orr", "sha256_block.S"),
        ("recorded", f"results/{BOARD}.json", '"samples": [', '"samples": [1, ', f"{BOARD}.json"),
        slow("code", "firmware/crypto/hash/sha256_constants.h", "0x428a", "0x528a", "sha256.block"),
        slow("texts", "host/curvebench/commands/machine.py", "Say what", "Tell", "doctor --help"),
        slow("tables", "host/curvebench/report/standings.py", '"Ours is"', '"We are"', "We are"),
        slow("samples", "host/curvebench/run/measure.py", "(outcome.count)", "(7)", "samples is"),
    ],
)
def test_a_planted_change_is_shown(repository, part, file, old, new, named):
    same = compare(repository, part)
    assert same.returncode == 0, same.stdout + same.stderr
    text = (repository / file).read_text()
    try:
        (repository / file).write_text(text.replace(old, new, 1))
        changed = compare(repository, part)
    finally:
        (repository / file).write_text(text)
    assert changed.returncode == 1
    assert named in changed.stdout + changed.stderr
