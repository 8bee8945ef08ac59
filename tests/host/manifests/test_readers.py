"""The files that users bring: as other people save them, damaged, and too large."""

import hashlib
import json
import re

import pytest
from hypothesis import given, settings

from curvebench.errors import UsageError
from curvebench.families import OPERATIONS
from curvebench.families.vector_files import read_trials
from curvebench.manifests.implementations import load_implementation
from curvebench.operation import Answer
from curvebench.results.format import read_run
from support import curvebench
from support.damage import damages
from support.vector_files import acvp, hash_drbg, validity_file

SEED = "4ccd089b28ff96da9db6c346ec114e0f5b8a319f35aba624da8cf6ed4fb8a6fb"  # RFC 8032 7.1, test 2
KEY = "3d4017c3e843895a92b70aa74d1b7ebc9c982ccf2ec4968cc0cd55f12af4660c"
SIGNATURE = OPERATIONS["ed25519.sign"].known[0].answer.outputs[0].hex()
SIGN_INPUT = f"{SEED}{KEY}:{KEY}:72:{SIGNATURE}72:\n" * 2
RETURNED = hash_drbg(bytes.fromhex(SEED + KEY), [(None, b""), (None, b"\xab")], 128)
RESPONSES = f"""\
[X25519]
COUNT = 0
Scalar = {SEED}
U = {KEY}
Output = {SEED}

[FixedBase]
COUNT = 0
k = {KEY}
Q = {SIGNATURE}

[L = 32]
Len = 8
Msg = d3
MD = {hashlib.sha256(bytes([0xD3])).hexdigest()}

[SHA-256]
COUNT = 0
EntropyInput = {SEED}
Nonce = {KEY}
PersonalizationString =
AdditionalInput =
AdditionalInput = ab
ReturnedBits = {RETURNED.hex()}
"""
SIGNING = {"curve": "ED-25519", "d": SEED, "q": KEY}, {"message": "72", "signature": SIGNATURE}
MANIFEST = """\
name = "mine"
licence = "MIT"
secret_addresses = false
# requires = []
requires = ["umaal"]
sources = [
    "*.c",
]

[operations]
"x25519.shared" = { entry = "f", returns_status = false }
own = { entry = "g", outputs = [4], inputs = [{ bytes = 4, secret = true }] }

[variants.fast]
flags = ["-O3"]
operations = ["own"]
"""
ROW = {"board": "stm32f401", "clock_mhz": 24, "op": "x25519.shared", "impl": "one"}
ROW |= {"variant": "default", "opt": "speed", "source": "model", "unit": "cycles", "median": 7}
ROW |= {"samples": [7], "instructions": 5, "stack_bytes": 4, "flash_bytes": 2}
ROW |= {"secret_addresses": False}
IMAGE = {"board": "stm32f401", "clock_mhz": 24, "hash": SEED}
RUN = {"format": 1, "context": {"images": [IMAGE]}, "results": [ROW, ROW | {"impl": "two"}]}
RESULT = json.dumps(RUN, indent=1)


class Recorder:
    """Stands where the target would, and notes what a trial sends and expects."""

    def __init__(self):
        self.seen = []

    def answer(self, inputs):
        self.seen.append(inputs)
        return Answer((bytes(32),))

    def mismatch(self, _, expected):
        self.seen.append(expected)


def vectors_in(path):
    recorder = Recorder()
    for trial in read_trials(path):
        if trial.calls < 10:
            trial.run(recorder)
    return recorder.seen


FORMATS = {
    "rsp": (RESPONSES, vectors_in),
    "sign.input": (SIGN_INPUT, vectors_in),
    "fax": (validity_file(), vectors_in),
    "acvp": (json.dumps(acvp("EDDSA", "sigGen", [SIGNING]), indent=1), vectors_in),
    "manifest": (MANIFEST, load_implementation),
    "result": (RESULT, read_run),
}
SAVINGS = {
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "upper-case hex": lambda text: re.sub(
        r"\b[0-9a-f]{32,}", lambda h: h[0].upper(), text
    ).encode(),
    "wide": lambda text: re.sub(r"[=:]", r" \t\g<0>  ", text).replace("\n", " \n\t").encode(),
    "tight": lambda text: re.sub(r" ?([=:]) ?", r"\1", text).strip().encode(),
    "blank lines": lambda text: ("\n" + text).replace("\n", "\n \n").encode(),
    "title": lambda text: f"Données d'essai, rev. 2 (draft)\n=====\n\n{text}".encode(),
}


