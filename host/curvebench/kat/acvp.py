"""Reads NIST's ACVP JSON, and joins a prompt to its expected results."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, RootModel

from curvebench.documents import parse_json, validate
from curvebench.errors import UsageError
from curvebench.kat.records import MAX_CASES, Group, Record, check_count

SIGNATURE_MODES = ("keygen", "keyver", "siggen", "sigver")
PARTNERS = {"prompt.json": "expectedResults.json", "expectedResults.json": "prompt.json"}
# Every prompt has one of these, and no file of answers has any.
_QUESTIONS = {"testType", "curve", "mode", "scheme", "msg"}


class _Values(BaseModel):
    model_config = ConfigDict(extra="allow")

    @property
    def values(self) -> dict[str, Any]:
        return self.model_extra or {}


class _Test(_Values):
    id: int = Field(alias="tcId")


class _Group(_Values):
    id: int = Field(alias="tgId")
    tests: list[_Test]


class _Contents(BaseModel):
    """The protocol's array also holds objects that are no vector set, and have no groups."""

    id: int | None = Field(None, alias="vsId")
    algorithm: str = ""
    mode: str | None = None
    revision: str | None = None
    groups: list[_Group] = Field([], alias="testGroups")


@dataclass(frozen=True, eq=False)
class VectorSet:
    path: Path
    place: str
    contents: _Contents

    @cached_property
    def only_answers(self) -> bool:
        parts = (part for group in self.contents.groups for part in (group, *group.tests))
        return all(_QUESTIONS.isdisjoint(part.values) for part in parts)

    def partner(self, others: Sequence["VectorSet"]) -> "VectorSet | None":
        """A prompt's answers, or the reverse. NIST's samples all have one `vsId`, so a file in
        the same directory comes first."""
        mine = self.contents.model_dump(exclude={"groups"}, exclude_defaults=True)
        found = [
            other
            for other in others
            if all(getattr(other.contents, key) in (value, None, "") for key, value in mine.items())
            and other.only_answers != self.only_answers
        ]
        found = [other for other in found if other.path.parent == self.path.parent] or found
        if found[1:] and not self.only_answers:
            raise UsageError(f"{self.place}: both {found[0].place} and {found[1].place} answer it")
        return found[0] if found else None

    def records(self, answers: "VectorSet | None") -> Iterator[Record]:
        answered = {
            (group.id, test.id): group.values | test.values
            for group in (answers.contents.groups if answers else [])
            for test in group.tests
        }
        for group in self.contents.groups:
            shared = Group()
            for test in group.tests:
                values = answered.get((group.id, test.id), {}) | _stated(group.values)
                place = f"{self.place} tgId {group.id} tcId {test.id}"
                shared.records.append(_record(place, shared, values | _stated(test.values)))
            yield from shared.records


def _stated(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _record(place: str, group: Group, values: Mapping[str, Any]) -> Record:
    record = Record(place, group)
    for name, value in _stated(values).items():
        if isinstance(value, list) and all(isinstance(item, dict) for item in value):
            record.lists[name.lower()] = [_record(place, group, item) for item in value]
        else:
            record.fields.append((name.lower(), str(value).strip(), place))
    return record


def recognises(text: str) -> bool:
    return bool(re.search(r'^[ \t]*(\[\s*)?\{\s*["}]', text, re.MULTILINE))


def parse(path: Path, text: str) -> list[VectorSet]:
    data = parse_json(path, text)
    wrapped = isinstance(data, list)
    if '"tgId"' not in text:
        objects = data if wrapped else [data]
        keys = list({key: None for each in objects if isinstance(each, dict) for key in each})
        found = f"its keys are {', '.join(keys)[:200]}" if keys else "it has no keys"
        raise UsageError(f"{path} is JSON, but has no ACVP test group with a `tgId`; {found}")
    if wrapped:
        sets = [
            each for each in validate(RootModel[list[_Contents]], data, path).root if each.groups
        ]
    else:
        sets = [validate(_Contents, data, path)]
    cases = sum(len(group.tests) for each in sets for group in each.groups)
    if not cases:
        raise UsageError(f"{path} holds no case under `testGroups`")
    check_count(cases, MAX_CASES, "cases", str(path))
    return [
        VectorSet(path, f"{path} vsId {each.id}" if sets[1:] else str(path), each) for each in sets
    ]
