"""The Thumb compiler's refusals, and the check for stale generated files."""

import os
import subprocess
import sys

import pytest

from generators.asm.instruction import FRAME
from generators.compile.scalar.program import ScalarProgram, words_at
from generators.compile.scalar.spill import spill
from generators.curve25519.field import F25519
from support import ROOT


def test_a_store_over_a_needed_word_is_refused():
    program = ScalarProgram(pointers_may_alias=True)
    result, (first, second) = program.pointer(0), words_at(program.pointer(1), 2)
    program.store(first, result + 4)
    program.store(second, result)
    with pytest.raises(ValueError, match="destroys a word"):
        spill(program, 14)


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [(lambda order: order[1:], "each product once"), (lambda order: order[::-1], "never added")],
)
def test_a_wrong_order_of_products_is_refused(damage, complaint):
    field = F25519(ScalarProgram())
    field.square_order = " ".join(damage(field.square_order.split()))
    with pytest.raises(ValueError, match=complaint):
        field.sqr(field.at(FRAME))


def test_a_stale_file_is_noticed(tmp_path):
    def generate(*options):
        command = [sys.executable, "-m", "generators", "curve25519.tables", "--root", tmp_path]
        environment = os.environ | {"PYTHONPATH": str(ROOT / "host")}
        return subprocess.run(
            [*command, *options], env=environment, capture_output=True, text=True, check=False
        )

    directory = tmp_path / "firmware" / "crypto" / "curve25519"
    directory.mkdir(parents=True)
    assert (generate().returncode, generate("--check").returncode) == (0, 0)
    constants = directory / "constants.c"
    constants.write_text(constants.read_text().replace("0x1", "0x2", 1))
    done = generate("--check")
    assert (done.returncode, done.stdout) == (1, "stale: firmware/crypto/curve25519/constants.c\n")
