"""ECDH, ECDSA and the encodings against OpenSSL, and what the functions leave behind."""

import functools
import hashlib
import hmac
from itertools import count, product
from random import Random

import pytest

from curvebench.build.units import build_unit
from curvebench.errors import UsageError
from curvebench.families import OPERATIONS
from curvebench.families.nist.curves import CURVES, P256, P384, P521
from curvebench.families.vector_files import read_trials
from curvebench.manifests.boards import find_board
from generators.nist import curves as generated
from generators.nist.tables import SHAPES, comb_spacing
from support import curvebench
from support.boards import ONE_PER_OBJECT_CODE, board_with
from support.builds import (
    REFUSED,
    Build,
    Subject,
    each_build,
    each_option,
    failed_trials,
    functions_leaving_secrets,
    machine_for,
    oracle_answers,
    run_sanitized,
)
from support.limbs import edgy
from support.machine import Out, Same, back_end

PUBLIC = ["keygen", "ecdh", "mul_vartime", "sign", "sign_rfc6979", "verify"]
PUBLIC += ["validate", "compress", "decompress"]
FILES = {
    "KAS_ECC_CDH_PrimitiveTest.txt": "dIUT =",
    "ecdsa_KeyPair.rsp": "Qx =",
    "ecdsa_PKV.rsp": "Qx =",
    "ecdsa_SigGen.txt": "Qx =",
    "ecdsa_SigVer.rsp": "Qx =",
    "ecdsa_rfc6979.rsp": "Qx =",
}

each_curve = pytest.mark.parametrize("curve", CURVES, ids=lambda curve: curve.name)


def oracle(curve, name, *inputs):
    return OPERATIONS[f"{curve.name}.{name}"].oracle(*inputs)


def curves_for(build):
    """Other compilers and optimisation levels get fewer, as their code can be very slow."""
    return CURVES if not build.flags else [P256] if "-O0" in build.flags else [P256, P521]


def scalars_that_end_in_a_doubling(curve, terms, last):
    """The scalar is a sum of +-2^i for i < terms, and `last` lists the i of the last digit d.
    The last addition has equal points just if k = 2 d mod n."""
    found = []
    for signs in product((1, -1), repeat=len(last)):
        k = 2 * sum(sign << i for sign, i in zip(signs, last, strict=True)) % curve.n
        bits = ((k if k % 2 else k - curve.n) + 2**terms - 1) // 2
        found += [k] * (signs == tuple(2 * (bits >> i & 1) - 1 for i in last))
    return found


def exceptional_for_the_window(curve):
    return scalars_that_end_in_a_doubling(curve, curve.bits, range((curve.bits - 1) % 5 + 1))


def exceptional_for_the_combs(curve):
    found = []
    for blocks, _ in SHAPES[curve.bits]:
        spacing = comb_spacing(generated.CURVES[CURVES.index(curve)], blocks)
        terms = 5 * blocks * spacing
        last = range(terms - 5 * spacing, terms, spacing)
        found += scalars_that_end_in_a_doubling(curve, terms, last)
    return found


def points_from(curve, start):
    return (point for x in count(start) if (point := curve.decode(b"\3" + curve.pack(x))))


def bad_points(curve):
    x, y = next(points_from(curve, 0))
    good, longest = curve.encode((x, y)), 256**curve.size - 1
    pairs = [(x, y ^ 1), (x + 1, y), (0, 0), (x + curve.p, y), (x, longest), (curve.p, curve.p)]
    pairs += [(x, y + curve.p)] * (y + curve.p <= longest)
    return [*map(curve.encode, pairs), *(bytes([tag]) + good[1:] for tag in (0, 2, 6, 7))]


