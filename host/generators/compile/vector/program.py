"""Straight-line arithmetic on vectors that are each assigned once, with the range of every lane.

An instruction's type follows from its operands' ranges. One whose result could overflow raises
BoundsError, unless it is given `wrap=True`, which makes the result signed and modular.
"""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from generators.asm.instruction import Halves, Instruction, Place, Program
from generators.compile.vector import bounds
from generators.compile.vector.bounds import Range, exactly, sign_letter, signed, unsigned
from generators.compile.vector.vectors import Scalar, Vector
from generators.isa.neon32 import load, store

Term = tuple[Vector, Vector | Scalar]  # two factors


def _register(name: str) -> Halves:
    number = int(name[1:])
    return (2 * number, 2 * number + 1) if name[0] == "q" else (number,)


def _pairs(a: Vector, b: Vector | Scalar) -> Iterable[tuple[Range, Range]]:
    others = [b.range] * len(a.lanes) if isinstance(b, Scalar) else b.lanes
    return zip(a.lanes, others, strict=True)


def _shifted(a: Vector, count: int, rounded: bool) -> list[Range]:
    return [(lane + exactly(rounded << count - 1)) >> count for lane in a.lanes]


def _is_byte(value: int) -> bool:
    return any(value & ~(0xFF << shift) == 0 for shift in (0, 8, 16, 24))


