"""`curvebench kat` on X25519 vector files, sound and unsound."""

import json
import re

import pytest

from support import curvebench, emulated_port, planted
from support.boards import ONE_PER_PLATFORM
from support.vector_files import acvp

CHOICE = ["--board", "teensy32", "--impl", "portable", *planted("wrong"), "--only", "x25519.*"]
# RFC 7748, section 5.2.
VECTORS = """\
[X25519]

COUNT = 7
Scalar = a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4
U = e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c
Output = c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552

[Iterated]

COUNT = 0
Iterations = 1
Output = 422c8e7a6227d7bca1350b3e2bb7279f7897b87bb6854b783c60e80311ae3079

COUNT = 1
Iterations = 1000000
Output = 7c3911e0ab2586fd864497297e575e6f3bc601c0883c30df5f4dd2d24f665424
"""


@pytest.fixture(scope="module")
def port():
    with emulated_port(*CHOICE, "--no-model") as name:
        yield ["--port", name, "--no-flash"]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "my vectors.rsp"


@pytest.mark.parametrize(
    "saving", [{}, {"newline": "\r\n", "encoding": "utf-8-sig"}, {"encoding": "utf-16"}]
)
def test_a_sound_file_passes_and_the_long_case_is_named(port, file, saving):
    file.write_text(VECTORS, **saving)
    done = curvebench("kat", file, *CHOICE, *port).succeeded()
    assert f"Left out as too long: {file}:14 COUNT = 1 (1000000 iterations)" in done.out
    assert done.line("x25519.shared (portable)")[-2:] == ["2", "0"]


@pytest.mark.parametrize(("value", "case"), [("c3da", ":3 COUNT = 7"), ("422c", ":10 COUNT = 0")])
def test_one_wrong_value_names_its_case(port, file, value, case):
    file.write_text(VECTORS.replace(value, "0000"))
    done = curvebench("kat", file, *CHOICE, *port).failed(1, f"{file}{case}", "1 of 2 cases")
    assert done.line("x25519.shared (portable)")[-2:] == ["1", "1"]


def test_acvp_json_runs_and_what_the_selection_lacks_is_counted(port, file):
    secret, peer, z = re.findall("[0-9a-f]{64}", VECTORS)[:3]
    agreement = {"curve": "Curve25519"}, {"privateIut": secret, "publicServer": peer, "z": z}
    key = {"curve": "ED-25519"}, {"d": secret, "q": peer}
    file.write_text(json.dumps([acvp("XECDH", "SSC", [agreement]), acvp("EDDSA", "keyGen", [key])]))
    done = curvebench("kat", file, *CHOICE, *port).succeeded()
    assert done.line("x25519.shared (portable)")[-2:] == ["1", "0"]
    assert "nothing in this selection ran: 1 for ed25519.keygen" in done.out


def test_the_built_in_cases_catch_a_wrong_implementation(port):
    done = curvebench("kat", *CHOICE, *port).failed(1, "x25519.keygen (wrong)", "RFC 7748 6.1")
    assert done.line("x25519.keygen (portable)")[-1] == "0"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no case"),
        (VECTORS.replace("a546", "a5g6"), ":4: `Scalar` is not whole bytes of hex"),
        (VECTORS.replace("a546", "a5"), ":4: `Scalar` has 31 bytes, not 32"),
        (VECTORS.replace("U = ", "V = "), ":3: this case has no `U`"),
        (VECTORS.replace("U = ", "U "), ":5: expected `Name = value`"),
        (VECTORS.replace("U = ", "Scalar = "), ":5: `Scalar` appears twice"),
        (VECTORS.replace("= 1000000", "= 1e6"), ":15: `Iterations` is not a whole number"),
        (VECTORS.replace("= 1000000", "= 0"), "would test nothing"),
        ("Iterations = 9999\nOutput = " + "0" * 64, "Left out as too long"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(file, text, message):
    file.write_text(text)
    done = curvebench("kat", file, *CHOICE).failed(2)
    assert message in done.out + done.err


def test_a_file_that_cannot_be_read(file):
    curvebench("kat", file).failed(2, "No such file")
    file.write_bytes(b"# fine\n\xff\xd8")
    curvebench("kat", file).failed(2, ":2: this is not UTF-8")


@pytest.mark.parametrize("board", ONE_PER_PLATFORM)
def test_rfc_7748_on_every_back_end(board, public_vectors, file, full):
    """The whole public file where there is one, and otherwise the cases above."""
    file.write_text(VECTORS)
    path = public_vectors / "x25519_rfc7748.rsp" if public_vectors else file
    done = curvebench("kat", path, "--board", board, "--max-calls", 1000 if full else 1).succeeded()
    assert "(1000000 iterations)" in done.out
    assert int(done.line("x25519.shared (portable)")[-2]) >= (7 if public_vectors else 2)
