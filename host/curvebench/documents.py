"""TOML and JSON files, read into models so that a complaint can name its line."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import pydantic
import tomli

from curvebench.errors import UsageError
from curvebench.files import read_text

MAX_MANIFEST_BYTES = 1 << 20
_SHOWN_PROBLEMS = 5

Model = TypeVar("Model", bound=pydantic.BaseModel)
Keys = Sequence[str | int]  # the way from the top of a file to one value

_SPACE = re.compile(r"[ \t\n]*")
_SURROGATE = re.compile(r"[\ud800-\udfff]")


class Section(pydantic.BaseModel):
    """A table of a manifest. An unknown key is refused, since it is usually a typing error."""

    model_config = pydantic.ConfigDict(extra="forbid", frozen=True)


@dataclass(frozen=True)
class Document:
    path: Path
    text: str
    data: Any
    _locate: Callable[[str, Keys], int]

    def place(self, *keys: str | int) -> str:
        """File and line of the value; or of the nearest one around it, if it is missing."""
        line = self.text.count("\n", 0, self._locate(self.text, keys)) + 1
        return f"{self.path}:{line}"

    def validate(self, model: type[Model]) -> Model:
        try:
            return model.model_validate(self.data)
        except pydantic.ValidationError as error:
            problems = []
            for problem in error.errors()[:_SHOWN_PROBLEMS]:
                keys, unknown = problem["loc"], problem["type"] == "extra_forbidden"
                cause = "unknown key" if unknown else problem["msg"].removeprefix("Value error, ")
                name = ".".join(map(str, keys)) or "the file"
                problems.append(f"{self.place(*keys)}: {name}: {cause}")
            raise UsageError("\n".join(problems)) from None


def _without_title(text: str, first_data: str) -> str:
    """Blanks the lines above the first that matches, and so keeps the numbers of the rest."""
    found = re.search(rf"^[ \t]*(?:{first_data})", text, re.MULTILINE)
    return "\n" * text.count("\n", 0, found.start()) + text[found.start() :] if found else text


def _locate_in_toml(text: str, keys: Keys) -> int:
    """Follows the keys through the text, outside comments. An array counts as one place."""
    position = 0
    for key in keys:
        pattern = rf"""#.*|(?<![\w-])(["']?){re.escape(str(key))}\1(?=[ \t]*[=.\]])"""
        matches = re.compile(pattern).finditer(text, position) if isinstance(key, str) else ()
        position = next((m.start() for m in matches if m[1] is not None), position)
    return position


def read_toml(path: Path, model: type[pydantic.BaseModel]) -> Document:
    """A line that starts with one of the model's keys is never taken for a title."""
    names = "|".join(model.model_fields)
    statement = rf"""\[|[\w."'-]+[ \t]*=|(?:{names})\b"""
    text = _without_title(read_text(path, MAX_MANIFEST_BYTES), statement)
    try:
        return Document(path, text, tomli.loads(text), _locate_in_toml)
    except tomli.TOMLDecodeError as error:
        raise UsageError(f"{path}:{error.lineno}: this is not TOML: {error.msg}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}: this TOML cannot be read: {error}") from None


def read_manifest(model: type[Model], path: Path) -> Model:
    return read_toml(path, model).validate(model)


def _skip_space(text: str, position: int) -> int:
    space = _SPACE.match(text, position)
    assert space
    return space.end()


def _members(text: str, start: int) -> Iterator[tuple[str | int, int]]:
    """The key or index, and the position, of each value in the JSON container at `start`."""
    decode = json.JSONDecoder().raw_decode
    position, index = start, 0
    while text[position] in "{[,":
        key: str | int = index
        position = _skip_space(text, position + 1)
        if text[position] in "}]":
            return
        if text[start] == "{":
            key, colon = decode(text, position)
            position = _skip_space(text, _skip_space(text, colon) + 1)
        yield key, position
        position, index = _skip_space(text, decode(text, position)[1]), index + 1


def _locate_in_json(text: str, keys: Keys) -> int:
    position = _skip_space(text, 0)
    for key in keys:
        inside = next((at for name, at in _members(text, position) if name == key), None)
        if inside is None:
            break
        position = inside
    return position


class _Pairs(list[tuple[str, Any]]):
    """A JSON object as it was written."""


def _plain(value: Any, keys: Keys, refuse: Callable[[Keys, str], UsageError]) -> Any:
    """Refuses what JSON's grammar allows, but gives no one meaning."""
    if isinstance(value, _Pairs):
        for name, times in Counter(name for name, _ in value).items():
            if times > 1:
                raise refuse((*keys, name), f"the key {name[:40]!r} appears twice")
        return {_plain(k, keys, refuse): _plain(v, (*keys, k), refuse) for k, v in value}
    if isinstance(value, list):
        return [
            item if isinstance(item, int) else _plain(item, (*keys, index), refuse)
            for index, item in enumerate(value)
        ]
    if isinstance(value, str) and _SURROGATE.search(value):
        raise refuse(keys, "this string holds half of a surrogate pair")
    return value


def read_json(path: Path, max_bytes: int) -> Document:
    return parse_json(path, read_text(path, max_bytes))


def parse_json(path: Path, text: str) -> Document:
    text = _without_title(text, r"""[{\[]|"[^"\n]*"[ \t]*:""")

    def refuse(keys: Keys, problem: str) -> UsageError:
        return UsageError(f"{Document(path, text, None, _locate_in_json).place(*keys)}: {problem}")

    try:
        data = _plain(json.loads(text, object_pairs_hook=_Pairs), (), refuse)
    except json.JSONDecodeError as error:
        raise UsageError(f"{path}:{error.lineno}: this is not JSON: {error.msg}") from None
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path}: this JSON cannot be read: {error}") from None
    return Document(path, text, data, _locate_in_json)
