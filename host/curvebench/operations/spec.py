"""What an operation is: its arguments, how inputs are made, and how its answer is known."""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

MAX_CALL_WORDS = 8
MAX_MESSAGE_BYTES = 4608

Inputs = tuple[bytes, ...]


@dataclass(frozen=True)
class Argument:
    name: str
    size: int
    secret: bool = False
    # Passed as a pointer and a length: up to `size` bytes for an input, `size` for an output.
    variable: bool = False
    element: str | None = None  # converted to or from the implementation's own form, untimed
    in_place: bool = False  # an input that the call updates, and so also an output
    usual_size: int | None = None  # of a variable input that is no message, in every sample
    ignored_bits: tuple[int, ...] = ()  # which the operation overwrites, as in clamping

    def sample_size(self, message_bytes: int) -> int:
        return self.usual_size or (min(message_bytes, self.size) if self.variable else self.size)


def message(name: str = "message", secret: bool = False) -> Argument:
    return Argument(name, MAX_MESSAGE_BYTES, secret=secret, variable=True)


@dataclass(frozen=True)
class Answer:
    outputs: tuple[bytes, ...]
    accepted: bool = True


@dataclass(frozen=True)
class Case:
    """A known answer."""

    name: str
    inputs: Inputs
    answer: Answer


@dataclass(frozen=True)
class Operation:
    """The C function takes a pointer per output, then one per input, in order."""

    name: str
    outputs: tuple[Argument, ...]
    inputs: tuple[Argument, ...]
    oracle: Callable[..., Answer] | None
    can_refuse: bool = False
    # Turns independent random inputs into valid ones, where they depend on each other.
    mend: Callable[..., Inputs] | None = None
    known: tuple[Case, ...] = ()
    benchmarked: bool = True  # otherwise it is there for known-answer tests

    @property
    def arguments(self) -> tuple[Argument, ...]:
        return self.outputs + self.inputs

    @property
    def takes_message(self) -> bool:
        return any(argument.variable and not argument.usual_size for argument in self.inputs)

    def secret_bytes(self, message_bytes: int) -> int:
        return sum(a.sample_size(message_bytes) for a in self.inputs if a.secret)

    def sample(self, random: Random, message_bytes: int, secret: bytes | None = None) -> Inputs:
        """Valid inputs. If `secret` is given, the secret ones are cut from it."""
        values = []
        for argument in self.inputs:
            size = argument.sample_size(message_bytes)
            if argument.secret and secret is not None:
                value, secret = secret[:size], secret[size:]
            else:
                value = random.randbytes(size)
            values.append(value)
        return self.mend(*values) if self.mend else tuple(values)

    def known_cases(self) -> tuple[Case, ...]:
        """The standard's cases, or else one that the oracle answers."""
        if self.known or not self.oracle:
            return self.known
        inputs = self.sample(Random(self.name), message_bytes=32)
        return (Case("answer from the oracle", inputs, self.oracle(*inputs)),)
