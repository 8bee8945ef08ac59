"""`curvebench ct` finds planted leaks on every platform, and none in the library."""

import fnmatch
import re

import pytest

from curvebench.analysis.ct import secrets_for
from curvebench.families import OPERATIONS, of_tier
from curvebench.manifests.boards import find_board
from curvebench.manifests.implementations import built_in_implementations
from curvebench.operation import Tier
from curvebench.run.subject import Sampling
from support import PLANTED, curvebench, plant, planted
from support.boards import ONE_PER_OBJECT_CODE, ONE_PER_PLATFORM, TUNED

MAIN_WITH_SECRETS = [name for name in of_tier(Tier.MAIN) if OPERATIONS[name].secret_bytes(32)]
FOUR_SECRETS = ("-n", 1, "--bits", 1)


@pytest.fixture(scope="module", params=ONE_PER_PLATFORM)
def leaky(request):
    options = ["--board", request.param, *planted("leaky"), "--variant", "all"]
    return curvebench("ct", *options, "-n", 2, "--bits", 8).failed(1)


def finding(done, subject):
    (found,) = re.findall(rf"^{re.escape(subject)} on \w+: (.*)", done.err, re.MULTILINE)
    return found


@pytest.mark.parametrize(
    ("function", "kind"),
    [
        ("branch", "branch leak in"),
        ("rare_branch", "branch leak in"),
        ("computed_jump", "branch leak in"),
        ("leak_when_refusing", "branch leak in"),
        ("lookup", "address leak ("),
        ("conditional_load", "branch leak, by a conditional load or store, in"),
        ("division", "variable-time instruction `"),
        ("wide_product", "64-bit multiplication of a secret, `madd x2"),
    ],
)
def test_a_leak_is_named_with_its_function_and_line(leaky, function, kind):
    if function == ("conditional_load" if "imx8m" in leaky.out else "wide_product"):
        assert leaky.line(f" {function} (leaky)")  # this instruction set has none to plant
        return
    message = finding(leaky, f"{function} (leaky)")
    assert message.startswith(kind)
    file, line = re.search(rf" in {function} \(tests/planted/(\S+):(\d+),", message).groups()
    assert (PLANTED / file).read_text().splitlines()[int(line) - 1].endswith(f" leak: {function}")
    assert f" {function} (leaky) " not in leaky.out


def test_the_secrets_that_differ_are_named(leaky):
    assert finding(leaky, "rare_branch (leaky)").endswith("random secret 1 and only bit 31 set")


@pytest.mark.parametrize("function", ["refuse_zero", "select", "public_branch", "narrow_product"])
def test_what_is_public_is_no_leak(leaky, function):
    assert leaky.line(f" {function} (leaky)")[-3:] == ["same", "same", "12"]


def test_declared_secret_addresses_are_held_to_the_branch_check_only(leaky):
    assert "declared" in leaky.line("lookup (leaky+tables)")
    assert finding(leaky, "branch (leaky+tables)").startswith("branch leak")


def test_an_operation_named_vartime_is_left_out(leaky):
    (mention,) = [line for line in (leaky.out + leaky.err).splitlines() if "branch_vartime" in line]
    assert mention.startswith("Left out, having no secret input, or `vartime` in its name: ")


def test_the_secrets_cover_the_extremes_and_every_bit():
    secrets = [s for _, s in secrets_for(OPERATIONS["x25519.shared"], Sampling(samples=3), 999)]
    singles = {(1 << bit).to_bytes(32, "little") for bit in range(256)}
    assert len(set(secrets)) == len(secrets) == 3 + 2 + 256
    assert singles | {bytes(32), b"\xff" * 32} <= set(secrets)


@pytest.mark.parametrize("name", [n for n in MAIN_WITH_SECRETS if OPERATIONS[n].outputs])
def test_no_two_secrets_are_one_after_clamping_or_reduction(name):
    """A product is zero with any single bit, so there the operands must differ, not the answers."""
    operation, sampling = OPERATIONS[name], Sampling(samples=1)
    secrets = [secret for _, secret in secrets_for(operation, sampling, 12)]
    calls = [operation.sample(sampling.random(operation), 32, secret) for secret in secrets]
    in_field = operation.outputs[0].element
    assert len({each if in_field else operation.oracle(*each) for each in calls}) == 3 + 12


def test_a_wrong_answer_is_no_pass_and_names_the_build():
    done = curvebench("ct", "--board", "zynq7000", *planted("wrong"), "--opt", "size")
    done.failed(1, "x25519.keygen (wrong, size) on zynq7000: wrong answer")


def passes(board, *options, only=("*",), **environment):
    choice = [word for pattern in only for word in ("--only", pattern)]
    return curvebench("ct", "--board", board, *choice, *options, **environment).succeeded()


