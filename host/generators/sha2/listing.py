"""A Thumb-2 function whose registers are chosen by hand, in a fast and a small form."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from generators.asm.function import block_comment, line, section
from generators.asm.instruction import Instruction, Program
from generators.asm.verify import verify
from generators.isa import thumb2

DIRECTORY = "firmware/crypto/hash/thumb2"

# Those used here for which the assembler picks a 16-bit encoding if it is not told otherwise.
_TWO_WIDTHS = {"add", "adds", "b", "beq", "bne", "cmp", "mov", "rev", "sub"}
_TWO_WIDTHS |= {"ldm", "ldr", "pop", "push", "stm", "str"}
_FREE_MISALIGNED = 2  # a third 32-bit instruction in a row at 2 mod 4 can cost a cycle


def _narrow(each: Instruction[str]) -> Instruction[str] | None:
    """Its 16-bit spelling. Some set flags, and the verifier checks that nothing minds."""
    name, low = each.mnemonic, thumb2.LOW.issuperset(each.reads + each.writes)
    in_place = each.writes == each.reads[:1] and not each.suffix
    if each.place:
        return each if low and each.place.base == "sp" else None
    if (name == "adds" and low and not each.suffix) or (name, each.reads) == ("cmp", ["sp", "lr"]):
        return each
    if name == "lsr" and low:
        return replace(each, mnemonic="lsrs")
    if name in ("adc", "and", "bic", "eor") and low and in_place:
        return replace(each, mnemonic=f"{name}s", tied=1)
    return replace(each, tied=1) if name == "add" and in_place and "lr" not in each.reads else None


def _text(each: Instruction[str], wide: bool) -> str:
    operands = ", ".join(filter(None, thumb2.operands(each)))
    # These addresses have no narrow form, and Clang refuses the suffix with some of them.
    wide = wide and each.mnemonic in _TWO_WIDTHS and "#-" not in operands and "], " not in operands
    return line(each.mnemonic + ".w" * wide, operands, column=8)


class Listing:
    def __init__(self, small: bool) -> None:
        self.small = small
        self._code: list[Instruction[str]] = []
        self._above: list[list[str]] = [[]]  # the labels and notes above each instruction

    def __call__(self, mnemonic: str, *operands: str) -> None:
        self._code.append(thumb2.parse(f"{mnemonic} {', '.join(operands)}"))
        self._above.append([])

    def note(self, text: str) -> None:
        self._above[-1].append(f"\n    /* {text} */")

    def label(self, name: str) -> None:
        self._above[-1].append(f"{name}:")

    def _narrow_pairs(self) -> set[int]:
        """Short code waits less for slow flash, but only pairs keep the rest on word addresses."""
        paired: set[int] = set()
        waiting = None
        for at, each in enumerate(self._code):
            if any(text.endswith(":") for text in self._above[at]):
                waiting = None
            if _narrow(each) and waiting is not None and at - waiting - 1 <= _FREE_MISALIGNED:
                paired |= {waiting, at}
                waiting = None
            elif _narrow(each):
                waiting = at
        return paired

    def lines(self) -> Iterator[str]:
        short = range(len(self._code)) if self.small else self._narrow_pairs()
        code = [(at in short and _narrow(each)) or each for at, each in enumerate(self._code)]
        verify(code, [Program(self._code)], thumb2.meaning, [*thumb2.REGISTERS, "sp", "pc"])
        for at, each in enumerate(code):
            yield from (*self._above[at], _text(each, wide=at not in short))

    def address(self, register: str, symbol: str) -> None:
        self("movw", register, f"#:lower16:{symbol}")
        self("movt", register, f"#:upper16:{symbol}")

    @contextmanager
    def until(self, left: str, right: str) -> Iterator[None]:
        """Repeats the body until the two registers are equal."""
        self.label("1")
        yield
        self("cmp", left, right)
        self("bne", "1b")

    def reverse_block(self, block_bytes: int, top: int) -> None:
        """Turns the big-endian block at r1 into words that descend from sp + top."""
        self.note("W[0] to W[15]. Single loads accept any alignment.")
        self("add", "lr", "sp", f"#{top}")
        if self.small:
            self("add", "r3", "r1", f"#{block_bytes}")
            with self.until("r1", "r3"):
                self("ldr", "r2", "[r1]", "#4")
                self("rev", "r2", "r2")
                self("str", "r2", "[lr, #-4]!")
            return
        for offsets in batches(range(0, block_bytes, 4), 11):
            registers = [f"r{2 + n}" for n in range(len(offsets))]
            for register, offset in zip(reversed(registers), offsets, strict=True):
                self("ldr", register, f"[r1, #{offset}]")
            for register in registers:
                self("rev", register, register)
            self("stmdb", "lr!", span(2, len(offsets)))


def batches(items: Sequence[int], size: int) -> list[Sequence[int]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


def span(first: int, count: int) -> str:
    return f"{{r{first}-r{first + count - 1}}}"


def source_file(name: str, header: str, body: Callable[[Listing], None]) -> str:
    small, fast = Listing(small=True), Listing(small=False)
    body(small)
    body(fast)
    lines = ["#ifdef CB_SMALL", *small.lines(), "#else", *fast.lines(), "#endif"]
    return block_comment(header.strip()) + thumb2.PREAMBLE + section(name, lines)
