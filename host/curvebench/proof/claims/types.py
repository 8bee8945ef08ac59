"""The types of a claim file: how numbers lie in memory, and what values they may take."""

import functools
import re
from collections.abc import Iterator, Mapping
from itertools import accumulate, cycle, islice
from typing import Annotated, Literal, NamedTuple

import flint
from pydantic import BeforeValidator, Field, model_validator

from curvebench.documents import Section
from curvebench.errors import check_names
from curvebench.proof.claims import expressions
from curvebench.proof.terms import ONES

MOST_LIMBS, MOST_ENTRIES, MOST_MODULUS_BITS, DEEPEST = 64, 64, 1024, 4


def _integer(value: object) -> object:
    return expressions.integer(value) if isinstance(value, str) else value


def _listed(value: object) -> object:
    return [value] if isinstance(value, int) else value


Integer = Annotated[int, Field(strict=True), BeforeValidator(_integer)]
Range = tuple[Integer, Integer]
Width = Annotated[int, Field(ge=1, le=32)]


@functools.cache
def _is_odd_prime(number: int) -> bool:
    return number > 2 and bool(flint.fmpz(number).is_prime())


class Number(Section):
    """Limbs in 32-bit words, the lowest first. A list that is too short repeats."""

    limbs: Annotated[int, Field(ge=1, le=MOST_LIMBS)]
    limb_bits: Annotated[tuple[Width, ...], Field(min_length=1), BeforeValidator(_listed)] = (32,)
    limb_ranges: Annotated[tuple[Range, ...], Field(min_length=1)] = ((0, ONES),)
    lowest_limb: Range | None = None
    top_limb: Range | None = None
    stored_times: Literal[1, 2, 4, 8] = 1
    zero_words: Annotated[int, Field(ge=0, le=MOST_LIMBS)] = 0  # after the limbs
    at_least: Integer | None = None
    at_most: Integer | None = None
    modulus: Integer | None = None
    montgomery: Integer = 1  # the limbs hold the element times this
    complex: Literal["consecutive", "interleaved"] | None = None
    alignment: Literal[1, 4, 8, 16] = 4

    @model_validator(mode="after")
    def _check(self) -> "Number":
        if self.modulus is not None:
            if self.modulus.bit_length() > MOST_MODULUS_BITS or not _is_odd_prime(self.modulus):
                raise ValueError(f"the modulus must be an odd prime below 2^{MOST_MODULUS_BITS}")
            if self.montgomery % self.modulus == 0:
                raise ValueError("`montgomery` is a multiple of the modulus")
            if self.stored_times != 1:
                raise ValueError("`stored_times` is for numbers without a modulus")
        elif self.complex or self.montgomery != 1:
            raise ValueError("`complex` and `montgomery` need a modulus")
        for low, high in self.ranges:
            least, most = low * self.stored_times, high * self.stored_times
            if low > high or least < -(2**31) or most > (ONES if low >= 0 else 2**31 - 1):
                raise ValueError(f"the range {low} to {high} is empty, or does not fit a word")
        if self.bounds[0] >= self.bounds[1]:
            raise ValueError("the ranges and bounds leave fewer than two values")
        return self

    @functools.cached_property
    def weights(self) -> list[int]:
        """Of each word of a component."""
        bits = accumulate(islice(cycle(self.limb_bits), self.limbs - 1), initial=0)
        return [1 << each for each in bits] + [0] * self.zero_words

    @functools.cached_property
    def ranges(self) -> list[tuple[int, int]]:
        ranges = list(islice(cycle(self.limb_ranges), self.limbs))
        ranges[0] = self.lowest_limb or ranges[0]
        ranges[-1] = self.top_limb or ranges[-1]
        if self.at_most is not None and all(low >= 0 for low, _ in ranges):
            limits = (self.at_most // weight for weight in self.weights[: self.limbs])
            ranges = [(low, min(high, x)) for (low, high), x in zip(ranges, limits, strict=True)]
        return ranges + [(0, 0)] * self.zero_words

    @functools.cached_property
    def bounds(self) -> tuple[int, int]:
        """Of the number that the limbs of a component spell."""
        low, high = (self.spelled([each[end] for each in self.ranges]) for end in (0, 1))
        low = low if self.at_least is None else max(low, self.at_least)
        return low, high if self.at_most is None else min(high, self.at_most)

    def spelled(self, limbs: list[int]) -> int:
        return sum(weight * limb for weight, limb in zip(self.weights, limbs, strict=True))

    @property
    def positions(self) -> list[range]:
        """For each component, which words of the whole are its limbs."""
        count = len(self.weights)
        if self.complex == "interleaved":
            return [range(0, 2 * count, 2), range(1, 2 * count, 2)]
        return [range(count), range(count, 2 * count)] if self.complex else [range(count)]

    @property
    def words(self) -> int:
        return len(self.weights) * len(self.positions)


class Structure(Section):
    members: Annotated[dict[str, str], Field(min_length=1)]


class Member(NamedTuple):
    path: str  # "table[3].x"
    offset: int
    type: Number


class Layout(NamedTuple):
    """Laid out as C does: each member at the next multiple of its alignment."""

    members: list[Member]
    size: int
    alignment: int


def layout(types: Mapping[str, Number | Structure], name: str, path: str, depth: int = 0) -> Layout:
    """Of a type such as `point` or `point[16]`."""
    if depth > DEEPEST:
        raise ValueError(f"{name} contains itself, or is nested more than {DEEPEST} deep")
    if found := re.fullmatch(r"(.+)\[(\d{1,9})\]", name):
        if not 1 <= int(found[2]) <= MOST_ENTRIES:
            raise ValueError(f"an array has 1 to {MOST_ENTRIES} entries")
        parts = {f"{path}[{index}]": found[1] for index in range(int(found[2]))}
    else:
        check_names("type", [name], types)
        if isinstance(kind := types[name], Number):
            size = _rounded_up(4 * kind.words, kind.alignment)
            return Layout([Member(path, 0, kind)], size, kind.alignment)
        parts = {f"{path}.{member}": inner for member, inner in kind.members.items()}
    members: list[Member] = []
    size, alignment = 0, 1
    for inner_path, inner_name in parts.items():
        inner = layout(types, inner_name, inner_path, depth + 1)
        start = _rounded_up(size, inner.alignment)
        members += _moved(inner.members, start)
        size, alignment = start + inner.size, max(alignment, inner.alignment)
        if len(members) > 4 * MOST_ENTRIES:
            raise ValueError(f"{name} holds more than {4 * MOST_ENTRIES} numbers")
    return Layout(members, _rounded_up(size, alignment), alignment)


def _moved(members: list[Member], start: int) -> Iterator[Member]:
    return (each._replace(offset=start + each.offset) for each in members)


def _rounded_up(size: int, alignment: int) -> int:
    return -(-size // alignment) * alignment
