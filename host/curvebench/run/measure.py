"""Times one operation of one implementation, so that the figure is of the whole job."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from curvebench.build.audit import counter_write
from curvebench.errors import CheckError
from curvebench.operation import Inputs
from curvebench.run.subject import Sampling, Subject
from curvebench.targets.target import Outcome
from curvebench.targets.wire import hex_words

# The firmware's talk between two requests empties a microcontroller's flash caches, at a cost of a
# hundred cycles or so. A call shorter than this gets a warm-up in the same request.
SHORT_CALL = 100_000
_DRAWS = 8  # in search of an input that differs


@dataclass
class Measurement:
    message_bytes: int
    outcomes: list[Outcome] = field(default_factory=list)
    counts: list[int] = field(default_factory=list)  # of those
    first_call: int | None = None
    stack_bytes: int = 0
    heap_bytes: int = 0
    accepts: list[str] | None = None  # the bad inputs that it took; None if none was tried


class _Series:
    """Calls that start from the implementation's state at boot, and time no input twice."""

    def __init__(self, subject: Subject, sampling: Sampling, into: Measurement) -> None:
        self._subject, self._sampling, self._into = subject, sampling, into
        self._seen: set[Inputs] = set()
        self._warm_up: Inputs | None = None

    def time(self, inputs: Inputs) -> None:
        if inputs in self._seen:
            self.finish()
        if not self._seen:
            self._begin(inputs)
        self._seen.add(inputs)
        outcome = self._call(inputs, self._warm_up)
        self._into.outcomes.append(outcome)
        self._into.counts.append(outcome.count)

    def finish(self) -> None:
        stack, heap = self._subject.target.peaks()
        self._into.stack_bytes = max(self._into.stack_bytes, stack)
        self._into.heap_bytes = max(self._into.heap_bytes, heap)
        self._seen.clear()

    def _begin(self, unlike: Inputs) -> None:
        """Makes a first call on other inputs, unless the operation has no others."""
        operation, sampling = self._subject.operation, self._sampling
        self._subject.target.begin()
        random = sampling.random(operation, "warm-up")
        draws = (operation.sample(random, sampling.message_bytes) for _ in range(_DRAWS))
        self._warm_up = None
        if other := next((inputs for inputs in draws if inputs != unlike), None):
            self._seen.add(other)
            self._warm_up = other if self._call(other).count < SHORT_CALL else None

    def _call(self, inputs: Inputs, warm_up: Inputs | None = None) -> Outcome:
        outcome = self._subject.checked_call(inputs, warm_up)
        self._into.stack_bytes = max(self._into.stack_bytes, outcome.stack_bytes)
        if self._into.first_call is None:
            self._into.first_call = outcome.count
        return outcome


def _accepted(subject: Subject, sampling: Sampling, valid: Inputs) -> list[str] | None:
    """Which of the inputs that must be refused are not. Raises CheckError for a forgery."""
    operation = subject.operation
    if not operation.spoil:
        return None
    has_status = subject.unit.implementation.returns_status(operation.name)
    accepted = []
    for bad in operation.spoil(sampling.random(operation, "bad inputs"), *valid):
        try:
            if has_status and not subject.call(bad.inputs).answer.accepted:
                continue
        except CheckError as error:
            raise CheckError(f"given {bad.name}, {error}") from None
        if bad.forgery and not has_status:
            raise CheckError("a verifier without a status cannot refuse a forgery")
        if bad.forgery:
            raise CheckError(f"it accepted a forgery, {bad.name}: {hex_words(bad.inputs)[:600]}")
        accepted.append(bad.name)
    return accepted


def measure(
    subject: Subject,
    sampling: Sampling,
    enough: Callable[[Sequence[int]], bool],
    try_bad_inputs: bool = True,
) -> Measurement:
    """Checked calls on the seed's inputs, until their counts are `enough`."""
    operation = subject.operation
    # Renode sees whether such an instruction runs. A board cannot.
    code, target = subject.unit.alone[operation.name], subject.target
    if not target.emulator and (place := counter_write(target.image.board, code)):
        raise CheckError(f"it can pause or set the cycle counter, with {place}")
    random = sampling.random(operation)
    measurement = Measurement(sampling.message_bytes)
    series = _Series(subject, sampling, measurement)
    while not (measurement.counts and enough(measurement.counts)):
        inputs = operation.sample(random, sampling.message_bytes)
        series.time(inputs)
    series.finish()
    if try_bad_inputs:
        measurement.accepts = _accepted(subject, sampling, inputs)
    return measurement
