"""FourQ's public functions against the big-integer oracle, and what they leave behind."""

import functools
from random import Random

import pytest

from curvebench.families import OPERATIONS
from curvebench.families.fourq.curve import GENERATOR, NEUTRAL, ONE, ORDER, ZERO, D, Fp2, P, Point
from support import curvebench
from support.boards import ONE_PER_OBJECT_CODE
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
from support.limbs import edgy, pack, unpack
from support.machine import Out, Same, back_end

PUBLIC = [name for name in OPERATIONS if name.startswith(("fourq.", "schnorrq."))]
FILES = ("varbase", "fixedbase", "double", "ecdh", "schnorrq", "encoding", "lax")


def oracle(name, *inputs):
    return OPERATIONS[name].oracle(*inputs)


@functools.cache
def odd_points():
    """Points outside the subgroup: of every small order, and with a zero component."""
    found = [
        p
        for y in range(2, 9)
        for part in (y, y << 128, 1 | y << 128, 2 | y << 128)
        if (p := Point.read(pack(part)))
    ]
    order_56 = next(t for p in found if 28 * (t := ORDER * p) != NEUTRAL and 8 * t != NEUTRAL)
    small = [n * order_56 for n in (0, 1, 2, 4, 7, 8, 14, 28)]
    xs = [x for n in range(2, 12) for x in (Fp2(n), Fp2(0, n), Fp2(0, P - n))]
    axes = [Point(x, y) for x in xs if (y := ((ONE + x * x) * (ONE - D * x * x).inverse()).root())]
    return small, found[:4] + axes


def misspelt(data):
    """The same residues, with p or bit 127 added to one component."""
    parts = unpack(data, 16)
    changed = [
        [*parts[:at], part + extra, *parts[at + 1 :]]
        for at, part in enumerate(parts)
        for extra in (P, 2**127)
    ]
    return [pack(*each, size=16) for each in changed if max(each) < 2**128]


@functools.cache
def requests():
    random = Random(1)
    small, large = odd_points()
    found = [(name, *OPERATIONS[name].sample(random, 47 * n)) for name in PUBLIC for n in range(3)]

    point = bytes(random.getrandbits(64) * GENERATOR)
    ks = [0, 1, 2, ORDER - 1, ORDER, ORDER + 1, 2**255, 2**256 - 1, edgy(random), edgy(random)]
    for k, other in zip(map(pack, ks), map(pack, [0, *ks[:0:-1]]), strict=True):
        found += [("fourq.varbase", k, point), ("fourq.fixedbase", k), ("fourq.keygen", k)]
        found += [("fourq.double", k, other, point), ("fourq.shared_uncompressed", k, point)]
    k = random.randbytes(32)
    found += [("fourq.varbase", k, bytes(NEUTRAL)), ("fourq.double", k, k, bytes(NEUTRAL))]
    found.append(("fourq.double", pack(1), pack(ORDER - 1), bytes(GENERATOR)))

    for each in small + large:
        found += [("fourq.varbase_cleared", k, bytes(each)), ("fourq.shared", k, each.compressed())]
        negated = pack(unpack(each.compressed())[0] ^ 2**255)
        found += [
            ("fourq.decompress", d)
            for d in (each.compressed(), negated, *misspelt(each.compressed()))
        ]
        found += [("fourq.compress", data) for data in (bytes(each), *misspelt(bytes(each)))]
    found += [("fourq.decompress", pack(y)) for y in range(2, 12)]
    for name in ("fourq.varbase", "fourq.shared_uncompressed"):
        found += [(name, k, point[:63] + bytes([point[63] ^ 1])), (name, k, bytes(64))]

    key, text, signature = OPERATIONS["schnorrq.verify"].sample(random, 5)
    commitment, (response,) = signature[:32], unpack(signature[32:])
    for forged in (
        commitment + pack(response + ORDER),
        commitment + pack(response ^ 1),
        key + signature[32:],
    ):
        found.append(("schnorrq.verify", key, text, forged))
    found.append(("schnorrq.verify", key, text + b"!", signature))
    for each in small:  # an implementation that skips the check takes some of these
        for commitment in ((5 * GENERATOR).compressed(), bytes(32)):
            found.append(("schnorrq.verify", each.compressed(), text, commitment + pack(5)))
    return [(request, oracle(*request)) for request in found]


def check_against_the_oracle(build, names=PUBLIC):
    subjects = {name: Subject(build, name) for name in names if name in PUBLIC}
    for index, ((name, *inputs), expected) in enumerate(requests()):
        if name in subjects:
            got = subjects[name].call(inputs, misalign=index % 4).answer
            assert got == expected, (name, [each.hex() for each in inputs])


def test_the_cases_are_both_accepted_and_refused():
    verdicts = {(request[0], answer.accepted) for request, answer in requests()}
    refusing = {name for name in PUBLIC if OPERATIONS[name].can_refuse}
    assert {name for name, accepted in verdicts if accepted} == set(PUBLIC)
    assert refusing - {n for n, accepted in verdicts if not accepted} == {
        "fourq.double",
        "fourq.varbase_cleared",
    }


@each_option("fourq")
def test_against_the_oracle(build, full):
    variant = back_end("fourq", build.name).manifest.variants.get(build.variant)
    check_against_the_oracle(build, variant.operations if variant and not full else PUBLIC)


