"""Every function that decodes a point, on damaged points, keys and signatures."""

from random import Random

import pytest

from curvebench.manifests.boards import find_board
from curvebench.manifests.implementations import built_in_implementations
from support.boards import ONE_PER_OBJECT_CODE
from support.builds import Build, Subject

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


def damage(random, value):
    """Keeps the length, and favours what lies next to a sign, a spare bit, 0 or the prime."""
    value = bytearray(value)
    ends = {0, 1, *range(16, len(value), 16), len(value) // 2, len(value)}
    start, end = sorted(random.sample(sorted(ends), 2))
    match random.randrange(4):
        case 0:
            value[random.randrange(len(value))] ^= 1 << random.randrange(8)
        case 1:
            value[end - 1] ^= 0x80
        case 2:
            value[start:end] = random.randbytes(end - start)
        case 3:
            value[start:end] = random.choice([b"\0", b"\xff"]) * (end - start)
            for edge in (start, end - 1):
                value[edge] = random.choice([value[edge], 0x01, 0x04, 0x7F, 0x80, 0xEC, 0xED])
    return bytes(value)


def disagreements(subject, oracle, count):
    operation, random, wrong, refused = subject.operation, Random(1), [], 0
    sound = operation.sample(random, message_bytes=5)
    for _ in range(count):
        inputs, which = list(sound), random.choice(encodings(operation))
        inputs[which] = damage(random, inputs[which])
        answer, expected = subject.call(inputs).answer, oracle(*inputs)
        refused += not expected.accepted
        if answer != expected:
            wrong.append([value.hex() for value in inputs])
    return wrong, refused


@pytest.mark.parametrize(("build", "operation"), list(decoders()))
def test_the_verdict_and_the_output_are_the_oracles(build, operation, full):
    subject = Subject(build, operation)
    wrong, _ = disagreements(subject, subject.operation.oracle, 150 if full else 15)
    assert wrong == []


def test_a_decoder_that_ignored_the_spare_bit_would_be_found():
    subject = Subject(Build("fourq"), "fourq.decompress")

    def lax(key):
        return subject.operation.oracle(key[:15] + bytes([key[15] & 0x7F]) + key[16:])

    wrong, refused = disagreements(subject, lax, 150)
    assert wrong
    assert 0 < refused < 150
