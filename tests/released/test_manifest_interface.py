"""The release's manifests still load, and what they say still holds."""

import re

import pytest
import tomli

from curvebench.documents import read_manifest
from curvebench.errors import UsageError
from curvebench.manifests.boards import Board, BoardManifest
from curvebench.manifests.implementations import load_implementation
from curvebench.report.published import read_published
from curvebench.run.recording import Recording
from support import ROOT
from support.released import RELEASE


def load_board(path):
    """The files that it names outside its own directory must still be found."""
    board = Board(ROOT / "boards" / path.stem, read_manifest(BoardManifest, path))
    for name in re.findall(r'"(\.\./.*?)"', path.read_text()):
        if not board.path(name).exists():
            raise UsageError(f"{name} is gone")


def load_with_empty_sources(path):
    for pattern in tomli.loads(path.read_text())["sources"]:
        source = path.parent / pattern.replace("*", "any")
        source.parent.mkdir(parents=True, exist_ok=True)
        source.touch()
    load_implementation(path)


LOADERS = {
    "boards/*.toml": load_board,
    "implementations/*.toml": load_with_empty_sources,
    "recording.toml": lambda path: read_manifest(Recording, path),
    "published.csv": read_published,
}
FILES = {
    str(path.relative_to(RELEASE)): load
    for pattern, load in LOADERS.items()
    for path in sorted(RELEASE.glob(pattern))
}


def load(directory, name, text):
    path = directory / "family" / name
    path.parent.mkdir(parents=True)
    path.write_text(text)
    FILES[name](path)


@pytest.mark.parametrize("name", FILES)
def test_it_loads(tmp_path, name):
    load(tmp_path, name, (RELEASE / name).read_text())


@pytest.mark.parametrize(
    ("name", "known", "unknown"),
    [
        ("boards/teensy32.toml", "bank_boundaries", "banks"),
        ("boards/zynq7000.toml", "zynq7000.repl", "gone.repl"),
        ("implementations/every-key.toml", "returns_status", "has_status"),
        ("implementations/every-key.toml", "divide", "division"),
        ("implementations/curve25519-neon.toml", "f25519.inv", "f25519.invert"),
        ("recording.toml", "back_ends", "backends"),
        ("published.csv", "cycles", "ticks"),
    ],
)
def test_a_word_that_the_present_code_did_not_know_would_be_caught(tmp_path, name, known, unknown):
    with pytest.raises(UsageError, match=f"{unknown}|unit"):
        load(tmp_path, name, (RELEASE / name).read_text().replace(known, unknown))
