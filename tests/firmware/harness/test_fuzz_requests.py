"""The request loop on the host, under sanitizers, against a model of docs/protocol.md."""

import re
import shutil
import subprocess
import zlib
from itertools import cycle

import pytest
from hypothesis import Phase, given, settings

from curvebench.paths import FIRMWARE
from support.damage import damages
from support.request_loop import build

REQUESTS = [b"hello", b"list", b"selftest", b"random 512", b"noise 7", b"time host sum 00ff00ff -"]
REQUESTS += [b"call host sum 01020304 " + b"a5" * size for size in (1, 2, 20, 4608)]
REQUESTS += [
    b"begin",
    b"peaks",
    b"sample host sum 01020304 07",
    b"sample host sum 00000000 - 0a0b0c0d 01",
]
TOKENS = [*b"- * 0 00 4294967297 513 f G call sum \b \x7f \0 \xff".split(b" "), b" ", b"  "]
HEX = rb"[0-9a-fA-F]"
QUICK = 120  # examples in `make test`


def numbered(number, body):
    line = b"%d %s" % (number, body)
    return b"%s *%08x" % (line, zlib.crc32(line))


def damaged_lines(damage):
    """Every request: bare, under a checksum that holds, and damaged after it was numbered."""
    for body, number in zip(REQUESTS, cycle([1, 999_999_999, 7, 0, 42, 10**9])):
        for line in (damage(body), numbered(number, damage(body)), damage(numbered(number, body))):
            yield re.sub(rb"[\r\n]", b"", line)[:12_000]


def as_typed(line):
    """After backspaces; or None if the line is refused as it arrives."""
    if not re.search(rb"[\x08\x7f]", line):
        return line if re.fullmatch(rb"[ -~]{0,10240}", line) else None
    kept = bytearray()
    for byte in line:
        if byte in b"\x08\x7f":
            del kept[-1:]
        elif not 32 <= byte <= 126 or len(kept) == 10_240:
            return None
        else:
            kept.append(byte)
    return bytes(kept)


def expected_reply(line):
    """A pattern for the reply's last line, without its sequence number."""
    if line is not None and line[:1].isdigit():
        parts = re.fullmatch(rb"((?!0+ )[0-9]{1,9}( .*)?) \*(%s{8})" % HEX, line)
        sound = parts and zlib.crc32(parts[1]) == int(parts[3], 16)
        line = (parts[2] or b"") if sound else None
    words = b" ".join((line or b"").split())
    inputs = rb" (%s{8}) (-|(?:%s{2}){1,4608})" % (HEX, HEX)
    if call := re.fullmatch(
        rb"(?:(?:call|time) host sum|sample host sum(?:%s)?)%s" % (inputs, inputs), words
    ):
        key, message = (bytes.fromhex(word.decode().strip("-")) for word in call.groups()[-2:])
        return b"ok .* out=" + bytes((k + sum(message)) % 256 for k in key).hex().encode()
    if draw := re.fullmatch(rb"(?:random|noise)(?: ([0-9]{1,9}))?", words):
        if 1 <= (length := int(draw[1] or 32)) <= 512:
            return rb"ok out=%s{%d}\b" % (HEX, 2 * length)
    elif re.match(rb"(hello|list|selftest|begin|peaks)( |$)", words):
        return b"ok"
    return b"error "


def first_fault(program, lines):
    lines = [b"begin", *lines]
    done = subprocess.run([program], input=b"\n".join([*lines, b""]), capture_output=True)
    if done.returncode:
        return done.stderr.decode()
    replies = re.findall(rb"^(?:[0-9]+ )?((?:ok|error)\b.*)", done.stdout, re.MULTILINE)
    answered = [typed for typed in map(as_typed, lines) if typed != b""]
    for line, reply in zip(answered, replies, strict=True):
        if not re.match(expected_reply(line), reply):
            return f"{line!r:.200} was answered {reply!r:.200}"
    return None


def fuzz(program, examples, **options):
    @settings(max_examples=examples, **options)
    @given(damages(TOKENS))
    def check(damage):
        fault = first_fault(program, damaged_lines(damage))
        assert fault is None, fault

    check()


def test_each_damaged_request_gets_the_one_right_reply(tmp_path, full):
    fuzz(build(FIRMWARE / "harness", tmp_path / "harness"), 1000 if full else QUICK)


@pytest.mark.full
@pytest.mark.parametrize(
    ("sound", "faulty", "complaint"),
    [
        ("length == MAX_LINE_BYTES", "length == MAX_LINE_BYTES + 1", "out of bounds"),
        ("word.length % 2", "word.length % 1", "was answered"),
    ],
)
def test_a_planted_fault_is_found(tmp_path, sound, faulty, complaint):
    wire = shutil.copytree(FIRMWARE / "harness", tmp_path / "faulty") / "wire.c"
    wire.write_text(wire.read_text().replace(sound, faulty))
    program = build(wire.parent, tmp_path / "harness")
    with pytest.raises(AssertionError, match=complaint):
        fuzz(program, QUICK, phases=[Phase.generate], report_multiple_bugs=False)
