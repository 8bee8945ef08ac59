"""Checks on an image for the mistakes that Renode forgives and silicon does not."""

import re

from curvebench.build.elf import Elf
from curvebench.errors import CheckError
from curvebench.manifests.boards import Board

_PMU_WRITE = re.compile(r"mcr\S* p?15, #?0, \w+, cr?9, cr?1[23],|msr pm")


def audit(board: Board, elf: Elf) -> None:
    """Raises CheckError if the image is unfit for the board."""
    checks = (_wrong_board, _wrong_bytes, _straddlers, foreign_code)
    problems = [problem for check in checks for problem in check(board, elf)]
    if problems:
        raise CheckError(
            f"{elf.path} is unfit for the {board.manifest.title}: {'; '.join(problems)}"
        )


def _wrong_board(board: Board, elf: Elf) -> list[str]:
    """The harness holds the name that it greets with."""
    named = f"{board.label}\0".encode() in elf.image
    return [] if named else ["it is built for another board"]


def _wrong_bytes(board: Board, elf: Elf) -> list[str]:
    problems = []
    for required in board.manifest.audit.required_bytes:
        expected = bytes.fromhex(required.hex)
        actual = elf.read(required.address, required.address + len(expected))
        if actual not in (expected, *map(bytes.fromhex, required.alternatives)):
            problems.append(
                f"it has {actual.hex()} at {required.address:#x}, not {expected.hex()}: "
                f"this is {required.reason}"
            )
    return problems


def _straddlers(board: Board, elf: Elf) -> list[str]:
    return [
        f"{section.name} lies across the RAM banks' boundary at {boundary:#x}"
        for boundary in board.manifest.audit.bank_boundaries
        for section in elf.sections
        if section.address < boundary < section.address + section.size
    ]


def counter_write(board: Board, elf: Elf) -> str | None:
    """Where the code can pause or set a Cortex-A's counter, which only these instructions reach."""
    if "cortex-a" in board.manifest.features:
        for instruction in elf.instructions.values():
            if _PMU_WRITE.match(str(instruction)):
                return f"`{instruction}` in {elf.routine_at(instruction.address).name}"
    return None


def foreign_code(board: Board, elf: Elf) -> list[str]:
    """Renode runs FPU instructions on a core that has no FPU, once they are switched on."""
    if "fpu" in board.manifest.features or not any(each.startswith("v") for each in elf.mnemonics):
        return []
    first = next(each for each in elf.instructions.values() if each.mnemonic.startswith("v"))
    return [f"{elf.routine_at(first.address).name} holds `{first}`, and the board has no FPU"]
