"""A Hypothesis strategy for damage to sound inputs."""

from collections.abc import Sequence
from dataclasses import dataclass

from hypothesis import strategies as st

_PLACES = st.integers(0, 9999)
_LENGTHS = st.sampled_from([0, 1, 1, 2, 8, 30, 80])


@dataclass(frozen=True)
class Damage:
    """An edit is a place, which wraps around, a length, and what replaces that stretch: other
    bytes, a number of copies of itself, or with None a second copy of its line."""

    edits: Sequence[tuple[int, int, bytes | int | None]]

    def __call__(self, data: bytes) -> bytes:
        for place, length, new in self.edits:
            start = place % (len(data) + 1)
            if new is None:
                start = data.rfind(b"\n", 0, start) + 1
                new = data[start:].partition(b"\n")[0] + b"\n"
            elif isinstance(new, int):
                new = data[start : start + length] * new
            data = data[:start] + new + data[start + length :]
        return data


def damages(tokens: Sequence[bytes]) -> st.SearchStrategy[Damage]:
    """`tokens` are those that mean something in the input's format."""
    edits = st.one_of(
        st.tuples(_PLACES, st.just(1), st.binary(min_size=1, max_size=1)),
        st.tuples(_PLACES, _LENGTHS, st.sampled_from(tokens)),
        st.tuples(_PLACES, st.just(0), st.sampled_from(tokens)),
        st.tuples(_PLACES, _LENGTHS, st.sampled_from([0, 0, 0, 2, 4, 5000])),
        st.tuples(_PLACES, st.just(0), st.none()),
    )
    return st.lists(edits, min_size=1, max_size=3).map(Damage)
