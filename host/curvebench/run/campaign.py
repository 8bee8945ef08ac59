"""Visits every wanted operation on every image, and carries on past a failing implementation."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import nullcontext
from dataclasses import dataclass, field, replace

from curvebench import console
from curvebench.build.images import Image
from curvebench.errors import CheckError, UsageError, WatchdogError
from curvebench.manifests.implementations import Implementation
from curvebench.operation import Operation
from curvebench.run.omissions import Omissions
from curvebench.run.plan import Job, Leg
from curvebench.run.selection import Selection
from curvebench.run.subject import Subject
from curvebench.targets import ports
from curvebench.targets.target import Access, Target, connect

# A container may see many cores and get few, so no more than this unless asked.
DEFAULT_WORKERS = min(os.cpu_count() or 1, 4)


def _candidates(images: Sequence[Image], selection: Selection) -> Iterator[Image]:
    """What the board may have been flashed with. An image with fewer filters serves as well, but
    is looked for last, since that may mean building every implementation."""
    yield from images
    if selection.only:
        yield from replace(selection, only=()).images(Omissions())
    if selection.impls:
        yield from replace(selection, impls=(), only=()).images(Omissions())


@dataclass(frozen=True)
class Campaign:
    """What a command does with each operation.

    A CheckError from `visit` is entered in `omissions`. Any other error ends the campaign. Up to
    `workers` emulators run at once, each calling `visit` from a thread of its own.
    """

    title: str
    visit: Callable[[Subject], None]
    access: Access
    workers: int = 1
    relevant: Callable[[Operation], bool] = lambda _: True
    otherwise: str = ""  # why an operation is not relevant, to follow "Left out, "
    omitted: Callable[[Implementation, Operation], bool] = lambda *_: False
    omissions: Omissions = field(default_factory=Omissions)

    def run(self, selection: Selection) -> None:
        """Builds the selection, and visits its relevant operations."""
        if not self.access.in_renode:
            way = "--via" if self.access.via else "--port"
            board = selection.one_board(f"{way} needs exactly one --board, to know what is on it")
            if board.is_process and self.access.port:
                raise board.no_platform()
            if self.access.via and not board.is_process:
                raise UsageError(f"--via is for the Linux targets; {board.name} takes --port")
            if self.access.port == ports.AUTO:
                access = replace(self.access, port=ports.resolve(ports.AUTO, board))
                replace(self, access=access).run(selection)
                return
        if not self.access.flash and len(selection.setups()) > 1:
            raise UsageError("an image has one clock, so --no-flash allows one --clock")
        selection = selection.in_renode() if self.access.in_renode else selection
        legs = selection.plan(self.omissions)
        images = [leg.image for leg in legs]
        self._name_the_rest(selection, images)
        agenda = [Leg(image, kept) for image, jobs in legs if (kept := self._wanted(jobs))]
        if self.access.flash or not agenda:
            self.follow(agenda)
            return
        with connect(_candidates(images, selection), self.access) as target:
            self.follow([Leg(target.image, self._jobs_on(target.image, agenda))], target)

    def follow(self, agenda: Sequence[Leg], running: Target | None = None) -> None:
        """With `running`, the agenda has that target's image alone."""
        cancelled = threading.Event()
        reporting = threading.Lock()

        def work(number: int) -> None:
            image, jobs = agenda[number]
            with nullcontext(running) if running else connect([image], self.access) as target:
                target.cancelled = cancelled
                for index, (unit, operation, length) in enumerate(jobs):
                    subject = Subject(target, unit, operation, (number, index), length)
                    with reporting:
                        begin(f"{image.board.name} {subject}")
                    try:
                        self.visit(subject)
                    except CheckError as error:
                        with reporting:
                            self._give_up(subject, error)

        with console.progress(self.title, sum(len(jobs) for _, jobs in agenda)) as begin:
            numbers = range(len(agenda))
            if not self.access.in_renode or min(self.workers, len(agenda)) <= 1:
                for number in numbers:
                    work(number)
                return
            pool = ThreadPoolExecutor(self.workers)
            try:
                longest_first = sorted(numbers, key=lambda number: -len(agenda[number].jobs))
                for done in as_completed([pool.submit(work, number) for number in longest_first]):
                    done.result()
            finally:
                cancelled.set()
                pool.shutdown(cancel_futures=True)

    def _give_up(self, subject: Subject, error: CheckError) -> None:
        """The catalogue's code is known to return, so there the watchdog is only a limit."""
        board, unit, name = subject.target.image.board, subject.unit, subject.operation.name
        if isinstance(error, WatchdogError) and unit.implementation.pin:
            reason = f"at {subject.target.clock_mhz} MHz it takes longer than the watchdog allows"
            self.omissions.skip(board, unit.title, reason, name)
        else:
            self.omissions.fail(board, unit.title, error, name)

    def has_nothing_for(self, selection: Selection) -> bool:
        """Whether the code, taken whole, offers no relevant operation."""
        offered = (op for each in selection.implementations() for op in each.operations.values())
        return not selection.only and not any(map(self.relevant, offered))

    def _wanted(self, jobs: Sequence[Job]) -> list[Job]:
        relevant = (job for job in jobs if self.relevant(job.operation))
        return [job for job in relevant if not self.omitted(job.unit.implementation, job.operation)]

    def _jobs_on(self, flashed: Image, agenda: Sequence[Leg]) -> list[Job]:
        """Those that the image can do. The others are named."""
        present = {unit.object for unit in flashed.units}
        jobs = [job for leg in agenda for job in leg.jobs]
        absent: dict[str, list[str]] = {}
        for unit, operation, _ in jobs:
            if unit.object not in present:
                absent.setdefault(unit.title, []).append(operation.name)
                reason = "it is not in the image on the board"
                self.omissions.skip(flashed.board, unit.title, reason, operation.name, quietly=True)
        for title, ops in absent.items():
            console.note(f"Left out, as not in the image on the board: {title}: {', '.join(ops)}")
        if absent:
            console.note("`curvebench flash --image N` loads another image.")
        return [job for job in jobs if job.unit.object in present]

    def _name_the_rest(self, selection: Selection, images: Sequence[Image]) -> None:
        """Says what becomes of each operation that was asked for and will not run."""
        asked = {
            operation.name: operation
            for each in selection.implementations()
            for operation in each.operations.values()
            if selection.wants(operation) and (selection.only or not each.built_in)
        }
        if idle := [name for name, operation in asked.items() if not self.relevant(operation)]:
            console.note(f"Left out, {self.otherwise}: {', '.join(idle)}")
        for board in dict.fromkeys(board.name for board, _ in selection.setups()):
            units = [unit for image in images if image.board.name == board for unit in image.units]
            offered = {operation.name for unit in units for operation in unit.operations}
            if missing := [name for name in asked if name not in offered and name not in idle]:
                console.note(f"Left out, as no image for {board} holds it: {', '.join(missing)}")
