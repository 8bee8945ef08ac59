"""A table scan on the core, to run beside a point formula on NEON. It ends in radix 2^26.

It takes the table in r2, and 2 index + negate in r3. UADD16 shifts a one-hot pattern into the GE
flags a bit at a time, and SEL then takes or leaves an entry's words. All words of an entry pass
through one register, which the Cortex-A9 renames.
"""

from collections.abc import Iterator, Sequence

from generators.arith.edwards import DIFFERENCE, ENTRY_BYTES, PRODUCT, SUM
from generators.asm.instruction import Place
from generators.fourq.neon.vector_field import ELEMENT_BYTES, WIDTHS
from generators.isa import thumb2

FRAME_BYTES = 16
_PATTERN, _NEGATE = "[sp, #0]", "[sp, #4]"

_START = (
    "sbfx r4, r3, #0, #1",
    "lsr r3, r3, #1",
    "mov r5, #0x10000",
    "lsr r5, r5, r3",
    "pkhbt r5, r5, r5, lsl #16",  # bit 16 - index of each half: none for entry 0
    f"str r4, {_NEGATE}",
    f"str r5, {_PATTERN}",
)


def _choose(
    entries: int, offsets: Sequence[int], words: Sequence[str], spare: str
) -> Iterator[str]:
    yield f"ldr r3, {_PATTERN}"
    for entry in range(entries):
        if entry:
            yield "uadd16 r3, r3, r3"
        for offset, word in zip(offsets, words, strict=True):
            yield f"ldr {spare if entry else word}, [r2, #{ENTRY_BYTES * entry + offset}]"
            if entry:
                yield f"sel {word}, {spare}, {word}"
    yield f"ldr r3, {_NEGATE}"


def _unpack(words: Sequence[str], place: Place) -> Iterator[str]:
    """Each limb is made in a register that is free by then, so the stores need not wait."""
    registers = ["r3", *words]
    for limb, (register, bits) in enumerate(zip(registers, WIDTHS, strict=True)):
        word, shift = divmod(26 * limb, 32)
        yield f"ubfx {register}, {words[word]}, #{shift}, #{min(bits, 32 - shift)}"
        if shift + bits > 32:
            yield f"bfi {register}, {words[word + 1]}, #{32 - shift}, #{shift + bits - 32}"
    for limb, register in enumerate(registers):
        at = place + 8 * limb
        yield f"str {register}, [{at.base}, #{at.offset}]"


def scan(entries: int, result: Place, *, paired: bool) -> list[str]:
    """With `paired`, for the formula beside it, as vector_formulas.double_and_add takes an entry.
    Otherwise for the next one, as a cb_fourq_entry over the one that is being added."""
    words, spare = [*thumb2.CALLEE_SAVED], "lr"
    core: list[str] = [*_START]

    def unpack(first: int, element: int, lane: int) -> None:
        place = result + ELEMENT_BYTES * element + 4 * lane
        core.extend(_unpack(words[first : first + 4], place))

    for part in range(2):
        offsets = [start + 16 * part + 4 * i for start in (SUM, DIFFERENCE) for i in range(4)]
        core += [*_choose(entries, offsets, words, spare), "uadd16 r3, r3, r3"]
        for i in range(4):  # negation exchanges the sum and the difference
            total, difference = words[i], words[4 + i]
            core.append(f"sel {spare}, {difference}, {total}")
            core.append(f"sel {difference}, {total}, {difference}")
            words[i], spare = spare, total
        unpack(0, *((part, 1) if paired else (0, part)))
        unpack(4, *((part, 0) if paired else (1, part)))

    core += _choose(entries, range(PRODUCT, PRODUCT + 32, 4), words, spare)
    core += [f"eor {word}, {word}, r3" for word in words]  # p minus it, in 127 bits
    unpack(0, 2, 0)
    unpack(4, 2, 1)
    return core
