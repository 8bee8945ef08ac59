"""Peers: each directory of `peers/` that holds a `peer.toml`. docs/peers.md describes the file."""

import functools
import shutil
import tempfile
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from filelock import FileLock

from curvebench.documents import Section, read_manifest, validate
from curvebench.errors import check_names
from curvebench.files import hash_of_files
from curvebench.manifests.implementations import Implementation, Manifest, implementation_of
from curvebench.paths import PEERS, build_dir
from curvebench.peers import sources
from curvebench.toolchain.process import run

ALL = "all"
_MANIFEST, _PREPARE = "peer.toml", "prepare.sh"

Keys = dict[str, Any]  # of an impl.toml


class PeerManifest(Section):
    title: str
    validation_only: bool = False
    source: sources.Source
    common: Keys
    build: tuple[Keys, ...] = ({},)  # what each build adds to those


def _joined(tables: Iterable[Keys]) -> Keys:
    """Lists and tables add up. A list of operations gives each the adapter's name for it."""
    keys: Keys = {}
    for table in tables:
        for key, value in table.items():
            if key == "operations" and isinstance(value, list):
                value = {name: f"peer_{name.replace('.', '_')}" for name in value}
            if isinstance(value, list):
                keys[key] = [*keys.get(key, []), *value]
            else:
                keys[key] = keys.get(key, {}) | value if isinstance(value, dict) else value
    return keys


@dataclass(frozen=True)
class Peer:
    directory: Path
    manifest: PeerManifest

    @property
    def name(self) -> str:
        return self.directory.name

    def _configured(self, builds: Iterable[Keys]) -> Manifest:
        keys = _joined([{"name": self.name}, self.manifest.common, *builds])
        return validate(Manifest, keys, self.directory / _MANIFEST)

    @property
    def whole(self) -> Manifest:
        """All that it offers. This fetches nothing."""
        return self._configured(self.manifest.build)

    @functools.cached_property
    def _workshop(self) -> Path:
        """The adapter, the pinned source as `upstream`, and what prepare.sh makes of them."""
        upstream = sources.ensure(self.name, self.manifest.source)
        shared = self.directory.parent
        files = [*shared.glob("*.h"), *filter(Path.is_file, self.directory.iterdir())]
        place = build_dir() / "peers" / f"{self.name}-{hash_of_files(shared, files)[:10]}"
        place.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(place.parent / "lock"), tempfile.TemporaryDirectory(dir=place.parent) as top:
            if (place / "upstream").resolve() != upstream.resolve():
                draft = Path(top, "draft")
                draft.mkdir()
                for path in files:
                    shutil.copy(path, draft)
                (draft / "upstream").symlink_to(upstream)
                if (draft / _PREPARE).exists():
                    run(["sh", _PREPARE], cwd=draft)
                shutil.rmtree(place, ignore_errors=True)
                draft.rename(place)
        return place

    def _implementation(self, builds: Iterable[Keys]) -> Implementation:
        found = implementation_of(self._configured(builds), self._workshop / _MANIFEST)
        return replace(found, pin=self.manifest.source.sha256)

    @functools.cached_property
    def implementations(self) -> list[Implementation]:
        """One for each build, so that no operation is charged the flash of another curve."""
        return [self._implementation([build]) for build in self.manifest.build]

    def offering(self, operations: Collection[str]) -> Implementation:
        """The library as a product that needs all these operations would configure it."""
        builds = self.manifest.build
        offers = (self._configured([build]).operations for build in builds)
        pairs = zip(builds, offers, strict=True)
        return self._implementation(build for build, ops in pairs if ops.keys() & operations)


@functools.cache
def catalogue() -> dict[str, Peer]:
    paths = sorted(PEERS.glob(f"*/{_MANIFEST}"))
    return {p.parent.name: Peer(p.parent, read_manifest(PeerManifest, p)) for p in paths}


def find_peers(names: Sequence[str]) -> list[Peer]:
    check_names("peer", names, [ALL, *catalogue()])
    return [
        peer
        for name, peer in catalogue().items()
        if name in names or (ALL in names and not peer.manifest.validation_only)
    ]
