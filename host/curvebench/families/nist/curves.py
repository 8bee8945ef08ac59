"""P-256, P-384 and P-521: OpenSSL where it has the operation, and big integers where not."""

from dataclasses import dataclass
from functools import cached_property

from cryptography.hazmat.primitives.asymmetric import ec

Point = tuple[int, int]


@dataclass(frozen=True)
class Curve:
    openssl: ec.EllipticCurve
    p: int

    @property
    def bits(self) -> int:
        return self.openssl.key_size

    @property
    def name(self) -> str:
        return f"p{self.bits}"

    @property
    def size(self) -> int:
        """Of a coordinate or a scalar, in bytes."""
        return -(-self.bits // 8)

    @property
    def n(self) -> int:
        return self.openssl.group_order

    @cached_property
    def b(self) -> int:
        x, y = self.multiple_of_base(1)
        return (y * y - x**3 + 3 * x) % self.p

    def pack(self, *numbers: int) -> bytes:
        return b"".join(number.to_bytes(self.size, "big") for number in numbers)

    def unpack(self, data: bytes) -> list[int]:
        return [
            int.from_bytes(data[at : at + self.size], "big")
            for at in range(0, len(data), self.size)
        ]

    def encode(self, point: Point) -> bytes:
        return b"\4" + self.pack(*point)

    def compress(self, point: Point) -> bytes:
        return bytes([2 + point[1] % 2]) + self.pack(point[0])

    def public_key(self, data: bytes) -> ec.EllipticCurvePublicKey | None:
        """The length must suit the prefix, and OpenSSL's hybrid form is left out."""
        if data[0] not in ((2, 3) if len(data) == 1 + self.size else (4,)):
            return None
        try:
            return ec.EllipticCurvePublicKey.from_encoded_point(self.openssl, data)
        except ValueError:
            return None

    def decode(self, data: bytes) -> Point | None:
        key = self.public_key(data)
        return _coordinates(key) if key else None

    def private_key(self, k: int) -> ec.EllipticCurvePrivateKey:
        return ec.derive_private_key(k, self.openssl)

    def multiple_of_base(self, k: int) -> Point:
        return _coordinates(self.private_key(k).public_key())

    def leftmost_bits(self, digest: bytes) -> int:
        return int.from_bytes(digest, "big") >> max(0, 8 * len(digest) - self.bits)

    def add(self, one: Point, other: Point) -> Point:
        """For points that are not opposite."""
        (x1, y1), (x2, y2) = one, other
        if one == other:
            slope = 3 * (x1 * x1 - 1) * pow(2 * y1, -1, self.p)
        else:
            slope = (y2 - y1) * pow(x2 - x1, -1, self.p)
        x3 = (slope**2 - x1 - x2) % self.p
        return x3, (slope * (x1 - x3) - y1) % self.p

    def multiply(self, k: int, point: Point) -> Point:
        """For 0 < k < n."""
        total = point
        for bit in f"{k:b}"[1:]:
            total = self.add(total, total)
            total = self.add(total, point) if bit == "1" else total
        return total

    def to_jacobian(self, point: Point, z: int = 1) -> bytes:
        return self.pack(point[0] * z**2 % self.p, point[1] * z**3 % self.p, z)

    def from_jacobian(self, data: bytes) -> Point:
        x, y, z = self.unpack(data)
        return x * pow(z, -2, self.p) % self.p, y * pow(z, -3, self.p) % self.p


def _coordinates(key: ec.EllipticCurvePublicKey) -> Point:
    numbers = key.public_numbers()
    return numbers.x, numbers.y


P256 = Curve(ec.SECP256R1(), 2**256 - 2**224 + 2**192 + 2**96 - 1)
P384 = Curve(ec.SECP384R1(), 2**384 - 2**128 - 2**96 + 2**32 - 1)
P521 = Curve(ec.SECP521R1(), 2**521 - 1)
CURVES = (P256, P384, P521)
