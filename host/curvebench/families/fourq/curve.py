"""FourQ in plain big integers: affine formulas and double-and-add, with no endomorphism."""

from dataclasses import dataclass

P = 2**127 - 1
ORDER = 0x29CBC14E5E0A72F05397829CBC14E5DFBD004DFE0F79992FB2540EC7768CE7
COFACTOR = 392


@dataclass(frozen=True)
class Fp2:
    """real + imaginary i, both below p."""

    real: int
    imaginary: int = 0

    def __add__(self, other: "Fp2") -> "Fp2":
        return Fp2((self.real + other.real) % P, (self.imaginary + other.imaginary) % P)

    def __neg__(self) -> "Fp2":
        return Fp2(-self.real % P, -self.imaginary % P)

    def __sub__(self, other: "Fp2") -> "Fp2":
        return self + -other

    def __mul__(self, other: "Fp2") -> "Fp2":
        a, b, c, d = self.real, self.imaginary, other.real, other.imaginary
        return Fp2((a * c - b * d) % P, (a * d + b * c) % P)

    def inverse(self) -> "Fp2":
        """Zero for zero."""
        norm = (self.real**2 + self.imaginary**2) % P
        return Fp2(self.real, -self.imaginary % P) * Fp2(pow(norm, -1, P) if norm else 0)

    def power(self, exponent: int) -> "Fp2":
        result = ONE
        for bit in f"{exponent:b}":
            result = result * result * (self if bit == "1" else ONE)
        return result

    def root(self) -> "Fp2 | None":
        """By the method of Adj and Rodriguez-Henriquez for p = 3 mod 4."""
        guess = self.power((P + 1) // 4)
        alpha = self.power((P - 1) // 2)
        root = guess * (Fp2(0, 1) if alpha == -ONE else (ONE + alpha).power((P - 1) // 2))
        return root if root * root == self else None

    @property
    def sign(self) -> int:
        return (self.real or self.imaginary) >> 126

    def __bytes__(self) -> bytes:
        return (self.real | self.imaginary << 128).to_bytes(32, "little")

    @staticmethod
    def read(data: bytes) -> "Fp2 | None":
        imaginary, real = divmod(int.from_bytes(data, "little"), 2**128)
        return Fp2(real, imaginary) if max(real, imaginary) < P else None


ZERO, ONE = Fp2(0), Fp2(1)
D = Fp2(0x00000000000000E40000000000000142, 0x5E472F846657E0FCB3821488F1FC0C8D)


@dataclass(frozen=True)
class Point:
    """On -x^2 + y^2 = 1 + d x^2 y^2."""

    x: Fp2
    y: Fp2

    def __add__(self, other: "Point") -> "Point":
        xx, yy = self.x * other.x, self.y * other.y
        cross = D * xx * yy
        x = (self.x * other.y + self.y * other.x) * (ONE + cross).inverse()
        return Point(x, (yy + xx) * (ONE - cross).inverse())

    def __rmul__(self, scalar: int) -> "Point":
        total = NEUTRAL
        for bit in f"{scalar:b}":
            total += total
            total = total + self if bit == "1" else total
        return total

    def __bytes__(self) -> bytes:
        return bytes(self.x) + bytes(self.y)

    def compressed(self) -> bytes:
        y = bytes(self.y)
        return y[:31] + bytes([y[31] | self.x.sign << 7])

    @staticmethod
    def read(data: bytes) -> "Point | None":
        """From 64 bytes or from 32. None unless they are a point's own encoding."""
        if len(data) == 64:
            x, y = Fp2.read(data[:32]), Fp2.read(data[32:])
        else:
            y = Fp2.read(data[:31] + bytes([data[31] & 0x7F]))
            x = y and ((y * y - ONE) * (D * y * y + ONE).inverse()).root()
            x = -x if x and x.sign != data[31] >> 7 else x
        if not x or not y or y * y - x * x != ONE + D * x * x * y * y:
            return None
        point = Point(x, y)
        return point if data in (bytes(point), point.compressed()) else None


NEUTRAL = Point(ZERO, ONE)
GENERATOR = Point(
    Fp2(0x1A3472237C2FB305286592AD7B3833AA, 0x1E1F553F2878AA9C96869FB360AC77F6),
    Fp2(0x0E3FEE9BA120785AB924A2462BCBB287, 0x6E1C4AF8630E024249A7C344844C8B5C),
)
