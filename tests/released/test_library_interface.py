"""A C program written against the release's headers still compiles and links."""

import re
import shutil
import subprocess

import pytest

from curvebench.manifests.boards import find_board
from curvebench.paths import CRYPTO
from support import curvebench
from support.boards import ONE_PER_OBJECT_CODE, board_with
from support.released import INTERFACE, RELEASE

DECLARATIONS = (RELEASE / "declarations.h").read_text()
HEADERS = re.findall(r"^/\* (\w+\.h) \*/", DECLARATIONS, re.M)
FUNCTIONS = re.findall(r"^(?!typedef)\w.*?\b(cb_\w+)\(", DECLARATIONS, re.M)
# The functions are used first, so that only the present headers can have declared them.
PROGRAM = f"""
{"".join(f"#include <curvebench/{name}>{chr(10)}" for name in HEADERS)}
typedef void (*function)(void);
function used[] = {{{", ".join(f"(function){name}" for name in FUNCTIONS)}}};
#ifndef __cplusplus
#include "declarations.h"
#endif
"""


def complaints(name, directory, include=CRYPTO / "include", language="c"):
    board = find_board(name)
    library = curvebench("build", "--lib", "--board", name).succeeded().out.strip()
    (directory / "program").write_text(PROGRAM)
    command = [board.tool("gcc"), *board.manifest.build.flags, *board.manifest.build.link_flags]
    command += [
        "-Wall",
        "-Werror",
        f"-I{include}",
        f"-I{RELEASE}",
        "-nostartfiles",
        "-Wl,--entry=0",
    ]
    command += ["-x", language, "program", "-x", "none", library]
    done = subprocess.run(command, cwd=directory, capture_output=True, text=True)
    return done.stderr if done.returncode else ""


@pytest.mark.parametrize("board", ONE_PER_OBJECT_CODE)
def test_a_program_that_uses_every_function_links(board, tmp_path):
    assert complaints(board, tmp_path) == ""


def test_it_links_as_cpp(tmp_path):
    assert complaints(board_with("cortex-m"), tmp_path, language="c++") == ""


@pytest.mark.parametrize(
    ("header", "sound", "broken", "complaint"),
    [
        ("sha2.h", "cb_sha384(", "cb_sha_384(", "undeclared"),
        ("sha2.h", "void cb_sha256(", "int cb_sha256(", "conflicting types"),
        ("nist.h", "compressed[33]", "compressed[34]", "mismatched bound"),
        ("drbg.h", "STUCK = -5", "STUCK = -7", "static assertion failed"),
        ("x25519.h", "int cb_x25519(", "#define cb_x25519 cb_gone\nint cb_x25519(", "undefined"),
    ],
)
def test_a_planted_change_of_a_header_is_caught(tmp_path, header, sound, broken, complaint):
    include = shutil.copytree(CRYPTO / "include", tmp_path / "include")
    path = include / "curvebench" / header
    path.write_text(path.read_text().replace(sound, broken))
    assert complaint in complaints(board_with("cortex-m"), tmp_path, include)


def unread_macros(source):
    conditions = re.findall(r"^\s*#\s*(?:el)?if.*", source.replace("\\\n", ""), re.M)
    return set(INTERFACE["macros"]) - set(re.findall(r"\w+", " ".join(conditions)))


def test_the_library_still_asks_about_each_build_macro():
    source = "\n".join(path.read_text() for path in CRYPTO.rglob("*.*"))
    assert unread_macros(source) == set()
    assert unread_macros(source.replace("CB_SMALL", "CB_SMALLER")) == {"CB_SMALL"}
