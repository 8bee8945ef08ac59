"""ECDH, ECDSA and the arithmetic beneath them, on the NIST curves.

Numbers are big-endian, and points are as in SEC 1. A field element is below p. A Jacobian point
is X, Y and Z, and comes back with Z = 1.
"""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils

from curvebench.families.nist.curves import CURVES, Curve
from curvebench.families.nist.refusals import Spoilers
from curvebench.operation import Answer, Argument, BadInput, Case, Inputs, Operation, Tier, by_name

MAX_DIGEST_BYTES = 64
HASHES = {each.digest_size: each for each in (hashes.SHA256(), hashes.SHA384(), hashes.SHA512())}

# RFC 6979, A.2.5 to A.2.7: x, k, r and s for the message "sample", with the curve's usual hash.
_RFC_6979 = {
    256: """
        c9afa9d845ba75166b5c215767b1d6934e50c3db36e89b127b8a622b120f6721
        a6e3c57dd01abe90086538398355dd4c3b17aa873382b0f24d6129493d8aad60
        efd48b2aacb6a8fd1140dd9cd45e81d69d2c877b56aaf991c34d0ea84eaf3716
        f7cb1c942d657c41d436c7a1b6e29f65f3e900dbb9aff4064dc4ab2f843acda8
    """,
    384: """
        6b9d3dad2e1b8c1c05b19875b6659f4de23c3b667bf297ba
        9aa47740787137d896d5724e4c70a825f872c9ea60d2edf5
        94ed910d1a099dad3254e9242ae85abde4ba15168eaf0ca8
        7a555fd56d10fbca2907e3e83ba95368623b8c4686915cf9
        94edbb92a5ecb8aad4736e56c691916b3f88140666ce9fa7
        3d64c4ea95ad133c81a648152e44acf96e36dd1e80fabe46
        99ef4aeb15f178cea1fe40db2603138f130e740a19624526
        203b6351d0a3a94fa329c145786e679e7b82c71a38628ac8
    """,
    521: """
        00fad06daa62ba3b25d2fb40133da757205de67f5bb0018fee8c86e1b68c7e75ca
        a896eb32f1f47c70855836a6d16fcc1466f6d8fbec67db89ec0c08b0e996b83538
        01dae2ea071f8110dc26882d4d5eae0621a3256fc8847fb9022e2b7d28e6f10198
        b1574fdd03a9053c08a1854a168aa5a57470ec97dd5ce090124ef52a2f7ecbffd3
        00c328fafcbd79dd77850370c46325d987cb525569fb63c5d3bc53950e6d4c5f17
        4e25a1ee9017b5d450606add152b534931d7d4e8455cc91f9b15bf05ec36e377fa
        00617cce7cf5064806c467f678d3b4080d6f1cc50af26ca209417308281b68af28
        2623eaa63e5b5c0723d8b8c37ff0777b1a20f8ccb1dccc43997f1ee0e44da4a67a
    """,
}


# The larger curves have one main operation each, being slow to emulate.
_TIERS = {
    **dict.fromkeys(["validate", "compress", "decompress"], Tier.CHECKED),
    **dict.fromkeys(["ecdh", "p256.sign", "p256.verify"], Tier.HEADLINE),
    "p256.keygen": Tier.PLOTTED,
    "p256.field_mul": Tier.MAIN,
}


def _tier(curve: Curve, name: str) -> Tier:
    return _TIERS.get(f"{curve.name}.{name}", _TIERS.get(name, Tier.RECORDED))


