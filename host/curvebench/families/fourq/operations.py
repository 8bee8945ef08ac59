"""FourQ's multiplications, key agreement and SchnorrQ, checked with curve.py.

A function that refuses also zeroes its output.
"""

import functools
import hashlib
from collections.abc import Callable, Iterator
from random import Random

from curvebench.families.fourq.curve import COFACTOR, GENERATOR, NEUTRAL, ORDER, ZERO, Fp2, P, Point
from curvebench.operation import (
    Answer,
    Argument,
    BadInput,
    Inputs,
    Operation,
    Tier,
    by_name,
    flipped,
    forgeries,
    message,
)


def _number(data: bytes) -> int:
    return int.from_bytes(data[:32], "little")


@functools.lru_cache(maxsize=4096)
def _times(scalar: int, point: Point = GENERATOR) -> Point:
    """Every board and implementation asks for the same products."""
    return scalar * point


def _of_point(size: int, formula: Callable[..., bytes | None]) -> Callable[..., Answer]:
    """An oracle whose last input is a point, and whose others are scalars."""

    def oracle(*inputs: bytes) -> Answer:
        point = Point.read(inputs[-1])
        result = formula(*map(_number, inputs[:-1]), point) if point else None
        return Answer((result,)) if result else Answer.refusal(size)

    return oracle


def _agreed(secret: int, peer: Point) -> bytes | None:
    result = _times(secret, _times(COFACTOR, peer))
    return None if result == NEUTRAL else bytes(result.y)


def _with_real_point(*inputs: bytes) -> Inputs:
    point = _times(_number(inputs[-1]))
    return *inputs[:-1], bytes(point) if len(inputs[-1]) == 64 else point.compressed()


def _hash(*parts: bytes) -> bytes:
    return hashlib.sha512(b"".join(parts)).digest()


def _public_key(seed: bytes) -> bytes:
    return _times(_number(_hash(seed))).compressed()


def _signature(pair: bytes, text: bytes) -> bytes:
    expanded = _hash(pair[:32])
    nonce = _number(_hash(expanded[32:], text))
    commitment = _times(nonce).compressed()
    response = nonce - _number(expanded) * _number(_hash(commitment, pair[32:], text))
    return commitment + (response % ORDER).to_bytes(32, "little")


def _verify(key: bytes, text: bytes, signature: bytes) -> Answer:
    signer, response = Point.read(key), _number(signature[32:])
    if not signer or response >= ORDER or _times(COFACTOR, signer) == NEUTRAL:
        return Answer.refusal()
    total = _times(response) + _times(_number(_hash(signature[:32], key, text)), signer)
    return Answer((), accepted=total.compressed() == signature[:32])


def _signed(seed: bytes, text: bytes, _: bytes) -> Inputs:
    return _public_key(seed), text, _signature(seed + _public_key(seed), text)


def _off_the_curve(_: Random, *inputs: bytes) -> Iterator[BadInput]:
    near = (flipped(inputs[-1], 0, bits) for bits in range(1, 256))
    point = next(data for data in near if not Point.read(data))
    yield BadInput("a point that is not on the curve", (*inputs[:-1], point))


def _bad_keys(random: Random, secret: bytes, key: bytes) -> Iterator[BadInput]:
    yield from _off_the_curve(random, secret, key)
    for order, point in ((1, NEUTRAL), (4, Point(Fp2(0, 1), ZERO))):
        small = bytes(point) if len(key) == 64 else point.compressed()
        yield BadInput(f"a key of order {order}", (secret, small))


def _near_miss(seed: bytes, text: bytes, at: int, bits: int) -> Inputs:
    """A signature whose equation gives R, but which holds R with some bits changed."""
    key, _, signature = _signed(seed, text, b"")
    right, wrong = signature[:32], flipped(signature[:32], at, bits)
    old, new = (_number(_hash(r, key, text)) for r in (right, wrong))
    s = (_number(signature[32:]) - (new - old) * _number(_hash(seed))) % ORDER
    return key, text, wrong + s.to_bytes(32, "little")


def _unreduced(random: Random, text: bytes) -> Inputs:
    """A signature whose s has the order added and is no longer than it, so that a verifier which
    checks only the length takes it every time. About one signature in two will do."""
    while True:
        key, _, signature = _signed(random.randbytes(32), text, b"")
        s = _number(signature[32:]) + ORDER
        if s.bit_length() == ORDER.bit_length():
            return key, text, signature[:32] + s.to_bytes(32, "little")


