"""The `prove` command."""

import dataclasses
import fnmatch
import importlib.util
from collections.abc import Iterator, Sequence
from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING

import click

from curvebench import console
from curvebench.build.units import OPTIMISATION
from curvebench.commands import options
from curvebench.errors import CheckError, ToolError, UsageError, check_patterns
from curvebench.run.selection import Selection

if TYPE_CHECKING:  # the prover is imported late, since its packages are optional
    from curvebench.proof.builds import Build
    from curvebench.proof.claims.file import ClaimFile

_PACKAGES = {"capstone": "capstone", "flint": "python-flint", "z3": "z3-solver"}
_NO_WITNESS = "No input was found for which it is wrong. The claim may yet be true."


def _require_packages() -> None:
    if missing := [
        name for module, name in _PACKAGES.items() if not importlib.util.find_spec(module)
    ]:
        raise ToolError(
            f"proofs need {', '.join(missing)}. Install curvebench with its extra `[prove]`, "
            "or in a checkout run `make prove`"
        )


def _builds(selection: Selection) -> Iterator["Build"]:
    from curvebench.proof import builds

    implementations, files = selection.implementations(), dict[Path, "ClaimFile | None"]()
    for each in implementations:
        if each.directory not in files:
            files[each.directory] = builds.claims_of(each)
    boards = {board.name: board for board, _ in selection.setups()}.values()
    for board, opt, each in product(boards, selection.opts or ["speed"], implementations):
        if missing := each.missing_features(board):
            if not each.built_in:
                console.note(
                    f"Left out {each.title} on {board.name}: it needs {', '.join(missing)}"
                )
        elif file := files[each.directory]:
            only = [name for name, op in each.operations.items() if selection.wants(op)]
            yield builds.build(board, each, opt, file, only if selection.only else ())


def _narrowed(builds: Sequence["Build"], patterns: Sequence[str]) -> list["Build"]:
    def wanted(name: str) -> bool:
        return any(fnmatch.fnmatchcase(name, pattern) for pattern in patterns)

    names = {claim.routine.name for build in builds for claim in build.claims}
    check_patterns("routine with a claim", patterns, names)
    return [
        dataclasses.replace(
            build, claims=[c for c in build.claims if wanted(c.routine.name)], unproved={}
        )
        for build in builds
    ]


def _prove(builds: Sequence["Build"]) -> int:
    """Returns the number of claims that failed."""
    from curvebench.proof.prover import Prover

    prover, proofs, failures = Prover(), 0, 0
    for build in (each for each in builds if each.claims):
        outcomes = [prover.prove(claim, build.program) for claim in build.claims]
        proved = [is_new for verdict, is_new in outcomes if not verdict.failure]
        again = f" ({proved.count(False)} on the same bytes as above)" * (not all(proved))
        console.say(f"{build.title}: {len(proved)} of {len(outcomes)} claims proved{again}")
        for claim, (verdict, _) in zip(build.claims, outcomes, strict=True):
            if verdict.failure:
                console.say(f"  NOT PROVED {claim.routine.name}: {verdict.failure}")
                console.say(f"    {'It is wrong for:' if verdict.witness else _NO_WITNESS}")
                for name, value in (verdict.witness or {}).items():
                    console.say(f"      {name} = {value}")
        proofs, failures = proofs + sum(proved), failures + len(outcomes) - len(proved)
    console.say(f"Different proofs: {proofs}. Claims not proved: {failures}.")
    return failures


@click.command("prove")
@options.selection
@click.option("--all", "everything", is_flag=True, help="Every variant, with every --opt.")
@click.option(
    "--routine", "routines", multiple=True, metavar="GLOB", help="Such as 'cb_p256_*'. Repeatable."
)
@click.option("--list", "listing", is_flag=True, help="Name the claimed routines; prove nothing.")
def prove_command(
    selection: Selection, everything: bool, routines: Sequence[str], listing: bool
) -> None:
    """Prove the claims about the arithmetic, from its machine code and for every input."""
    _require_packages()
    if everything:
        selection = dataclasses.replace(selection, variants=["all"], opts=list(OPTIMISATION))
    builds = list(_builds(selection))
    builds = _narrowed(builds, routines) if routines else builds
    if not any(build.claims or build.unproved or build.unclaimed for build in builds):
        raise UsageError("there is no claim about this selection; the library's C is only tested")

    failures = 0
    if listing:
        for name in sorted({claim.routine.name for build in builds for claim in build.claims}):
            console.say(name)
    else:
        failures = _prove(builds)
    for name, why in sorted({item for build in builds for item in build.unproved.items()}):
        console.say(f"Not claimed: {name}: {why}")
    unclaimed = {name: build.title for build in builds for name in build.unclaimed}
    for name, title in unclaimed.items():
        console.say(f"NO CLAIM for {name} ({title}); add one to the back end's claims.toml")
    if failures or unclaimed:
        raise CheckError("not every claim is proved" if failures else "a routine has no claim")
