"""AArch64, from the same programs.

The halves of its vector registers are not registers themselves, so every value gets a whole one,
and the generator keeps 32-bit lanes two to a register. The Cortex-A53 issues two such instructions
in the time of one that is twice as wide. It is in order, with latencies near the Cortex-A9's, so
that scheduler serves.
"""

from collections import defaultdict, deque
from collections.abc import Collection, Sequence
from dataclasses import replace

from generators.neon.lower import Lowered, lower
from generators.neon.program import Program
from generators.neon.schedule import schedule
from generators.neon.steps import FRAME, REGISTERS, Operand, Place, Step, doublewords
from generators.nist.dual.target import Block

_NAMES = {
    "vadd": "add", "vsub": "sub", "vshl": "shl", "vshr": "sshr", "vrshr": "srshr", "vsra": "ssra",
    "vrsra": "srsra", "vmull": "smull", "vmlal": "smlal", "vmlsl": "smlsl", "vmovn": "xtn",
    "vrshrn": "rshrn", "vmov": "mov", "vmvn": "mvn", "vext": "ext",
}  # fmt: skip
_BYTEWISE = ("mov", "mvn", "ext")
_NEVER = 10**9


def _line(mnemonic: str, *operands: str) -> str:
    return f"    {mnemonic:11} {', '.join(filter(None, operands))}"


class _Writer:
    """Names registers as it goes. The value that is needed last makes room."""

    def __init__(self, code: Lowered, frame_start: int) -> None:
        self.code, self.frame_end = code, frame_start
        self.lines: list[str] = []
        self.register = {value: source[0] for source, value in code.arguments.items()}
        self.wanted = {value: target[0] for target, value in code.results.items()}
        self.home: dict[Operand, Place] = {}  # where memory has the present value
        self.slots: dict[Operand, Place] = {}
        self.spare_slots: dict[int, list[Place]] = defaultdict(list)
        self.uses: dict[Operand, deque[int]] = defaultdict(deque)
        for at, step in enumerate(code.steps):
            for value in dict.fromkeys(step.inputs + step.outputs):
                self.uses[value].append(at)
        for value in self.wanted:
            self.uses[value].append(len(code.steps))
        self.stored = {name for s in code.steps if s.is_store for name in doublewords(s, False)}

    def transfer(self, mnemonic: str, value: Operand, place: Place) -> None:
        name = f"{'dq'[len(value) - 1]}{self.register[value]}"
        self.lines.append(_line(mnemonic, name, f"[{place.base}, #{place.offset}]"))

    def evict(self, value: Operand) -> None:
        if self.uses[value] and value not in self.home:
            if value not in self.slots:
                spare = self.spare_slots[len(value)]
                if not spare:
                    spare += [FRAME + self.frame_end + at for at in range(0, 16, 8 * len(value))]
                    self.frame_end += 16
                self.slots[value] = spare.pop()
            self.home[value] = self.slots[value]
            self.transfer("str", value, self.home[value])
        del self.register[value]

    def place(self, value: Operand, busy: Collection[Operand]) -> None:
        def distance(other: Operand) -> int:
            return self.uses[other][0] if self.uses[other] else _NEVER

        if len(self.register) == REGISTERS:
            self.evict(max((other for other in self.register if other not in busy), key=distance))
        free = set(range(REGISTERS)) - set(self.register.values())
        self.register[value] = self.wanted[value] if self.wanted.get(value) in free else max(free)

    def used(self, value: Operand) -> None:
        self.uses[value].popleft()
        if not self.uses[value]:
            del self.register[value]
            if value in self.slots:
                self.spare_slots[len(value)].append(self.slots.pop(value))

    def take(self, step: Step) -> None:
        operands = step.inputs + step.outputs
        for value in step.inputs:
            if value not in self.register:
                self.place(value, operands)
                self.transfer("ldr", value, self.home[value])
        for value in step.outputs:
            if value not in self.register:
                self.place(value, operands)
            self.home.pop(value, None)
        if step.place is None:
            self.arithmetic(step)
        else:
            self.transfer("ldr" if step.is_load else "str", operands[0], step.place)
            if step.is_store or self.stored.isdisjoint(doublewords(step, False)):
                self.home[operands[0]] = step.place
        for value in dict.fromkeys(operands):
            self.used(value)

    def arithmetic(self, step: Step) -> None:
        def named(values: Sequence[Operand], shapes: str = "2s 2d") -> list[str]:
            return [f"v{self.register[v]}.{shapes.split()[len(v) - 1]}" for v in values]

        kind, _, type_name = step.mnemonic.partition(".")
        assert not type_name.startswith("u"), "every lane has a sign"
        if kind == "vtrn":
            for n, output in enumerate(named(step.outputs), start=1):
                self.lines.append(_line(f"trn{n}", output, *named(step.inputs)))
        elif not step.inputs:
            self.lines.append(_line("movi", *named(step.outputs), step.suffix))
        else:
            shapes = "8b 16b" if _NAMES[kind] in _BYTEWISE else "2s 2d"
            operands = named(step.outputs + step.inputs[step.tied :], shapes)
            self.lines.append(_line(_NAMES[kind], *operands, step.suffix))

    def finish(self) -> None:
        """Puts the results, which are all that is left, in their registers."""

        def move(value: Operand, number: int) -> None:
            self.lines.append(_line("mov", f"v{number}.8b", f"v{self.register[value]}.8b"))
            self.register[value] = number

        for value, number in self.wanted.items():
            if self.register.get(value) != number:
                for other in [other for other, at in self.register.items() if at == number]:
                    move(other, max(set(range(REGISTERS)) - set(self.register.values())))
                if value in self.register:
                    move(value, number)
                else:
                    self.register[value] = number
                    self.transfer("ldr", value, self.home[value])


class AArch64:
    name = "aarch64"
    condition = "__aarch64__"
    preamble = ""
    comment = "//"
    width = 2
    pointers: Sequence[str] = ("x0", "x1", "x2", "x3", "x4", "x5")
    saved_bytes = 80
    back = "ret"

    def register(self, index: int, lanes: int) -> str:
        return f"d{index}"

    def compile(
        self, program: Program, frame_start: int, tries: Sequence[tuple[int, int]]
    ) -> Block:
        # Here a transposition is two instructions, which leave their operands alone.
        program.steps = [replace(s, tied=0) if s.tied == 2 else s for s in program.steps]
        code = lower(program)
        results = [half for value in code.results.values() for half in value]
        code.steps = schedule(code.steps, False, *tries[0], results)
        writer, comment = _Writer(code, frame_start), ""
        for step in code.steps:
            writer.take(step)
            if step.comment not in ("", comment):
                writer.lines[-1], comment = f"{writer.lines[-1]:48}// {step.comment}", step.comment
        writer.finish()
        return Block(writer.lines, writer.frame_end)

    def enter(self, arguments: int, frame_bytes: int) -> list[str]:
        return [
            "stp x29, x30, [sp, #-80]!",
            "mov x29, sp",
            *(f"stp d{n}, d{n + 1}, [sp, #{8 * n - 48}]" for n in range(8, 16, 2)),
            f"sub sp, sp, #{frame_bytes}",
        ]

    def leave(self, frame_bytes: int) -> list[str]:
        return [
            f"add sp, sp, #{frame_bytes}",
            *(f"ldp d{n}, d{n + 1}, [sp, #{8 * n - 48}]" for n in range(8, 16, 2)),
            "ldp x29, x30, [sp], #80",
            "ret",
        ]

    def repeat(self, label: str) -> list[str]:
        return ["subs w1, w1, #1", f"b.ne {label}"]