@pytest.fixture
def file(tmp_path):
    (tmp_path / "f.c").touch()
    return tmp_path / "HMAC copy (2).txt"


@pytest.mark.parametrize("saving", SAVINGS)
@pytest.mark.parametrize("form", FORMATS)
def test_a_file_reads_the_same_however_it_was_saved(file, form, saving):
    text, read = FORMATS[form]
    file.write_text(text)
    plain = read(file)
    assert plain
    file.write_bytes(SAVINGS[saving](text))
    assert read(file) == plain


@pytest.mark.parametrize(
    ("form", "sound", "broken", "message"),
    [
        ("manifest", '"umaal"', '"umal"', ": requires: "),
        ("manifest", '"*.c"', '"*.S"', ": sources: nothing matches"),
        ("manifest", 'name = "', 'name "', ":1: this is not TOML"),
        ("manifest", "bytes = 4", "bytes = 0", ": operations.own.inputs.0.bytes: "),
        ("manifest", "x25519.shared", "x25519.shard", ": operations.x25519.shard: "),
        ("manifest", "flags", "flag", ": variants.fast.flag: unknown key"),
        ("manifest", '["own"]', '["owns"]', ": variants.fast: "),
        ("manifest", '"MIT"', '"MIT"\nlicence = "GPL"', ":3: this is not TOML"),
        ("result", '"two"', "2", ": results.1.impl: "),
        ("result", '"impl": "two",', "", ": results.1.impl: Field required"),
        ("result", '"two"', '"one"', ": results.1: two rows"),
        ("result", '"two"', '"two", "median": 1', ": results.1: the key 'median' appears twice"),
        ("result", '"two"', r'"\ud800"', ": results.1.impl: this string holds half"),
        ("sign.input", ":72:", ":7:", ":1: expected four fields"),
        ("rsp", "Msg = d3", "Msg = d3\nMsg = d4", ":15: `Msg` appears twice"),
    ],
)
def test_a_broken_file_is_refused_with_its_key_or_line(file, form, sound, broken, message):
    text, read = FORMATS[form]
    file.write_text(text.replace(sound, broken, 1))
    with pytest.raises(UsageError, match=re.escape(f"{file}{message}")):
        read(file)


@pytest.mark.parametrize(
    ("form", "make", "message"),
    [
        ("rsp", lambda: "#" * (16 << 20) + "\n", "limit of 16 MiB"),
        ("rsp", lambda: "COUNT = 0\n" * 10**6, ":20001: more than 20,000 cases"),
        ("rsp", lambda: "[a]\n" * 10**6, ":65: more than 64 sections"),
        ("rsp", lambda: "".join(f"a{n} = 0\n" for n in range(10**5)), ":65: more than 64 fields"),
        ("sign.input", lambda: SIGN_INPUT * 10_001, ":20001: more than 20,000 cases"),
        ("manifest", lambda: MANIFEST + "#" * (1 << 20), "limit of 1 MiB"),
        ("result", lambda: RESULT + " " * (64 << 20), "limit of 64 MiB"),
    ],
)
def test_a_file_past_a_limit_is_refused(file, form, make, message):
    file.write_text(make())
    with pytest.raises(UsageError, match=message):
        FORMATS[form][1](file)


TOKENS = rb'[ ] { } = : , " # . * ** / \ \u0000 \ud800 -1 0 1e999 NaN null true [] {} ""'.split()
TOKENS += [b"\n", b"\0", b"9" * 5000, "\u0661\u00a0\u2028".encode()]


@pytest.mark.parametrize("form", FORMATS)
def test_a_damaged_file_is_read_or_refused_by_name(file, form, full):
    (text, read), refused = FORMATS[form], []

    @settings(max_examples=2000 if full else 400)
    @given(damages(TOKENS))
    def check(damage):
        file.write_bytes(damage(text.encode()))
        try:
            read(file)
        except UsageError as error:
            refused.append(str(error))
            assert refused[-1].startswith(str(file))
        else:
            if form == "result":
                assert curvebench("tables", file).code in (0, 2)
                assert curvebench("compare", file, file).code in (0, 2)

    check()
    assert refused
