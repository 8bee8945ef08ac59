"""The rules of NEON's arithmetic on ARMv7. transfers.py has its loads and stores."""

import re

from curvebench.proof.execution import lanes, thumb
from curvebench.proof.execution.machine import Machine, Rule, data, low_product, number, rule_table
from curvebench.proof.execution.program import Instruction
from curvebench.proof.execution.transfers import words
from curvebench.proof.refusal import require
from curvebench.proof.terms import Term

RULES: dict[str, Rule] = {}
rule = rule_table(RULES)


def _bits(i: Instruction) -> int:
    require(re.fullmatch(r"[isu]?(32|64)", i.kind), "only integers of 32 and 64 bits have rules")
    return int(i.kind[-2:])


def _read(m: Machine, i: Instruction, index: int, bits: int, count: int = 0) -> list[Term]:
    """The lanes of an operand. A scalar such as d0[1], or a constant, is repeated `count` times."""
    operand = i.operands[index]
    if operand[0] == "#":
        return [m.graph.constant(number(operand))] * count
    if found := re.fullmatch(r"(d\d+)\[([01])\]", operand):
        return [m.term(words(found[1])[int(found[2])])] * count
    return lanes.read(m, words(operand), bits)


def _count(i: Instruction, bits: int) -> int:
    """How many lanes the result has."""
    return 32 * len(words(i.operands[0])) // bits


def _write(m: Machine, i: Instruction, bits: int, result: list[Term]) -> None:
    lanes.write(m, words(i.operands[0]), bits, result)


@rule("vadd vsub")
def _add(m: Machine, i: Instruction) -> None:
    bits = _bits(i)
    _write(m, i, bits, lanes.sums(_read(m, i, 1, bits), _read(m, i, 2, bits), i.name == "vsub"))


@rule("vaddw")
def _add_wide(m: Machine, i: Instruction) -> None:
    narrow = [lanes.value(x, 32, i.kind[0] == "s") for x in _read(m, i, 2, _bits(i))]
    _write(m, i, 64, lanes.sums(_read(m, i, 1, 64), narrow))


@rule("vpadd")
def _add_pairs(m: Machine, i: Instruction) -> None:
    both = _read(m, i, 1, _bits(i)) + _read(m, i, 2, 32)
    _write(m, i, 32, lanes.sums(both[::2], both[1::2]))


@rule("vneg")
def _negate(m: Machine, i: Instruction) -> None:
    _write(m, i, _bits(i), [-x for x in _read(m, i, 1, _bits(i))])


@rule("vmul")
def _multiply(m: Machine, i: Instruction) -> None:
    a = _read(m, i, 1, _bits(i))
    _write(m, i, 32, list(map(low_product, a, _read(m, i, 2, 32, len(a)))))


@rule("vmull vmlal vmlsl")
def _multiply_long(m: Machine, i: Instruction) -> None:
    require(i.kind in ("s32", "u32"), "only factors of 32 bits have a rule")
    result = lanes.long_products(_read(m, i, 1, 32), _read(m, i, 2, 32, 2), i.kind == "s32")
    if i.name != "vmull":
        result = lanes.sums(_read(m, i, 0, 64), result, i.name == "vmlsl")
    _write(m, i, 64, result)


@rule("vshl")
def _shift_left(m: Machine, i: Instruction) -> None:
    bits, result = _bits(i), []
    for x, count in zip(_read(m, i, 1, bits), _read(m, i, 2, bits, _count(i, bits)), strict=True):
        count = count.signed(8)
        require(count.is_constant, "the shift may depend on an input")
        exact = x if count.low >= 0 else lanes.value(x, bits, i.kind[0] == "s")
        result.append(exact << count.low if count.low >= 0 else exact >> -count.low)
    _write(m, i, bits, result)


@rule("vshr vrshr vsra vrsra")
def _shift_right(m: Machine, i: Instruction) -> None:
    bits, count = _bits(i), number(i.operands[2])
    exact = [lanes.value(x, bits, i.kind[0] == "s") for x in _read(m, i, 1, bits)]
    result = [lanes.shifted_right(x, count, i.name[1] == "r") for x in exact]
    _write(m, i, bits, lanes.sums(_read(m, i, 0, bits), result) if "sra" in i.name else result)


