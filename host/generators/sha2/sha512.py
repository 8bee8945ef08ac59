"""The SHA-512 compression function in Thumb-2. HEADER explains the method."""

from typing import NamedTuple

from generators.sha2.listing import DIRECTORY, Listing, batches, source_file, span

SLOTS = 48
VARIABLES = 8 * SLOTS  # offsets in the frame
PASS_BYTES = VARIABLES + 64
FRAME = PASS_BYTES + 4
STEPS_PER_TURN = 4

HEADER = f"""
void cb_sha512_block(uint64_t state[8], const uint8_t block[128]); see ../backend_api.h.
Needs unaligned word loads, and a multiplier whose timing is constant (so not a Cortex-M3).

The message schedule and the rounds each want every register, so they take turns, twice:
W[16..47] and rounds 0 to 47, then W[48..79] and rounds 48 to 79. One pass would need 256 bytes
more stack. r12 points at the next round constant, and lr into W.

    sp + {FRAME}  the state's address, then the saved registers
    sp + {PASS_BYTES}  8 times the number of rounds in this pass
    sp + {VARIABLES}  a, b, c, d, e, f, g, h
    sp + 0    {SLOTS} words of W, the earliest highest, so that each loop ends at sp

Three identities save instructions:
  - The halves of a 64-bit rotation of hi:lo XOR to the 32-bit rotation of hi ^ lo. So the high
    half of a Sigma follows from the low half in four instructions instead of six.
  - Multiplying by 2^(32 - n) gives both shifts of a word at once, so UMULL and UMLAL rotate 64
    bits. The addends have no bit in common, so nothing carries.
  - Maj(a, b, c) = a ^ ((a ^ b) & ~(b ^ c)), and this round's a ^ b is the next one's b ^ c.
"""


class Pair(NamedTuple):
    lo: str
    hi: str


PAIRS = [Pair(f"r{n}", f"r{n + 1}") for n in range(0, 12, 2)]
SIGMA0, SIGMA1 = (28, 34, 39), (14, 18, 41)


def _add(out: Listing, result: Pair, x: Pair, y: Pair) -> None:
    out("adds", result.lo, x.lo, y.lo)
    out("adc", result.hi, x.hi, y.hi)


def _logic(out: Listing, mnemonic: str, result: Pair, x: Pair, y: Pair) -> None:
    for halves in zip(result, x, y, strict=True):
        out(mnemonic, *halves)


def _rotation(x: Pair, bits: int) -> list[tuple[str, str]]:
    """The two shifted words that make the low half of x rotated right."""
    near, far = x if bits < 32 else reversed(x)
    return [(near, f"lsr #{bits % 32}"), (far, f"lsl #{32 - bits % 32}")]


def _add_big_sigma(out: Listing, total: Pair, x: Pair, amounts: tuple[int, ...], t: Pair) -> None:
    (first, shift), *others = [term for bits in amounts for term in _rotation(x, bits)]
    out(shift[:3], t.lo, first, shift[4:])
    for term in others:
        out("eor", t.lo, t.lo, *term)
    out("eor", t.hi, x.lo, x.hi)
    out("adds", total.lo, total.lo, t.lo)
    for bits in amounts:
        out("eor", t.lo, t.lo, t.hi, f"ror #{bits % 32}")
    out("adc", total.hi, total.hi, t.lo)


def _small_sigma(out: Listing, t: Pair, x: Pair, multiplier: str, bits: int, shift: int) -> None:
    """t = (x rotated by means of `multiplier`) ^ (x rotated by `bits`) ^ (x >> shift)"""
    out("umull", t.lo, t.hi, x.hi, multiplier)
    out("umlal", t.hi, t.lo, x.lo, multiplier)
    for term in _rotation(x, bits) + _rotation(x, shift):
        out("eor", t.lo, t.lo, *term)
    for term in [*_rotation(Pair(x.hi, x.lo), bits), (x.hi, f"lsr #{shift}")]:
        out("eor", t.hi, t.hi, *term)


