"""A function: sums of elements, between calls of the kernels.

A call ends a stage. An element that a later stage uses is loaded again, and was stored for that if
it had no place in memory. Limbs are carried only where their ranges demand it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from generators.asm.function import line
from generators.asm.instruction import FRAME, Place
from generators.compile.vector.program import VectorProgram
from generators.compile.vector.vectors import Vector, join
from generators.isa.neon32 import store
from generators.nist.dual.kernels import NAMES, Kernels
from generators.nist.dual.radix import Limbs

_WINDOW, _SLACK = 48, 8  # for the scheduler


@dataclass(eq=False)
class Element:
    limbs: Limbs
    home: Place | None = None
    stage: VectorProgram | None = None  # the last that had it in registers
    chunks: Sequence[Vector] = ()

    @property
    def size(self) -> int:
        return max(max(-limb.low, limb.high) for limb in self.limbs)


Pair = tuple[Element, Element]


class Routine:
    def __init__(self, kernels: Kernels, arguments: int) -> None:
        self.kernels, self.radix, self.target = kernels, kernels.radix, kernels.target
        self.frame_bytes = kernels.frame_bytes
        self.p = VectorProgram()
        self._arguments = arguments
        self._stages: list[tuple[VectorProgram, str]] = []
        self._elements: list[Element] = []

    def place(self, argument: int, index: int = 0) -> Place:
        """Of an element in the array that an argument points to."""
        return Place(f"{self.target.pointer}{argument}", 4 * self.radix.words * index)

    def load(self, argument: int, count: int = 1) -> list[Element]:
        found = [Element(self.radix.at_rest, self.place(argument, i)) for i in range(count)]
        self._elements += found
        return found

    def store(self, place: Place, a: Element) -> None:
        """Carries it if it is not at rest, and refuses it if that is not enough."""
        self.settled(a)
        for chunk, value in zip(self.kernels.chunks, self._fetch(a), strict=True):
            within = self.kernels.lanes(self.radix.at_rest, chunk)
            self.p.store(place + 4 * chunk.start, value, within)
        for other in self._elements:
            other.home = None if other.home == place else other.home
        a.home = place

    def add(self, a: Element, b: Element) -> Element:
        return self._each(self.p.add, a, b)

    def sub(self, a: Element, b: Element) -> Element:
        return self._each(self.p.sub, a, b)

    def shifted(self, a: Element, count: int) -> Element:
        return self._each(lambda chunk: self.p.shl(chunk, count), a)

    def settled(self, a: Element) -> Element:
        if not all(x <= limit for x, limit in zip(a.limbs, self.radix.at_rest, strict=True)):
            self._carry(a)
        return a

    def products(self, comment: str, first: Pair, second: Pair) -> Pair:
        self._make_room(*first)
        self._make_room(*second)
        return self._call(comment, (first[0], second[0]), (first[1], second[1]))

    def squares(self, comment: str, a: Element, b: Element) -> Pair:
        self._make_room(a, a)
        self._make_room(b, b)
        return self._call(comment, (a, b))

    def lines(self, repeated: bool = False) -> list[str]:
        """Ends it. If `repeated`, it runs as many times as its second argument says."""
        target, body, start = self.target, [], self.frame_bytes
        for program, call in [*self._stages, (self.p, "")]:
            block = target.compile(program, start, _WINDOW, _SLACK)
            self.frame_bytes = max(self.frame_bytes, block.frame_end)
            body += [*block.lines, call] if call else block.lines
        body = ["1:", *body, *target.repeat] if repeated else body
        enter, leave = target.frame(self.frame_bytes, self._arguments)
        return [*enter, *body, *leave]

    def _made(self, chunks: Sequence[Vector]) -> Element:
        limbs = tuple(lane for chunk in chunks for lane in chunk.lanes)[: self.radix.count]
        self._elements.append(Element(limbs, None, self.p, chunks))
        return self._elements[-1]

    def _each(self, operation: Callable[..., Vector], *operands: Element) -> Element:
        return self._made(list(map(operation, *map(self._fetch, operands))))

    def _fetch(self, a: Element) -> list[Vector]:
        if a.stage is not self.p:
            home, kernels = a.home or self._keep(a), self.kernels
            a.chunks = [
                self.p.load(home + 4 * chunk.start, kernels.lanes(a.limbs, chunk))
                for chunk in kernels.chunks
            ]
            a.stage = self.p
        return list(a.chunks)

    def _keep(self, a: Element) -> Place:
        """Goes back to store each of its registers as soon as that was written."""
        assert a.stage, "it was overwritten before it was read"
        a.home = FRAME + self.frame_bytes
        self.frame_bytes += -(-self.radix.words // 4) * 16
        for chunk, value in zip(self.kernels.chunks, a.chunks, strict=True):
            steps = a.stage.steps
            writers = (at for at, step in enumerate(steps) if set(value.halves) & set(step.writes))
            steps.insert(
                max(writers, default=-1) + 1, store(value.halves, a.home + 4 * chunk.start)
            )
        return a.home

    def _make_room(self, a: Element, b: Element) -> None:
        for operand in sorted((a, b), key=lambda each: -each.size):
            if not self.radix.can_multiply(a.limbs, b.limbs):
                self._carry(operand)

    def _carry(self, a: Element) -> None:
        """Every limb at once passes its rounded carry up. The top one keeps its own, which is
        small because the element is; or, where the radix wraps, passes it round, doubled."""
        p, chunks = self.p, self._fetch(a)
        kept = [] if self.radix.wraps else [chunks.pop()]
        assert not kept or self.radix.count % 2, "the top limb must have a register to itself"
        p.comment("carry")
        carries, rests = zip(*(p.rounded_carry(c, self.radix.bits) for c in chunks), strict=True)
        halves = [half for carry in carries for half in carry.split()]
        if kept:
            zero = p.constant(0, 2)
            halves = [zero, *halves, zero]
        else:
            halves.insert(0, p.add(halves[-1], halves[-1]))
        moved = (p.ext(x, y, 1) for x, y in pairwise(halves))
        chunks = [p.add(rest, join(*islice(moved, len(rest.halves)))) for rest in (*rests, *kept)]
        p.comment("")
        carried = self._made(chunks)
        a.limbs, a.chunks, a.home = carried.limbs, chunks, None

    def _call(self, comment: str, *operands: Pair) -> Pair:
        kernels, name = self.kernels, f"{self.radix.name}_{NAMES[len(operands)]}"
        kernels.pass_operands(self.p, [(self._fetch(x), self._fetch(y)) for x, y in operands])
        call = f"{line('bl', name):40}{self.target.comment} {comment}"
        self._stages.append((self.p, call))
        self.p = VectorProgram()
        ranges = kernels.results(*((x.limbs, y.limbs) for x, y in operands))
        first, second = map(self._made, kernels.take_results(self.p, ranges))
        return first, second