def back_ends(board):
    """Those that the board runs, and no earlier board of its instruction set does."""

    def run_by(each):
        return [e for e in built_in_implementations() if not e.missing_features(each)]

    *earlier, this = map(find_board, ONE_PER_PLATFORM[: ONE_PER_PLATFORM.index(board) + 1])
    alike = [each for each in earlier if each.tool("gcc") == this.tool("gcc")]
    done = {each.name for other in alike for each in run_by(other)}
    return [each for each in run_by(this) if each.name not in done]


def rows_for(board, patterns):
    return [
        (operation, each.name)
        for each in back_ends(board)
        for operation in each.operations
        if any(fnmatch.fnmatchcase(operation, pattern) for pattern in patterns)
    ]


def passes_with_four_secrets(board, patterns, **environment):
    rows = rows_for(board, patterns)
    impls = [word for name in sorted({name for _, name in rows}) for word in ("--impl", name)]
    only = sorted({operation for operation, _ in rows})
    done = passes(board, *impls, *FOUR_SECRETS, only=only, **environment)
    assert {done.line(f" {operation} ({name}) ")[-1] for operation, name in rows} == {"4"}


def test_the_boards_share_out_every_main_operation_of_every_back_end():
    rows = {row for board in ONE_PER_PLATFORM for row in rows_for(board, MAIN_WITH_SECRETS)}
    offered = {(op, each.name) for each in built_in_implementations() for op in each.operations}
    assert rows == {(op, name) for op, name in offered if op in MAIN_WITH_SECRETS}
    assert {op for op, _ in rows} == set(MAIN_WITH_SECRETS)


@pytest.mark.sample
@pytest.mark.parametrize("board", ONE_PER_PLATFORM)
def test_every_main_operation_with_secrets_is_constant_time(board):
    passes_with_four_secrets(board, [*MAIN_WITH_SECRETS, "*25519.s*", "p256.sign_*", "p*.point_*"])


@pytest.mark.sample
def test_a_sample_of_clangs_code_is_constant_time():
    only = ["x25519.shared", "ed25519.sign", "fourq.shared", "p256.sign"]
    passes_with_four_secrets("stm32f401", only, CURVEBENCH_CLANG="clang")


def test_a_leak_that_only_clang_compiles_is_found(tmp_path):
    source = """void f(volatile char *out, const char *in) {
        #ifdef __clang__
        if (in[0]) out[1] = 1;
        #endif
        out[0] = in[0];
    }"""
    operation = 'f = { entry = "f", outputs = [4], inputs = [{ bytes = 4, secret = true }] }'
    mine = plant(tmp_path / "mine", {"f.c": source}, operation)
    command = ["ct", "--board", "stm32f401", "--impl-dir", mine, "--no-built-in", *FOUR_SECRETS]
    curvebench(*command, CURVEBENCH_CLANG="clang").failed(1, "branch leak")


@pytest.mark.full
@pytest.mark.parametrize("opt", ["speed", "size", "tiny"])
@pytest.mark.parametrize("board", ONE_PER_PLATFORM)
def test_all_of_clangs_code_is_constant_time(board, opt):
    done = passes(board, *FOUR_SECRETS, "--variant", "all", "--opt", opt, CURVEBENCH_CLANG="clang")
    assert "p521.ecdh (portable" in done.out


@pytest.mark.full
@pytest.mark.parametrize("opt", ["speed", "size", "tiny"])
@pytest.mark.parametrize("board", ONE_PER_OBJECT_CODE + TUNED)
def test_every_operation_and_variant_is_constant_time(board, opt):
    done = passes(board, *FOUR_SECRETS, "--variant", "all", "--opt", opt)
    assert "p521.ecdh (portable" in done.out


@pytest.mark.full
@pytest.mark.parametrize(
    ("board", "name", "only"),
    [
        ("stm32f401", "umaal", "x25519.shared"),
        ("stm32f401", "umaal", "ed25519.sign"),
        ("stm32f401", "umaal", "fourq.shared"),
        ("stm32f401", "umaal", "schnorrq.sign"),
        ("zynq7000", "neon", "x25519.shared"),
        ("zynq7000", "neon", "fourq.shared"),
        ("zynq7000", "neon-dual", "p256.ecdh"),
        ("imx8m", "neon-dual", "p256.sign"),
        ("imx8m", "hybrid", "x25519.shared"),
        ("imx8m", "hybrid", "fourq.shared"),
    ],
)
def test_every_bit_of_a_secret(board, name, only):
    """Each way of recoding a scalar once: the back ends of a family share that."""
    assert int(passes(board, "--impl", name, "--bits", 10**5, only=[only]).line(only)[-1]) > 256
