"""Renode compiles a model once, and never runs a stale or damaged one."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import mkdtemp

import pytest

from curvebench.targets import compiled_models, renode
from curvebench.targets.compiled_models import CompiledModels
from curvebench.targets.renode_process import Spares
from support import session


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setattr(compiled_models, "cache_dir", lambda: tmp_path / "cache")
    return tmp_path / "cache"


@pytest.fixture
def start(cache, tmp_path):
    """Does what Renode does with its cache, and returns whether it had to compile."""

    def run(source="class A {}", version="1.16.1"):
        directory = Path(mkdtemp(dir=tmp_path))
        (directory / "A.cs").write_text(source)
        compiled = CompiledModels(version, directory)
        assembly = directory / "renode" / "compiler-cache" / "ABC"
        contents = f"{version}\n{source}"
        if missing := not assembly.exists():
            assembly.parent.mkdir(parents=True, exist_ok=True)
            assembly.write_text(contents)
        compiled.keep()
        assert assembly.read_text() == contents
        return missing

    return run


def test_each_source_is_compiled_once_by_each_renode(start):
    cases = [{}, {"source": "class B {}"}, {"version": "1.17.0"}]
    assert [start(**case) for case in cases * 2] == [True] * 3 + [False] * 3


def test_nothing_is_kept_for_a_renode_that_does_not_give_its_version(start):
    assert [start(version="") for _ in range(2)] == [True, True]


@pytest.mark.parametrize(
    "damage", [lambda d: b"", lambda d: d[:-1], lambda d: d.replace(b"class", b"clash")]
)
def test_a_damaged_entry_is_replaced(start, cache, damage):
    start()
    (entry,) = (cache / "models").iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert [start(), start()] == [True, False]


def test_a_cache_that_cannot_be_written_is_done_without(start, cache):
    cache.write_text("not a directory")
    assert [start(), start()] == [True, True]


def test_starts_side_by_side_leave_one_whole_entry(start, cache):
    with ThreadPoolExecutor(8) as pool:
        assert any(list(pool.map(start, ["class A {}"] * 16)))
    assert not start()
    assert len(list((cache / "models").iterdir())) == 1


def test_the_real_renode_uses_what_was_kept(monkeypatch):
    monkeypatch.setattr(renode, "SPARES", Spares())

    def compiles():
        with session("stm32f401", ["misbehaving"], model=False) as board:
            assert board.call("spin").count == 2002
            return any(board.target.emulator.directory.glob("renode-*/*.dll"))

    assert not (compiles() and compiles())
