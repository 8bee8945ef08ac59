"""Every function that decodes a point, on damaged points, keys and signatures."""

from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from curvebench.manifests.boards import find_board
from curvebench.manifests.implementations import built_in_implementations
from support.boards import ONE_PER_OBJECT_CODE
from support.builds import Build
from support.subjects import Subject

# Off the subgroup their result means nothing. fourq.varbase_cleared has the same decoder.
UNSPECIFIED = ("fourq.varbase", "fourq.double")


def encodings(operation):
    """Which inputs are public and of fixed length: points, keys and signatures."""
    return [n for n, each in enumerate(operation.inputs) if not (each.secret or each.variable)]


def decoders():
    for each in built_in_implementations():
        family, name = each.directory.parts[-2:]
        board = next(b for b in ONE_PER_OBJECT_CODE if not each.missing_features(find_board(b)))
        for op, operation in each.operations.items():
            decodes = operation.can_refuse and encodings(operation) and family != "drbg"
            if decodes and op not in UNSPECIFIED:
                marks = () if name == "umaal" else pytest.mark.full
                yield pytest.param(Build(family, board, name), op, id=f"{op}-{name}", marks=marks)


@st.composite
def damaged(draw, value):
    """Keeps the length, and favours what lies next to a sign, a spare bit, 0 or the prime."""
    value = bytearray(value)
    ends = sorted({0, 1, *range(16, len(value), 16), len(value) // 2, len(value)})
    start, end = draw(st.sampled_from(list(combinations(ends, 2))))
    match draw(st.sampled_from(["bit", "sign", "noise", "extreme"])):
        case "bit":
            value[draw(st.integers(0, len(value) - 1))] ^= 1 << draw(st.integers(0, 7))
        case "sign":
            value[end - 1] ^= 0x80
        case "noise":
            value[start:end] = draw(st.binary(min_size=end - start, max_size=end - start))
        case "extreme":
            value[start:end] = draw(st.sampled_from([b"\0", b"\xff"])) * (end - start)
            for edge in (start, end - 1):
                value[edge] = draw(st.sampled_from([value[edge], 1, 4, 0x7F, 0x80, 0xEC, 0xED]))
    return bytes(value)


def disagreements(subject, oracle, count):
    operation, wrong, verdicts = subject.operation, [], set()
    sound = operation.sample(Random(1), message_bytes=5)

    @settings(max_examples=count)
    @given(st.one_of(st.tuples(st.just(n), damaged(sound[n])) for n in encodings(operation)))
    def check(change):
        which, value = change
        inputs = [*sound[:which], value, *sound[which + 1 :]]
        expected = oracle(*inputs)
        verdicts.add(expected.accepted)
        if subject.answer(inputs) != expected:
            wrong.append([value.hex() for value in inputs])

    check()
    return wrong, verdicts


@pytest.mark.parametrize(("build", "operation"), list(decoders()))
def test_the_verdict_and_the_output_are_the_oracles(build, operation, full):
    subject = Subject(build, operation)
    wrong, _ = disagreements(subject, subject.operation.oracle, 150 if full else 15)
    assert wrong == []


def test_a_decoder_that_ignored_the_spare_bit_would_be_found():
    subject = Subject(Build("fourq"), "fourq.decompress")

    def lax(key):
        return subject.operation.oracle(key[:15] + bytes([key[15] & 0x7F]) + key[16:])

    wrong, verdicts = disagreements(subject, lax, 150)
    assert wrong
    assert verdicts == {False, True}
