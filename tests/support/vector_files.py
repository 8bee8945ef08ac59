"""Vector files made for the tests. Their answers come from OpenSSL, or straight from a standard."""

import hashlib

from cryptography.hazmat.primitives.asymmetric import ec

CURVE = ec.SECP256R1()


def key(d, curve=CURVE):
    return ec.derive_private_key(d, curve)


def point(name, d, off=0, curve=CURVE):
    """The public key's two fields. With `off` it leaves the curve."""
    numbers = key(d, curve).public_key().public_numbers()
    x, y = ("x", "y") if name[0] in "Qq" else ("X", "Y")
    return {name + x: f"{numbers.x:064x}", name + y: f"{numbers.y + off:064x}"}


def shared(mine, theirs, curve=CURVE):
    return key(mine, curve).exchange(ec.ECDH(), key(theirs, curve).public_key()).hex()


def section(heading, *cases):
    lines = (f"{name} = {value}\n" for case in cases for name, value in case.items())
    return f"{heading}\n{''.join(lines)}"


def validity_case(result="P (0 - Correct)", curve=CURVE, **changes):
    keys = point("QsCAVS", 5, curve=curve) | {"dsIUT": 7} | point("QsIUT", 7, curve=curve)
    return {"COUNT": 0} | keys | {"Z": shared(7, 5, curve), "Result": result} | changes


def validity_file(*cases):
    """The curve of its first section is not the last that its top names."""
    top = "[EC]\n[Curve selected:  P-256]\n[ED]\n[Curve selected:  P-384]\n"
    larger = section("[ED - SHA384]", validity_case(curve=ec.SECP384R1()))
    return top + section("[EC - SHA256]", *cases or [validity_case()]) + larger


def acvp(algorithm, mode, groups):
    """Each group is its own values, followed by its tests."""
    numbered = [
        {"tgId": g, "testType": "AFT", **values}
        | {"tests": [{"tcId": 10 * g + t, **test} for t, test in enumerate(tests)]}
        for g, (values, *tests) in enumerate(groups, start=1)
    ]
    return {"vsId": 1, "algorithm": algorithm, "mode": mode, "testGroups": numbered}


def hash_drbg(material, requests, size, name="sha256"):
    """The last output of SP 800-90A's Hash_DRBG. A request is (entropy or None, additional input),
    and one with entropy only reseeds."""

    def hashed(prefix, number, suffix=b""):
        return hashlib.new(name, prefix + (number % 2**440).to_bytes(55, "big") + suffix).digest()

    def derived(data):
        blocks = (hashlib.new(name, bytes([n, 0, 0, 1, 184]) + data).digest() for n in (1, 2))
        return b"".join(blocks)[:55]

    def seeded(data):
        v = derived(data)
        return int.from_bytes(v, "big"), int.from_bytes(derived(b"\0" + v), "big"), 1

    v, c, counter = seeded(material)
    for entropy, additional in requests:
        if entropy:
            v, c, counter = seeded(b"\1" + v.to_bytes(55, "big") + entropy + additional)
            continue
        v += int.from_bytes(hashed(b"\2", v, additional), "big") if additional else 0
        output = b"".join(hashed(b"", v + block) for block in range(size // 32))
        v, counter = (
            (v + int.from_bytes(hashed(b"\3", v), "big") + c + counter) % 2**440,
            counter + 1,
        )
    return output
