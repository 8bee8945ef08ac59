"""The harness on every chip: its protocol, its measurements, and its reports of misbehaviour."""

import re
import time
import zlib
from random import Random

import pytest
import serial

from curvebench.errors import CheckError
from curvebench.targets.wire import MAX_LINE_BYTES, frame
from support import read_line, session
from support.boards import ONE_PER_CHIP, ONE_PER_PLATFORM

# `make test` covers the other boards' drivers in tests/renode/test_chip_models.py.
BOARDS = [
    b if b in ONE_PER_PLATFORM else pytest.param(b, marks=pytest.mark.full) for b in ONE_PER_CHIP
]


@pytest.fixture(scope="module", params=BOARDS)
def board(request):
    directories, library = (
        ["misbehaving", "wrong", "probe"],
        {"also": ["portable"], "only": ["x25519.*"]},
    )
    with session(request.param, directories, **library, model=False) as s:
        yield s


class Terminal:
    """A person's view of the serial port."""

    def __init__(self, port):
        self.port = port

    def type(self, data):
        """The lines that come back, up to the one that ends the reply."""
        self.port.write(data)
        lines = []
        while not lines or not re.match(r"(\d+ )?(ok|error)\b", lines[-1]):
            line = read_line(self.port)
            assert line.endswith(b"\r\n"), lines
            lines.append(line.decode("ascii").strip())
        return lines


@pytest.fixture
def terminal(board):
    with serial.Serial(board.target.emulator.port, timeout=60) as port:
        yield Terminal(port)


def test_hello_identifies_the_image(board, terminal):
    (line,) = terminal.type(frame("7 hello"))
    body, _, checksum = line.rpartition(" *")
    assert int(checksum, 16) == zlib.crc32(body.encode())
    identity = board.target.image.identity
    assert body.startswith(f"7 ok protocol=1 board={board.board} image={identity:08x} ")
    assert "counter=moves" in body


def test_selftest_typed_slowly_with_a_correction(terminal):
    for key in b"selfx\x7ftest":
        terminal.port.write(bytes([key]))
        time.sleep(0.02)
    lines = terminal.type(b"\r")
    passes = [line for line in lines if line.startswith("pass portable ")]
    assert all(re.fullmatch(r"pass portable \S+ count=[1-9]\d* stack=\d+", p) for p in passes)
    assert any("x25519.shared" in line for line in passes)
    assert "FAIL wrong x25519.keygen wrong-answer" in lines
    assert lines[-1] == f"error selftest-failed passed={len(passes)} failed=1"


def test_list_names_each_operation(board, terminal):
    units = board.target.image.units
    expected = [f"info {u.implementation.label} {op.name}" for u in units for op in u.operations]
    assert terminal.type(b"list\n") == [*expected, "ok"]


MALFORMED = {
    b"help": "error unknown-request try=hello,",
    b"   ": "error unknown-request",
    b"hel\0lo": "error bad-character",
    b"\xff\xfe": "error bad-character",
    b"5 hello": "5 error bad-checksum",
    b"5 hello *00000000": "5 error bad-checksum",
    b"5 hello *0000000g": "5 error bad-checksum",
    b"5": "5 error bad-sequence-number",
    frame("0 hello"): "error bad-sequence-number",
    frame("1234567890 hello"): "123456789 error bad-sequence-number",
    b"call": "error unknown-operation",
    b"call misbehaving fram 00000000": "error unknown-operation",
    b"call misbehaving framed 00000000": "error unknown-operation",
    b"call misbehaving frame": "error missing-input argument=2",
    b"call misbehaving frame 0000000": "error bad-hex argument=2",
    b"call misbehaving frame 0000000g": "error bad-hex argument=2",
    b"call misbehaving frame -": "error bad-length argument=2",
    b"call misbehaving frame " + b"00" * 5000: "error bad-length argument=2",
    b"call misbehaving frame 00000000 00": "error extra-input",
    b"x" * MAX_LINE_BYTES: "error unknown-request",
    b"x" * (MAX_LINE_BYTES + 1): "error line-too-long",
}


def test_malformed_requests_get_an_error_and_the_loop_lives_on(terminal):
    for request, error in MALFORMED.items():
        (reply,) = terminal.type(request + b"\r\n")
        assert reply.startswith(error), request[:40]
    (reply,) = terminal.type(b"call  misbehaving  frame  0A0b0C0d\n")
    assert reply == "ok status=00000000 count=5 stack=400 out=0a0b0c0d"


