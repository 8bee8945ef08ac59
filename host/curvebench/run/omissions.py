"""What did not run or went wrong, when the rest could go on."""

from dataclasses import dataclass, field

from curvebench import console
from curvebench.errors import CheckError, Error, UsageError
from curvebench.manifests.boards import Board
from curvebench.results.format import Omission


@dataclass
class Omissions:
    skipped: list[Omission] = field(default_factory=list)
    failures: list[Omission] = field(default_factory=list)
    worst: type[Error] = CheckError

    def skip(
        self, board: Board, impl: str, reason: str, op: str | None = None, quietly: bool = False
    ) -> None:
        omission = Omission(board=board.name, impl=impl, op=op, reason=reason)
        if omission not in self.skipped:
            self.skipped.append(omission)
            if not quietly:
                console.note(f"Skipped {omission}")

    def fail(self, board: Board, impl: str, error: Error, op: str | None = None) -> None:
        failure = Omission(board=board.name, impl=impl, op=op, reason=str(error))
        self.failures.append(failure)
        self.worst = max(self.worst, type(error), key=lambda kind: kind.exit_code)
        console.note(f"FAILED {failure}".partition("\n")[0].removesuffix(":"))

    def conclude(self, anything_ran: bool) -> None:
        if self.failures:
            raise self.worst("\n".join([f"{len(self.failures)} failed:", *map(str, self.failures)]))
        if not anything_ran:
            raise UsageError("\n".join(["nothing was run", *map(str, self.skipped)]))
