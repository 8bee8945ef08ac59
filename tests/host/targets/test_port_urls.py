"""`--port` with a pyserial URL: a mock board behind a serial server on the loopback interface."""

import os
import select
import socket
import threading
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
import serial
from serial.rfc2217 import PortManager

from support import curvebench, image_for, read_rows
from support.mock_board import COUNT, MockBoard

CHOICE = ["--board", "stm32f401", "--impl", "portable", "--only", "x25519.shared", "-n", 2]


@pytest.fixture(scope="module")
def image():
    return image_for("stm32f401", impls=["portable"], only=["x25519.*"])


def relay(listener, port, scheme, line, hang_up):
    """`line` takes the settings that an RFC 2217 client asks for, since a pty has none."""
    connection, _ = listener.accept()
    device = os.open(port, os.O_RDWR | os.O_NOCTTY)
    telnet = scheme == "rfc2217" and PortManager(line, SimpleNamespace(write=connection.sendall))
    with connection, os.fdopen(device, "r+b", buffering=0) as board:
        while not hang_up():
            ready = select.select([connection, board], [], [], 0.02)[0]
            if board in ready:
                connection.sendall(board.read(4096))  # ASCII, which Telnet does not escape
            if connection in ready:
                if not (data := connection.recv(4096)):
                    return
                board.write(b"".join(telnet.filter(data)) if telnet else data)


@contextmanager
def served(board, scheme, hang_up=lambda: False):
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        serial.serial_for_url("loop://") as line,
    ):
        listener.settimeout(120)
        server = threading.Thread(target=relay, args=(listener, board.port, scheme, line, hang_up))
        server.start()
        try:
            yield f"{scheme}://127.0.0.1:{listener.getsockname()[1]}", line
        finally:
            server.join()


@pytest.mark.parametrize("scheme", ["socket", "rfc2217"])
def test_a_board_on_another_machine(image, scheme, tmp_path):
    out = tmp_path / "run.json"
    with MockBoard(image) as board, served(board, scheme) as (url, line):
        curvebench("bench", *CHOICE, "--port", url, "--no-flash", "--out", out).succeeded()
    (row,) = read_rows(out)
    assert (row["source"], row["samples"]) == ("hardware", [COUNT, COUNT])
    assert line.baudrate == (115200 if scheme == "rfc2217" else 9600)
    assert "127.0.0.1" not in out.read_text()


def test_a_server_that_hangs_up_is_named(image):
    with (
        MockBoard(image) as board,
        served(board, "socket", lambda: "sample" in board.requests) as (url, _),
    ):
        curvebench("bench", *CHOICE, "--port", url, "--no-flash").failed(3, f"lost {url}")
