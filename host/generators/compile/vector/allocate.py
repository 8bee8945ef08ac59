"""Names the registers in one pass. What is needed last makes room, as in Belady's rule."""

from collections import defaultdict, deque
from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import groupby

from generators.asm.instruction import FRAME, Halves, Instruction, Place
from generators.asm.moves import parallel_move
from generators.compile.vector.program import VectorProgram
from generators.isa.neon32 import REGISTERS, SCALAR_REGISTERS, aligned, load, move, store

_NEVER = 10**9


class Allocator:
    """For ARMv7, on those d registers, with spills from `frame_start` up."""

    def __init__(self, code: VectorProgram, registers: Collection[int], frame_start: int) -> None:
        self.code, self.registers = code, registers
        self.steps: list[Instruction[int]] = []
        self.frame_end = aligned(frame_start)
        self.now = 0
        self.holder: dict[int, int] = {}  # by register; it may be waiting for its first value
        self.register: dict[int, int] = {}
        self.freed = dict.fromkeys(REGISTERS, -_NEVER)
        self.defined: set[int] = set()
        self.home: dict[int, Place] = {}  # where memory has the variable's present value
        self.slots: dict[Halves, Place] = {}
        self.free_slots: dict[int, list[Place]] = defaultdict(list)  # by size

        self.uses: dict[int, deque[int]] = defaultdict(deque)
        self.stores: dict[object, list[int]] = defaultdict(list)
        for at, step in enumerate(code.steps):
            for half in {*step.reads, *step.writes}:
                self.uses[half].append(at)
            for cell in step.cells if step.is_store else ():
                self.stores[cell].append(at)
        self.scalars = {step.reads[-1] for step in code.steps if step.lane is not None}
        self.wanted = {half: number for number, half in code.results.items()}
        for half in code.results.values():
            self.uses[half].append(len(code.steps))
        for number, half in code.arguments.items():
            if self.uses[half]:
                self.holder[number], self.register[half] = half, number
                self.defined.add(half)

    def run(self) -> tuple[list[Instruction[int]], int]:
        """The steps on real registers, and where their spills end in the frame."""
        for step in self.code.steps:
            self.take(step)
            self.now += 1
        self.finish()
        return self.steps, self.frame_end

    def group(self, half: int) -> Halves:
        return self.code.pairs.get(half, (half,))

    def next_use(self, half: int) -> int:
        return min((self.uses[h][0] for h in self.group(half) if self.uses[h]), default=_NEVER)

    def release(self, half: int) -> None:
        if half in self.register:
            number = self.register.pop(half)
            del self.holder[number]
            self.freed[number] = self.now

    def slot_bytes(self, group: Halves) -> int:
        return 16

    def evict(self, group: Halves) -> None:
        unsaved = [h for h in group if h in self.register and h in self.defined]
        unsaved = [half for half in unsaved if half not in self.home]
        if unsaved:
            if group not in self.slots:
                free = self.free_slots[size := self.slot_bytes(group)]
                if not free:
                    free += [FRAME + self.frame_end + at for at in range(0, 16, size)]
                    self.frame_end += 16
                self.slots[group] = free.pop()
            for half in unsaved:
                self.home[half] = self.slots[group] + 8 * group.index(half)
            self.steps.append(store(self.named(unsaved), self.home[unsaved[0]]))
        for half in group:
            self.release(half)

    def named(self, halves: Sequence[int]) -> Halves:
        return tuple(self.register[half] for half in halves)

    def place(self, half: int, busy: Collection[int]) -> None:
        """Finds registers for a variable and, if that is still to be used, for its partner."""
        halves = [h for h in self.group(half) if self.uses[h]]
        allowed = SCALAR_REGISTERS if self.scalars.intersection(halves) else REGISTERS

        def merit(numbers: Halves) -> tuple[float, ...]:
            holders = [self.holder[number] for number in numbers if number in self.holder]
            distance = min(
                ((self.next_use(h) - self.now) * (2 if h in self.home else 1) for h in holders),
                default=_NEVER,
            )
            return (
                distance,
                self.wanted.get(halves[0]) == numbers[0],
                numbers[0] ^ 1 in self.holder,
                bool(self.scalars) and numbers[0] not in SCALAR_REGISTERS,
                -max(self.freed[number] for number in numbers),
            )

        pinned = {self.register.get(h) for each in busy for h in self.group(each)}
        choices = [tuple(range(n, n + len(halves))) for n in allowed[:: len(halves)]]
        choices = [c for c in choices if all(n in self.registers and n not in pinned for n in c)]
        if not choices:
            raise ValueError("an instruction needs more registers than it may use")
        for each, number in zip(halves, max(choices, key=merit), strict=True):
            if number in self.holder:
                self.evict(self.group(self.holder[number]))
            self.holder[number], self.register[each] = each, number

    def fetch(self, halves: Sequence[int], numbers: Halves) -> None:
        homes = [self.home[half] for half in halves]
        if len(homes) == 2 and homes[1] == homes[0] + 8:
            self.steps.append(load(numbers, homes[0]))
        else:
            self.steps += [load((n,), home) for n, home in zip(numbers, homes, strict=True)]

    def remember(self, step: Instruction[int], place: Place) -> None:
        """Memory that a step loads or stores can stand in for a spill, if it stays as it is."""
        overwritten = min(
            (at for cell in step.cells for at in self.stores[cell] if at > self.now), default=_NEVER
        )
        for index, half in enumerate(step.reads + step.writes):
            last = max((self.uses[h][-1] for h in self.group(half) if self.uses[h]), default=0)
            if last < overwritten:
                self.home.setdefault(half, place + 8 * index)

    def take(self, step: Instruction[int]) -> None:
        if step.lane is not None and self.register.get(step.reads[-1], 0) not in SCALAR_REGISTERS:
            self.evict(self.group(step.reads[-1]))  # an argument that came in a high register
        for half in reversed(step.reads):
            if half not in self.register:
                self.place(half, step.reads)
                present = [h for h in self.group(half) if h in self.register and h in self.defined]
                self.fetch(present, self.named(present))
        inputs = tuple(map(self.named, step.inputs))
        for half in set(step.reads) - set(step.writes):
            self.used(half)
        partners = []  # spilt before their other half was made
        for half in step.writes:
            if half not in self.register:
                self.place(half, step.reads + step.writes)
                partners += [h for h in self.group(half) if h in self.defined and self.uses[h]]
        self.issue(step, inputs)
        for half in partners:
            self.fetch([half], self.named([half]))
        for half in step.writes:
            self.used(half)

    def issue(self, step: Instruction[int], inputs: Sequence[Halves]) -> None:
        self.steps.append(replace(step, inputs=inputs, outputs=[*map(self.named, step.outputs)]))
        for half in step.writes:
            self.defined.add(half)
            self.home.pop(half, None)
        if step.place:
            self.remember(step, step.place)

    def used(self, half: int) -> None:
        self.uses[half].popleft()
        if not self.uses[half]:
            self.release(half)
            group = self.group(half)
            if group in self.slots and self.next_use(half) == _NEVER:
                self.free_slots[self.slot_bytes(group)].append(self.slots.pop(group))

    def moves(self, held: dict[int, int]) -> list[Instruction[int]]:
        return parallel_move(dict(sorted(held.items())), _move_or_exchange)

    def finish(self) -> None:
        """Puts the results in their registers: moves, then exchanges for cycles, then loads."""
        results = self.code.results.items()
        held = {number: self.register[half] for number, half in results if half in self.register}
        self.steps += self.moves(held)
        absent = [(number, half) for number, half in results if number not in held]
        for _, together in groupby(absent, key=lambda result: result[0] // 2):
            numbers, halves = zip(*sorted(together), strict=True)
            self.fetch(halves, numbers)


def _move_or_exchange(moves: dict[int, int], ready: int | None) -> Instruction[int]:
    """Of a whole q register where it can be."""
    to = min(moves) if ready is None else ready
    whole = to % 2 == moves[to] % 2 == 0 and moves.get(to + 1) == moves[to] + 1
    size = 2 if whole and (ready is None or to + 1 not in moves.values()) else 1
    both = [tuple(range(first, first + size)) for first in (to, moves[to])]
    return Instruction("vswp", both, both, tied=2) if ready is None else move(*both)
