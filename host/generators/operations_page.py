"""The manual's table of operations, from what the families declare."""

from curvebench.families import FAMILIES
from curvebench.operation import Operation

_INTRODUCTION = """
# Operations

An operation is one thing that can be timed. Each table below is a family. The prototype is what
[your own implementation](implementations.md#calling-convention) must provide, under any name; the
name shown is that of the library's function.

- A function that returns `int` returns 0 when it accepts its inputs.
- A type such as `f25519` or `p256_point` is the implementation's own form of a field element or a
  point, which its manifest describes under `[elements]`.
- A parameter in *Secret* is one that [`ct`](constant-time.md) varies.

The tier says how much is made of an operation. Each tier has all that those above it have.

| Tier | Adds |
|---|---|
| checked | `kat` and `ct` check it, and `bench` times it after `--only` or `--all` |
| recorded | it has rows in `results/` |
| main | a plain `bench` times it, and it is in a board's first image |
| plotted | it is in the plots |
| headline | it is in the README |
"""


def _row(operation: Operation) -> str:
    secrets = ", ".join(each.name for each in operation.inputs if each.secret)
    cells = [
        f"`{operation.name}`",
        f"`{operation.prototype}`",
        secrets,
        operation.tier.name.lower(),
    ]
    return f"| {' | '.join(cells)} | {operation.note} |"


def page() -> str:
    lines = [_INTRODUCTION]
    for family in FAMILIES.values():
        lines += [f"## {family.title}: `{family.name}`", ""]
        lines += ["| Operation | Prototype | Secret | Tier | Note |", "|---|---|---|---|---|"]
        lines += [*map(_row, family.operations.values()), ""]
    return "\n".join(lines)


FILES = {"docs/operations.md": page}
