"""From values that are assigned once to variables that an instruction can name.

An instruction that works in place writes its operand's variable, and the halves of a q operand
are partners for life. A copy is added wherever either is impossible.
"""

from dataclasses import replace

from generators.asm.instruction import Halves, Instruction
from generators.compile.vector.program import VectorProgram
from generators.isa.neon32 import move

_LOAD_AHEAD = 3  # steps before the first use


def _needed(program: VectorProgram) -> list[Instruction[int]]:
    live = set(program.results.values())
    kept = []
    for step in reversed(program.steps):
        if step.is_store or live.intersection(step.writes):
            live.update(step.reads)
            kept.append(step)
    return kept[::-1]


def _loads_sunk(steps: list[Instruction[int]]) -> list[Instruction[int]]:
    """Each load waits for its first use, or for a store that may replace what it reads."""
    deadline: dict[object, int] = {}
    position: dict[Instruction[int], float] = {}
    count = len(steps)
    for step in reversed(steps):
        if step.is_load:
            uses = [deadline.get(name, len(steps)) for name in (*step.writes, *step.cells)]
            position[step] = max(min(uses) - _LOAD_AHEAD, count) - 0.5
        else:
            count -= 1
            position[step] = count
            deadline.update(dict.fromkeys([*step.reads, *step.cells], count))
    return sorted(steps, key=position.__getitem__)


def lower(program: VectorProgram) -> VectorProgram:
    steps = _loads_sunk(_needed(program))
    last_read = {half: at for at, step in enumerate(steps) for half in step.reads}
    last_read |= dict.fromkeys(program.results.values(), len(steps))
    pairs = dict(program.pairs)
    variable: dict[int, int] = {}
    lowered: list[Instruction[int]] = []

    def partner(operand: Halves) -> bool:
        if len(operand) == 2 and operand[0] != operand[1] and not pairs.keys() & operand:
            pairs.update(dict.fromkeys(operand, operand))
        return len(operand) == 1 or pairs.get(operand[0]) == operand

    def copied(operand: Halves) -> Halves:
        fresh = program.fresh(len(operand))
        partner(fresh)
        if partner(operand):
            lowered.append(move(fresh, operand))
        else:
            lowered.extend(move((new,), (old,)) for new, old in zip(fresh, operand, strict=True))
        return fresh

    def named(value: Halves) -> Halves:
        return tuple(variable.get(half, half) for half in value)

    for at, step in enumerate(steps):
        inputs: list[Halves] = []
        for index, value in enumerate(step.inputs):
            operand = named(value)
            needed_again = any(last_read[half] > at for half in value) or operand in inputs
            spoilt = index < step.tied and needed_again
            inputs.append(copied(operand) if spoilt or not partner(operand) else operand)
        for value, operand in zip(step.outputs, inputs[: step.tied], strict=False):
            variable.update(zip(value, operand, strict=True))
        outputs = tuple(map(named, step.outputs))
        for operand in outputs:
            partner(operand)
        lowered.append(replace(step, outputs=outputs, inputs=tuple(inputs)))

    results = {register: variable.get(half, half) for register, half in program.results.items()}
    return replace(program, steps=lowered, results=results, pairs=pairs)