def multiplications(curve, random):
    n, point = curve.n, curve.encode(curve.multiple_of_base(random.randrange(1, curve.n)))
    edges = [0, 1, 2, n - 1, n, n + 1, 256**curve.size - 1]
    for k in map(curve.pack, edges + exceptional_for_the_window(curve)):
        yield from [("ecdh", k, point), ("mul_vartime", k, point)]
    more = [n - 2, n // 2, 2 ** (curve.bits - 1), edgy(random, 17) % n]
    for k in map(curve.pack, edges + more + exceptional_for_the_combs(curve)):
        yield "keygen", k
    yield "ecdh", curve.pack(edgy(random, 17) % n), curve.encode(next(points_from(curve, 0)))


def encodings(curve):
    key, digest, signature = OPERATIONS[f"{curve.name}.verify"].known[0].inputs
    for bad in bad_points(curve):
        yield from [("ecdh", curve.pack(1), bad), ("mul_vartime", curve.pack(1), bad)]
        yield from [("validate", bad), ("compress", bad), ("verify", bad, digest, signature)]
    x, _ = next(points_from(curve, 0))
    lacking = next(x for x in count() if not curve.decode(b"\2" + curve.pack(x)))
    for tag, number in [(2, x), (3, x), (2, lacking), (2, x + curve.p), (0, x), (4, x), (6, x)]:
        yield "decompress", bytes([tag]) + curve.pack(number)
    yield "compress", key


def signatures(curve, random):
    n, d, k = curve.n, curve.pack(random.randrange(1, curve.n)), curve.pack(2)
    key, digest = oracle(curve, "keygen", d).outputs[0], random.randbytes(32)
    for text in (b"", bytes(32), random.randbytes(20), b"\xff" * 64):
        yield "sign", d, text, k
    yield "verify", key, b"\xff" * 64, oracle(curve, "sign", d, b"\xff" * 64, k).outputs[0]
    for text in (digest, random.randbytes(48), b"\xff" * 64, b"", bytes(20), bytes(63)):
        yield "sign_rfc6979", d, text
    for bad in map(curve.pack, (0, n)):
        yield from [("sign", bad, digest, k), ("sign", d, digest, bad)]
        yield "sign_rfc6979", bad, digest
    r, s = curve.unpack(oracle(curve, "sign", d, digest, k).outputs[0])
    yield "sign", curve.pack(-int.from_bytes(digest, "big") * pow(r, -1, n) % n), digest, k  # s = 0
    for pair in [(r, n - s), (r ^ 1, s), (0, s), (r, 0), (n, s), (r, n), (0, 0)]:
        yield "verify", key, digest, curve.pack(*pair)

    # With a digest of 0 and s = r, the sum is the key itself, which can have any x.
    large, small = next(points_from(curve, n + 1)), next(points_from(curve, 1))
    x, wraps = small[0], (curve.p, 2**curve.bits)
    attempts = [(large, large[0] - n, large[0] - n), (large, large[0], large[0] - n)]
    attempts += [(small, x, x + n), *((small, x + w - n, x + w - n) for w in wraps)]
    for point, r, s in attempts:
        yield "verify", curve.encode(point), b"", curve.pack(r, s)


@functools.cache
def requests(curve):
    random = Random(curve.name)
    found = [(name, *OPERATIONS[f"{curve.name}.{name}"].sample(random, 0)) for name in PUBLIC]
    found += [*multiplications(curve, random), *encodings(curve), *signatures(curve, random)]
    return [(request, oracle(curve, *request)) for request in found]


@each_curve
def test_the_cases_are_both_accepted_and_refused(curve):
    verdicts = {(request[0], answer.accepted) for request, answer in requests(curve)}
    assert verdicts == set(product(PUBLIC, (True, False)))


def test_some_scalars_are_exceptional():
    assert [len(exceptional_for_the_window(curve)) for curve in CURVES] == [0, 2, 0]
    assert any(map(exceptional_for_the_combs, CURVES))


@each_option("nist")
def test_against_the_oracle(build):
    for curve in curves_for(build):
        subjects = {name: Subject(build, f"{curve.name}.{name}") for name in PUBLIC}
        cases = requests(curve)[: len(PUBLIC) if build.flags else None]
        for index, ((name, *inputs), expected) in enumerate(cases):
            got = subjects[name].call(inputs, misalign=index % 4).answer
            assert got == expected, (curve.name, name, [each.hex() for each in inputs])


@each_build("nist")
@each_curve
def test_verification_that_meets_equal_and_opposite_points(build, curve):
    """Signatures made to have chosen multipliers u of G and v of the key [d] G. Their digests
    have the length of a scalar, which for P-521 is cut by seven bits."""
    machine, n = machine_for(build), curve.n
    for u, v, d in [(1, 1, 1), (2**20, 2**20 + 1, 1), (2**20 + 1, 2**20, n - 1), (3, 3, n - 1)]:
        k = (u + v * d) % n
        r = curve.multiple_of_base(k or 6)[0] % n
        s = r * pow(v, -1, n) % n
        digest = curve.pack(u * s % n << 8 * curve.size - curve.bits)
        key = curve.encode(curve.multiple_of_base(d))
        machine.call(f"cb_{curve.name}_verify", key, digest, len(digest), curve.pack(r, s))
        assert machine.status == (0 if k else REFUSED)


@pytest.mark.parametrize("name", ["sha256", "sha384", "sha512"])
def test_later_candidates_for_a_nonce(name):
    """No known digest makes the first one fail, so this follows RFC 6979, 3.2 with hmac."""
    machine, size, seed = machine_for(Build("nist")), hashlib.new(name).digest_size, b"seed" * 33
    key, value = bytes(size), b"\1" * size
    for tag in (b"\0", b"\1"):
        key = hmac.digest(key, value + tag + seed, name)
        value = hmac.digest(key, value, name)
    state, _ = machine.call("cb_rfc6979_start", Out(144), size, seed, len(seed))
    for _ in range(3):
        expected = b""
        while len(expected) < 66:
            expected += (value := hmac.digest(key, value, name))
        state, candidate = machine.call("cb_rfc6979_next", state, Out(66), 66)
        assert candidate == expected[:66]
        key = hmac.digest(key, value + b"\0", name)
        value = hmac.digest(key, value, name)


@each_build("nist")
def test_outputs_may_overlap_inputs(build):
    machine, k, digest = machine_for(build), P256.pack(77), bytes(range(32))
    point = P256.multiple_of_base(5)
    whole, half, room = P256.encode(point), P256.compress(point), bytes(33)
    for name, call, inputs in [
        ("keygen", (k + room, Same(0)), (k,)),
        ("ecdh", (k, Same(0), whole), (k, whole)),
        ("ecdh", (whole, k, Same(0)), (k, whole)),
        ("mul_vartime", (whole, k, Same(0)), (k, whole)),
        ("sign", (k + room, Same(0), Same(0), 32, Same(0)), (k, k, k)),
        ("sign_rfc6979", (digest + room, k, Same(0), 32), (k, digest)),
        ("compress", (whole, Same(0)), (whole,)),
        ("decompress", (half + room, Same(0)), (half,)),
    ]:
        (expected,) = oracle(P256, name, *inputs).outputs
        assert machine.call(f"cb_p256_{name}", *call)[0].startswith(expected), name


def secret_calls(curve, seed):
    random, name, size = Random(seed), f"cb_{curve.name}", curve.size
    d, k = (curve.pack(random.randrange(1, curve.n)) for _ in range(2))
    yield f"{name}_keygen", Out(1 + 2 * size), d
    yield f"{name}_ecdh", Out(size), d, curve.encode(curve.multiple_of_base(1))
    yield f"{name}_sign", Out(2 * size), d, bytes(32), 32, k
    yield f"{name}_sign_rfc6979", Out(2 * size), d, bytes(64), 64


@each_option("nist")
def test_nothing_secret_is_left_behind(build):
    for curve in curves_for(build):
        calls = functools.partial(secret_calls, curve)
        assert functions_leaving_secrets(machine_for(build), calls) == set()


@pytest.mark.parametrize("flags", [[], pytest.param(["-DCB_SMALL"], marks=pytest.mark.full)])
def test_portable_code_under_sanitizers(flags):
    asked = [(f"{c.name}.{name}", *inputs) for c in CURVES for (name, *inputs), _ in requests(c)]
    assert run_sanitized(["nist"], ["nist.c"], flags, asked) == oracle_answers(asked)


def test_the_budgets_of_flash_and_stack():
    operations = [each for name, each in OPERATIONS.items() if name.startswith("p256.")]
    unit = build_unit(
        find_board(board_with("cortex-m")), back_end("nist", "umaal"), "speed", operations
    )
    assert max(unit.flash_bytes.values()) <= 24 * 1024
    machine = machine_for(Build("nist"))
    for curve, budget in [(P256, 2560), (P521, 8000)]:
        key, digest, signature = OPERATIONS[f"{curve.name}.verify"].known[0].inputs
        verify = f"cb_{curve.name}_verify", key, digest, len(digest), signature
        for call in [*secret_calls(curve, 0), verify]:
            stack, _ = machine.leftovers(*call)
            assert len(stack.lstrip(stack[:1])) <= budget, call[0]


def own_vector_file(directory, wrong=False):
    (x, y), path = P384.multiple_of_base(7), directory / "nist.rsp"
    pair = f"d = {7 + wrong:x}\nQx = {x:x}\nQy = {y:x}\n"
    path.write_text(
        f"[P-384]\n[B.4.2 Key Pair Generation by Testing Candidates]\nN = 2\n{pair}{pair}"
        f"[P-384]\nQx = 1{x:096x}\nQy = {y:x}\nResult = F (1 - Q_x or Q_y out of range)\n"
        f"[K-163]\n{pair}[P-384,SHA-512224]\nMsg = 00\n{pair}"
    )
    return path


def test_a_wrong_case_fails_and_other_curves_are_skipped(tmp_path, capsys):
    path = own_vector_file(tmp_path, wrong=True)
    assert failed_trials(Build("nist"), path) == ([f"{path}:3", f"{path}:7"], 3)
    assert "skipped 2 cases" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("d = 7", "d = seven", ":4: `d` is not a number in hex"),
        ("d = 7", f"d = 1{'0' * 96}", ":3: `d` does not fit 48 bytes"),
        ("Result = F", "Result = P", ":11: `Qx` does not fit 48 bytes"),
        ("Qy =", "Qz =", ":3: this case has no `Qy`"),
    ],
)
def test_bad_vector_files(old, new, complaint, tmp_path):
    path = own_vector_file(tmp_path)
    path.write_text(path.read_text().replace(old, new, 1))
    with pytest.raises(UsageError, match=complaint):
        read_trials(path)


