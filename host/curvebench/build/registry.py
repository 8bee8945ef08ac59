"""Writes the C that enters an implementation's operations in the firmware's registry."""

from collections.abc import Iterable, Sequence

from curvebench.manifests.implementations import Implementation
from curvebench.operation import Argument, Operation
from curvebench.targets.wire import hex_words


class _Declarations:
    """Declares each symbol under a name of our own, so that none clashes with the harness's."""

    def __init__(self) -> None:
        self.lines: list[str] = []

    def add(self, symbol: str, parameters: str) -> str:
        alias = f"registered_{len(self.lines)}"
        self.lines.append(f'extern void {alias}({parameters}) __asm__("{symbol}");')
        return alias


def _argument(
    argument: Argument, direction: str, implementation: Implementation, symbols: _Declarations
) -> str:
    flags = [direction]
    flags += ["ARGUMENT_VARIABLE"] if argument.variable else []
    flags += ["ARGUMENT_OUT"] if argument.in_place else []
    fields = f".flags = {' | '.join(flags)}, .bytes = {argument.size}"
    if argument.element:
        element = implementation.manifest.elements[argument.element]
        fields += (
            f", .native_bytes = {element.bytes}"
            f", .from_bytes = {symbols.add(element.from_bytes, 'void *, const uint8_t *')}"
            f", .to_bytes = {symbols.add(element.to_bytes, 'uint8_t *, const void *')}"
        )
    return f"{{{fields}}}"


def _entry(operation: Operation, implementation: Implementation, symbols: _Declarations) -> str:
    arguments = [
        *(_argument(a, "ARGUMENT_OUT", implementation, symbols) for a in operation.outputs),
        *(_argument(a, "ARGUMENT_IN", implementation, symbols) for a in operation.inputs),
    ]
    fields = {
        "implementation": f'"{implementation.label}"',
        "name": f'"{operation.name}"',
        "entry": symbols.add(implementation.entry(operation.name), "void"),
        "returns_status": str(implementation.returns_status(operation.name)).lower(),
        "argument_count": str(len(arguments)),
    }
    if arguments:
        fields["arguments"] = f"(const struct argument[]){{{', '.join(arguments)}}}"
    for case in operation.known_cases()[:1]:
        fields["known_inputs"] = f'"{hex_words(case.inputs)}"'
        fields["known_outputs"] = f'"{hex_words(case.answer.outputs)}"'
    return _block(
        "    {", (f"        .{key} = {value}," for key, value in fields.items()), "    },"
    )


def _block(first: str, lines: Iterable[str], last: str) -> str:
    return "\n".join([first, *lines, last])


def registry_source(implementation: Implementation, operations: Sequence[Operation]) -> str:
    symbols = _Declarations()
    entries = [_entry(operation, implementation, symbols) for operation in operations]
    table = _block("const struct operation registered_operations[] REGISTERED = {", entries, "};\n")
    return _block('#include "operation.h"', symbols.lines, table)
