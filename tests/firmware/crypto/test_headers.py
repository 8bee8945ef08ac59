"""Each header includes what it uses, so that no order of inclusion can break the library."""

import subprocess

import pytest

from curvebench.build.ninja import PROJECT_FLAGS
from curvebench.manifests.boards import find_board
from curvebench.manifests.implementations import built_in_implementations
from curvebench.paths import CRYPTO
from support.boards import ONE_PER_OBJECT_CODE, board_with


def compile_alone(board, headers, *flags):
    command = [board.tool("gcc"), *board.manifest.build.flags, *PROJECT_FLAGS, *flags]
    command += [f"-I{CRYPTO / 'include'}", "-Werror", "-Wno-unused", "-fsyntax-only", "-xc"]
    subprocess.run([*command, *headers], check=True)


def test_public_and_common_headers():
    headers = [*CRYPTO.glob("*.h"), *CRYPTO.glob("include/*/*.h"), *CRYPTO.glob("common/*.h")]
    compile_alone(find_board(board_with("cortex-m")), headers)


@pytest.mark.parametrize(
    "back_end",
    [each for each in built_in_implementations() if any(each.directory.parent.glob("*.h"))],
    ids=lambda each: f"{each.directory.parent.name}-{each.name}",
)
def test_a_familys_headers(back_end):
    board = next(
        board
        for board in map(find_board, ONE_PER_OBJECT_CODE)
        if not back_end.missing_features(board)
    )
    own, family = back_end.directory, back_end.directory.parent
    headers = {path for place in (family, family / "portable", own) for path in place.glob("*.h")}
    compile_alone(board, headers, f"-I{own}", '-DCURVE_PARAMETERS="p256_parameters.h"')


@pytest.mark.parametrize("scheme", ["ed25519", "schnorrq"])
def test_the_inline_function_finds_the_public_half_of_a_key(scheme, tmp_path):
    source = f"""
        #include <curvebench/{scheme}.h>
        cb_{scheme}_key key;
        int main(void) {{ return cb_{scheme}_key_public(&key) - (uint8_t *)&key; }}"""
    command = ["gcc", f"-I{CRYPTO / 'include'}", "-xc", "-", "-o", tmp_path / "offset"]
    subprocess.run(command, input=source, text=True, check=True)
    assert subprocess.run([tmp_path / "offset"], check=False).returncode == 32
