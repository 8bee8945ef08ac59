"""Where the sources, the build products and the downloaded tools are."""

import hashlib
import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parent
IN_CHECKOUT = not (_PACKAGE / "data").is_dir()
ROOT = _PACKAGE.parents[1] if IN_CHECKOUT else _PACKAGE / "data"
FIRMWARE = ROOT / "firmware"
CHIPS = FIRMWARE / "chips"
CRYPTO = FIRMWARE / "crypto"
PEERS = ROOT / "peers"
RESULTS = (ROOT if IN_CHECKOUT else Path()) / "results"


def build_dir() -> Path:
    """In the checkout; or, for an installed command, in a part of the cache that is its own."""
    if chosen := os.environ.get("CURVEBENCH_BUILD_DIR"):
        return Path(chosen).resolve()
    if IN_CHECKOUT:
        return ROOT / "build"
    return cache_dir() / "build" / hashlib.sha256(bytes(ROOT)).hexdigest()[:10]


def cache_dir() -> Path:
    chosen = os.environ.get("CURVEBENCH_CACHE_DIR")
    return Path(chosen).resolve() if chosen else platformdirs.user_cache_path("curvebench")
