"""Vector programs, compiled for AArch64, where every value has a whole register.

The Cortex-A53 is in order, with latencies near the Cortex-A9's, so that scheduler serves.
"""

from collections import defaultdict, deque
from collections.abc import Collection
from dataclasses import replace

from generators.asm.function import Block
from generators.asm.instruction import FRAME, Halves, Instruction, Place
from generators.asm.moves import parallel_move
from generators.asm.verify import verify
from generators.compile.vector.lower import lower
from generators.compile.vector.program import VectorProgram
from generators.compile.vector.schedule import schedule
from generators.isa import a64
from generators.isa.neon32 import load, move, store
from generators.timing.cortex_a9 import cycles

_NEVER = 10**9


def _by_register(halves: dict[int, int]) -> dict[int, Halves]:
    """Arguments or results, by the number of their v register."""
    if odd := [number for number in halves if number % 2 and number - 1 not in halves]:
        raise ValueError(f"AArch64 has no register for d{odd[0]} alone")
    return {
        n // 2: tuple(halves[h] for h in (n, n + 1) if h in halves) for n in halves if n % 2 == 0
    }


def _halves(number: int, size: int) -> Halves:
    return (2 * number, 2 * number + 1)[:size]


def _in_whole_registers(program: VectorProgram) -> VectorProgram:
    """Taking half of a value costs an instruction here, and so does joining two. A permutation
    leaves its operands alone."""
    owner = {half: value for value in _by_register(program.arguments).values() for half in value}
    pairs, steps = dict(owner), []

    def whole(halves: Halves) -> Halves:
        if (value := owner[halves[0]]) == halves:
            return halves
        made = [program.fresh(len(halves))]
        if halves[1:]:
            steps.append(Instruction("vtrn1.64", made, [whole((half,)) for half in halves]))
        else:
            steps.append(Instruction("vdup.64", made, [value], lane=value.index(halves[0])))
        return made[0]

    for step in program.steps:
        inputs, lane = [*step.inputs], step.lane
        if lane is not None:
            inputs[-1] = owner[step.reads[-1]]
            lane += 2 * inputs[-1].index(step.reads[-1])
        inputs, tied = [*map(whole, inputs)], 0 if step.outputs[1:] else step.tied
        steps.append(replace(step, inputs=inputs, tied=tied, lane=lane))
        owner.update((half, value) for value in step.outputs for half in value)
    results: dict[int, int] = {}
    for number, value in _by_register(program.results).items():
        results.update(zip(_halves(number, len(value)), whole(value), strict=True))
    return replace(program, steps=steps, results=results, pairs=pairs)


class _Allocator:
    """Names registers as it goes. The value that is needed last makes room."""

    def __init__(self, code: VectorProgram, frame_start: int) -> None:
        self.results, self.frame_end = _by_register(code.results), frame_start
        self.steps: list[Instruction[int]] = []
        self.register = {value: number for number, value in _by_register(code.arguments).items()}
        self.wanted = {value: number for number, value in self.results.items()}
        self.home: dict[Halves, Place] = {}  # where memory has the present value
        self.slots: dict[Halves, Place] = {}
        self.spare_slots: dict[int, list[Place]] = defaultdict(list)
        self.uses: dict[Halves, deque[int]] = defaultdict(deque)
        for at, step in enumerate(code.steps):
            for value in dict.fromkeys([*step.inputs, *step.outputs]):
                self.uses[value].append(at)
        for value in self.wanted:
            self.uses[value].append(len(code.steps))
        self.last_store = {c: at for at, s in enumerate(code.steps) if s.is_store for c in s.cells}

    def named(self, value: Halves) -> Halves:
        return _halves(self.register[value], len(value))

    def evict(self, value: Halves) -> None:
        if self.uses[value] and value not in self.home:
            if value not in self.slots:
                spare = self.spare_slots[len(value)]
                if not spare:
                    spare += [FRAME + self.frame_end + at for at in range(0, 16, 8 * len(value))]
                    self.frame_end += 16
                self.slots[value] = spare.pop()
            self.home[value] = self.slots[value]
            self.steps.append(store(self.named(value), self.home[value]))
        del self.register[value]

    def place(self, value: Halves, busy: Collection[Halves]) -> None:
        def distance(other: Halves) -> int:
            return self.uses[other][0] if self.uses[other] else _NEVER

        if len(self.register) == len(a64.REGISTERS):
            self.evict(max((other for other in self.register if other not in busy), key=distance))
        free = set(a64.REGISTERS) - set(self.register.values())
        self.register[value] = self.wanted[value] if self.wanted.get(value) in free else max(free)

    def take(self, now: int, step: Instruction[int]) -> None:
        operands = [*step.inputs, *step.outputs]
        for value in step.inputs:
            if value not in self.register:
                self.place(value, operands)
                self.steps.append(load(self.named(value), self.home[value]))
        for value in step.outputs:
            if value not in self.register:
                self.place(value, operands)
            self.home.pop(value, None)
        outputs, inputs = ([*map(self.named, side)] for side in (step.outputs, step.inputs))
        self.steps.append(replace(step, outputs=outputs, inputs=inputs))
        if step.place and all(self.last_store.get(cell, 0) <= now for cell in step.cells):
            self.home[operands[0]] = step.place
        for value in dict.fromkeys(operands):
            self.uses[value].popleft()
            if not self.uses[value]:
                del self.register[value]
                if value in self.slots:
                    self.spare_slots[len(value)].append(self.slots.pop(value))

    def finish(self) -> None:
        """Fills the results' registers in turn. Whatever one holds is first moved aside, even an
        argument that nothing has read."""
        unread = {h for v in self.register if v not in self.wanted for h in self.named(v)}
        held = {
            to: at
            for number, value in self.results.items()
            if value in self.register
            for to, at in zip(_halves(number, len(value)), self.named(value), strict=True)
        }

        def choose(moves: dict[int, int], _: int | None) -> Instruction[int]:
            busy, to = {*unread, *moves.values(), *held.keys() - moves.keys()}, next(iter(moves))
            if to not in busy:
                return move(
                    *(_halves(half // 2, 1 + (to + 1 in moves)) for half in (to, moves[to]))
                )
            spare = max(number for number in a64.REGISTERS if 2 * number not in busy)
            target, source = (_halves(number, 1 + (to + 1 in busy)) for number in (spare, to // 2))
            if to in unread:
                unread.symmetric_difference_update(target + source)
            return move(target, source)

        self.steps += parallel_move(held, choose)
        for number, value in self.results.items():
            if value not in self.register:
                self.steps.append(load(_halves(number, len(value)), self.home[value]))


def compiled(program: VectorProgram, frame_start: int, window: int, slack: int) -> Block:
    """Spills go from `frame_start` up. `schedule` explains the window and the slack."""
    program = _in_whole_registers(program)
    lowered = lower(program)
    lowered.steps = schedule(lowered.steps, window, slack, lowered.results.values())
    allocator = _Allocator(lowered, frame_start)
    for now, step in enumerate(lowered.steps):
        allocator.take(now, step)
    allocator.finish()
    code, end = a64.in_single_outputs(allocator.steps), allocator.frame_end
    program.steps = a64.in_single_outputs(program.steps)
    verify(code, [program], a64.meaning, range(2 * len(a64.REGISTERS)), range(frame_start, end))
    return Block(code, a64.listing(code), end, cycles(allocator.steps))