def vector_files(public_vectors, directory):
    """Each with the number of cases that it holds."""
    public = [(public_vectors / name, mark) for name, mark in FILES.items() if public_vectors]
    counts = {path: path.read_text().count(mark) for path, mark in public}
    return {own_vector_file(directory): 3} | counts


@pytest.mark.parametrize("name", ["umaal", pytest.param("portable", marks=pytest.mark.full)])
def test_vector_files(name, public_vectors, tmp_path):
    for path, cases in vector_files(public_vectors, tmp_path).items():
        failed, trials = failed_trials(Build("nist", name=name), path)
        assert (failed, trials >= cases) == ([], True), path
    if public_vectors:
        operations = [t.operation for t in read_trials(public_vectors / "ecdsa_rfc6979.rsp")]
        assert sum(name.endswith("sign_rfc6979") for name in operations) == 18


@pytest.mark.full
@pytest.mark.parametrize("board", ONE_PER_OBJECT_CODE)
def test_vector_files_on_each_board(board, public_vectors, tmp_path):
    """A sample: every case of P-256, and the larger curves' keys."""
    only = ["--only", "p256.*", "--only", "p*.keygen", "--only", "p*.validate"]
    paths = vector_files(public_vectors, tmp_path)
    done = curvebench("kat", *paths, "--board", board, *only).succeeded()
    assert done.line("p384.keygen", "portable")[-1] == "0"
