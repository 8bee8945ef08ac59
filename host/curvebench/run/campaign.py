"""Visits every wanted operation on every image, and carries on past a failing implementation."""

import dataclasses
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import nullcontext
from dataclasses import dataclass

from curvebench import console
from curvebench.build.images import Image
from curvebench.errors import CheckError, UsageError
from curvebench.manifests.implementations import Implementation
from curvebench.operation import Operation
from curvebench.run.omissions import Omissions
from curvebench.run.plan import Job, Leg
from curvebench.run.selection import Selection
from curvebench.run.subject import Subject
from curvebench.targets.target import Access, Target, connect

Visit = Callable[[Subject], None]

# A container may see many cores and get few, so no more than this unless asked.
DEFAULT_WORKERS = min(os.cpu_count() or 1, 4)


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
        yield from dataclasses.replace(selection, only=()).images(Omissions())
    if selection.impls:
        yield from dataclasses.replace(selection, impls=(), only=()).images(Omissions())


def _jobs_on(flashed: Image, agenda: Sequence[Leg], omissions: Omissions) -> list[Job]:
    """Those that the image can do. The others are named."""
    present = {unit.object for unit in flashed.units}
    jobs = [job for leg in agenda for job in leg.jobs]
    absent: dict[str, list[str]] = {}
    for unit, operation, _ in jobs:
        if unit.object not in present:
            absent.setdefault(unit.title, []).append(operation.name)
            reason = "it is not in the image on the board"
            omissions.skip(flashed.board, unit.title, reason, operation.name, quietly=True)
    for title, names in absent.items():
        console.note(f"Left out, as not in the image on the board: {title}: {', '.join(names)}")
    if absent:
        console.note("`curvebench flash --image N` loads another image.")
    return [job for job in jobs if job.unit.object in present]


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
    agenda: Sequence[Leg],
    access: Access,
    omissions: Omissions,
    visit: Visit,
    workers: int = 1,
    running: Target | None = None,
) -> None:
    """A CheckError from `visit` is entered in `omissions`. Any other error ends the campaign.

    Up to `workers` emulators run at once, each calling `visit` from a thread of its own. With
    `running`, the agenda has that target's image alone.
    """
    cancelled = threading.Event()
    reporting = threading.Lock()

    def work(number: int) -> None:
        image, jobs = agenda[number]
        with nullcontext(running) if running else connect([image], access) as target:
            target.cancelled = cancelled
            for index, (unit, operation, length) in enumerate(jobs):
                subject = Subject(target, unit, operation, (number, index), length)
                with reporting:
                    begin(f"{image.board.name} {subject}")
                try:
                    visit(subject)
                except CheckError as error:
                    with reporting:
                        omissions.fail(image.board, unit.title, error, operation.name)

    with console.progress(title, sum(len(jobs) for _, jobs in agenda)) as begin:
        numbers = range(len(agenda))
        if access.port or min(workers, len(agenda)) <= 1:
            for number in numbers:
                work(number)
            return
        pool = ThreadPoolExecutor(workers)
        try:
            longest_first = sorted(numbers, key=lambda number: -len(agenda[number].jobs))
            for done in as_completed([pool.submit(work, number) for number in longest_first]):
                done.result()
        finally:
            cancelled.set()
            pool.shutdown(cancel_futures=True)


def run_campaign(
    task: Task, selection: Selection, access: Access, omissions: Omissions, workers: int = 1
) -> None:
    """Builds the selection, and visits its relevant operations."""
    if access.port and len(selection.boards) != 1:
        raise UsageError("--port needs exactly one --board, to know what is on it")
    if not access.flash and len(selection.setups()) > 1:
        raise UsageError("an image has one clock, so --no-flash allows one --clock")

    def is_wanted(job: Job) -> bool:
        omitted = task.omitted(job.unit.implementation, job.operation)
        return task.relevant(job.operation) and not omitted

    selection = selection if access.port else selection.in_renode()
    legs = selection.plan(omissions)
    images = [leg.image for leg in legs]
    _name_the_rest(selection, images, task)
    agenda = [Leg(image, kept) for image, jobs in legs if (kept := list(filter(is_wanted, jobs)))]
    if access.flash or not agenda:
        visit_images(task.title, agenda, access, omissions, task.visit, workers)
        return
    with connect(_candidates(images, selection), access) as target:
        possible = [Leg(target.image, _jobs_on(target.image, agenda, omissions))]
        visit_images(task.title, possible, access, omissions, task.visit, running=target)
