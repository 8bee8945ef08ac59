"""The rules of AArch64: NEON's arithmetic, and enough of the rest for frames, calls and counts.

The cell of an x register holds either an address or a term for its low 32 bits. Vector register n
is the cells s(4 n) to s(4 n + 3).
"""

import re

from curvebench.proof.execution import lanes
from curvebench.proof.execution.machine import (
    CODE,
    Machine,
    Pointer,
    Rule,
    data,
    number,
    pointer,
    rule_table,
)
from curvebench.proof.execution.program import Instruction
from curvebench.proof.refusal import Unproved, require
from curvebench.proof.terms import Term

RULES: dict[str, Rule] = {}
rule = rule_table(RULES)

_ARRANGEMENTS = {"2s": (2, 32), "4s": (4, 32), "2d": (4, 64), "8b": (2, 8), "16b": (4, 8)}


def _match(pattern: str, operand: str) -> re.Match[str]:
    if not (found := re.fullmatch(pattern, operand)):
        raise Unproved(f"there is no rule for the operand {operand}")
    return found


def _vector(operand: str) -> tuple[list[str], int]:
    """Its cells, and the width of its lanes."""
    register, arrangement = _match(r"v(\d+)\.(2s|4s|2d|8b|16b)", operand).groups()
    count, bits = _ARRANGEMENTS[arrangement]
    return [f"s{4 * int(register) + index}" for index in range(count)], bits


def _read(m: Machine, operand: str) -> list[Term]:
    return lanes.read(m, *_vector(operand))


def _words(m: Machine, operand: str) -> list[Term]:
    return lanes.read(m, _vector(operand)[0], 32)


def _clear_the_rest(m: Machine, cells: list[str]) -> None:
    first = int(cells[0][1:])
    m.cells.update({f"s{first + index}": m.graph.constant(0) for index in range(len(cells), 4)})


def _write(m: Machine, operand: str, result: list[Term]) -> None:
    """An instruction on bytes gives its result as words."""
    cells, bits = _vector(operand)
    lanes.write(m, cells, max(bits, 32), result)
    _clear_the_rest(m, cells)


# ---- Vectors ----


@rule("add sub")
def _add(m: Machine, i: Instruction) -> None:
    result, a, b, *shift = i.operands
    if result[0] == "v":
        return _write(m, result, lanes.sums(_read(m, a), _read(m, b), i.name == "sub"))
    step = number(b) << (number(_match(r"lsl (#\w+)", shift[0])[1]) if shift else 0)
    place = pointer(m.get(_address_register(a)))
    require(place.region != CODE, "it changes a return address")
    return m.set(_address_register(result), place.plus(step if i.name == "add" else -step))


@rule("smull smlal smlsl umull umlal umlsl")
def _multiply_long(m: Machine, i: Instruction) -> None:
    total, a, b = i.operands
    result = lanes.long_products(_read(m, a), _read(m, b), i.name[0] == "s")
    if i.name[1:] != "mull":
        result = lanes.sums(_read(m, total), result, i.name[1:] == "mlsl")
    _write(m, total, result)


@rule("shl")
def _shift_left(m: Machine, i: Instruction) -> None:
    _write(m, i.operands[0], [x << number(i.operands[2]) for x in _read(m, i.operands[1])])


@rule("sshr srshr ssra srsra ushr urshr usra ursra")
def _shift_right(m: Machine, i: Instruction) -> None:
    total, source, count = i.operands
    exact = [lanes.value(x, _vector(source)[1], i.name[0] == "s") for x in _read(m, source)]
    result = [lanes.shifted_right(x, number(count), i.name[1] == "r") for x in exact]
    _write(m, total, lanes.sums(_read(m, total), result) if i.name.endswith("sra") else result)


@rule("xtn shrn rshrn")
def _narrow(m: Machine, i: Instruction) -> None:
    require(_vector(i.operands[1])[1] == 64, "only lanes of 64 bits have a rule")
    count = 0 if i.name == "xtn" else number(i.operands[2])
    result = [lanes.shifted_right(x, count, i.name[0] == "r") for x in _read(m, i.operands[1])]
    _write(m, i.operands[0], result)


