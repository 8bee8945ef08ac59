"""The Renode UARTs lose what arrives while the firmware is busy, and nothing else."""

import re

import pytest
import serial

from curvebench.targets.wire import MAX_LINE_BYTES, frame
from support import read_line, session

# The bytes that the receiver holds, the register with its overrun flag, and the flag.
RECEIVERS = {
    "stm32f401": (1, 0x40004400, 1 << 3),
    "teensy32": (1, 0x4006A004, 1 << 3),
    "zynq7000": (64, 0xE0001014, 1 << 5),
    "imx8m": (32, 0x30860098, 1 << 1),
}
QUICK = ["stm32f401"]


@pytest.fixture(
    scope="module",
    params=[b if b in QUICK else pytest.param(b, marks=pytest.mark.full) for b in RECEIVERS],
)
def board(request):
    with_wait_states = {"stm32f401": [84], "teensy32": [72]}.get(request.param, [])
    with session(request.param, ["misbehaving", "probe"], with_wait_states) as s:
        yield s


@pytest.fixture
def port(board):
    with serial.Serial(board.target.emulator.port, timeout=60) as opened:
        yield opened


def back_to_back(board, data):
    """Through the pty, a busy host could leave a gap between two bytes."""
    writes = [f"chip WriteChar {byte}" for byte in data]
    board.target.emulator.monitor("\n".join(["pause", *writes, "start"]))


def test_the_longest_line_arrives_intact(port):
    request = frame("7 hello".ljust(MAX_LINE_BYTES - 10))
    assert len(request) == MAX_LINE_BYTES + 1
    port.write(request)
    assert read_line(port).startswith(b"7 ok ")


def test_during_a_reply_only_what_fits_the_receiver_is_kept(board, port):
    """With a byte more or a byte less, the second request would not be `hello`."""
    depth, _, _ = RECEIVERS[board.board]
    back_to_back(board, b"hello\n" + b"h".rjust(depth) + b"###")
    assert read_line(port).startswith(b"ok protocol=")
    port.write(b"ello\n")
    assert read_line(port).startswith(b"ok protocol=")


def test_an_overrun_sets_the_flag_until_it_is_cleared(board, port):
    depth, register, flag = RECEIVERS[board.board]
    peek = f"call probe peek {register.to_bytes(4, 'little').hex()}\n".encode()
    if depth > 1:  # the flag stays until it is written to, and the firmware never does that
        board.poke((register, 4, flag))
        assert not board.word("peek", register) & flag
        back_to_back(board, b"hello\n" + b"\n" * (depth + 1))
        read_line(port)
        assert board.word("peek", register) & flag
        board.poke((register, 4, flag))
    else:  # the firmware's next read clears it, so it is seen from inside the call
        for extra, expected in ((1, 0), (2, flag)):
            back_to_back(board, peek + b"\n" * extra)
            assert int(re.search(rb"out=(..)", read_line(port))[1], 16) & flag == expected
    assert not board.word("peek", register) & flag


def test_a_count_is_the_same_after_an_overrun(board, port):
    usual = board.call("spin", timed=True).count
    back_to_back(board, b"time misbehaving spin 00000000\n" + b"\n" * 70)
    assert f" count={usual} ".encode() in read_line(port)


def test_hello_straight_after_a_line_end_can_fail_for_ever(board, port):
    """The answer to a stale character drowns `hello`, whose first digit is the next stale one.
    A receiver that holds all of `hello` is spared."""
    depth, _, _ = RECEIVERS[board.board]
    back_to_back(board, b"x\n" + frame("100001 hello"))
    assert read_line(port).startswith(b"error unknown-request")
    if depth > 1:
        assert read_line(port).startswith(b"100001 ok ")
        return
    for sequence in (200002, 300003, 400004):
        back_to_back(board, b"\n" + frame(f"{sequence} hello"))
        assert (
            read_line(port)
            == frame(f"{sequence // 100000 - 1} error bad-sequence-number")[:-1] + b"\r\n"
        )
    assert board.target._link.hello().text("board") == board.board
