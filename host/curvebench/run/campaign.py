"""Visits every wanted operation on every image, and carries on past a failing implementation."""

import dataclasses
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import nullcontext
from dataclasses import dataclass
from random import Random

from curvebench import console
from curvebench.build.images import Image
from curvebench.build.units import Unit
from curvebench.errors import CheckError, UsageError
from curvebench.manifests.implementations import Implementation
from curvebench.operation import Answer, Inputs, Operation
from curvebench.run.plan import Report, Selection, build_images
from curvebench.targets.target import Access, Outcome, Target, connect
from curvebench.targets.wire import hex_words

Job = tuple[Unit, Operation]
Agenda = Sequence[tuple[Image, Sequence[Job]]]
Visit = Callable[["Subject"], None]

# A container may see many cores and get few, so no more than this unless asked.
DEFAULT_WORKERS = min(os.cpu_count() or 1, 4)


@dataclass(frozen=True)
class Sampling:
    samples: int = 9
    seed: int = 0
    message_bytes: int = 32

    def random(self, operation: Operation, purpose: str = "") -> Random:
        """Every board and implementation gets the same inputs."""
        return Random(f"{self.seed} {operation.name} {purpose}")


@dataclass(frozen=True)
class Subject:
    """One operation of one implementation, ready to run."""

    target: Target
    unit: Unit
    operation: Operation
    position: tuple[int, int] = (0, 0)  # in its campaign: which image, and which job on it

    def __str__(self) -> str:
        return f"{self.operation.name} ({self.unit.title})"

    @property
    def place(self) -> str:
        return f"{self.target.image.board.name} at {self.target.clock_mhz} MHz"

    def call(self, inputs: Inputs, warm_up: Inputs | None = None) -> Outcome:
        return self.target.sample(self.unit.implementation, self.operation, inputs, warm_up or ())

    def answer(self, inputs: Inputs) -> Answer:
        return self.call(inputs).answer

    def mismatch(self, got: Answer, expected: Answer) -> str | None:
        """How the answers differ. A function without a status is judged on its outputs alone."""
        if got.outputs != expected.outputs:
            return f"got {hex_words(got.outputs)}, expected {hex_words(expected.outputs)}"
        has_status = self.unit.implementation.returns_status(self.operation.name)
        if has_status and got.accepted != expected.accepted:
            return "accepted what must be refused" if got.accepted else "refused valid inputs"
        return None

    def checked_call(self, inputs: Inputs, warm_up: Inputs | None = None) -> Outcome:
        """Raises CheckError unless the oracle, where there is one, agrees."""
        outcome = self.call(inputs, warm_up)
        oracle = self.operation.oracle
        if oracle and (difference := self.mismatch(outcome.answer, oracle(*inputs))):
            raise CheckError(f"wrong answer for {hex_words(inputs)[:200]}: {difference}")
        return outcome


@dataclass(frozen=True)
class Task:
    """What a command does with each operation."""

    title: str
    visit: Visit
    relevant: Callable[[Operation], bool] = lambda _: True
    otherwise: str = ""  # why an operation is not relevant, to follow "Left out, "
    omitted: Callable[[Implementation, Operation], bool] = lambda *_: False

    def has_nothing_for(self, selection: Selection) -> bool:
        """Whether the code, taken whole, offers no relevant operation."""
        offered = (op for each in selection.implementations() for op in each.operations.values())
        return not selection.only and not any(map(self.relevant, offered))


def _candidates(images: Sequence[Image], selection: Selection) -> Iterator[Image]:
    """What the board may have been flashed with. An image with fewer filters serves as well, but
    is looked for last, since that may mean building every implementation."""
    yield from images
    if selection.only:
        yield from build_images(dataclasses.replace(selection, only=()), Report())
    if selection.impls:
        yield from build_images(dataclasses.replace(selection, impls=(), only=()), Report())


