"""A trial is one case of a vector file, as something that can be run against an operation."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from curvebench.operation import Answer, Inputs, Operation


class Candidate(Protocol):
    """An implementation of the trial's operation."""

    def answer(self, inputs: Inputs) -> Answer: ...

    def mismatch(self, got: Answer, expected: Answer) -> str | None: ...


@dataclass(frozen=True)
class Trial:
    name: str
    operation: str
    run: Callable[[Candidate], str | None]  # returns what was wrong, if anything
    calls: int = 1
    too_long: str | None = None
    source: Path | None = None


def single_call(operation: Operation, name: str, inputs: Inputs, answer: Answer) -> Trial:
    too_long = None
    for argument, value in zip(operation.inputs, inputs, strict=True):
        if len(value) > argument.size:
            too_long = f"its {argument.name} has {len(value)} bytes; the limit is {argument.size}"

    def run(candidate: Candidate) -> str | None:
        return candidate.mismatch(candidate.answer(inputs), answer)

    return Trial(name, operation.name, run, too_long=too_long)
