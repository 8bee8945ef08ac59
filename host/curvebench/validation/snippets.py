"""A core's snippets.toml: a few instructions for each rule of its timing model."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from curvebench.build.ninja import Recipe
from curvebench.documents import Section, read_manifest
from curvebench.manifests.boards import Board
from curvebench.manifests.implementations import MANIFEST, Implementation, load_implementation

NAME = "snippets.toml"

Mode = Literal["arm", "thumb", "aarch64"]


class Snippet(Section):
    code: str
    mode: Mode | None = None  # if it suits only one
    needs: str | None = None  # a feature of the board
    # The tests hold the model to these.
    cycles: int | None = None
    charges: dict[str, int] = Field(default_factory=dict)
    rules: tuple[str, ...] = ()  # those that it shows, where no fixed charge can be given

    @property
    def subject(self) -> str:
        return ", ".join([*self.charges, *self.rules]) or "overlap"


class Snippets(Section):
    frame: str = Field(pattern=r"\{code\}")  # the body of a function
    modes: tuple[Mode, ...] = Field(min_length=1)
    snippets: tuple[Snippet, ...]

    def cases(self) -> list[tuple[Mode, Snippet]]:
        return [(m, each) for m in self.modes for each in self.snippets if each.mode in (None, m)]


def _path(board: Board) -> Path:
    assert board.timing_rules
    return board.timing_rules.with_name(NAME)


def read_snippets(board: Board) -> Snippets:
    return read_manifest(Snippets, _path(board))


def _function(name: str, mode: Mode, body: str) -> str:
    state = "" if mode == "aarch64" else f".syntax unified\n.{mode}\n"
    return f"{state}.balign 4\n.global {name}\n.type {name}, %function\n{name}:\n{body}\n.ltorg\n"


def as_implementation(board: Board) -> tuple[Implementation, dict[str, tuple[Mode, Snippet]]]:
    """An operation for each snippet that the board can run, and which snippet each one is."""
    file, features = read_snippets(board), {None, *board.manifest.features}
    numbered = {f"snippet{n:03}": case for n, case in enumerate(file.cases(), start=1)}
    cases = {name: case for name, case in numbered.items() if case[1].needs in features}
    manifest = ['name = "snippets"', 'licence = "MIT"', "secret_addresses = false", "[operations]"]
    manifest += [
        f'{n} = {{ entry = "{n}", outputs = [4], inputs = [{{ bytes = 4 }}] }}' for n in cases
    ]
    functions = [
        _function(name, mode, file.frame.replace("{code}", snippet.code))
        for name, (mode, snippet) in cases.items()
    ]
    recipe = Recipe(board, "snippets", "source", _path(board))
    recipe.write(MANIFEST, "\n".join(manifest))
    recipe.write("snippets.S", "".join(functions))
    recipe.run(f"the snippets for {board.name}")
    return load_implementation(recipe.directory), cases
