"""The SHA-256 compression function in Thumb-2. HEADER explains the method."""

from itertools import pairwise

from generators.sha2.listing import DIRECTORY, Listing, source_file, span

FRAME = 4 * 64
STEPS_PER_TURN = 8

HEADER = """
void cb_sha256_block(uint32_t state[8], const uint8_t block[64]); see ../backend_api.h.
Needs unaligned word loads.

The whole message schedule comes first, on the stack with the earliest word highest, so that each
loop ends at sp. The rounds then keep a to h in r4 to r11. r12 points at the next round constant,
and lr into W.

The last rotation of each Sigma is left to the addition that uses it. Maj(a, b, c) is
b ^ ((a ^ b) & (b ^ c)), and this round's a ^ b is the next one's b ^ c.
"""

VARIABLES = [f"r{n}" for n in range(4, 12)]


def _small_sigma(out: Listing, t: str, x: str, first: int, second: int, shift: int) -> None:
    out("lsr", t, x, f"#{shift}")
    out("eor", t, t, x, f"ror #{first}")
    out("eor", t, t, x, f"ror #{second}")


def _add_big_sigma(out: Listing, total: str, x: str, amounts: tuple[int, int, int]) -> None:
    last, second, third = amounts
    out("eor", "r2", x, x, f"ror #{second - last}")
    out("eor", "r2", "r2", x, f"ror #{third - last}")
    out("add", total, total, "r2", f"ror #{last}")


def _schedule(out: Listing) -> None:
    w1, w2, w16, w15, t = "r2", "r3", "r4", "r5", "r6"
    out.note("W[16] to W[63]. lr points at W[t-1], which is stored after loads, where it is free.")
    out("ldrd", w1, w2, "[lr]")
    out("ldr", w16, "[lr, #60]")
    with out.until("sp", "lr"):
        for _ in range(1 if out.small else STEPS_PER_TURN):
            out.note("W[t] = W[t-16] + W[t-7] + sigma0(W[t-15]) + sigma1(W[t-2])")
            out("ldr", w15, "[lr, #56]")
            out("ldr", t, "[lr, #24]")
            out("str", w1, "[lr]", "#-4")
            out("add", w16, w16, t)
            _small_sigma(out, t, w15, 7, 18, 3)
            out("add", w16, w16, t)
            _small_sigma(out, t, w2, 17, 19, 10)
            if out.small:
                out("mov", w2, w1)
                out("adds", w1, w16, t)
                out("mov", w16, w15)
            else:
                out("add", w2, w16, t)
                w1, w2, w16, w15 = w2, w1, w15, w16
    out("str", w1, "[sp]")


def _round(out: Listing, variables: list[str], b_c: str, a_b: str) -> None:
    """Leaves the next a in place of h, and the next e in place of d."""
    a, b, _, d, e, f, g, h = variables
    out.note("h += K + W + Ch(e, f, g) + Sigma1(e); d += h; h += Maj(a, b, c) + Sigma0(a)")
    out("ldr", "r2", "[r12]", "#4")
    out("ldr", "r3", "[lr, #-4]!")
    out("add", h, h, "r2")
    out("add", h, h, "r3")
    out("eor", "r2", f, g)
    out("and", "r2", "r2", e)
    out("eor", "r2", "r2", g)
    out("add", h, h, "r2")
    _add_big_sigma(out, h, e, (6, 11, 25))
    out("add", d, d, h)
    out("eor", a_b, a, b)
    out("and", b_c, b_c, a_b)
    out("eor", b_c, b_c, b)
    out("add", h, h, b_c)
    _add_big_sigma(out, h, a, (2, 13, 22))


def _body(out: Listing) -> None:
    out("push", "{r0, r4-r11, lr}")
    out("sub", "sp", "sp", f"#{FRAME}")
    out.reverse_block(64, FRAME)
    _schedule(out)

    out.note("The rounds")
    out("add", "lr", "sp", f"#{FRAME}")
    out.address("r12", "cb_sha256_round_constants")
    out("ldm", "r0", span(4, 8))
    out("eor", "r0", "r5", "r6")
    with out.until("sp", "lr"):
        for turn in range(1 if out.small else 8):
            variables = VARIABLES[-turn:] + VARIABLES[:-turn]
            _round(out, variables, f"r{turn % 2}", f"r{1 - turn % 2}")
        if out.small:
            out("mov", "r0", "r1")
            chain = ["r2", *reversed(VARIABLES), "r2"]
            for to, source in pairwise(chain):
                out("mov", to, source)

    out.note("state += a, b, c, d, e, f, g, h")
    out("ldr", "r12", f"[sp, #{FRAME}]")
    out("add", "sp", "sp", f"#{FRAME + 4}")
    for half in (VARIABLES[:4], VARIABLES[4:]):
        out("ldm", "r12", span(0, 4))
        for n, variable in enumerate(half):
            out("add", f"r{n}", f"r{n}", variable)
        out("stm", "r12!", span(0, 4))
    out("pop", "{r4-r11, pc}")


FILES = {f"{DIRECTORY}/sha256_block.S": lambda: source_file("cb_sha256_block", HEADER, _body)}
