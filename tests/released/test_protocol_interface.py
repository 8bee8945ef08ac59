"""The firmware answers the release's requests as the release did, perhaps with more keys."""

import re
import shutil
import subprocess

from curvebench.paths import FIRMWARE
from support.released import RELEASE
from support.request_loop import build

CONVERSATION = (RELEASE / "conversation.txt").read_text()
REQUESTS = "".join(re.findall(r"^> (.*\n)", CONVERSATION, re.M))
REPLIES = [line for line in CONVERSATION.splitlines() if not line.startswith(">")]


def says(reply, expected):
    """A `key=` of the expected line stands for any value."""
    words = reply.split()
    keys = [word.partition("=")[0] + "=" for word in words if "=" in word]
    return words[0] == expected.split()[0] and set(expected.split()) <= {*words, *keys}


def changed_replies(harness, directory):
    program = build(harness, directory / "program")
    replies = subprocess.check_output([program], input=REQUESTS, text=True).strip().splitlines()
    return [then for now, then in zip(replies, REPLIES, strict=True) if not says(now, then)]


def test_each_request_gets_the_reply_that_it_got(tmp_path):
    assert changed_replies(FIRMWARE / "harness", tmp_path) == []


def test_a_renamed_request_and_a_renamed_key_are_caught(tmp_path):
    harness = shutil.copytree(FIRMWARE / "harness", tmp_path / "harness")
    for path in harness.glob("*.c"):
        path.write_text(path.read_text().replace('"time"', '"clock"').replace("passed", "good"))
    assert changed_replies(harness, tmp_path) == [
        "ok passed=1 failed=0",
        "ok status=00000000 count=0 stack=0 out=01020304",
    ]
