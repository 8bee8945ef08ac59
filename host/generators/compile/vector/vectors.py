"""The values of a program. Taking one apart or joining two costs no instruction by itself."""

from dataclasses import dataclass, replace

from generators.asm.instruction import Halves
from generators.compile.vector.bounds import Range, signed, unsigned


@dataclass(frozen=True)
class Vector:
    """A d or a q register's worth of lanes, lowest first, with the range of each."""

    halves: Halves
    lanes: tuple[Range, ...]

    @property
    def bits(self) -> int:
        return 64 * len(self.halves) // len(self.lanes)

    @property
    def low(self) -> "Vector":
        return self.split()[0]

    @property
    def high(self) -> "Vector":
        return self.split()[1]

    def split(self) -> list["Vector"]:
        """Its d registers."""
        size = 64 // self.bits
        return [
            Vector((half,), self.lanes[size * index : size * (index + 1)])
            for index, half in enumerate(self.halves)
        ]

    def __getitem__(self, index: int) -> "Scalar":
        """One 32-bit lane, as a multiplier."""
        if self.bits != 32:
            raise ValueError("a scalar has 32 bits")
        return Scalar(self.halves[index // 2], index % 2, self.lanes[index])

    def view(self, bits: int) -> "Vector":
        """The same bits as lanes of 32 or of 64."""
        lanes, word = self.lanes, unsigned(32)
        if (self.bits, bits) == (64, 32):
            parts = [(x if x <= signed(32) else x.modulo(word), x >> 32) for x in lanes]
            lanes = tuple(lane for pair in parts for lane in pair)
        elif (self.bits, bits) == (32, 64):
            pairs = zip(lanes[::2], lanes[1::2], strict=True)
            lanes = tuple(low.modulo(word) + (high << 32) for low, high in pairs)
        elif self.bits != bits:
            raise ValueError("lanes have 32 or 64 bits")
        return replace(self, lanes=lanes)

    def as_signed(self) -> "Vector":
        return replace(self, lanes=tuple(x.modulo(signed(self.bits)) for x in self.lanes))

    def as_unsigned(self) -> "Vector":
        return replace(self, lanes=tuple(x.modulo(unsigned(self.bits)) for x in self.lanes))

    def assume(self, *lanes: Range) -> "Vector":
        """Ranges that intervals cannot prove: one for all lanes, or one each. Say why they hold."""
        return replace(self, lanes=lanes * (len(self.lanes) // len(lanes)))


@dataclass(frozen=True)
class Scalar:
    half: int
    index: int
    range: Range


def join(*halves: Vector) -> Vector:
    """Two d values as a q value, or one as it is. It costs moves if either is also used with
    another partner."""
    if len(halves) == 1:
        return halves[0]
    low, high = halves
    if len(low.halves + high.halves) != 2 or low.bits != high.bits:
        raise ValueError("a q register is two d registers with lanes of one width")
    return Vector(low.halves + high.halves, low.lanes + high.lanes)
