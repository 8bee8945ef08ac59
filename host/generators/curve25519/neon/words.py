"""The integer unit's share of the `neon` back end: UMAAL on eight words, and limbs for NEON."""

from generators.arith.prime_field import Element
from generators.arith.rows import Limits
from generators.asm.instruction import Place
from generators.compile.scalar.program import words_at
from generators.compile.vector.bounds import Range, exactly, require, signed, unsigned
from generators.curve25519.field import F25519, F25519OnStack
from generators.curve25519.neon.arithmetic import CARRIED, WEIGHTS, WIDTHS

_TOP_FLOOR = 4  # more than the other limbs can borrow


class Words(F25519):
    def from_limbs(self, place: Place, ranges: Limits) -> Element:
        """Multiples of p come off the top limb first, and leave enough there to lend to the others.
        So the number is positive, and the last carry stays in that limb."""
        op, limbs = self.program.op, words_at(place, 10)
        floor = exactly(_TOP_FLOOR)
        carry = ((ranges[9] - floor) >> 25) * exactly(19)
        for held, width in zip(ranges[:9], WIDTHS, strict=False):
            require([held + carry], [signed(32)], "a limb with its carry")
            carry = (held + carry) >> width
        top = unsigned(25) + floor + carry
        require([top], [unsigned(26)], "the top limb")

        lowered = op("sub", limbs[9], suffix=f"#{_TOP_FLOOR}")
        sums = [op("add", limbs[0], self.times_c(op("asr", lowered, suffix="#25")))]
        limbs[9] = op("add", op("bic", lowered, suffix="#0xfe000000"), suffix=f"#{_TOP_FLOOR}")
        words = []
        for limb in range(1, 10):
            sums.append(op("add", limbs[limb], sums[-1], suffix=f"asr #{WIDTHS[limb - 1]}"))
            if shift := WEIGHTS[limb] % 32:  # a word is the top of one limb and the next one
                low = op("ubfx", sums[-2], suffix=f"#{WIDTHS[limb - 1] - shift}, #{shift}")
                words.append(op("orr", low, sums[-1], suffix=f"lsl #{shift}"))
        return Element(words, (top.high + 1 << WEIGHTS[9]) - 1)

    def store_limbs(self, place: Place, element: Element) -> None:
        op = self.program.op
        require([Range(0, element.bound >> WEIGHTS[9])], CARRIED[9:], "the top limb")
        for limb, weight in enumerate(WEIGHTS):
            (index, shift), width = divmod(weight, 32), WIDTHS[limb] + (limb == 9)
            word = element.limbs[index]
            word = op("lsr", word, suffix=f"#{shift}") if shift else word
            if shift + width > 32:
                word = op("orr", word, element.limbs[index + 1], suffix=f"lsl #{32 - shift}")
            if shift + width != 32:
                word = op("bic", word, suffix=f"#{2**32 - 2**width:#x}")
            self.program.store(word, place + 4 * limb)


class WordsOnStack(Words, F25519OnStack):
    """For code that has all fourteen registers."""
