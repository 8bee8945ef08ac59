"""The ways a command can fail, each with its exit code."""

import difflib
import fnmatch
from collections.abc import Collection, Iterable


class Error(Exception):
    """A failure whose message is all that the user needs to see."""

    exit_code = 3


class CheckError(Error):
    """A check failed: a wrong answer, a leak, a misbehaving implementation, a regression."""

    exit_code = 1


class WatchdogError(CheckError):
    """A call did not return before the board's watchdog ran out."""


class UsageError(Error):
    """Bad usage or a bad input file."""

    exit_code = 2


class ToolError(Error):
    """A tool, the build or the target failed."""


class UnknownNameError(UsageError, ValueError):
    """A mistyped name, with the nearest real one. A manifest's reader adds where it stands."""

    def __init__(self, kind: str, name: str, known: Iterable[str]) -> None:
        names = sorted(set(known))
        near = difflib.get_close_matches(name, names, n=1)
        hint = f"did you mean {near[0]}? " if near else ""
        super().__init__(f"no {kind} is called {name!r}; {hint}Choose from: {', '.join(names)}")


def check_names(kind: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise UnknownNameError(kind, name, known)


def check_patterns(kind: str, patterns: Iterable[str], known: Collection[str]) -> None:
    for pattern in patterns:
        if not fnmatch.filter(known, pattern):
            raise UnknownNameError(kind, pattern, known)
