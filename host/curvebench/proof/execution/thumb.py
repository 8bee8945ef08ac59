"""The rules of Thumb-2's integer instructions, after Arm's ARMv7-M and ARMv7-A manuals."""

from collections.abc import Sequence

from curvebench.proof.execution.machine import (
    CODE,
    Machine,
    Pointer,
    Rule,
    Value,
    data,
    joined,
    low_product,
    number,
    pointer,
    rule_table,
)
from curvebench.proof.execution.program import Instruction
from curvebench.proof.refusal import require
from curvebench.proof.terms import ONES, Term

RULES: dict[str, Rule] = {}
rule = rule_table(RULES)

REGISTERS = {*(f"r{index}" for index in range(13)), "lr", "sp"}
_SHIFTS = ("lsl", "lsr", "asr", "ror", "rrx")


# ---- Operands ----


def read(m: Machine, operand: str) -> Value:
    return m.get(operand) if operand in REGISTERS else m.graph.constant(number(operand) & ONES)


def write(m: Machine, register: str, value: Value) -> None:
    require(register in REGISTERS, f"there is no rule for a write to {register}")
    m.set(register, value)


def _terms(m: Machine, operands: Sequence[str]) -> list[Term]:
    return [data(read(m, operand)) for operand in operands]


def _shifted(m: Machine, x: Term, kind: str, bits: int) -> Term:
    if kind == "lsl":
        return x << min(bits, 32)
    if kind == "ror":
        return (x.unsigned() >> bits % 32) + (x << 32 - bits % 32)
    if kind == "rrx":
        return (x.unsigned() >> 1) + (m.flag() << 31)
    return (x.unsigned() if kind == "lsr" else x.signed()) >> min(bits, 32)


def _sources(m: Machine, i: Instruction) -> tuple[str, Value]:
    """The name of the operand before the last, and the last one's value after any shift."""
    *rest, last = i.operands
    if last[:3] not in _SHIFTS:
        return rest[-1] if rest else "", read(m, last)
    bits = 1 if last == "rrx" else number(last[4:])
    return rest[-2], _shifted(m, data(read(m, rest[-1])), last[:3], bits)


def _set_result_flags(m: Machine, result: Term) -> None:
    m.cells["NZ"] = result
    m.forget("NV")


# ---- Arithmetic ----


@rule("add adds addw adc adcs sub subs subw sbc sbcs rsb rsbs cmp cmn")
def _add(m: Machine, i: Instruction) -> None:
    first, second = _sources(m, i)
    compares, subtracts = i.name[0] == "c", i.name[:3] in ("sub", "sbc", "rsb", "cmp")
    a, b = read(m, first), second
    if isinstance(a, Pointer) or isinstance(b, Pointer):
        return _add_to_address(m, i, a, b)
    a, b = (b, a) if i.name[:3] == "rsb" else (a, b)
    sign = -1 if subtracts else 1
    # A subtraction's carry is set when it does not borrow.
    carry = m.flag() - subtracts if i.name[:3] in ("adc", "sbc") else m.graph.constant(0)
    if not compares and i.name[3:] != "s":
        return write(m, i.operands[0], m.graph.sum([(1, a), (sign, b), (1, carry)]))
    total = m.graph.sum([(1, a.unsigned()), (sign, b.unsigned()), (1, carry)], subtracts << 32)
    _set_result_flags(m, total.unsigned())
    m.cells["C"] = total.carry()
    if not total.secret:  # only a branch reads this, and none may depend on a secret
        m.cells["NV"] = m.graph.sum([(1, a.signed()), (sign, b.signed()), (1, carry)])
    return None if compares else write(m, i.operands[0], total.unsigned())


def _add_to_address(m: Machine, i: Instruction, a: Value, b: Value) -> None:
    m.forget(*["C", "NZ", "NV"] * (i.name in ("adds", "subs", "cmp")))
    if i.name == "cmp" and isinstance(a, Pointer) and isinstance(b, Pointer):
        require(a.region == b.region, "it compares the addresses of different objects")
        m.cells["NZ"] = m.graph.constant(a.offset - b.offset)
        return
    require(i.name[:3] in ("add", "sub"), "an address is used as a number")
    a, b = (b, a) if i.name[:3] == "add" and isinstance(b, Pointer) else (a, b)
    step = data(b).signed()
    require(step.is_constant, "this address may depend on an input")
    require(pointer(a).region != CODE, "it changes a return address")
    require(i.operands[0] != "sp" or a == m.get("sp"), "only MOV may set SP from another register")
    write(m, i.operands[0], pointer(a).plus(step.low if i.name[:3] == "add" else -step.low))


@rule("umull umlal umaal smull smlal")
def _multiply_long(m: Machine, i: Instruction) -> None:
    low, high = i.operands[:2]
    require(low != high, "both halves go to one register")
    a, b = _terms(m, i.operands[2:])
    total = a.unsigned() * b.unsigned() if i.name[0] == "u" else a.signed() * b.signed()
    if i.name == "smlal":
        total += joined(*_terms(m, [low, high]))
    elif i.name in ("umlal", "umaal"):
        x, y = (each.unsigned() for each in _terms(m, [low, high]))
        total = m.graph.sum([(1, total), (1, x), (1 if i.name == "umaal" else 1 << 32, y)])
    write(m, low, total.unsigned() if i.name[0] == "u" else total)
    write(m, high, total >> 32)


@rule("mul muls mla mls")
def _multiply(m: Machine, i: Instruction) -> None:
    a, b, *addend = _terms(m, i.operands[1:])
    result = low_product(a, b)
    if addend:
        result = addend[0] - result if i.name == "mls" else addend[0] + result
    write(m, i.operands[0], result)
    if i.name == "muls":
        _set_result_flags(m, result)


