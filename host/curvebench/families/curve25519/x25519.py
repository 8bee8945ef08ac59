"""X25519 (RFC 7748), checked with OpenSSL."""

from random import Random

from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey

from curvebench.operation import Answer, Argument, BadInput, Case, Inputs, Operation, Tier, by_name

BASE_POINT = (9).to_bytes(32, "little")
_ORDER_8 = 0x00B8495F16056286FDB1329CEB8D09DA6AC49FF1FAE35616AEB8413B7C7AEBE0


def _keygen(secret: bytes) -> Answer:
    return Answer((X25519PrivateKey.from_private_bytes(secret).public_key().public_bytes_raw(),))


def _shared(secret: bytes, peer: bytes) -> Answer:
    key = X25519PrivateKey.from_private_bytes(secret)
    try:
        return Answer((key.exchange(X25519PublicKey.from_public_bytes(peer)),))
    except ValueError:  # OpenSSL withholds an all-zero result
        return Answer.refusal(32)


def _with_real_peer(secret: bytes, peer_secret: bytes) -> Inputs:
    return secret, _keygen(peer_secret).outputs[0]


def _small_orders(_: Random, secret: bytes, peer: bytes, *rest: bytes) -> list[BadInput]:
    keys = {
        "a key of order 2": 0,
        "a key of order 4, spelt as p + 1": 2**255 - 18,
        "a key of order 8": _ORDER_8,
    }
    return [BadInput(name, (secret, u.to_bytes(32, "little"), *rest)) for name, u in keys.items()]


def _case(name: str, *values: str) -> Case:
    *inputs, output = map(bytes.fromhex, values)
    return Case(name, tuple(inputs), Answer((output,), accepted=any(output)))


_ALICE_SECRET = "77076d0a7318a57d3c16c17251b26645df4c2f87ebc0992ab177fba51db92c2a"
_ALICE_PUBLIC = "8520f0098930a754748b7ddcb43ef75a0dbf3a0d26381af4eba4a98eaa9b4e6a"
_BOB_SECRET = "5dab087e624a8a4b79e17f8b83800ee66f3bb1292618b6fd1c2f8b27ff88e0eb"
_BOB_PUBLIC = "de9edb7d7b7dc1b4d35b61c2ece435373f8343c85b78674dadfc7e146f882b4f"
_AGREED = "4a5d9d5ba4ce2de1728e3bf480350f25e07e21c947d19e3376f09b3c1e161742"

_SECRET = Argument("secret", 32, secret=True, ignored_bits=(0, 1, 2, 254, 255))

OPERATIONS = by_name(
    Operation(
        "x25519.keygen",
        (Argument("public key", 32),),
        (_SECRET,),
        _keygen,
        tier=Tier.PLOTTED,
        known=(
            _case("RFC 7748 6.1, Alice", _ALICE_SECRET, _ALICE_PUBLIC),
            _case("RFC 7748 6.1, Bob", _BOB_SECRET, _BOB_PUBLIC),
        ),
    ),
    Operation(
        "x25519.shared",
        (Argument("shared secret", 32),),
        (_SECRET, Argument("peer", 32)),
        _shared,
        spoil=_small_orders,
        mend=_with_real_peer,
        tier=Tier.HEADLINE,
        symbol="cb_x25519",
        note="Refuses a result of all zeros.",
        known=(
            _case("RFC 7748 6.1, Alice", _ALICE_SECRET, _BOB_PUBLIC, _AGREED),
            _case("RFC 7748 6.1, Bob", _BOB_SECRET, _ALICE_PUBLIC, _AGREED),
            _case(
                "RFC 7748 5.2, first",
                "a546e36bf0527c9d3b16154b82465edd62144c0ac1fc5a18506a2244ba449ac4",
                "e6db6867583030db3594c1a424b15f7c726624ec26b3353b10a903a6d0ab1c4c",
                "c3da55379de9c6908e94ea4df28d084f32eccf03491c71f754b4075577a28552",
            ),
            _case(
                "RFC 7748 5.2, second",
                "4b66e9d4d1b4673c5ad22691957d6af5c11b6421e0ea01d42ca4169e7918ba0d",
                "e5210f12786811d3f4b7959d0538ae2c31dbe7106fc03c3efc4cd549c715a493",
                "95cbde9476e8907d7aade45cb4b873f88b595a68799fa152e6f8f7647aac7957",
            ),
            _case("the point of order two", _ALICE_SECRET, "00" * 32, "00" * 32),
        ),
    ),
    Operation(
        "x25519.shared_randomised",
        (Argument("shared secret", 32),),
        (_SECRET, Argument("peer", 32), Argument("random", 32, secret=True)),
        lambda secret, peer, _: _shared(secret, peer),
        spoil=_small_orders,
        mend=lambda secret, peer, random: (*_with_real_peer(secret, peer), random),
        symbol="cb_x25519_randomised",
    ),
)
