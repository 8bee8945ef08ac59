"""`curvebench prove`, and the rule that each routine of our assembly has a claim."""

import shutil
import subprocess
import sys

import pytest

from curvebench.build.library import build_library
from curvebench.commands import prove
from curvebench.manifests import implementations
from curvebench.manifests.boards import find_board
from curvebench.paths import CRYPTO
from curvebench.proof.builds import claims_of
from curvebench.proof.execution.program import Program
from curvebench.proof.prover import Prover
from curvebench.run.selection import Selection
from support import assembly, curvebench, planted
from support.boards import ONE_PER_OBJECT_CODE, TUNED
from support.proofs import A9, M4, built, own


def test_it_proves_the_routines_that_are_named():
    done = curvebench(
        "prove", "--board", M4, "--board", A9, "--impl", "umaal", "--routine", "cb_fp_*"
    )
    assert done.succeeded().out.splitlines() == [
        f"{M4}, fourq/umaal, speed: 2 of 2 claims proved",
        f"{A9}, fourq/umaal, speed: 2 of 2 claims proved (2 on the same bytes as above)",
        "Different proofs: 2. Claims not proved: 0.",
    ]


def test_only_chooses_the_routines_that_an_operation_links():
    done = curvebench("prove", "--board", M4, "--impl", "umaal", "--only", "f25519.mul", "--list")
    assert done.succeeded().out == "cb_f25519_mul\n"


def test_it_says_what_has_no_claim():
    done = curvebench("prove", "--board", M4, "--impl", "thumb2").succeeded()
    assert "Not claimed: cb_sha256_block: SHA-2 is only tested" in done.out


def test_a_selection_without_claims_is_bad_usage(tmp_path):
    curvebench("prove", "--impl", "portable").failed(2, "no claim about this selection")
    curvebench("prove", *planted("wrong")).failed(2, "has no claims.toml")
    options = "prove", "--board", M4, "--impl", "umaal"
    curvebench(*options, "--routine", "cb_fp_mull").failed(2, "did you mean cb_fp_mul?")
    claims = (CRYPTO / "fourq/umaal/claims.toml").read_text()
    directory = own(tmp_path, claims, cb_fp_mul="bx lr")
    done = curvebench("prove", "--board", M4, "--no-built-in", "--impl-dir", directory)
    done.failed(2, "no function is called 'cb_fourq_add'")


def test_a_new_routine_without_a_claim_fails(tmp_path, monkeypatch):
    crypto = shutil.copytree(CRYPTO, tmp_path / "crypto")
    monkeypatch.setattr(implementations, "CRYPTO", crypto)
    options = "prove", "--board", M4, "--impl", "thumb2", "--list"
    curvebench(*options).succeeded()
    (crypto / "hash/thumb2/sha256_block.S").write_text(assembly(cb_new="bx lr"))
    assert "NO CLAIM for cb_new" in curvebench(*options).failed(1, "a routine has no claim").out
    (crypto / "hash/thumb2/claims.toml").unlink()
    assert "NO CLAIM for cb_sha512_block" in curvebench(*options).failed(1).out


def test_without_its_packages_it_says_how_to_get_them(monkeypatch):
    monkeypatch.setitem(prove._PACKAGES, "no_such_module", "a-solver")
    curvebench("prove").failed(3, "proofs need a-solver", "[prove]")


def modules_after(statement):
    script = f"import sys; {statement}; print(*sys.modules)"
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    return {name.partition(".")[0] for name in done.stdout.split()}


def test_the_other_commands_need_none_of_its_packages():
    assert not modules_after("import curvebench.commands.cli") & prove._PACKAGES.keys()


def test_the_prover_imports_nothing_from_the_generators():
    modules = modules_after("import curvebench.proof.builds, curvebench.proof.prover")
    assert modules >= prove._PACKAGES.keys()
    assert "generators" not in modules


@pytest.mark.full
def test_every_claim_is_proved_and_used_and_every_helper_is_reached():
    boards = ONE_PER_OBJECT_CODE + TUNED
    selection = Selection(boards=boards, variants=["all"], opts=["speed", "size", "tiny"])
    builds, prover = list(prove._builds(selection)), Prover()
    used, helpers, reached = set(), set(), set()
    for build in builds:
        assert build.unclaimed == []
        helpers.update(build.helpers)
        for claim in build.claims:
            verdict, is_new = prover.prove(claim, build.program)
            assert verdict.failure == ""
            used.add(claim)
            starts = {build.program.entry(name): name for name in build.helpers}
            reached.update(starts[at] for at in starts if is_new and at in verdict.trace.code)
    assert reached == helpers
    files = [claims_of(each) for each in selection.implementations() if each.variant == "default"]
    assert len(used) == sum(len(file.claims) for file in files if file)


@pytest.mark.full
@pytest.mark.parametrize(
    ("board", "back_ends"),
    [
        (M4, ["curve25519/umaal", "fourq/umaal"]),
        (A9, ["curve25519/neon", "fourq/neon"]),
    ],
)
def test_the_claims_hold_in_a_program_that_links_the_whole_library(tmp_path, board, back_ends):
    """Where the routines lie among the C, and the linker may have put veneers."""
    chosen, path = find_board(board), tmp_path / "all.elf"
    whole = ["-Wl,--whole-archive", build_library(chosen, "speed"), "-Wl,--no-whole-archive"]
    link = [chosen.tool("gcc"), *chosen.manifest.build.flags, "-nostartfiles", "-Wl,--entry=0"]
    subprocess.run([*link, *whole, "-o", path], check=True)
    program, prover = Program.read(path), Prover()
    for claim in (claim for where in back_ends for claim in built(where, board).claims):
        assert prover.prove(claim, program)[0].failure == ""
