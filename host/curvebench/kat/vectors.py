"""Recognises vector files by their contents, and turns them into trials."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from curvebench import console
from curvebench.errors import UsageError
from curvebench.files import read_text
from curvebench.kat import acvp, agreement, drbg, ecdsa, ed25519, fourq, hashes, rsp, sha2, x25519
from curvebench.kat.records import LackingError, MissingError, Record
from curvebench.kat.trials import Trial

MAX_VECTOR_BYTES = 16 << 20
FORMATS = """\
curvebench reads these formats:
  NIST's ACVP JSON for ECDSA, DetECDSA, EDDSA, XECDH, KAS-ECC, SHA2 and hashDRBG
  NIST's CAVP .rsp, .txt and .fax files for ECDSA, ECC key agreement, SHA-2 and Hash_DRBG
  `Name = value` files in that style for X25519, FourQ and SchnorrQ
  the Ed25519 authors' sign.input"""

Reader = Callable[[Record], list[Trial]]

# Each returns None for a record that is not its own.
_RSP_READERS: tuple[Callable[[Record], list[Trial] | None], ...] = (
    x25519.trials,
    sha2.trials,
    drbg.trials,
    fourq.trials,
    agreement.trials,
    ecdsa.trials,
)


def _from_rsp(record: Record) -> list[Trial]:
    for reader in _RSP_READERS:
        if (found := reader(record)) is not None:
            return found
    section = f" under [{record.sections[0][:40]}]" if record.sections else ""
    names = ", ".join(name for name, _, _ in record.fields)[:100]
    raise LackingError(f"of an unknown kind{section} (fields {names})")


def _from_acvp(vector_set: acvp.VectorSet, record: Record) -> list[Trial]:
    contents = vector_set.contents
    algorithm, mode = contents.algorithm.upper(), (contents.mode or "").lower()
    signatures = mode in ("keygen", "keyver", "siggen", "sigver")
    if algorithm in ("ECDSA", "DETECDSA") and signatures:
        return ecdsa.acvp(record, mode, deterministic=algorithm == "DETECDSA")
    if algorithm == "EDDSA" and signatures:
        return ed25519.acvp(record, mode)
    if algorithm == "XECDH" and mode in ("keygen", "keyver", "ssc"):
        return x25519.acvp(record, mode)
    if algorithm.startswith("KAS-ECC"):
        return agreement.acvp(record)
    if algorithm.startswith("SHA"):
        return sha2.acvp(record, algorithm)
    if algorithm == "HASHDRBG":
        return drbg.acvp(record)
    name = f"{contents.algorithm} {contents.mode or ''}".strip()[:60]
    raise LackingError(f"for {name}" if algorithm else "that name no algorithm")


def _from_prompt(vector_set: acvp.VectorSet, record: Record) -> list[Trial]:
    """For a vector set that came with no file of answers."""
    try:
        return _from_acvp(vector_set, record)
    except MissingError as error:
        hint = "If this is a prompt, name the file of its expected results too."
        raise UsageError(f"{error}. {hint}") from None


def _acvp_cases(path: Path, sets: Sequence[acvp.VectorSet]) -> Iterator[tuple[Reader, Record]]:
    for each in (each for each in sets if each.path == path):
        partner = each.partner(sets)
        if not each.only_answers:
            reader = partial(_from_acvp if partner else _from_prompt, each)
            yield from ((reader, record) for record in each.records(partner))
        elif not partner:
            raise UsageError(f"{each.place} holds only answers; name the file of their prompt too")


def _trials(path: Path, cases: Sequence[tuple[Reader, Record]]) -> list[Trial]:
    found: list[Trial] = []
    skipped: Counter[str] = Counter()
    for reader, record in cases:
        try:
            found += reader(record)
        except LackingError as reason:
            skipped[str(reason)] += 1
    hashes.check_confirmed(record.group for _, record in cases)
    reasons = "".join(f"\n  {count} {reason}" for reason, count in skipped.items())
    if skipped and not found:
        raise UsageError(f"{path} holds no case that curvebench can run:{reasons}\n{FORMATS}")
    if skipped:
        console.say(f"{path}: skipped {skipped.total()} cases:{reasons}")
    return found


@contextmanager
def _naming_the_formats() -> Iterator[None]:
    try:
        yield
    except UsageError as error:
        raise UsageError(f"{error}\n{FORMATS}") from None


def _text_trials(path: Path, text: str) -> list[Trial]:
    if ed25519.recognises(text):
        return ed25519.trials(path, text)
    with _naming_the_formats():
        if not (first := next(rsp.content_lines(text), None)):
            raise UsageError(f"{path} holds no case: it is empty, or all comment")
        if not (records := rsp.parse(path, text)):
            found = f"it has no `Name = value` line, and begins {first[1][:40]!r}"
            raise UsageError(f"{path} is text in an unknown format: {found}")
    return _trials(path, [(_from_rsp, record) for record in records])


def _with_partners(paths: Sequence[Path]) -> list[Path]:
    """NIST's two files bring each other, unless more than one file is named in that directory."""
    found = list(paths)
    for path in paths:
        if path.name in acvp.PARTNERS and sum(each.parent == path.parent for each in paths) == 1:
            found += filter(Path.is_file, [path.with_name(acvp.PARTNERS[path.name])])
    return found


def read_trials(*paths: Path) -> list[Trial]:
    with _naming_the_formats():
        texts = {path: read_text(path, MAX_VECTOR_BYTES) for path in _with_partners(paths)}
        in_json = [path for path, text in texts.items() if acvp.recognises(text)]
        sets = [each for path in in_json for each in acvp.parse(path, texts[path])]
    found: list[Trial] = []
    for path, text in texts.items():
        if path in in_json:
            trials = _trials(path, list(_acvp_cases(path, sets)))
        else:
            trials = _text_trials(path, text)
        found += (replace(trial, source=path) for trial in trials)
    return found