@pytest.mark.parametrize(
    "options",
    [
        pytest.param("COMB_W=5 COMB_V=10 WINDOW_G=2 WINDOW_Q=2"),
        pytest.param("COMB_V=4 WINDOW_G=7 WINDOW_Q=6", marks=pytest.mark.full),
        pytest.param("WINDOW_G=5 WINDOW_Q=3", marks=pytest.mark.full),
    ],
)
def test_other_table_shapes(options):
    flags = " ".join(f"-DCB_FOURQ_{option}" for option in options.split())
    check_against_the_oracle(Build("fourq", flags=flags), ["fourq.fixedbase", "fourq.double"])


@each_build("fourq")
def test_validation_and_points_that_break_the_endomorphisms(build):
    machine, (small, _) = machine_for(build), odd_points()
    for data, status in [(bytes(small[1]), 0), (bytes(GENERATOR), 0), (bytes(ZERO) * 2, REFUSED)]:
        machine.call("cb_fourq_validate", data)
        assert machine.status == status
    order_8 = bytes(small[4])
    for call in [
        ("cb_fourq_mul", pack(3), order_8),
        ("cb_fourq_mul_double", pack(3), pack(3), order_8),
    ]:
        assert (machine.call(call[0], Out(64), *call[1:])[0], machine.status) == (
            bytes(64),
            REFUSED,
        )


@each_build("fourq")
def test_outputs_may_overlap_inputs(build):
    machine, random = machine_for(build), Random(2)
    k, text, point = random.randbytes(32), random.randbytes(64), bytes(GENERATOR)
    pair = k + oracle("schnorrq.keygen", k).outputs[0]
    for call, request in [
        (("cb_fourq_mul", point, k, Same(0)), ("fourq.varbase", k, point)),
        (("cb_fourq_mul_double", point, k, k, Same(0)), ("fourq.double", k, k, point)),
        (("cb_fourq_keygen", k, Same(0)), ("fourq.keygen", k)),
        (("cb_fourq_shared", k, Same(0), pair[32:]), ("fourq.shared", k, pair[32:])),
        (("cb_schnorrq_public_key", k, Same(0)), ("schnorrq.keygen", k)),
        (("cb_schnorrq_sign", text, pair, Same(0), 64), ("schnorrq.sign", pair, text)),
    ]:
        assert machine.call(*call)[0] == oracle(*request).outputs[0], call[0]
    assert machine.call("cb_schnorrq_key_from_seed", k + k, Same(0))[0] == pair


def secret_calls(seed):
    k, point = Random(seed).randbytes(32), bytes(GENERATOR)
    yield "cb_fourq_mul", Out(64), k, point
    yield "cb_fourq_mul_cleared", Out(64), k, point
    yield "cb_fourq_mul_base", Out(64), k
    yield "cb_fourq_keygen", Out(32), k
    yield "cb_fourq_shared", Out(32), k, GENERATOR.compressed()
    yield "cb_fourq_shared_uncompressed", Out(32), k, point
    yield "cb_schnorrq_public_key", Out(32), k
    yield "cb_schnorrq_key_from_seed", Out(64), k
    yield "cb_schnorrq_sign", Out(64), k + k, bytes(300), 300


@each_option("fourq")
def test_nothing_secret_is_left_behind(build):
    assert functions_leaving_secrets(machine_for(build), secret_calls) == set()


@pytest.mark.parametrize(
    "flags", [[], ["-DCB_SMALL"], ["-DCB_FOURQ_COMB_W=5", "-DCB_FOURQ_COMB_V=5"]]
)
def test_portable_code_under_sanitizers(flags):
    asked = [request for request, _ in requests()]
    assert run_sanitized(["fourq"], ["fourq.c"], flags, asked) == oracle_answers(asked)


def own_vector_file(directory, wrong=False):
    k, path = pack(7), directory / "fourq.rsp"
    path.write_text(
        f"[FixedBase]\nCOUNT = 0\nk = {k.hex()}\nQ = {bytes((7 + wrong) * GENERATOR).hex()}\n"
        f"[Encoding]\nCOUNT = 0\nEncoded = {pack(P).hex()}\nFourQlib = P\nStrict = F (y0 = p)\n"
    )
    return path


@pytest.mark.parametrize("name", ["umaal", "portable", "neon"])
def test_vector_files(name, public_vectors, tmp_path):
    build = Build("fourq", "zynq7000", name) if name == "neon" else Build("fourq", name=name)
    path = own_vector_file(tmp_path, wrong=True)
    assert failed_trials(build, path) == ([f"{path}:2 COUNT = 0"], 2)
    for path in [public_vectors / f"fourq_{kind}.rsp" for kind in FILES] if public_vectors else []:
        failed, count = failed_trials(build, path)
        assert (failed, count >= path.read_text().count("COUNT =")) == ([], True)


def test_an_unclear_verdict_is_refused(tmp_path):
    path = own_vector_file(tmp_path)
    path.write_text(path.read_text().replace("Strict = F", "Strict = maybe"))
    curvebench("kat", path).failed(2, f"{path}:9: ", "neither P nor F")


@pytest.mark.full
@pytest.mark.parametrize("board", ONE_PER_OBJECT_CODE)
def test_vector_files_on_each_board(board, public_vectors, tmp_path):
    paths = [public_vectors / f"fourq_{kind}.rsp" for kind in FILES] if public_vectors else []
    done = curvebench("kat", own_vector_file(tmp_path), *paths, "--board", board).succeeded()
    assert done.line("fourq.fixedbase", "portable")[-1] == "0"