def test_a_repeated_sample_is_answered_without_a_call_and_begin_forgets(terminal):
    def calls_so_far(request):
        return int(terminal.type(request)[0].partition("out=")[2][:2], 16)

    terminal.type(b"begin\n")
    assert calls_so_far(frame("5 sample probe count 00000000")) == 1
    terminal.type(frame("6 hello"))
    assert calls_so_far(frame("5 sample probe count 00000000")) == 1
    assert calls_so_far(frame("5 sample probe count 00000001")) == 2
    assert calls_so_far(frame("7 sample probe count 00000002 00000003")) == 4
    assert calls_so_far(b"time probe count 00000000\n") == 6
    terminal.type(b"begin\n")
    assert calls_so_far(b"sample probe count 00000000\n") == 1


def test_a_series_does_not_outlive_a_restart(board, terminal):
    board.call("frame")
    with pytest.raises(CheckError):
        board.call("undefined")
    assert terminal.type(b"peaks\n") == ["error not-begun"]
    assert terminal.type(b"sample misbehaving frame 00000000\n") == ["error not-begun"]
    assert terminal.type(b"begin\n") == ["ok"]
    assert terminal.type(b"sample misbehaving frame 00000000\n")[0].startswith("ok ")
    assert terminal.type(b"peaks\n") == ["ok stack=400 heap=0"]


def test_each_line_of_noise_gets_exactly_one_error(terminal):
    random = Random(1)
    alphabet = bytes(set(range(256)) - set(b"\r\n\b\x7f"))
    for _ in range(20):
        noise = bytes(random.choices(random.choice([alphabet, b"12 *af"]), k=random.randint(1, 40)))
        (reply,) = terminal.type(noise + b"\n")
        assert "error" in reply
    assert terminal.type(b"hello\n")[0].startswith("ok protocol=1")


def test_the_count_leaves_out_the_empty_call(board):
    outcome = board.call("spin", timed=True)
    assert (outcome.count, outcome.instructions, outcome.stack_bytes) == (2002, 2002, 0)


def test_a_known_frame_is_measured_after_a_deeper_one(board):
    assert board.subject("x25519.shared").call((bytes(32), bytes(32))).stack_bytes > 0
    assert board.call("frame").stack_bytes == 400
    assert board.call("spin").stack_bytes == 0


def complaint(board, operation):
    with pytest.raises(CheckError) as caught:
        board.call(operation)
    assert board.word("frame", 0x1234) == 0x1234  # the target is usable again
    assert board.call("frame").stack_bytes == 400
    return str(caught.value)


@pytest.mark.parametrize(
    ("operation", "message"),
    [
        ("overrun", "it overran the buffer `output`"),
        ("underrun", "it overran the buffer `output`"),
        ("scribble", "it changed its input `input`"),
        ("clobber_sp", "it clobbered the callee-saved register sp"),
    ],
)
def test_misbehaviour_is_named(board, operation, message):
    assert complaint(board, operation) == message


def test_an_overflow_names_the_size_of_the_stack(board):
    kib = 88 if board.target.image.board.name == "nucleo-l4r5zi" else 24
    message = f"it overflowed its stack of {kib} KiB"
    assert complaint(board, "recurse") == message
    board.word("fill_stack", 1024 * kib - 512)
    with pytest.raises(CheckError, match=message):
        board.word("fill_stack", 1024 * kib - 64)


def test_a_clobbered_register_is_named(board):
    features = board.target.image.board.manifest.features
    core, fpu = ("x27", "d10") if "aarch64" in features else ("r7", "s21")
    assert complaint(board, "clobber_core") == f"it clobbered the callee-saved register {core}"
    if "fpu" in features:
        assert complaint(board, "clobber_fpu") == f"it clobbered the callee-saved register {fpu}"
    else:
        assert board.call("clobber_fpu").count == 0


def test_a_fault_reports_its_cause_and_pc(board):
    wide = "aarch64" in board.target.image.board.manifest.features
    line, offset = ("misbehaving64.S:11", 4) if wide else ("misbehaving.S:14", 2)
    pc = board.target.image.elf.value("undefined") + offset
    assert re.fullmatch(
        r"it faulted: (usage-fault|undefined-instruction) at undefined "
        rf"\(tests/planted/misbehaving/{line}, 0x{pc:08x}\)",
        complaint(board, "undefined"),
    )


def test_a_store_to_nowhere_faults(board):
    assert re.match("it faulted: (bus-fault|data-abort) at", complaint(board, "wild_store"))


def test_a_jump_to_nowhere_is_named(board):
    assert re.match("it (jumped to|faulted).*0x30000000", complaint(board, "wild_jump"))