def _schedule(out: Listing) -> None:
    t, w16, w15, w1, w2, (by8, by19) = PAIRS
    out.note("32 words of the schedule from the 16 before them. lr points at W[t-1].")
    out("add", "lr", "sp", f"#{VARIABLES - 128}")
    out("mov", by8, f"#1 << {32 - 8}")
    out("mov", by19, f"#1 << {32 - 19}")
    out("ldm", "lr", span(6, 4))
    if not out.small:
        out("ldrd", *w16, "[lr, #120]")
    with out.until("sp", "lr"):
        for _ in range(1 if out.small else STEPS_PER_TURN):
            out.note("W[t] = W[t-16] + W[t-7] + sigma0(W[t-15]) + sigma1(W[t-2])")
            if out.small:
                out("ldrd", *w16, "[lr, #120]")
                out("ldrd", *w15, "[lr, #112]")
                out("ldrd", *t, "[lr, #48]")
            else:  # a store straight after single loads is free, so W[t-1] is stored only now
                for register, offset in zip((*w15, *t), (112, 116, 48, 52), strict=True):
                    out("ldr", register, f"[lr, #{offset}]")
                out("str", w1.hi, "[lr, #4]")
                out("str", w1.lo, "[lr]", "#-8")
            _add(out, w16, w16, t)
            _small_sigma(out, t, w15, by8, 1, 7)
            _add(out, w16, w16, t)
            _small_sigma(out, t, w2, by19, 61, 6)
            if out.small:
                out("mov", w2.lo, w1.lo)
                out("mov", w2.hi, w1.hi)
                _add(out, w1, w16, t)
                out("strd", *w1, "[lr, #-8]!")
            else:
                _add(out, w2, w16, t)
                w1, w2, w16, w15 = w2, w1, w15, w16
    if not out.small:
        out("strd", *w1, "[sp]")


def _variable(name: str, turn: int = 0) -> int:
    """Where a variable is after `turn` rounds: a to d and e to h each go round four slots."""
    ring, age = divmod("abcdefgh".index(name), 4)
    return VARIABLES + 32 * ring + 8 * ((age - turn) % 4)


def _choose(out: Listing, e: Pair, f: Pair, g: Pair) -> None:
    """f = Ch(e, f, g)"""
    for mnemonic, operand in (("eor", g), ("and", e), ("eor", g)):
        _logic(out, mnemonic, f, f, operand)


def _fast_round(out: Listing, turn: int, pairs: list[Pair]) -> list[Pair]:
    """Takes and returns the pairs that hold a, e, f, nothing, a ^ b and Maj(a, b, c)."""
    a, e, f, t, a_b, maj = pairs
    stores = [(e.lo, "e", 0), (e.hi, "e", 4), (a.lo, "a", 0), (a.hi, "a", 4)]

    def fetch(name: str) -> None:
        """Each pair of loads ends with one of the round's four stores, which is then free."""
        if name == "W":
            out("ldr", t.hi, "[lr, #-4]")
            out("ldr", t.lo, "[lr, #-8]!")
        else:
            out("ldr", t.lo, f"[sp, #{_variable(name, turn)}]")
            out("ldr", t.hi, f"[sp, #{_variable(name, turn) + 4}]")
        register, stored, half = stores.pop(0)
        out("str", register, f"[sp, #{_variable(stored, turn) + half}]")

    out.note("T1 = Ch(e, f, g) + h + W + K + Sigma1(e), in place of f")
    fetch("g")
    _choose(out, e, f, t)
    for name in "hW":
        fetch(name)
        _add(out, f, f, t)
    out("ldrd", *t, "[r12]", "#8")
    _add(out, f, f, t)
    _add_big_sigma(out, f, e, SIGMA1, t)
    out.note("T2 = Maj + Sigma0(a); the next e = d + T1, a = T1 + T2, a ^ b and Maj")
    _add_big_sigma(out, maj, a, SIGMA0, t)
    fetch("d")
    _add(out, t, t, f)
    _add(out, f, f, maj)
    _logic(out, "eor", maj, f, a)
    _logic(out, "bic", a_b, maj, a_b)
    _logic(out, "eor", a_b, a_b, f)
    return [f, t, e, a, maj, a_b]


def _fast_rounds(out: Listing) -> None:
    a, e, f, t, a_b, maj = pairs = PAIRS
    out.note("a, a ^ b, Maj(a, b, c), e and f live in registers.")
    out("add", t.lo, "sp", f"#{VARIABLES}")
    out("ldrd", *e, f"[sp, #{_variable('e')}]")
    out("ldrd", *f, f"[sp, #{_variable('f')}]")
    out("ldm", t.lo, "{r0, r1, r8-r11}")
    _logic(out, "eor", maj, maj, a_b)
    _logic(out, "eor", a_b, a_b, a)
    _logic(out, "bic", maj, a_b, maj)
    _logic(out, "eor", maj, maj, a)
    with out.until("sp", "lr"):
        for turn in range(4):
            pairs = _fast_round(out, turn, pairs)
    assert pairs == PAIRS, "the loop must leave each value where it expects to find it"
    out("strd", *a, f"[sp, #{_variable('a')}]")
    out("strd", *e, f"[sp, #{_variable('e')}]")


