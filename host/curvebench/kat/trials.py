"""A trial is one case of a vector file, as something that can be run against an operation."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from curvebench.operations import OPERATIONS
from curvebench.operations.spec import Answer, Case, Inputs
from curvebench.run.campaign import Subject


@dataclass(frozen=True)
class Trial:
    name: str
    operation: str
    run: Callable[[Subject], str | None]  # returns what was wrong, if anything
    calls: int = 1
    too_long: str | None = None
    source: Path | None = None


def host_answer(operation: str, inputs: Inputs) -> Answer:
    oracle = OPERATIONS[operation].oracle
    assert oracle
    return oracle(*inputs)


def single_call(operation: str, name: str, inputs: Inputs, answer: Answer) -> Trial:
    too_long = None
    for argument, value in zip(OPERATIONS[operation].inputs, inputs, strict=True):
        if len(value) > argument.size:
            too_long = f"its {argument.name} has {len(value)} bytes; the limit is {argument.size}"

    def run(subject: Subject) -> str | None:
        return subject.mismatch(subject.call(inputs).answer, answer)

    return Trial(name, operation, run, too_long=too_long)


def built_in_trials() -> list[Trial]:
    cases: list[tuple[str, Case]] = [
        (name, case) for name, operation in OPERATIONS.items() for case in operation.known_cases()
    ]
    return [single_call(name, case.name, case.inputs, case.answer) for name, case in cases]
