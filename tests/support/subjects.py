"""Calls the library's functions as their operations declare them."""

from curvebench.families import OPERATIONS
from curvebench.families.vector_files import read_trials
from curvebench.operation import Answer
from support.builds import machine_for
from support.machine import REFUSED, Out, Same, contents_of


class Subject:
    """One operation of one build. It passes arguments by the harness's rules."""

    def __init__(self, build, operation):
        self.machine = machine_for(build)
        self.operation = OPERATIONS.get(operation, operation)

    def words(self, inputs, shared=None):
        """If `shared` is the index of an input, the first output is written over that input."""
        outputs = [Out(output.size) for output in self.operation.outputs]
        values = [*outputs, *inputs]
        lengths = [len(contents_of(value)) for value in values]
        if shared is not None:
            values[0], values[len(outputs) + shared] = inputs[shared].ljust(lengths[0]), Same(0)
        words = []
        for argument, value, length in zip(self.operation.arguments, values, lengths, strict=True):
            words += [value, length] if argument.variable else [value]
        return words

    def answer(self, inputs, misalign=0):
        operation = self.operation
        buffers = self.machine.call(operation.function, *self.words(inputs), misalign=misalign)
        inputs_after = zip(operation.inputs, buffers[len(operation.outputs) :], strict=True)
        outputs = buffers[: len(operation.outputs)] + [v for a, v in inputs_after if a.in_place]
        status = self.machine.status if operation.can_refuse else 0
        assert status in (0, REFUSED)
        return Answer(tuple(outputs), accepted=status == 0)

    def mismatch(self, got, expected):
        return None if got == expected else f"got {got}"


def failed_trials(build, path):
    """The names of the file's trials that fail, and how many it has."""
    trials = read_trials(path)
    subjects = {name: Subject(build, name) for name in {trial.operation for trial in trials}}
    return [trial.name for trial in trials if trial.run(subjects[trial.operation])], len(trials)