def _forgeries(random: Random, key: bytes, text: bytes, signature: bytes) -> Iterator[BadInput]:
    """The last two are no forgeries, since SchnorrQ's definition does not rule them out."""
    seed = random.randbytes(32)
    yield from forgeries(key, text, signature, _public_key(seed))
    yield BadInput("a signature right but for R's sign", _near_miss(seed, text, -1, 0x80), True)
    yield BadInput("a signature right but for R's first bit", _near_miss(seed, text, 0, 1), True)
    neutral = NEUTRAL.compressed()
    yield BadInput("a key of order 1", (neutral, text, neutral + bytes(32)))
    yield BadInput("a signature with the order added to s", _unreduced(random, text))


_SECRET = Argument("scalar", 32, secret=True)
_POINT, _KEY = Argument("point", 64), Argument("compressed point", 32)


def _on_point(
    name: str,
    size: int,
    inputs: tuple[Argument, ...],
    formula: Callable[..., bytes | None],
    tier: Tier,
    symbol: str = "",
    note: str = "",
) -> Operation:
    output, oracle = Argument("result", size), _of_point(size, formula)
    return Operation(
        f"fourq.{name}",
        (output,),
        inputs,
        oracle,
        spoil=_bad_keys if formula is _agreed else _off_the_curve,
        mend=_with_real_point,
        tier=tier,
        symbol=symbol,
        note=note,
    )


def _in_field(
    name: str, operands: str, formula: Callable[..., Fp2], tier: Tier = Tier.RECORDED
) -> Operation:
    def element(data: bytes) -> Fp2:
        return Fp2(_number(data[:16]) % P, _number(data[16:]) % P)

    return Operation(
        f"fp2.{name}",
        (Argument("r", 32, element="fp2"),),
        tuple(Argument(operand, 32, secret=True, element="fp2") for operand in operands),
        lambda *elements: Answer((bytes(formula(*map(element, elements))),)),
        mend=lambda *elements: tuple(bytes(element(data)) for data in elements),
        tier=tier,
    )


OPERATIONS = by_name(
    _on_point(
        "varbase",
        64,
        (_SECRET, _POINT),
        lambda k, p: bytes(_times(k, p)),
        Tier.HEADLINE,
        symbol="cb_fourq_mul",
    ),
    _on_point(
        "varbase_cleared",
        64,
        (_SECRET, _POINT),
        lambda k, p: bytes(_times(COFACTOR * k, p)),
        Tier.CHECKED,
        symbol="cb_fourq_mul_cleared",
        note=f"Multiplies by the cofactor, {COFACTOR}, as well.",
    ),
    Operation(
        "fourq.fixedbase",
        (_POINT,),
        (_SECRET,),
        lambda k: Answer((bytes(_times(_number(k))),)),
        tier=Tier.PLOTTED,
        symbol="cb_fourq_mul_base",
    ),
    _on_point(
        "double",
        64,
        (Argument("k", 32), Argument("l", 32), _POINT),
        lambda k, m, q: bytes(_times(k) + _times(m, q)),
        Tier.PLOTTED,
        symbol="cb_fourq_mul_double",
        note="result = k G + l point.",
    ),
    Operation(
        "fourq.keygen", (_KEY,), (_SECRET,), lambda k: Answer((_times(_number(k)).compressed(),))
    ),
    _on_point("shared", 32, (_SECRET, _KEY), _agreed, Tier.PLOTTED),
    _on_point("shared_uncompressed", 32, (_SECRET, _POINT), _agreed, Tier.RECORDED),
    _on_point("compress", 32, (_POINT,), Point.compressed, Tier.CHECKED),
    _on_point("decompress", 64, (_KEY,), bytes, Tier.CHECKED),
    Operation(
        "schnorrq.keygen",
        (_KEY,),
        (Argument("seed", 32, secret=True),),
        lambda seed: Answer((_public_key(seed),)),
        symbol="cb_schnorrq_public_key",
    ),
    Operation(
        "schnorrq.sign",
        (Argument("signature", 64),),
        (Argument("seed and public key", 64, secret=True), message()),
        lambda pair, text: Answer((_signature(pair, text),)),
        mend=lambda pair, text: (pair[:32] + _public_key(pair[:32]), text),
        hashed_with="sha512.hash",
        passes=2,
        tier=Tier.PLOTTED,
    ),
    Operation(
        "schnorrq.verify",
        (),
        (_KEY, message(), Argument("signature", 64)),
        _verify,
        spoil=_forgeries,
        mend=_signed,
        hashed_with="sha512.hash",
        tier=Tier.PLOTTED,
    ),
    _in_field("add", "ab", Fp2.__add__),
    _in_field("sub", "ab", Fp2.__sub__),
    _in_field("mul", "ab", Fp2.__mul__, Tier.MAIN),
    _in_field("sqr", "a", lambda a: a * a),
    _in_field("inv", "a", Fp2.inverse),
)
