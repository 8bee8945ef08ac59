"""One Renode serves one image after another, and no figure shows it."""

import os
import shlex
import signal

import pytest

from curvebench.analysis.trace import read_trace
from curvebench.errors import CheckError, ToolError
from curvebench.targets import renode
from curvebench.targets.renode_process import Spares
from curvebench.toolchain.renode import VERSION, ensure
from support import session, wait_until


def use(board="stm32f401", **options):
    """The process, and what it gives for code that feels the flash's caches and the stack."""
    with session(board, ["misbehaving", "unusual"], **options) as running:
        outcomes = [running.call(name) for name in ("straight", "lazy", "frame", "straight")]
        return running.target.emulator.process, outcomes


@pytest.mark.parametrize(
    ("board", "clocks"),
    [
        ("stm32f401", [84]),
        pytest.param("teensy32", [72], marks=pytest.mark.full),
        pytest.param("zynq7000", [], marks=pytest.mark.full),
    ],
)
def test_a_used_renode_gives_the_figures_of_a_new_one(monkeypatch, board, clocks):
    monkeypatch.setattr(renode, "SPARES", spares := Spares())
    with spares.kept(1):
        new, expected = use(board, clocks=clocks)
        between, counted = use(board, model=False, trace=True)
        used, outcomes = use(board, clocks=clocks)
        assert new is between is used
        assert outcomes == expected != counted
        assert not (used.directory / "runs").exists()
    assert used.child.poll() is not None
    assert not used.directory.exists()


def traced(board):
    """Whether the hooks are called directly, and what they report."""
    name = "x25519.shared"
    with session(board, ["leaky"], also=["portable"], only=[name], trace=True) as running:
        calls = [(name, bytes(range(32)))]
        if board == "stm32f401":  # its model prices each division at a breakpoint
            calls += [("division", b"\x01\0\0\0"), ("division", b"\xfe\xff\xff\x7f")]
        seen = [(running.call(*call), read_trace(running.target)) for call in calls]
        process = running.target.emulator.process
        assert (process.directory / "DirectHooks.cs").exists() == process.direct_hooks
        return process.direct_hooks, seen


@pytest.mark.parametrize(
    ("board", "version"),
    [
        ("stm32f401", "Renode v1.16.0 runtime: .NET 8.0"),
        pytest.param("zynq7000", f"Renode v{VERSION} runtime: Mono 4.0", marks=pytest.mark.full),
        pytest.param("imx8m", f"Renode v{VERSION} runtime: Mono 4.0", marks=pytest.mark.full),
    ],
)
def test_another_build_of_renode_takes_no_short_cut_and_agrees(
    tmp_path, monkeypatch, board, version
):
    monkeypatch.setattr(renode, "SPARES", Spares())
    direct, expected = traced(board)
    assert direct
    real, other = ensure(), tmp_path / "renode"
    start = shlex.join(["env", *map("=".join, real.environment.items()), real.program])
    other.write_text(f'#!/bin/sh\n[ "$1" = --version ] && exec echo {version}\nexec {start} "$@"\n')
    other.chmod(0o755)
    monkeypatch.setenv("RENODE", str(other))
    assert traced(board) == (False, expected)


@pytest.mark.full
def test_only_the_same_models_share_a_process(tree):
    first, _ = use()
    tree.edit("renode/cortex-m4/Pipeline.cs", "Charge(Cost.Branch);", "Charge(Cost.Branch, 2);")
    with session("stm32f401", ["misbehaving"]) as board:
        assert board.target.emulator.process is not first
        assert board.call("spin").count > 3900


@pytest.mark.parametrize(("name", "complaint"), [("hang", "it hung"), ("wild_jump", "no code")])
def test_a_runaway_costs_no_new_process(name, complaint):
    with session("stm32f401", ["misbehaving"]) as board:
        first, expected = board.target.emulator.process, board.call("spin")
        with pytest.raises(CheckError, match=complaint):
            board.call(name)
        assert (board.target.emulator.process, board.call("spin")) == (first, expected)


def test_an_error_is_not_held_against_the_next_image():
    with session("stm32f401", ["misbehaving"]) as board:
        emulator = board.target.emulator
        process = emulator.process
        process.send("no_such_command")
        wait_until(lambda: "No such command or device" in process.output())
        with pytest.raises(ToolError, match="reports: No such command"):
            emulator.check()
        assert "[INFO]" not in (process.directory / "console").read_text()  # it could split that
    assert use()[0] is process


def test_a_spare_that_has_died_is_replaced():
    first, expected = use()
    os.killpg(first.child.pid, signal.SIGKILL)
    second, outcomes = use()
    assert second is not first
    assert outcomes == expected
    assert not first.directory.exists()
