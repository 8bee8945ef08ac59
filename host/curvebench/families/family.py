"""What a family declares about itself. The rest of the collector knows no family by name."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from curvebench.kat.records import Record
from curvebench.kat.trials import Trial
from curvebench.operation import Operation

Found = list[Trial] | None  # None for a case or a file that is not the reader's


@dataclass(frozen=True)
class Family:
    name: str  # of its directory in firmware/crypto
    title: str
    operations: Mapping[str, Operation]
    # Its readers of vector files: of `Name = value` cases; of ACVP cases, given the algorithm in
    # upper case and the mode in lower case; and of whole files in a format of its own.
    rsp_readers: Sequence[Callable[[Record], Found]] = ()
    acvp_readers: Sequence[Callable[[Record, str, str], Found]] = ()
    file_readers: Sequence[Callable[[Path, str], Found]] = ()
