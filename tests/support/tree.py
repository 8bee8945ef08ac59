"""A copy of `renode/` and of the released boards, which a test may add to and edit."""

import shutil
from pathlib import Path

import pytest

from curvebench.manifests import boards
from curvebench.targets import models
from support import ROOT
from support.released import RELEASE

RELEASED_BOARDS = {path.stem: path for path in sorted((RELEASE / "boards").glob("*.toml"))}


class Tree:
    """The collector takes its boards and models from here for as long as `patch` lasts."""

    def __init__(self, root: Path, patch: pytest.MonkeyPatch) -> None:
        self.root = root
        for name in ["renode", *(f"boards/{board}" for board in RELEASED_BOARDS)]:
            shutil.copytree(ROOT / name, root / name)
        patch.setattr(boards, "ROOT", root)
        patch.setattr(models, "_MODELS", root / "renode")

    def copy_board(self, original: str, name: str) -> Path:
        return shutil.copytree(self.root / "boards" / original, self.root / "boards" / name)

    def edit(self, name: str, old: str, new: str) -> None:
        text = (self.root / name).read_text()
        assert old in text
        (self.root / name).write_text(text.replace(old, new))
