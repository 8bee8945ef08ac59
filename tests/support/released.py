"""The record of the release that later versions must stay compatible with."""

from collections.abc import Iterable, Mapping

import tomli

from support import ROOT

RELEASE = ROOT / "tests" / "released" / "d95a815"
INTERFACE = tomli.loads((RELEASE / "interface.toml").read_text())


def lost(then: Mapping[str, Iterable[str]], now: Mapping[str, Iterable[str]]) -> list[str]:
    """Each word that a name had then and lacks now. More names and more words are welcome."""
    return [
        f"{name}: {word}" for name in then for word in then[name] if word not in now.get(name, ())
    ]