def _small_rounds(out: Listing) -> None:
    x, y, z, total, d, _ = PAIRS
    out("add", "r10", "sp", f"#{_variable('a')}")
    with out.until("sp", "lr"):
        out.note("Move e, f, g along; T1 = h + Ch(e, f, g) + K + W + Sigma1(e)")
        out("add", "r11", "r10", "#40")
        out("add", "r0", "sp", f"#{_variable('e')}")
        out("ldm", "r0", span(0, 8))
        out("stm", "r11", span(0, 6))
        _choose(out, x, y, z)
        _add(out, total, total, y)
        for source in ("[r12], #8", "[lr, #-8]!"):
            out("ldrd", *y, source)
            _add(out, total, total, y)
        _add_big_sigma(out, total, x, SIGMA1, y)
        out.note("e = d + T1; move a, b, c along; a = T1 + Maj(a, b, c) + Sigma0(a)")
        out("add", "r11", "r10", "#8")
        out("ldm", "r10", "{r0-r5, r8, r9}")
        _add(out, d, d, total)
        out("stm", "r11", "{r0-r5, r8, r9}")
        _logic(out, "eor", y, y, x)
        _logic(out, "eor", z, z, x)
        _logic(out, "and", y, y, z)
        _logic(out, "eor", y, y, x)
        _add(out, total, total, y)
        _add_big_sigma(out, total, x, SIGMA0, y)
        out("stm", "r10", span(6, 2))


def _copy(out: Listing, to: str, source: str, words: int) -> None:
    """Between two of r0, r1 and lr."""
    if out.small and words > 16:
        out("add", "r6", source, f"#{4 * words}")
        with out.until(source, "r6"):
            out("ldm", f"{source}!", span(2, 4))
            out("stm", f"{to}!", span(2, 4))
        return
    for batch in batches(range(words), 8):
        out("ldm", f"{source}!", span(2, len(batch)))
        out("stm", f"{to}!", span(2, len(batch)))


def _add_to_state(out: Listing) -> None:
    def add(words: int, state: str) -> None:
        out("ldm", state, span(0, words))
        out("ldm", "lr!", span(words, words))
        for n in range(words // 2):
            _add(out, PAIRS[n], PAIRS[n], PAIRS[words // 2 + n])
        out("stm", f"{state}!", span(0, words))

    out.note("state += a, b, c, d, e, f, g, h")
    state = "r4" if out.small else "r12"
    out("ldr", state, f"[sp, #{FRAME}]")
    out("add", "lr", "sp", f"#{VARIABLES}")
    if out.small:
        out("add", "r5", "sp", f"#{VARIABLES + 64}")
        with out.until("r5", "lr"):
            add(2, state)
    else:
        for words in (6, 6, 4):
            add(words, state)


def _body(out: Listing) -> None:
    out("push", "{r0, r4-r11, lr}")
    out("sub", "sp", "sp", f"#{FRAME}")
    out.reverse_block(128, VARIABLES)
    out.note("a, b, c, d, e, f, g, h = state")
    out("add", "r1", "sp", f"#{VARIABLES}")
    out.address("r12", "cb_sha512_round_constants")
    _copy(out, "r1", "r0", 16)
    out("mov", "r0", f"#{8 * SLOTS}")
    out.label("2")
    out("str", "r0", f"[sp, #{PASS_BYTES}]")
    _schedule(out)
    out("ldr", "lr", f"[sp, #{PASS_BYTES}]")
    out("add", "lr", "sp", "lr")
    (_small_rounds if out.small else _fast_rounds)(out)

    out.note("After the first pass, W[32..47] take the place of W[0..15].")
    out("ldr", "r2", f"[sp, #{PASS_BYTES}]")
    out("add", "r0", "sp", "#0")
    out("add", "r1", "sp", f"#{VARIABLES - 128}")
    out("cmp", "r2", f"#{8 * (80 - SLOTS)}")
    out("beq", "3f")
    _copy(out, "r1", "r0", 32)
    out("mov", "r0", f"#{8 * (80 - SLOTS)}")
    out("b", "2b")
    out.label("3")
    _add_to_state(out)
    out("add", "sp", "sp", f"#{FRAME + 4}")
    out("pop", "{r4-r11, pc}")


FILES = {f"{DIRECTORY}/sha512_block.S": lambda: source_file("cb_sha512_block", HEADER, _body)}