@rule("vmovn vshrn vrshrn")
def _narrow(m: Machine, i: Instruction) -> None:
    """The bits that are kept all lie within the lane, so its sign does not matter."""
    require(i.kind == "i64", "only lanes of 64 bits have a rule")
    count = 0 if i.name == "vmovn" else number(i.operands[2])
    _write(m, i, 32, [lanes.shifted_right(x, count, i.name[1] == "r") for x in _read(m, i, 1, 64)])


@rule("vsli")
def _insert(m: Machine, i: Instruction) -> None:
    bits, count = _bits(i), number(i.operands[2])
    pairs = zip(_read(m, i, 0, bits), _read(m, i, 1, bits), strict=True)
    _write(m, i, bits, [old.unsigned(count) + (new << count) for old, new in pairs])


@rule("vand vbic vorr veor")
def _logic(m: Machine, i: Instruction) -> None:
    require(i.kind in ("", "i32"), "only constants of 32 bits have a rule")
    op = {"vand": "and", "vbic": "and", "vorr": "or", "veor": "xor"}[i.name]
    a, b = _read(m, i, -2, 32), _read(m, i, -1, 32, _count(i, 32))
    if i.name == "vorr" and i.operands[-2] == i.operands[-1]:  # which is how VMOV is encoded
        return _write(m, i, 32, a)
    b = [~y for y in b] if i.name == "vbic" else b
    return _write(m, i, 32, [x.bitwise(op, y) for x, y in zip(a, b, strict=True)])


@rule("vbit")
def _insert_if(m: Machine, i: Instruction) -> None:
    old, new, mask = (_read(m, i, index, 32) for index in range(3))
    _write(m, i, 32, list(map(Term.blend, mask, new, old)))


@rule("vmvn")
def _invert(m: Machine, i: Instruction) -> None:
    require(i.kind in ("", "i32"), "only constants of 32 bits have a rule")
    if i.kind:
        return _write(m, i, 32, [~x for x in _read(m, i, 1, 32, _count(i, 32))])
    return _write(m, i, 32, lanes.inverted(m, words(i.operands[1])))


@rule("vmov")
def _move(m: Machine, i: Instruction) -> None:
    if i.operands[-1][0] == "#":
        return _write(m, i, _bits(i), _read(m, i, 1, _bits(i), _count(i, _bits(i))))
    # Between core registers and vector registers, which some code uses in place of the stack.
    cells = [cell for operand in i.operands for cell in words(operand)]
    targets, sources = cells[: len(cells) // 2], cells[len(cells) // 2 :]
    distinct = len(set(targets)) == len(sources) and not {"sp", "pc"} & set(cells)
    require(distinct and i.kind in ("", "f32", "f64"), "there is no rule for these operands")
    return m.cells.update(zip(targets, [m.get(cell) for cell in sources], strict=True))


@rule("vdup")
def _duplicate(m: Machine, i: Instruction) -> None:
    count, source = _count(i, _bits(i)), i.operands[1]
    core = source in thumb.REGISTERS
    _write(m, i, 32, [data(m.get(source))] * count if core else _read(m, i, 1, 32, count))


@rule("vrev64")
def _reverse(m: Machine, i: Instruction) -> None:
    x = _read(m, i, 1, _bits(i))
    _write(m, i, 32, [x[index ^ 1] for index in range(len(x))])


@rule("vext")
def _extract(m: Machine, i: Instruction) -> None:
    first_byte = number(i.operands[3]) * int(i.kind) // 8
    _write(m, i, 32, lanes.extracted(_read(m, i, 1, 32), _read(m, i, 2, 32), first_byte))


@rule("vtrn vswp")
def _exchange(m: Machine, i: Instruction) -> None:
    require(i.operands[0] != i.operands[1], "both operands are one register")
    require(i.name == "vswp" or i.kind == "32", "only lanes of 32 bits have a rule")
    a, b = _read(m, i, 0, 32), _read(m, i, 1, 32)
    results = (b, a) if i.name == "vswp" else [lanes.transposed(a, b, odd) for odd in (0, 1)]
    for register, result in zip(i.operands, results, strict=True):
        lanes.write(m, words(register), 32, result)
