"""Proves one claim about one program."""

from dataclasses import dataclass, field

from curvebench.proof.claims import congruence, divsteps, integers, joye, ladder, rounds, witness
from curvebench.proof.claims.call import Setting
from curvebench.proof.claims.file import Claim
from curvebench.proof.execution.machine import Trace
from curvebench.proof.execution.program import Program
from curvebench.proof.refusal import Unproved
from curvebench.proof.terms import Graph


@dataclass
class Verdict:
    trace: Trace = field(default_factory=Trace)
    failure: str = ""  # empty if the claim is proved
    witness: dict[str, str] | None = None


_ALGORITHMS = {
    "rfc7748-ladder": ladder.prove,
    "joye-ladder": joye.prove,
    "divsteps": divsteps.prove,
    "divstep-rounds": rounds.prove,
}


def _prove(claim: Claim, setting: Setting) -> None:
    if claim.routine.runs:
        return _ALGORITHMS[claim.routine.runs](claim, setting)
    return (congruence.prove if claim.formula.p else integers.prove)(claim, setting)


def prove(claim: Claim, program: Program, *, find_witness: bool = True) -> Verdict:
    verdict = Verdict()
    for aliases in claim.every_aliasing():
        # On ARMv7 the stack is aligned to 8 bytes, and a routine may ask whether it is to 16.
        for skew in 0, 8:
            if skew and not verdict.trace.used_stack_skew:
                continue
            setting = Setting(program, Graph(), verdict.trace, aliases, skew)
            try:
                _prove(claim, setting)
            except Unproved as refusal:
                shared = " and ".join(f"{result} is {name}" for name, result in aliases.items())
                place = "" if refusal.address is None else program.describe(refusal.address)
                verdict.failure = ": ".join(
                    filter(None, [shared and f"when {shared}", place, str(refusal)])
                )
                verdict.witness = witness.find(claim, setting) if find_witness else None
                return verdict
    return verdict


class Prover:
    """Does not prove a claim again about the same bytes, which most builds share."""

    def __init__(self) -> None:
        self._proved: dict[Claim, list[tuple[Verdict, int, object]]] = {}

    def prove(self, claim: Claim, program: Program) -> tuple[Verdict, bool]:
        """Also says whether it had to do the proof."""
        entry = program.functions[claim.routine.name].address
        for verdict, old_entry, old_bytes in self._proved.get(claim, []):
            shift = entry - old_entry
            movable = shift % 4 == 0 and not verdict.trace.at_fixed_addresses
            if (movable or not shift) and _bytes(program, verdict.trace, shift) == old_bytes:
                return verdict, False
        verdict = prove(claim, program)
        if not verdict.failure:
            used = _bytes(program, verdict.trace, 0)
            self._proved.setdefault(claim, []).append((verdict, entry, used))
        return verdict, True


def _bytes(program: Program, trace: Trace, shift: int) -> object:
    places = [*trace.code.items(), *((address, 4) for address in trace.literals)]
    return program.aarch64, [program.bytes_at(address + shift, size) for address, size in places]
