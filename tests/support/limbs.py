"""Integers as little-endian bytes, and limb patterns that provoke carries."""


def pack(*values, size=32):
    return b"".join(value.to_bytes(size, "little") for value in values)


def unpack(data, size=32):
    return [int.from_bytes(data[at : at + size], "little") for at in range(0, len(data), size)]


def edgy(random, limbs=8):
    """A number whose limbs are drawn from those that make or just miss a carry."""
    rarer = random.choice([[], [2, 2**31 - 1, 2**31, 2**32 - 2, 2**32 - 38]])
    return sum(random.choice([0, 1, 2**32 - 1, *rarer]) << 32 * limb for limb in range(limbs))
