"""The whole Cortex-A9, for code that keeps both of its units busy.

Two instructions a cycle enter a window. Core arithmetic leaves it out of order, for two ALUs of
which the first also multiplies. NEON instructions, loads and stores pass one port, in order.
"""

from collections.abc import Hashable, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from generators.asm.instruction import Instruction
from generators.isa import thumb2
from generators.timing.cortex_a9_costs import RULES, cost_of

_WINDOW = int(RULES["wait-decode"]["cycles"])
_VECTOR_LIFE = 2  # cycles from the start of a NEON instruction until it leaves the window, at most


class Demands(NamedTuple):
    """What an instruction asks of the integer unit."""

    reads: Sequence[tuple[Hashable, int]]  # each with the cycles by which it may be late
    writes: Sequence[tuple[Hashable, int]]  # each with its latency
    multiplier: int  # cycles
    uses_port: bool
    life: int

    @classmethod
    def of(cls, each: Instruction[Any]) -> "Demands":
        cost, meaning = cost_of(each), thumb2.meaning(each)
        late, life = [stage - 1 for stage in cost.reads], max(cost.results, default=1)
        return cls(
            [*zip_longest([*each.needs, *meaning.reads], late, fillvalue=0)],
            [*zip_longest([*each.writes, *meaning.writes], cost.results, fillvalue=life)],
            cost.cycles * (cost.unit == "multiplier"),
            cost.unit == "address",
            life,
        )


class State(NamedTuple):
    """The processor after some instructions. Times are in cycles."""

    vector: int = 0  # when the last NEON instruction started
    core: int = 0  # the latest start of any other
    port: int = 0  # when it is free
    slot: int = 0  # of the decoder, in half cycles
    window: tuple[int, ...] = (0,) * _WINDOW  # when each instruction leaves it
    first_alu: int = 0  # a bit for each cycle in which it is taken
    second_alu: int = 0
    ready: dict[Hashable, int] = {}  # noqa: RUF012 (never changed in place)

    def after_vector(self, gap: int) -> "State":
        """For an instruction that NEON alone would start `gap` cycles after the last."""
        vector, core, port, slot, window, first, second, ready = self
        slot = max(slot, 2 * window[0])
        start = max(vector + gap, port, slot // 2)
        window = (*window[1:], max(window[-1], start + _VECTOR_LIFE))
        return State(start, core, start + 1, slot + 1, window, first, second, ready)

    def start_of(self, instruction: Demands) -> int:
        start = max(self.slot // 2, self.window[0], self.port * instruction.uses_port)
        for register, late in instruction.reads:
            start = max(start, self.ready.get(register, 0) - late)
        if not instruction.uses_port:
            cycles = instruction.multiplier
            taken = self.first_alu if cycles else self.first_alu & self.second_alu
            while taken >> start & (1 << (cycles or 1)) - 1:
                start += 1
        return start

    def after_core(self, instruction: Demands) -> "State":
        vector, core, port, slot, window, first, second, ready = self
        start = self.start_of(instruction)
        if instruction.uses_port:
            port = start + 1
        elif instruction.multiplier or second >> start & 1:
            first |= (1 << (instruction.multiplier or 1)) - 1 << start
        else:
            second |= 1 << start
        ready = ready | {register: start + latency for register, latency in instruction.writes}
        slot = max(slot, 2 * window[0]) + 1
        window = (*window[1:], max(window[-1], start + instruction.life))
        return State(vector, max(core, start), port, slot, window, first, second, ready)