@dataclass(frozen=True)
class _Protocols:
    curve: Curve

    def _scalar(self, data: bytes) -> int | None:
        k = int.from_bytes(data, "big")
        return k if 0 < k < self.curve.n else None

    def keygen(self, secret: bytes) -> Answer:
        if not (k := self._scalar(secret)):
            return Answer.refusal(1 + 2 * self.curve.size)
        return Answer((self.curve.encode(self.curve.multiple_of_base(k)),))

    def ecdh(self, secret: bytes, peer: bytes) -> Answer:
        k, key = self._scalar(secret), self.curve.public_key(peer)
        if not k or not key:
            return Answer.refusal(self.curve.size)
        return Answer((self.curve.private_key(k).exchange(ec.ECDH(), key),))

    def mul_vartime(self, scalar: bytes, data: bytes) -> Answer:
        k, point = self._scalar(scalar), self.curve.decode(data)
        if not k or not point:
            return Answer.refusal(len(data))
        return Answer((self.curve.encode(self.curve.multiply(k, point)),))

    def sign(self, secret: bytes, digest: bytes, nonce: bytes) -> Answer:
        curve, d, k = self.curve, self._scalar(secret), self._scalar(nonce)
        if d and k:
            r = curve.multiple_of_base(k)[0] % curve.n
            s = (curve.leftmost_bits(digest) + r * d) * pow(k, -1, curve.n) % curve.n
            if r and s:
                return Answer((curve.pack(r, s),))
        return Answer.refusal(2 * curve.size)

    def sign_rfc6979(self, secret: bytes, digest: bytes) -> Answer:
        if not (d := self._scalar(secret)) or len(digest) not in HASHES:
            return Answer.refusal(2 * self.curve.size)
        scheme = ec.ECDSA(utils.Prehashed(HASHES[len(digest)]), deterministic_signing=True)
        signature = self.curve.private_key(d).sign(digest, scheme)
        return Answer((self.curve.pack(*utils.decode_dss_signature(signature)),))

    def verify(self, public_key: bytes, digest: bytes, signature: bytes) -> Answer:
        """OpenSSL is given a digest of SHA-512's length that spells the same number."""
        curve = self.curve
        if not (key := curve.public_key(public_key)):
            return Answer.refusal()
        widened = (curve.leftmost_bits(digest) << max(0, 512 - curve.bits)).to_bytes(64, "big")
        encoded = utils.encode_dss_signature(*curve.unpack(signature))
        try:
            key.verify(encoded, widened, ec.ECDSA(utils.Prehashed(hashes.SHA512())))
        except InvalidSignature:
            return Answer.refusal()
        return Answer(())

    def validate(self, data: bytes) -> Answer:
        return Answer((), accepted=self.curve.decode(data) is not None)

    def compress(self, data: bytes) -> Answer:
        curve, point = self.curve, self.curve.decode(data)
        return Answer((curve.compress(point),)) if point else Answer.refusal(1 + curve.size)

    def decompress(self, data: bytes) -> Answer:
        curve, point = self.curve, self.curve.decode(data)
        return Answer((curve.encode(point),)) if point else Answer.refusal(1 + 2 * curve.size)


def _known_cases(curve: Curve, digest: bytes) -> dict[str, list[Case]]:
    """What the RFC's signature tests, by the operation's last name."""
    name = 'RFC 6979, "sample"'
    d, k, r, s = curve.unpack(bytes.fromhex(_RFC_6979[curve.bits]))
    secret, key = curve.pack(d), curve.encode(curve.multiple_of_base(d))
    signature, forged = curve.pack(r, s), curve.pack(r, s ^ 1)
    return {
        "keygen": [Case(name, (secret,), Answer((key,)))],
        "sign": [Case(name, (secret, digest, curve.pack(k)), Answer((signature,)))],
        "sign_rfc6979": [Case(name, (secret, digest), Answer((signature,)))],
        "verify": [
            Case(name, (key, digest, signature), Answer(())),
            Case(f"{name}, with a bit of s changed", (key, digest, forged), Answer.refusal()),
        ],
    }


