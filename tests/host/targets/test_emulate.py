"""`--port` against the pty of `curvebench emulate`, and the life of the Renode behind it."""

import os
import signal
import socket
from contextlib import suppress
from pathlib import Path

import pytest

from support import curvebench, emulated_port, planted, read_rows, spawn, wait_until

CHOICE = [*planted("misbehaving", "probe"), "--no-built-in"]


@pytest.fixture(scope="module")
def port():
    with emulated_port("--board", "stm32f401", *CHOICE) as name:
        yield ["--port", name, "--no-flash"]


def test_an_emulated_board_on_a_port_is_not_hardware(port, tmp_path):
    runs = []
    for out in (tmp_path / "first.json", tmp_path / "second.json"):
        options = ["--only", "spin", "--only", "frame", "--out", out]
        curvebench("bench", "--board", "stm32f401", *CHOICE, *port, *options).succeeded()
        runs.append(read_rows(out))
    assert {row["source"] for row in runs[0]} == {"model"}
    assert runs[0] == runs[1]


def test_the_wrong_image_is_refused(port):
    for wrong in (["--board", "teensy32"], ["--board", "stm32f401", "--clock", 84]):
        done = curvebench("bench", *wrong, *CHOICE, *port, "--only", "spin")
        done.failed(3, "wrong image", "for stm32f401 at 24 MHz")


@pytest.mark.parametrize("board", ["stm32f401", pytest.param("teensy32", marks=pytest.mark.full)])
def test_the_watchdog_ends_a_hang_and_the_run_goes_on(board):
    choice = ["--board", board, *planted("misbehaving")]
    with emulated_port(*choice, "--no-model") as port:
        options = ["--only", "hang", "--only", "spin", "--timeout", 120]
        done = curvebench("bench", *choice, *options, "--port", port, "--no-flash")
    done.failed(1, f"hang (misbehaving) on {board}: it hung, and the watchdog reset the board")
    assert "2,002" in done.line("spin")
    assert "instructions counted in an emulator" in done.out


def processes_in(directory):
    """Renode works in a directory of its own, which tells its processes from all others."""
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if str((process / "cwd").readlink()).startswith(str(directory)):
                found.append(int(process.name))
    return found


def network_sockets(pid):
    tables = [Path(f"/proc/{pid}/net/{name}") for name in ("tcp", "tcp6", "udp", "udp6")]
    lines = [line for t in tables if t.exists() for line in t.read_text().splitlines()[1:]]
    descriptors = set()
    for path in Path(f"/proc/{pid}/fd").iterdir():
        with suppress(OSError):
            descriptors.add(str(path.readlink()))
    return descriptors & {f"socket:[{line.split()[9]}]" for line in lines}


def test_the_search_for_sockets_finds_one():
    before = network_sockets(os.getpid())
    with socket.create_server(("127.0.0.1", 0)):
        assert len(network_sockets(os.getpid()) - before) == 1


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_renode_opens_no_socket_and_ends_with_the_command(tmp_path, number):
    """It is stopped in the middle of a call that would go on for minutes."""
    boards = ["zynq7000", "imx8m"] if number == signal.SIGINT else ["zynq7000"]
    options = [f"--board={board}" for board in boards] + planted("misbehaving")
    with spawn("bench", *options, "--only=hang", "--timeout=60", "-j2", TMPDIR=tmp_path) as run:
        for _ in boards:
            assert any(line.startswith("Timing") for line in run.stderr)
        renode = processes_in(tmp_path)
        assert renode
        assert not any(map(network_sockets, renode))
        run.send_signal(number)
        run.wait(timeout=30)
        wait_until(lambda: not processes_in(tmp_path))
        if number == signal.SIGINT:
            assert (run.returncode, run.stderr.read().strip()) == (130, "curvebench: interrupted")
            assert not list(tmp_path.iterdir())


def test_ctrl_c_while_renode_starts(tmp_path):
    with spawn("bench", "--board", "teensy32", *planted("wrong"), TMPDIR=tmp_path) as run:
        wait_until(lambda: processes_in(tmp_path), seconds=60)
        run.send_signal(signal.SIGINT)
        assert run.wait(timeout=30) == 130
    wait_until(lambda: not processes_in(tmp_path), seconds=5)


def test_a_renode_that_fails_has_its_output_shown(tmp_path):
    program = tmp_path / "renode"
    command = ["bench", "--board", "teensy32", *planted("wrong")]
    curvebench(*command, RENODE=program).failed(3, "RENODE is set to")
    program.write_text("#!/bin/sh\necho no runtime found\nexit 7\n")
    program.chmod(0o755)
    curvebench(*command, RENODE=program).failed(3, "exited with status 7", "no runtime found")
