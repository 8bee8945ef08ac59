"""Merges a NEON program with one for the integer unit, so that a Cortex-A9 runs both at once.

Each is compiled alone, and keeps its order. They pass values through the frame. A core load or
store shares NEON's port, so it is free only in a cycle in which NEON starts nothing, such as the
second of a multiplication; a beam search over the ways to merge them finds those cycles.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from itertools import accumulate, product

from generators.asm.dependences import Pressure, predecessors
from generators.asm.function import Block
from generators.asm.instruction import FRAME, Code, Program, Word
from generators.asm.verify import verify
from generators.compile.scalar.assign import assign
from generators.compile.scalar.program import ScalarProgram
from generators.compile.scalar.spill import spill
from generators.compile.vector.addresses import by_offset
from generators.compile.vector.function import VectorFunction, allocated
from generators.compile.vector.program import VectorProgram
from generators.isa import neon32, thumb2
from generators.timing.cortex_a9 import Demands, Pipeline, State

_TRIES = ((40, 6),)  # for NEON's scheduler
_LOOK_AHEAD = 8  # instructions, for the core's
_BEAM = 32


def _scheduled(code: Program[Word], registers: int) -> Program[Word]:
    """Takes whichever of the next few instructions can start first, if the registers allow. A
    store that waits for its word holds up every load behind it, so stores yield."""
    waiting, before = list(code.steps), predecessors(code.steps, thumb2.meaning)
    timing = {each: Demands.of(each) for each in waiting}
    pressure, state, order = Pressure(waiting, code.results.values()), State(), []
    while waiting:
        near = waiting[:_LOOK_AHEAD]
        ranked = sorted(
            (state.start_of(timing[each]) + 2 * each.is_store, at)
            for at, each in enumerate(near)
            if before[each].isdisjoint(near)
        )
        at = next(
            at for _, at in ranked if at == 0 or pressure.peak([near[at], *near[:at]]) <= registers
        )
        order.append(taken := waiting.pop(at))
        pressure.take(taken)
        state = state.after_core(timing[taken])
    return replace(code, steps=order)


def _barriers(
    units: tuple[Code, Code], vector_first: Collection[int], core_first: Collection[int]
) -> list[list[int]]:
    """For each instruction of NEON and of the core, how many of the other's must come before it."""
    needs = [[0] * len(code) for code in units]
    vector, core = (
        [(at, each) for at, each in enumerate(code) if each.place and each.place.base == FRAME.base]
        for code in units
    )
    for (i, ours), (j, theirs) in product(vector, core):
        if (ours.is_store or theirs.is_store) and theirs.cells[0] in ours.cells:
            offset = theirs.cells[0][1] // 8 * 8
            if offset in core_first:
                needs[0][i] = j + 1
            elif offset in vector_first:
                needs[1][j] = i + 1
            else:
                raise ValueError(f"both units use sp + {offset}, and neither is to go first")
    return needs


def _merged(
    starts: Sequence[int], core: Sequence[Demands], needs: Sequence[Sequence[int]]
) -> tuple[list[int], int]:
    """Which unit each instruction is from, 0 for NEON, and the cycles. `starts` are NEON's alone.

    Of the merges that have taken as many from each, the one that is furthest on is kept.
    """
    gaps = [later - earlier for earlier, later in zip([0, *starts], starts, strict=False)]
    alone = [state.core for state in accumulate(core, State.after_core, initial=State())]
    starts = [0, *starts]

    def lateness(vectors: int, cores: int, state: State) -> float:
        """From when each unit would end if it went on alone. The earlier one counts for less."""
        ends = [
            max(state.vector, state.port - 2, state.slot // 2 - 2) - starts[vectors] + starts[-1],
            max(state.core, state.slot // 2) - alone[cores] + alone[-1],
        ]
        return max(ends) + min(ends) / 2

    beam: dict[int, tuple[State, int]] = {0: (State(), 0)}  # by NEON's count; a bit for each choice
    for taken in range(len(gaps) + len(core)):
        options = []
        for i, (state, choices) in beam.items():
            j = taken - i
            if i < len(gaps) and needs[0][i] <= j:
                options.append((i + 1, state.after_vector(gaps[i]), choices))
            if j < len(core) and needs[1][j] <= i:
                options.append((i, state.after_core(core[j]), choices | 1 << taken))
        if not options:
            raise ValueError("each unit waits for the other")
        options.sort(key=lambda o: (lateness(o[0], taken + 1 - o[0], o[1]), o[1].slot, o[1].port))
        beam = {}
        for i, state, choices in options:
            if len(beam) < _BEAM:
                beam.setdefault(i, (state, choices))
    ((state, choices),) = beam.values()
    return [choices >> at & 1 for at in range(len(gaps) + len(core))], state.window[-1]


def woven(
    vector: VectorProgram,
    core: ScalarProgram,
    local_bytes: int,
    *,
    vector_first: Collection[int] = (),
    core_first: Collection[int] = (),
    registers: int = len(thumb2.REGISTERS),
    spare: int = 0,
) -> Block:
    """The core takes the first so many of thumb2.REGISTERS, and NEON may use the others as
    pointers. With some `spare`, it spills more and can be reordered more freely.

    A doubleword of the frame that both use, and either writes, must be in `vector_first` or in
    `core_first`, by its offset. Other memory is not checked. Each unit's scheduler moves loads
    up, so it needs other work between handing a value over and taking the answer.
    """
    ordered = _scheduled(spill(core, registers - spare), registers)
    named, end = assign(ordered, registers, local_bytes)
    # The processor renames registers, so only the values' own dependences cost time.
    demands = [*map(Demands.of, ordered.steps), *map(Demands.of, named[len(ordered.steps) :])]
    steps, end = allocated(vector, end, tries=_TRIES)
    steps = by_offset(steps)

    needs = _barriers((steps, named), vector_first, core_first)
    units, cycles = _merged([*map(Pipeline().issue, steps)], demands, needs)
    sources = iter(steps), iter(named)
    code: Code = [next(sources[unit]) for unit in units]
    free, spills = [*neon32.REGISTERS, *thumb2.REGISTERS[:registers]], range(local_bytes, end)
    verify(code, [vector, core], neon32.meaning, free, spills, lambda at: at // 8 * 8 in core_first)
    lines = iter(neon32.listing(steps)), map(thumb2.text, named)
    return Block(code, [next(lines[unit]) for unit in units], end, cycles)


def function_of(name: str, contract: str, *parts: Block | str) -> VectorFunction:
    """Woven code and lines between it, with every register saved."""
    return VectorFunction(name, contract).changes(neon32.ALL_SAVED).add(*parts)
