"""The constants of FIPS 180-4, 4.2 and 5.3: fractional parts of roots of the first primes."""

from functools import partial

PRIMES = [n for n in range(2, 410) if all(n % d for d in range(2, n))]


def _root_fraction(prime: int, degree: int, bits: int) -> int:
    """floor(prime^(1/degree) * 2^bits) mod 2^bits, one bit at a time."""
    root = 0
    for bit in reversed(range(bits + prime.bit_length())):
        if (root | 1 << bit) ** degree <= prime << degree * bits:
            root |= 1 << bit
    return root % (1 << bits)


def _array(qualifiers: str, name: str, degree: int, bits: int, count: int, skip: int = 0) -> str:
    primes, which = PRIMES[skip : skip + count], "next" if skip else "first"
    values = [f"0x{_root_fraction(p, degree, bits):0{bits // 4}x}," for p in primes]
    step = 256 // bits
    rows = ["    " + " ".join(values[i : i + step]) for i in range(0, count, step)]
    kind = {2: "square", 3: "cube"}[degree]
    comment = f"/* The first {bits} fractional bits of the {kind} roots of the {which} primes. */"
    return "\n".join([comment, f"{qualifiers} uint{bits}_t {name}[{count}] = {{", *rows, "};\n"])


def _header(name: str, bits: int, rounds: int) -> str:
    return "\n".join(
        [
            f"/* Definitions, for {name}.c alone to include. */",
            "#include <stdint.h>\n\n/* clang-format off */\n",
            _array("static const", f"{name}_initial", 2, bits, 8),
            *([_array("static const", "sha384_initial", 2, bits, 8, skip=8)] if bits == 64 else []),
            _array("const", f"cb_{name}_round_constants", 3, bits, rounds),
        ]
    )


FILES = {
    "firmware/crypto/hash/sha256_constants.h": partial(_header, "sha256", 32, 64),
    "firmware/crypto/hash/sha512_constants.h": partial(_header, "sha512", 64, 80),
}
