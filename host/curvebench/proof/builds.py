"""Assembles and links what is to be proved, and finds the claims that apply to it."""

import fnmatch
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from curvebench.build.ninja import Recipe
from curvebench.build.units import compile_sources
from curvebench.errors import UnknownNameError, UsageError
from curvebench.manifests.boards import Board
from curvebench.manifests.implementations import Implementation
from curvebench.proof.claims.file import CLAIMS, Claim, ClaimFile, read_claims
from curvebench.proof.execution.program import Program

_MARK = "curvebench_claim_"


@dataclass(frozen=True)
class Build:
    title: str
    program: Program
    claims: list[Claim]
    helpers: list[str]  # which only the claimed routines call
    unproved: dict[str, str]  # with the reasons that the file gives
    unclaimed: list[str]  # routines of our assembly that the file does not mention


def own_assembly(implementation: Implementation) -> list[Path]:
    """Of one of our back ends, less what it borrows from other families."""
    family = implementation.directory.parent
    return [s for s in implementation.sources if s.suffix != ".c" and s.is_relative_to(family)]


def claims_of(implementation: Implementation) -> ClaimFile | None:
    """None for a back end of ours that has no assembly."""
    path = implementation.directory / CLAIMS
    if path.exists():
        return read_claims(path)
    if not implementation.built_in:
        raise UsageError(f"{path.parent} has no {CLAIMS}; docs/proofs.md shows one")
    return ClaimFile(path, (), (), {}, []) if own_assembly(implementation) else None


def _marks(file: ClaimFile) -> str:
    """Assembly that defines a symbol for each claim whose `when` holds in this build."""
    lines = [f'#include "{header}"' for header in file.headers]
    for index, claim in enumerate(file.claims):
        mark = f"{_MARK}{index}"
        lines += [f"#if {claim.routine.when}", f".global {mark}", f".type {mark}, %function"]
        lines += [f".set {mark}, 0", "#endif"]
    return "\n".join([*lines, ""])


def build(
    board: Board,
    implementation: Implementation,
    opt: str,
    file: ClaimFile,
    only: Sequence[str] = (),
) -> Build:
    """Links all of our assembly, or all of a user's code, or else what `only` operations reach."""
    ours, directory = implementation.built_in, implementation.directory
    family = f"{directory.parent.name}/" if ours else ""
    title = f"{board.name}, {family}{implementation.title}, {opt}"
    recipe = Recipe(board, "proofs", implementation.label, (directory, title, only))
    sources = own_assembly(implementation) if ours and not only else implementation.sources
    marks = recipe.write("claims.S", _marks(file))
    objects = compile_sources(recipe, implementation, opt, [*sources, marks])
    roots = [f"-Wl,--require-defined={implementation.entry(name)}" for name in only]
    options = roots or ["-Wl,--no-gc-sections"]
    if not file.claims:  # only the names are wanted, and SHA-2's constants are in C
        options.append("-Wl,--unresolved-symbols=ignore-all")
    elf = recipe.link("proved.elf", objects, "-Wl,--entry=0", *options)
    recipe.run(title)

    program = Program.read(elf)
    functions = program.functions
    claims = [c for index, c in enumerate(file.claims) if functions.pop(f"{_MARK}{index}", None)]
    claimed = {claim.routine.name for claim in claims}
    if not ours and not only and (missing := sorted(claimed - functions.keys())):
        unknown = UnknownNameError("function", missing[0], functions)
        raise UsageError(f"{file.path}: {unknown}. Assembly needs `.type NAME, %function`")
    helpers = [name for pattern in file.helpers for name in fnmatch.filter(functions, pattern)]
    unproved = {name: why for name, why in file.unproved.items() if name in functions}
    unclaimed = functions.keys() - {*claimed, *helpers, *unproved} if ours and not only else ()
    claims = [claim for claim in claims if claim.routine.name in functions]
    return Build(title, program, claims, helpers, unproved, sorted(unclaimed))