@rule("trn1 trn2")
def _transpose(m: Machine, i: Instruction) -> None:
    result, a, b = i.operands
    _write(m, result, lanes.transposed(_read(m, a), _read(m, b), int(i.name[3]) - 1))


@rule("ext")
def _extract(m: Machine, i: Instruction) -> None:
    result, a, b, first_byte = i.operands
    _write(m, result, lanes.extracted(_words(m, a), _words(m, b), number(first_byte)))


@rule("mvn")
def _invert(m: Machine, i: Instruction) -> None:
    _write(m, i.operands[0], lanes.inverted(m, _vector(i.operands[1])[0]))


@rule("movi")
def _clear(m: Machine, i: Instruction) -> None:
    _match(r"#0+(, lsl #\d+)?", ", ".join(i.operands[1:]))
    cells, _ = _vector(i.operands[0])
    m.cells.update(dict.fromkeys(cells, m.graph.constant(0)))
    _clear_the_rest(m, cells)


@rule("mov")
def _move(m: Machine, i: Instruction) -> None:
    result, source = i.operands[:2]
    if result[0] == "v":
        return _write(m, result, _words(m, source))
    return m.set(_address_register(result), pointer(m.get(_address_register(source))))


# ---- Frames, calls and counts ----


def _address_register(operand: str) -> str:
    return _match(r"x\d+|sp", operand)[0]


def _upper_half(place: Pointer) -> Pointer:
    """Stands for the second word of an address in memory. Nothing can be done with it."""
    return Pointer(f"the upper half of {place.region}", place.offset)


def _transfer(m: Machine, place: Pointer, register: str, loads: bool) -> int:
    """Returns the number of bytes."""
    kind, index = _match(r"([xdq])(\d+)", register).groups()
    if kind == "x" and loads:
        value = pointer(m.load(place))
        require(m.load(place.plus(4)) == _upper_half(value), "half of an address has changed")
        m.set(register, value)
    elif kind == "x":
        m.store(place, value := pointer(m.get(register)))
        m.store(place.plus(4), _upper_half(value))
    else:
        cells = [f"s{4 * int(index) + word}" for word in range(2 if kind == "d" else 4)]
        for word, cell in enumerate(cells):
            if loads:
                m.set(cell, m.load(place.plus(4 * word)))
            else:
                m.store(place.plus(4 * word), m.get(cell))
        if loads:
            _clear_the_rest(m, cells)
    return 16 if kind == "q" else 8


@rule("ldr str ldur stur ldp stp")
def _load_or_store(m: Machine, i: Instruction) -> None:
    count, loads = 1 + (i.name[2] == "p"), i.name[0] == "l"
    registers, (address, *after) = i.operands[:count], i.operands[count:]
    base, offset, before = _match(r"\[(x\d+|sp)(?:, (#\S+))?\](!?)", address).groups()
    require(len(set(registers)) == count or not loads, "one register is loaded twice")
    require(base not in registers or not (before or after), "the base is also loaded or stored")
    require(base != "sp" or m.top % 16 == 0, "the stack pointer is not aligned")
    first = place = pointer(m.get(base)).plus(number(offset or "#0"))
    if before:
        m.set(base, first)
    for register in registers:
        place = place.plus(_transfer(m, place, register, loads))
    if after:
        m.set(base, first.plus(number(after[0])))


@rule("subs")
def _count_down(m: Machine, i: Instruction) -> None:
    result, source, step = _match(r"w(\d+), w(\d+), (#\w+)", ", ".join(i.operands)).groups()
    m.forget("C", "NV")
    m.cells["NZ"] = m.cells[f"x{result}"] = data(m.get(f"x{source}")) - number(step)


@rule("b bl")
def _branch(m: Machine, i: Instruction) -> None:
    if i.kind:
        return m.branch(i.kind, number(i.operands[0]))
    if i.name == "bl":
        m.set("x30", m.next)
    return m.jump(Pointer(CODE, number(i.operands[0])))


@rule("ret")
def _return(m: Machine, i: Instruction) -> None:
    m.jump(m.get(_address_register(i.operands[0]) if i.operands else "x30"))


@rule("nop")
def _nothing(m: Machine, i: Instruction) -> None:
    pass