def _protocols(curve: Curve) -> list[Operation]:
    oracle, size = _Protocols(curve), curve.size
    digest_bytes = min(size, MAX_DIGEST_BYTES)

    def scalar(data: bytes) -> bytes:
        return curve.pack(int.from_bytes(data, "big") % (curve.n - 1) + 1)

    def point(data: bytes) -> bytes:
        return oracle.keygen(scalar(data)).outputs[0]

    def signed(seed: bytes, digest: bytes, nonce: bytes) -> Inputs:
        return point(seed), digest, oracle.sign(scalar(seed), digest, scalar(nonce)).outputs[0]

    known = _known_cases(curve, hashlib.new(HASHES[digest_bytes].name, b"sample").digest())
    bad = Spoilers(curve)
    spoilers: dict[str, Callable[..., Iterable[BadInput]]] = {
        "keygen": bad.scalar,
        "sign": bad.nonce,
        "sign_rfc6979": bad.scalar,
        "verify": bad.signature,
    }

    def operation(
        name: str, output: Argument | None, inputs: list[Argument], mend: Callable[..., Inputs]
    ) -> Operation:
        return Operation(
            f"{curve.name}.{name}",
            (output,) if output else (),
            tuple(inputs),
            getattr(oracle, name),
            spoil=spoilers.get(name, bad.point),
            mend=mend,
            known=tuple(known.get(name, ())),
            tier=_tier(curve, name),
            slow=curve.bits > 256,
            hashed_with=f"{HASHES[digest_bytes].name}.hash" * (digest in inputs),
            note=f"Timed with a digest of {digest_bytes} bytes." * (digest in inputs),
        )

    secret, nonce = (Argument(name, size, secret=True) for name in ("secret", "nonce"))
    whole, half = Argument("point", 1 + 2 * size), Argument("compressed point", 1 + size)
    key, signature = replace(whole, name="public key"), Argument("signature", 2 * size)
    digest = Argument("digest", MAX_DIGEST_BYTES, variable=True, usual_size=digest_bytes)
    shared, product = Argument("shared secret", size), replace(whole, name="result")
    public_k = Argument("k", size)
    return [
        operation("keygen", key, [secret], lambda d: (scalar(d),)),
        operation("ecdh", shared, [secret, key], lambda d, q: (scalar(d), point(q))),
        operation("mul_vartime", product, [public_k, whole], lambda k, q: (scalar(k), point(q))),
        operation(
            "sign", signature, [secret, digest, nonce], lambda d, z, k: (scalar(d), z, scalar(k))
        ),
        operation("sign_rfc6979", signature, [secret, digest], lambda d, z: (scalar(d), z)),
        operation("verify", None, [key, digest, signature], signed),
        operation("validate", None, [whole], lambda q: (point(q),)),
        operation("compress", half, [whole], lambda q: (point(q),)),
        operation("decompress", whole, [half], lambda q: oracle.compress(point(q)).outputs),
    ]


def _field(curve: Curve) -> list[Operation]:
    def operation(
        name: str, results: str, operands: str, formula: Callable[..., list[int]], note: str = ""
    ) -> Operation:
        def oracle(*elements: bytes) -> Answer:
            values = formula(*curve.unpack(b"".join(elements)))
            return Answer(tuple(curve.pack(value % curve.p) for value in values))

        return Operation(
            f"{curve.name}.{name}",
            tuple(Argument(each, curve.size, element=curve.name) for each in results),
            tuple(Argument(each, curve.size, secret=True, element=curve.name) for each in operands),
            oracle,
            mend=lambda *values: tuple(
                curve.pack(int.from_bytes(v, "big") % curve.p) for v in values
            ),
            tier=_tier(curve, name),
            note=note,
        )

    return [
        operation("field_mul", "r", "ab", lambda a, b: [a * b]),
        operation("field_sqr", "r", "a", lambda a: [a * a]),
        operation(
            "field_mul_pair",
            "rs",
            "abcd",
            lambda a, b, c, d: [a * b, c * d],
            "r = a b, and s = c d.",
        ),
    ]


def _points(curve: Curve) -> list[Operation]:
    def mend(*seeds: bytes) -> Inputs:
        """Multiples of G below n / 2 and of different parities, so neither equal nor opposite."""
        points = []
        for parity, seed in enumerate(seeds):
            k = int.from_bytes(seed, "big") % (curve.n // 4 - 1) * 2 + 1 + parity
            z = int.from_bytes(seed, "big") % (curve.p - 1) + 1
            points.append(curve.to_jacobian(curve.multiple_of_base(k), z))
        return tuple(points)

    def add(p: bytes, q: bytes) -> Answer:
        total = curve.add(curve.from_jacobian(p), curve.from_jacobian(q))
        return Answer((curve.to_jacobian(total),))

    q = Argument("q", 3 * curve.size, secret=True, element=f"{curve.name}_point")
    p = replace(q, name="p", in_place=True)
    return [
        Operation(
            f"{curve.name}.point_add",
            (),
            (p, q),
            add,
            mend=mend,
            note="p = p + q, where q is neither p nor its negative.",
        ),
        Operation(
            f"{curve.name}.point_double",
            (),
            (p,),
            lambda p: add(p, p),
            mend=mend,
            symbol=f"cb_{curve.name}_point_double_once",
        ),
    ]


OPERATIONS = by_name(
    *(each for curve in CURVES for group in (_protocols, _points, _field) for each in group(curve))
)
