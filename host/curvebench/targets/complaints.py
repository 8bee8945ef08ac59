"""What the user is told when an implementation misbehaves in a call."""

from curvebench.build.elf import Elf
from curvebench.errors import ToolError
from curvebench.operation import Operation
from curvebench.targets.wire import Reply

DISTURBED = "it paused or set the cycle counter, or the timer that it is checked against"
WRAPPED = "it ran for 2^32 ticks or more, so the counter wrapped"


def stack_size(elf: Elf) -> int:
    return elf.value("ld_call_stack_top") - elf.value("ld_call_stack_bottom")


def overflow(elf: Elf) -> str:
    return f"it overflowed its stack of {stack_size(elf) // 1024} KiB"


def unpriced(elf: Elf, address: int | None) -> str:
    if not address:
        return "it stopped the counter, or ran an instruction that the model cannot price"
    return (
        f"the timing model cannot price `{elf.instructions.get(address, '?')}` in "
        f"{elf.locate(address)}; --no-model counts instructions instead"
    )


def explain(reply: Reply, operation: Operation, elf: Elf, why_stopped: str | None) -> str:
    """For an `error` reply. Raises ToolError if that is no fault of the implementation."""
    names = {str(n): each.name for n, each in enumerate(operation.arguments, start=1)}
    arguments = [names.get(n, "?") for n in reply.values("argument")]
    match reply.error, reply.values("cause"):
        case ("stack-overflow", _) | ("fault", ["stack-overflow"]):
            return overflow(elf)
        case "fault", ["heap-exhausted"]:
            size = elf.value("ld_heap_end") - elf.value("ld_heap_start")
            return f"it ran out of its heap of {size:,} bytes"
        case "fault", [cause]:
            when = "at or shortly before" if cause == "bus-fault" else "at"  # may be imprecise
            return f"it faulted: {cause} {when} {elf.locate(reply.number('pc', 16))}"
        case "buffer-overrun", _:
            return f"it overran the buffer `{arguments[0]}`"
        case "input-modified", _:
            return f"it changed its input `{arguments[0]}`"
        case "register-clobbered", _:
            return f"it clobbered the callee-saved register {reply.text('register')}"
        case "counter-stopped", _:
            return why_stopped or "it stopped the cycle counter"
        case "counter-disturbed", _:
            return DISTURBED
        case "counter-wrapped", _:
            return WRAPPED
        case "counter-negative", _:
            return "its count is below that of an empty call, which cannot be true"
    raise ToolError(f"the firmware refused a request: {' '.join(reply.words)}")
