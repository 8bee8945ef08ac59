"""A linked program: its functions, its constant bytes, and the instructions that they spell."""

import functools
import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import capstone
from elftools.elf.constants import SH_FLAGS
from elftools.elf.elffile import ELFFile
from elftools.elf.sections import SymbolTableSection

from curvebench.proof.refusal import Unproved, require

_OPERAND = re.compile(r"(?:\[[^\]]*\]|\{[^}]*\}|[^,])+")
_ALIASES = {"sb": "r9", "sl": "r10", "fp": "r11", "ip": "r12"}


class Instruction(NamedTuple):
    size: int
    name: str  # "vmlal"
    kind: str  # "s32"
    operands: tuple[str, ...]
    text: str


class Function(NamedTuple):
    address: int
    size: int


@functools.cache
def _decoder(aarch64: bool) -> capstone.Cs:
    if aarch64:
        return capstone.Cs(capstone.CS_ARCH_ARM64, capstone.CS_MODE_ARM)
    return capstone.Cs(capstone.CS_ARCH_ARM, capstone.CS_MODE_THUMB)


def _is_unpredictable(code: bytes) -> bool:
    """Capstone reads some encodings of Thumb-2 that the manuals forbid, and a core may trap on."""
    first, second = int.from_bytes(code[:2], "little"), int.from_bytes(code[2:], "little")
    if len(code) == 2:
        return first & 0xFF00 == 0x4700 and first & 7 != 0  # BX, with bits that must be zero
    if first & 0xFE00 == 0xEA00:  # arithmetic with a shifted register
        return second & 0x8000 != 0
    if first & 0xFB00 == 0xF300 and not second & 0x8000:  # bit fields
        lowest, highest = second >> 10 & 0x1C | second >> 6 & 3, second & 0x1F
        return bool(first & 0x400 or second & 0x20) or (first & 0xF0 == 0x60 and highest < lowest)
    if (first & 0xFF80 == 0xEC80 or first & 0xFFA0 == 0xED20) and second & 0xE00 == 0xA00:
        words, low, high = second & 0xFF, second >> 12, first >> 6 & 1  # lists of vector registers
        if second & 0x100:
            return words % 2 == 1 or not 0 < words <= min(32, 64 - 2 * (16 * high + low))
        return not 0 < words <= 32 - (2 * low + high)
    return False


@dataclass
class Program:
    aarch64: bool
    sections: dict[int, bytes]  # by address; only those that the program cannot change
    functions: dict[str, Function]

    def __post_init__(self) -> None:
        self._decoded: dict[int, Instruction] = {}

    @classmethod
    def read(cls, path: Path) -> "Program":
        with path.open("rb") as file:
            elf = ELFFile(file)
            aarch64 = elf["e_machine"] == "EM_AARCH64"
            sections, functions = {}, {}
            for section in elf.iter_sections():
                if (
                    section["sh_flags"] & (SH_FLAGS.SHF_ALLOC | SH_FLAGS.SHF_WRITE)
                    == SH_FLAGS.SHF_ALLOC
                ):
                    sections[section["sh_addr"]] = section.data()
                if isinstance(section, SymbolTableSection):
                    for symbol in section.iter_symbols():
                        if symbol["st_info"]["type"] == "STT_FUNC":
                            functions[symbol.name] = Function(symbol["st_value"], symbol["st_size"])
        return cls(aarch64, sections, functions)

    def entry(self, name: str) -> int:
        address = self.functions[name].address
        require(self.aarch64 or address & 1, "it is ARM code, and only Thumb code has rules")
        return address & ~1

    def bytes_at(self, address: int, count: int) -> bytes:
        """Fewer where a section ends, and none outside every section."""
        for start, data in self.sections.items():
            if start <= address < start + len(data):
                return data[address - start : address - start + count]
        return b""

    def instruction(self, address: int) -> Instruction:
        if address not in self._decoded:
            self._decoded[address] = self._decode(address)
        return self._decoded[address]

    def _decode(self, address: int) -> Instruction:
        code = self.bytes_at(address, 4)
        for _, size, mnemonic, text in _decoder(self.aarch64).disasm_lite(code, address, 1):
            if self.aarch64 or not _is_unpredictable(code[:size]):
                text = re.sub(r"\b(sb|sl|fp|ip)\b", lambda found: _ALIASES[found[0]], text)
                name, _, kind = mnemonic.partition(".")
                operands = tuple(each.strip() for each in _OPERAND.findall(text))
                return Instruction(size, name, kind, operands, f"{mnemonic} {text}".strip())
        raise Unproved("these bytes are not an instruction", address)

    def function_at(self, address: int) -> str | None:
        """The nearest that starts at or before it. Assembly need not give its size."""
        starts = [(f.address & ~1, name) for name, f in self.functions.items()]
        return max((each for each in starts if each[0] <= address), default=(0, None))[1]

    def describe(self, address: int) -> str:
        name = self.function_at(address)
        place = f"{name}+{address - (self.functions[name].address & ~1):#x}" if name else address
        try:
            return f"{place} `{self.instruction(address).text}`"
        except Unproved:
            return str(place)
