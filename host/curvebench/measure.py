"""Times one operation of one implementation, so that the figure is of the whole job."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from curvebench.build.audit import counter_write
from curvebench.campaign import Sampling, Subject
from curvebench.errors import CheckError
from curvebench.operations.spec import Inputs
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
    first_call: int | None = None
    stack_bytes: int = 0
    heap_bytes: int = 0
    accepts: list[str] | None = None  # the bad inputs that it took; None if none was tried

    @property
    def counts(self) -> list[int]:
        return [outcome.count for outcome in self.outcomes]


class _Series:
    """Calls that start from the implementation's state at boot, and time no input twice."""

    def __init__(self, subject: Subject, sampling: Sampling, unlike: Inputs) -> None:
        """The first call is a warm-up, unless the operation has no other input than `unlike`."""
        self._subject = subject
        random = sampling.random(subject.operation, "warm-up")
        draws = (subject.operation.sample(random, sampling.message_bytes) for _ in range(_DRAWS))
        self._warm_up = next((inputs for inputs in draws if inputs != unlike), None)
        self.seen = {self._warm_up}
        subject.target.begin()
        self.first = None if self._warm_up is None else subject.checked_call(self._warm_up)

    def time(self, inputs: Inputs) -> Outcome:
        self.seen.add(inputs)
        short = self.first and self.first.count < SHORT_CALL
        outcome = self._subject.checked_call(inputs, self._warm_up if short else None)
        self.first = self.first or outcome
        return outcome

    def finish(self, measurement: Measurement) -> None:
        assert self.first
        stack, heap = self._subject.target.peaks()
        pointers = (outcome.stack_bytes for outcome in (self.first, *measurement.outcomes))
        measurement.stack_bytes = max(measurement.stack_bytes, stack, *pointers)
        measurement.heap_bytes = max(measurement.heap_bytes, heap)
        if measurement.first_call is None:
            measurement.first_call = self.first.count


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
    inputs = operation.sample(random, sampling.message_bytes)
    series = _Series(subject, sampling, inputs)
    measurement.outcomes.append(series.time(inputs))
    while not enough(measurement.counts):
        inputs = operation.sample(random, sampling.message_bytes)
        if inputs in series.seen:
            series.finish(measurement)
            series = _Series(subject, sampling, inputs)
        measurement.outcomes.append(series.time(inputs))
    series.finish(measurement)
    if try_bad_inputs:
        measurement.accepts = _accepted(subject, sampling, inputs)
    return measurement