def _jobs_on(flashed: Image, agenda: Agenda, report: Report) -> list[Job]:
    """Those that the image can do. The others are named."""
    present = {unit.object for unit in flashed.units}
    jobs = [job for _, each in agenda for job in each]
    absent: dict[str, list[str]] = {}
    for unit, operation in jobs:
        if unit.object not in present:
            absent.setdefault(unit.title, []).append(operation.name)
            reason = "it is not in the image on the board"
            report.skip(flashed.board, unit.title, reason, operation.name, quietly=True)
    for title, names in absent.items():
        console.note(f"Left out, as not in the image on the board: {title}: {', '.join(names)}")
    if absent:
        console.note("`curvebench flash --image N` loads another image.")
    return [(unit, operation) for unit, operation in jobs if unit.object in present]


def _name_the_rest(selection: Selection, images: Sequence[Image], task: Task) -> None:
    """Says what becomes of each operation that was asked for and will not run."""
    asked = {
        operation.name: operation
        for each in selection.implementations()
        for operation in each.operations.values()
        if selection.wants(operation) and (selection.only or not each.built_in)
    }
    if idle := [name for name, operation in asked.items() if not task.relevant(operation)]:
        console.note(f"Left out, {task.otherwise}: {', '.join(idle)}")
    for board in dict.fromkeys(board.name for board, _ in selection.setups()):
        units = [unit for image in images if image.board.name == board for unit in image.units]
        offered = {operation.name for unit in units for operation in unit.operations}
        if missing := [name for name in asked if name not in offered and name not in idle]:
            console.note(f"Left out, as no image for {board} holds it: {', '.join(missing)}")


def visit_images(
    title: str,
    agenda: Agenda,
    access: Access,
    report: Report,
    visit: Visit,
    workers: int = 1,
    running: Target | None = None,
) -> None:
    """A CheckError from `visit` goes into the report. Any other error ends the campaign.

    Up to `workers` emulators run at once, each calling `visit` from a thread of its own. With
    `running`, the agenda has that target's image alone.
    """
    cancelled = threading.Event()
    reporting = threading.Lock()

    def work(number: int) -> None:
        image, jobs = agenda[number]
        with nullcontext(running) if running else connect([image], access) as target:
            target.cancelled = cancelled
            for index, (unit, operation) in enumerate(jobs):
                subject = Subject(target, unit, operation, (number, index))
                with reporting:
                    begin(f"{image.board.name} {subject}")
                try:
                    visit(subject)
                except CheckError as error:
                    with reporting:
                        report.fail(image.board, unit.title, error, operation.name)

    with console.progress(title, sum(len(jobs) for _, jobs in agenda)) as begin:
        numbers = range(len(agenda))
        if access.port or min(workers, len(agenda)) <= 1:
            for number in numbers:
                work(number)
            return
        pool = ThreadPoolExecutor(workers)
        try:
            longest_first = sorted(numbers, key=lambda number: -len(agenda[number][1]))
            for done in as_completed([pool.submit(work, number) for number in longest_first]):
                done.result()
        finally:
            cancelled.set()
            pool.shutdown(cancel_futures=True)


def run_campaign(
    task: Task, selection: Selection, access: Access, report: Report, workers: int = 1
) -> None:
    """Builds the selection, and visits its relevant operations."""
    if access.port and len(selection.boards) != 1:
        raise UsageError("--port needs exactly one --board, to know what is on it")
    if not access.flash and len(selection.setups()) > 1:
        raise UsageError("an image has one clock, so --no-flash allows one --clock")

    def jobs(image: Image) -> list[Job]:
        pairs = [(unit, operation) for unit in image.units for operation in unit.operations]
        wanted = [(unit, op) for unit, op in pairs if selection.wants(op) and task.relevant(op)]
        return [(unit, op) for unit, op in wanted if not task.omitted(unit.implementation, op)]

    images = build_images(selection, report)
    _name_the_rest(selection, images, task)
    agenda = [(image, jobs(image)) for image in images if jobs(image)]
    if access.flash or not agenda:
        visit_images(task.title, agenda, access, report, task.visit, workers)
        return
    with connect(_candidates(images, selection), access) as target:
        possible = [(target.image, _jobs_on(target.image, agenda, report))]
        visit_images(task.title, possible, access, report, task.visit, running=target)
