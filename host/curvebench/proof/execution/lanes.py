"""What vector instructions do to one lane. ARMv7 and AArch64 differ only in how they spell it."""

from collections.abc import Sequence

from curvebench.proof.execution.machine import Machine, joined
from curvebench.proof.refusal import require
from curvebench.proof.terms import Term


def read(m: Machine, cells: Sequence[str], bits: int) -> list[Term]:
    require(bits in (32, 64), "only lanes of 32 and 64 bits have rules")
    terms = [m.term(cell) for cell in cells]
    return terms if bits == 32 else list(map(joined, terms[::2], terms[1::2]))


def write(m: Machine, cells: Sequence[str], bits: int, lanes: Sequence[Term]) -> None:
    terms = lanes if bits == 32 else [half for lane in lanes for half in (lane, lane >> 32)]
    require(len(terms) == len(cells), "there is no rule for operands of these sizes")
    m.cells.update(zip(cells, terms, strict=True))


def value(lane: Term, bits: int, signed: bool) -> Term:
    return lane.signed(bits) if signed else lane.unsigned(bits)


def shifted_right(lane: Term, count: int, rounds: bool) -> Term:
    return (lane + (1 << count - 1) if rounds else lane) >> count


def long_products(a: Sequence[Term], b: Sequence[Term], signed: bool) -> list[Term]:
    return [value(x, 32, signed) * value(y, 32, signed) for x, y in zip(a, b, strict=True)]


def sums(a: Sequence[Term], b: Sequence[Term], subtracts: bool = False) -> list[Term]:
    return [x - y if subtracts else x + y for x, y in zip(a, b, strict=True)]


def transposed(a: Sequence[Term], b: Sequence[Term], odd: int) -> list[Term]:
    return [lane for pair in zip(a[odd::2], b[odd::2], strict=True) for lane in pair]


def extracted(a: Sequence[Term], b: Sequence[Term], first_byte: int) -> list[Term]:
    require(first_byte % 4 == 0, "only whole words have a rule")
    return [*a, *b][first_byte // 4 :][: len(a)]


def inverted(m: Machine, cells: Sequence[str]) -> list[Term]:
    """Word by word. Two words that make up one term of 64 bits still do so afterwards."""
    result = []
    for low, high in zip(map(m.term, cells[::2]), map(m.term, cells[1::2]), strict=True):
        result += [~low, ~low >> 32 if joined(low, high) is low else ~high]
    return result
