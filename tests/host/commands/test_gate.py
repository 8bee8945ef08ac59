"""The regression gate of docs/regression-gate.md, and the project's own workflow."""

import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest

from curvebench.paths import cache_dir
from curvebench.toolchain import conda
from support import ROOT, assembly, curvebench, plant

WORKFLOW = re.search(r"```yaml\n(.*?)```", (ROOT / "docs/regression-gate.md").read_text(), re.S)[1]
OURS = sorted(ROOT.glob(".github/workflows/*.yml"))


def copier(nops=20, step="", secret=False, names=("copy",)):
    """Code with only operations of its own: the files and the operations of its manifest."""
    source = assembly(copy=f".rept {nops}; nop; .endr; ldr r2, [r1]; {step}; str r2, [r0]; bx lr")
    inputs = f"[{{ bytes = 4, secret = {str(secret).lower()} }}]"
    lines = [f'{name} = {{ entry = "copy", outputs = [4], inputs = {inputs} }}' for name in names]
    return {"copy.S": source}, "\n".join(lines)


def gate(directory, before, after):
    """Runs the workflow's last step, as GitHub does."""
    for side, code in (("before", before), ("after", after)):
        plant(directory / side / "crypto", *code)
    script = textwrap.dedent(WORKFLOW.partition("- run: |\n")[2])
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    return subprocess.run(
        ["bash", "-e", "-c", script],
        cwd=directory,
        env=os.environ | {"BOARD": "teensy32", "PATH": path},
        capture_output=True,
        text=True,
    )


@pytest.mark.full
@pytest.mark.parametrize("secret", [False, True])
def test_the_manuals_gate_passes_faster_code_and_a_new_row(tmp_path, secret):
    done = gate(tmp_path, copier(secret=secret), copier(19, secret=secret, names=("copy", "new")))
    assert done.returncode == 0, done.stderr
    assert "Only in the new run" in done.stdout


@pytest.mark.full
@pytest.mark.parametrize(
    ("after", "finding"),
    [
        (copier(21), "copy, crypto: median grew by"),
        (copier(19, "mvns r2, r2"), "Outputs changed: teensy32"),
        (copier(names=("renamed",)), "Only in the old run: teensy32"),
        (copier(10, "cbz r2, 1f; nop; nop; 1:", secret=True), "branch leak"),
    ],
    ids=["slower", "other outputs", "vanished", "leaky"],
)
def test_the_manuals_gate_fails_on_a_planted_regression(tmp_path, after, finding):
    done = gate(tmp_path, copier(), after)
    assert done.returncode == 1, done.stderr
    assert finding in done.stderr


@pytest.mark.full
def test_the_manuals_gate_fails_on_a_fault_that_only_a_known_answer_shows(tmp_path):
    """Random states never start with SHA-256's first initial word."""

    def hasher(fault):
        source = f"""
            #define cb_sha256_block real
            #include "{ROOT}/firmware/crypto/hash/portable/sha256_block.c"
            #include "{ROOT}/firmware/crypto/hash/sha256_constants.h"
            void block(uint32_t *state, const uint8_t *data) {{
                uint32_t wrong = state[0] == 0x6a09e667;
                real(state, data);
                state[0] ^= wrong * {fault};
            }}"""
        return {"block.c": source}, '"sha256.block" = "block"'

    done = gate(tmp_path, hasher(0), hasher(1))
    assert (tmp_path / "after.json").exists(), done.stderr
    assert done.returncode == 1
    assert '"abc"' in done.stderr


def test_without_the_built_in_code_only_the_users_is_listed(tmp_path):
    mine = plant(tmp_path, {"f.c": ""}, '"x25519.shared" = "f"', name="portable")
    listed = curvebench("list", "--impl-dir", mine, "--no-built-in").succeeded().out
    assert listed.partition("Implementations and +variants")[2].split() == [
        "x25519.shared",
        "portable",
    ]
    curvebench("bench", "--no-built-in").failed(2, "goes with --impl-dir")


@pytest.fixture(scope="module")
def actionlint():
    """The one on PATH, or conda-forge's, since Debian has none."""
    program = Path(shutil.which("actionlint") or cache_dir() / "actionlint" / "bin" / "actionlint")
    if not program.exists():
        conda.install("actionlint", program.parents[1])
    return lambda text: subprocess.run([program, "-"], input=text, capture_output=True, text=True)


@pytest.mark.full
@pytest.mark.parametrize(
    "text", [WORKFLOW, *map(Path.read_text, OURS)], ids=["manual", *(path.name for path in OURS)]
)
def test_a_workflow_is_clean_under_actionlint(actionlint, text):
    clean = actionlint(text)
    assert (clean.returncode, clean.stdout) == (0, "")
    assert 'unexpected key "runs_on"' in actionlint(text.replace("runs-on", "runs_on")).stdout
