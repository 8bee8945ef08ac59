"""Finds the code and data that a library's operations share, so that a set can be weighed."""

from collections.abc import Iterable, Iterator

from curvebench.build.elf import Elf
from curvebench.results.format import Overlap

Piece = tuple[str, int, int]  # a symbol's name, and its bytes of flash and of RAM


def _pieces(elf: Elf) -> Iterator[Piece]:
    """One for each address, since a function may have several names."""
    for symbol in {each.address: each for each in elf.symbols if each.size}.values():
        for section in elf.sections:
            if 0 <= symbol.address - section.address < section.size:
                yield symbol.name, symbol.size * section.stored, symbol.size * section.in_ram


def overlap(board: str, variant: str, opt: str, links: Iterable[tuple[str, str, Elf]]) -> Overlap:
    """`links` has each implementation's name, an operation, and that operation linked alone.

    Symbols count as one if they agree in name and size. Bytes that belong to no symbol, such as
    padding, count as not shared.
    """
    members = {(impl, op): elf for impl, op, elf in links}
    users: dict[Piece, int] = {}
    for number, member in enumerate(sorted(members)):
        for piece in _pieces(members[member]):
            users[piece] = users.get(piece, 0) | 1 << number
    shared: dict[str, tuple[int, int]] = {}
    for (_, flash, ram), mask in sorted(users.items()):
        if mask.bit_count() > 1:
            before = shared.get(f"{mask:x}", (0, 0))
            shared[f"{mask:x}"] = before[0] + flash, before[1] + ram
    return Overlap(board=board, variant=variant, opt=opt, members=sorted(members), shared=shared)
