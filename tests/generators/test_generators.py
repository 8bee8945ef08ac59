"""The command that writes the generated files, and the examples in their manual."""

import os
import re
import subprocess
import sys

from support import ROOT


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


def test_the_examples_in_the_manual_print_what_it_shows(capsys):
    manual = (ROOT / "docs" / "generators.md").read_text()
    examples = re.findall(r"```python\n(.*?)```.*?```asm\n(.*?)```", manual, re.DOTALL)
    assert len(examples) == 2
    for source, shown in examples:
        exec(source, {})
        assert shown in capsys.readouterr().out