@dataclass(eq=False)
class VectorProgram(Program[int]):
    # For each half of a variable that must keep its partner, both. For a d argument, itself.
    pairs: dict[int, Halves] = field(default_factory=dict)
    numbers: Iterator[int] = field(default_factory=itertools.count)

    def fresh(self, size: int) -> Halves:
        return tuple(itertools.islice(self.numbers, size))

    # ---- In and out ----

    def argument(self, register: str, lanes: Sequence[Range]) -> Vector:
        """What a register such as "q4" or "d9" holds on entry."""
        value = self._new(len(_register(register)), lanes)
        self.arguments.update(zip(_register(register), value.halves, strict=True))
        self.pairs.update(dict.fromkeys(value.halves, value.halves))
        return value

    def result(self, register: str, value: Vector, within: Sequence[Range]) -> None:
        bounds.require(value.lanes, within, f"{register} ({self.remark})")
        self.results.update(zip(_register(register), value.halves, strict=True))

    def load(self, place: Place, lanes: Sequence[Range], bits: int = 32) -> Vector:
        """It happens shortly before the value's first use, or not at all."""
        value = self._new(len(lanes) * bits // 64, lanes)
        self.steps.append(load(value.halves, self.located(place, str(place.base))))
        return value

    def store(self, place: Place, value: Vector, within: Sequence[Range]) -> None:
        bounds.require(value.lanes, within, f"{place.base} + {place.offset} ({self.remark})")
        self.steps.append(store(value.halves, self.located(place, str(place.base))))

    def broadcast(self, register: str, held: Range, count: int = 4) -> Vector:
        """A core register in each of 2 or 4 lanes."""
        return self.emit("vdup.32", [held] * count, [], size=count // 2, suffix=register)

    def constant(self, value: int, count: int = 4, bits: int = 32) -> Vector:
        """In each of `count` lanes: a value that an immediate can spell, or a mask of low bits."""
        raw, size, lanes = value % 2**bits, count * bits // 64, [exactly(value)] * count
        if bits == 32 and _is_byte(raw):
            return self.emit("vmov.i32", lanes, [], size=size, suffix=f"#{raw:#x}")
        if bits == 32 and _is_byte(raw ^ 0xFFFFFFFF):
            return self.emit("vmvn.i32", lanes, [], size=size, suffix=f"#{raw ^ 0xFFFFFFFF:#x}")
        if bits == 64 and set(raw.to_bytes(8, "little")) <= {0, 0xFF}:
            return self.emit("vmov.i64", lanes, [], size=size, suffix=f"#{raw:#x}")
        if raw & raw + 1 == 0:
            ones = self.constant(-1, count, bits).as_unsigned()
            return self.shr(ones, bits - raw.bit_length())
        raise ValueError(f"no immediate spells {value:#x}: load it")

    # ---- Sums ----

    def add(self, a: Vector, b: Vector, *, wrap: bool = False) -> Vector:
        return self.emit(f"vadd.i{a.bits}", [x + y for x, y in _pairs(a, b)], [a, b], wrap=wrap)

    def sub(self, a: Vector, b: Vector, *, wrap: bool = False) -> Vector:
        return self.emit(f"vsub.i{a.bits}", [x - y for x, y in _pairs(a, b)], [a, b], wrap=wrap)

    def neg(self, a: Vector) -> Vector:
        if a.bits != 32:
            raise ValueError("vneg has no 64-bit form")
        return self.emit("vneg.s32", [-x for x in a.lanes], [a])

    def addw(self, wide: Vector, narrow: Vector) -> Vector:
        lanes = [x + y for x, y in _pairs(wide, narrow)]
        return self.emit(f"vaddw.{self._type(narrow)}", lanes, [wide, narrow])

    def padd(self, a: Vector, b: Vector) -> Vector:
        """(a0 + a1, b0 + b1), of d registers."""
        return self.emit("vpadd.i32", [x + y for x, y in (a.lanes, b.lanes)], [a, b])

    # ---- Products of 32-bit lanes. The last operand may be a scalar, as in b[1]. ----

    def mull(self, a: Vector, b: Vector | Scalar) -> Vector:
        lanes = [x * y for x, y in _pairs(a, b)]
        return self.emit(f"vmull.{self._type(a, b)}", lanes, [a, b], size=2)

    def mlal(self, total: Vector | None, a: Vector, b: Vector | Scalar) -> Vector:
        """total + a b, where None is zero."""
        return self.dot([(a, b)], total)

    def dot(
        self, terms: Iterable[Term], total: Vector | None = None, sign: int = 1, wrap: bool = False
    ) -> Vector:
        """The total plus the products, or with a `sign` of -1 less them. The factors are all made
        first, as only adjacent products pass a sum on at once."""
        assert total or sign == 1
        terms, name = list(terms), {1: "vmlal", -1: "vmlsl"}[sign]
        total = total or self.mull(*terms.pop(0))
        for a, b in terms:
            products = [exactly(sign) * x * y for x, y in _pairs(a, b)]
            lanes = [t + product for t, product in zip(total.lanes, products, strict=True)]
            total = self.emit(f"{name}.{self._type(a, b)}", lanes, [total, a, b], tied=1, wrap=wrap)
        return total

    # ---- Shifts. Those to the right round down, or with `rounded` to the nearest. ----

    def shl(self, a: Vector, count: int, *, wrap: bool = False) -> Vector:
        lanes = [x << count for x in a.lanes]
        return self.emit(f"vshl.i{a.bits}", lanes, [a], suffix=f"#{count}", wrap=wrap)

    def shr(self, a: Vector, count: int, *, rounded: bool = False) -> Vector:
        mnemonic = f"v{'r' * rounded}shr.{self._type(a)}"
        return self.emit(mnemonic, _shifted(a, count, rounded), [a], suffix=f"#{count}")

    def sra(self, total: Vector, a: Vector, count: int, *, rounded: bool = False) -> Vector:
        """total + (a >> count)"""
        lanes = [t + x for t, x in zip(total.lanes, _shifted(a, count, rounded), strict=True)]
        mnemonic = f"v{'r' * rounded}sra.{self._type(a)}"
        return self.emit(mnemonic, lanes, [total, a], tied=1, suffix=f"#{count}")

    def sli(self, low: Vector, high: Vector, count: int) -> Vector:
        """The low `count` bits of one, and above them as much of the other as fits."""
        lanes = [
            x.modulo(unsigned(count)) + (y.modulo(unsigned(low.bits - count)) << count)
            for x, y in _pairs(low, high)
        ]
        return self.emit(f"vsli.{low.bits}", lanes, [low, high], tied=1, suffix=f"#{count}")

    def rounded_carry(self, a: Vector, count: int) -> tuple[Vector, Vector]:
        """The nearest quotient by 2^count, and the remainder, which has `count` signed bits."""
        carry = self.shr(a, count, rounded=True)
        rest = self.sub(a, self.shl(carry, count, wrap=True), wrap=True)
        return carry, rest.assume(*(x.modulo(signed(count)) for x in a.lanes))

    def narrow(
        self, a: Vector, count: int = 0, *, rounded: bool = False, wrap: bool = False
    ) -> Vector:
        """a >> count, from two lanes of 64 bits to two of 32."""
        if count == 0:
            return self.emit("vmovn.i64", a.lanes, [a], size=1, wrap=wrap)
        mnemonic, lanes = f"v{'r' * rounded}shrn.i64", _shifted(a, count, rounded)
        return self.emit(mnemonic, lanes, [a], size=1, suffix=f"#{count}", wrap=wrap)

    # ---- Logic ----

    def and_(self, a: Vector, b: Vector) -> Vector:
        return self._bitwise("vand", a, b)

    def bic(self, a: Vector, b: Vector) -> Vector:
        return self._bitwise("vbic", a, b)

    def eor(self, a: Vector, b: Vector) -> Vector:
        return self._bitwise("veor", a, b)

    def low_bits(self, a: Vector, count: int) -> Vector:
        """The low 24 to 31 bits of each 32-bit lane, in place and without a register for a mask."""
        if a.bits != 32 or not 24 <= count < 32:
            raise ValueError("vbic clears at most the top byte of a 32-bit lane")
        lanes = [x.modulo(unsigned(count)) for x in a.lanes]
        return self.emit("vbic.i32", lanes, [a], tied=1, suffix=f"#{2**32 - 2**count:#x}")

    def bit(self, old: Vector, new: Vector, mask: Vector) -> Vector:
        """`new` in the lanes where the mask is -1 and `old` where it is 0, in old's register."""
        masks = mask.as_signed().lanes
        if not all(lane <= Range(-1, 0) for lane in masks):
            raise bounds.BoundsError(f"a mask may be other than 0 or -1 ({self.remark})")
        lanes = [
            (x if m.low else y) if m.is_exact else x | y
            for m, (x, y) in zip(masks, _pairs(new, old), strict=True)
        ]
        return self.emit("vbit", lanes, [old, new, mask], tied=1)

    # ---- Permutations of 32-bit lanes ----

    def trn(self, a: Vector, b: Vector) -> tuple[Vector, Vector]:
        """(a0, b0, a2, b2) and (a1, b1, a3, b3); of d registers, the first half of each."""
        if (a.bits, b.bits) != (32, 32):
            raise ValueError("vtrn.32 moves 32-bit lanes")
        pairs = list(_pairs(a, b))
        even, odd = (self._new(len(a.halves), [*itertools.chain(*pairs[i::2])]) for i in (0, 1))
        outputs, inputs = (even.halves, odd.halves), (a.halves, b.halves)
        self.steps.append(Instruction("vtrn.32", outputs, inputs, tied=2, comment=self.remark))
        return even, odd

    def ext(self, a: Vector, b: Vector, first: int) -> Vector:
        """a's lanes from `first` on, and then b's."""
        lanes = a.lanes[first:] + b.lanes[:first]
        return self.emit("vext.8", lanes, [a, b], suffix=f"#{first * a.bits // 8}")

    def rev(self, a: Vector) -> Vector:
        """(a1, a0, a3, a2)"""
        return self.emit("vrev64.32", [a[i ^ 1].range for i in range(len(a.lanes))], [a])

    def dup(self, a: Scalar, count: int = 2) -> Vector:
        return self.emit("vdup.32", [a.range] * count, [a], size=count // 2)

    def copy(self, a: Vector) -> Vector:
        return self.emit("vmov", a.lanes, [a])

    # ---- Recording ----

    def _new(self, size: int, lanes: Sequence[Range]) -> Vector:
        if size not in (1, 2) or len(lanes) not in (size, 2 * size):
            raise ValueError(f"{len(lanes)} lanes do not fill a register ({self.remark})")
        return Vector(self.fresh(size), tuple(lanes))

    def _type(self, *operands: Vector | Scalar) -> str:
        lanes = [x for v in operands for x in ([v.range] if isinstance(v, Scalar) else v.lanes)]
        bits = max(v.bits for v in operands if isinstance(v, Vector))
        return f"{sign_letter(lanes, bits, f'an operand ({self.remark})')}{bits}"

    def emit(
        self,
        mnemonic: str,
        lanes: Sequence[Range],
        inputs: Sequence[Vector | Scalar],
        *,
        size: int = 0,
        tied: int = 0,
        suffix: str = "",
        wrap: bool = False,
    ) -> Vector:
        """Any instruction that the Cortex-A9's rules price. Its result fills `size` d registers, or
        else as many as its first input."""
        size = size or (len(inputs[0].halves) if isinstance(inputs[0], Vector) else 1)
        bits = 64 * size // len(lanes)
        if wrap:
            lanes = [lane.modulo(signed(bits)) for lane in lanes]
        for lane in lanes:
            sign_letter([lane], bits, f"{mnemonic} ({self.remark})")
        value = self._new(size, lanes)
        operands = tuple((v.half,) if isinstance(v, Scalar) else v.halves for v in inputs)
        index = inputs[-1].index if inputs and isinstance(inputs[-1], Scalar) else None
        step = Instruction(
            mnemonic, (value.halves,), operands, tied, suffix, index, None, self.remark
        )
        self.steps.append(step)
        return value

    def _bitwise(self, mnemonic: str, a: Vector, b: Vector) -> Vector:
        lanes = [bounds.bitwise(mnemonic, x, y, a.bits) for x, y in _pairs(a, b)]
        return self.emit(mnemonic, lanes, [a, b])