@rule("smuad")
def _multiply_halves(m: Machine, i: Instruction) -> None:
    a, b = _terms(m, i.operands[1:])
    low, high = ((a >> at).signed(16) * (b >> at).signed(16) for at in (0, 16))
    write(m, i.operands[0], low + high)


# ---- Bits ----


@rule("mov movs movw mvn mvns and ands orr orrs orn orns eor eors bic bics")
def _logic(m: Machine, i: Instruction) -> None:
    (first, result), name, last = _sources(m, i), i.name[:3], i.operands[-1]
    if name in ("mvn", "orn", "bic"):
        result = ~data(result)
    if name not in ("mov", "mvn"):
        a, b = read(m, first), data(result)
        op = {"and": "and", "bic": "and", "orr": "or", "orn": "or", "eor": "xor"}[name]
        if isinstance(a, Pointer) and op == "and" and b.is_constant:
            require("sp" not in i.operands, "there is no rule for SP here")
            mask = b.signed().low  # keeps a few low bits, or clears them
            low_bits = m.low_bits(a, mask if mask >= 0 else ~mask)
            result = m.graph.constant(low_bits) if mask >= 0 else a.plus(-low_bits)
        else:
            result = data(a).bitwise(op, b)
    write(m, i.operands[0], result)
    if i.name[3:] == "s":
        m.forget("NZ", "NV")
        if isinstance(result, Term):
            _set_result_flags(m, result)
        if last not in REGISTERS and not (last[0] == "#" and 0 <= number(last) < 256):
            m.forget("C")  # a shift or a rotated constant sets it


@rule("lsl lsls lsr lsrs asr asrs ror rors")
def _shift(m: Machine, i: Instruction) -> None:
    (x, count), kind = _terms(m, i.operands[-2:]), i.name[:3]
    count = count.unsigned(5 if kind == "ror" else 8)
    result = count.choose(lambda bits: _shifted(m, x, kind, bits))
    write(m, i.operands[0], result)
    if i.name[3:] == "s":
        _set_result_flags(m, result)
        m.forget("C")
        if count.is_constant and 0 < count.low <= 32:
            m.cells["C"] = x.unsigned().field(32 - count.low if kind == "lsl" else count.low - 1, 1)


@rule("rrx rrxs")
def _rotate_through_carry(m: Machine, i: Instruction) -> None:
    (x,) = _terms(m, i.operands[1:])
    write(m, i.operands[0], result := _shifted(m, x, "rrx", 1))
    if i.name == "rrxs":
        _set_result_flags(m, result)
        m.cells["C"] = x.unsigned().unsigned(1)


@rule("movt")
def _move_top(m: Machine, i: Instruction) -> None:
    old, top = _terms(m, i.operands)
    write(m, i.operands[0], old.unsigned(16) + (top << 16))


@rule("ubfx sbfx bfi bfc")
def _bit_field(m: Machine, i: Instruction) -> None:
    first, bits = map(number, i.operands[-2:])
    require(bits > 0 and first + bits <= 32, "the field does not fit a word")
    x = m.graph.constant(0) if i.name == "bfc" else data(read(m, i.operands[1]))
    if i.name[0] == "b":
        result = inserted(data(read(m, i.operands[0])), x, first, bits)
    else:
        result = x.field(first, bits) if i.name == "ubfx" else (x >> first).signed(bits)
    write(m, i.operands[0], result)


def inserted(old: Term, new: Term, first: int, bits: int) -> Term:
    end = first + bits
    if end == 32:
        return old.unsigned(first) + (new << first)
    return old.unsigned(first) + (new.unsigned(bits) << first) + (old >> end << end)


@rule("pkhbt pkhtb")
def _pack_halves(m: Machine, i: Instruction) -> None:
    (a, b), shift = _terms(m, i.operands[1:3]), number(i.operands[3][4:]) if i.operands[3:] else 0
    require(shift <= 16, "there is no rule for this shift")  # up to there the sign cannot matter
    b = b << shift if i.name == "pkhbt" else b >> shift
    low, high = (a, b) if i.name == "pkhbt" else (b, a)
    write(m, i.operands[0], low.unsigned(16) + (high >> 16 << 16))


@rule("uadd8 uadd16")
def _add_in_parts(m: Machine, i: Instruction) -> None:
    """The cell "GE" holds the four flags as a mask, with a byte for each."""
    (a, b), bits = _terms(m, i.operands[1:]), int(i.name[4:])
    sums = {1 << at: a.field(at, bits) + b.field(at, bits) for at in range(0, 32, bits)}
    m.cells["GE"] = m.graph.sum((at * (2**bits - 1), total >> bits) for at, total in sums.items())
    write(m, i.operands[0], m.graph.sum((at, total.unsigned(bits)) for at, total in sums.items()))


@rule("sel")
def _select(m: Machine, i: Instruction) -> None:
    # A scan may start from whatever a register holds, even an address, and then replace it.
    a, b = (read(m, operand) for operand in i.operands[1:])
    a, b = (x if isinstance(x, Term) else m.graph.input(x.region, 0, ONES) for x in (a, b))
    write(m, i.operands[0], m.term("GE").blend(a, b))


# ---- Branches ----


@rule("b bl")
def _branch(m: Machine, i: Instruction) -> None:
    if i.name == "bl":
        m.set("lr", m.next)
    m.jump(Pointer(CODE, number(i.operands[0])))


@rule("beq bne bpl bmi bhs blo bge blt")
def _branch_if(m: Machine, i: Instruction) -> None:
    m.branch(i.name[1:], number(i.operands[0]))


@rule("bx")
def _return(m: Machine, i: Instruction) -> None:
    m.jump(read(m, i.operands[0]))


@rule("nop")
def _nothing(m: Machine, i: Instruction) -> None:
    pass
