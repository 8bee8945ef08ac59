"""Reads NIST-style files: `#` comments, `[section]` lines, and cases of `Name = value` lines."""

import re
from collections.abc import Iterator
from pathlib import Path

from curvebench.errors import UsageError
from curvebench.kat.records import MAX_CASES, Group, Record, check_count

MAX_LINES_IN_CASE = 64  # its sections and its fields, each

# A case ends where one of these begins again. Blank lines mean nothing.
_FIRST_NAMES = ("count", "len", "d")
_REPEATABLE = ("additionalinput", "entropyinputpr")


def content_lines(text: str) -> Iterator[tuple[int, str]]:
    """Each line that is more than space and comment, with its number."""
    number, counted = 1, 0
    for found in re.finditer(r"#.*|([^\s#][^#\n]*)", text):
        if found[1]:
            number += text.count("\n", counted, found.start())
            counted = found.start()
            yield number, found[1].rstrip()


def parse(path: Path, text: str) -> list[Record]:
    records: list[Record] = []
    group = Group()
    current: Record | None = None
    # A key-agreement file ties `[EC]` to a curve at its top, and later says only `[EC - SHA256]`.
    curves: dict[str, str] = {}
    first = re.search(r"^[ \t]*(\[|\w+[ \t]*=)", text, re.MULTILINE)
    heading = text[: first.start()].lower() if first else ""
    for number, line in content_lines(text):
        place = f"{path}:{number}"
        if section := re.fullmatch(r"\[(.*)\]", line):
            name, above = "".join(section[1].lower().split()), () if current else group.sections
            if above and name.startswith("curveselected:"):
                curves[above[-1]] = name
            curve = curves.get(name.partition("-")[0]) if "-" in name else None
            group, current = Group((*above, name, curve) if curve else (*above, name)), None
            check_count(len(group.sections), MAX_LINES_IN_CASE, "sections without a case", place)
        elif pair := re.fullmatch(r"([A-Za-z]\w*)\s*=\s*(.*)", line):
            name = pair[1].lower()
            repeated = current is not None and name in current.names and name not in _REPEATABLE
            if current and repeated and name not in (*_FIRST_NAMES, current.fields[0][0]):
                raise current.error(f"`{pair[1]}` appears twice in one case", place)
            if current is None or repeated:
                current = Record(place, group, heading)
                records.append(current)
                group.records.append(current)
                check_count(len(records), MAX_CASES, "cases", place)
            current.fields.append((name, pair[2], place))
            check_count(len(current.fields), MAX_LINES_IN_CASE, "fields in one case", place)
        elif records:  # before the first case, it is a title
            raise UsageError(f"{place}: expected `Name = value`, found {line[:40]!r}")
    return records
