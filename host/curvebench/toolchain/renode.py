"""Renode: the user's own, or conda-forge's build in the user's cache."""

import os
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock

from curvebench import console
from curvebench.errors import ToolError
from curvebench.paths import cache_dir
from curvebench.toolchain import conda

VERSION = "1.16.1"
PACKAGE = "renode-cli"
_PROGRAMS = ("bin/renode", "lib/dotnet/dotnet")


@dataclass(frozen=True)
class Installation:
    program: str
    environment: dict[str, str] = field(default_factory=dict)


def _prefix() -> Path:
    return cache_dir() / f"renode-{VERSION}"


def _marker() -> Path:
    """Is there once the prefix is installed, and holds its fingerprint when it was last whole."""
    return _prefix() / "installed"


def _installation(program: str) -> Installation:
    """conda-forge's launcher needs to be told its prefix, unless that has been activated."""
    prefix = Path(program).resolve().parents[1]
    dotnet = prefix / "lib" / "dotnet"
    if (prefix / "conda-meta").is_dir() and dotnet.is_dir():
        return Installation(program, {"CONDA_PREFIX": str(prefix), "DOTNET_ROOT": str(dotnet)})
    return Installation(program)


def _users_own() -> Installation | None:
    if chosen := os.environ.get("RENODE"):
        if not (program := shutil.which(chosen)):
            raise ToolError(f"RENODE is set to {chosen}, which is not a program")
        return _installation(str(Path(program).absolute()))
    program = shutil.which("renode")
    return _installation(program) if program else None


def _cached() -> Installation:
    return _installation(str(_prefix() / "bin" / "renode"))


def find() -> Installation | None:
    return _users_own() or (_cached() if _marker().exists() else None)


def _install() -> None:
    console.note(f"Installing Renode {VERSION} from conda-forge (310 MB) into {_prefix()}")
    try:
        conda.install(f"{PACKAGE}=={VERSION}", _prefix())
    except Exception as error:  # rattler's exceptions share no narrower base
        raise ToolError(
            f"could not install Renode: {error}\n"
            f"Install Renode {VERSION} yourself, and put it on PATH or in RENODE."
        ) from None
    _marker().write_text(conda.fingerprint(_prefix()))


def ensure() -> Installation:
    """Trusts what is in the cache."""
    if found := find():
        return found
    with FileLock(cache_dir() / "renode.lock"):
        if not find():
            _install()
    return _cached()


def damage() -> str | None:
    """What is wrong with the cache's Renode, if that is the one in use."""
    if _users_own() or not _marker().exists():
        return None
    if _marker().read_bytes() == conda.fingerprint(_prefix()).encode():
        return None
    unusable = [name for name in _PROGRAMS if not os.access(_prefix() / name, os.X_OK)]
    return conda.damage(PACKAGE, _prefix()) or (
        f"{_prefix() / unusable[0]} may not be run" if unusable else None
    )


def mend() -> None:
    """Installs Renode if it is missing or damaged."""
    ensure()
    if _users_own():
        return
    with FileLock(cache_dir() / "renode.lock"):
        fingerprint = conda.fingerprint(_prefix())
        if _marker().read_bytes() == fingerprint.encode():
            return
        if fault := damage():
            console.note(f"Renode is damaged: {fault}")
            _install()
        else:
            _marker().write_text(fingerprint)
