"""A prefix of conda-forge's packages: installing it, and finding whether it is still whole."""

import asyncio
import hashlib
import json
import os
import shutil
import tempfile
from pathlib import Path


async def _download(spec: str, prefix: Path, scratch: Path) -> None:
    import rattler  # slow to import, and needed once

    records = await rattler.solve(
        ["conda-forge"],
        [spec],
        gateway=rattler.Gateway(cache_dir=scratch / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    shutil.rmtree(prefix)
    await rattler.install(records, prefix, cache_dir=scratch / "packages", show_progress=False)


def install(spec: str, prefix: Path) -> None:
    """Replaces the prefix. No package cache is kept: the prefix's files are hard links into it, so
    it would share their damage and hand it on to the next installation."""
    prefix.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=prefix.parent) as scratch:
        asyncio.run(_download(spec, prefix, Path(scratch)))


def _is_as_installed(path: Path, entry: dict[str, str]) -> bool:
    if entry["path_type"] == "softlink":
        return path.is_symlink() and path.exists()
    expected = entry.get("sha256_in_prefix", entry["sha256"])
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == expected


def damage(package: str, prefix: Path) -> str | None:
    """The first fault in the package or in what it depends on. This reads every file."""
    records = {path.name.rsplit("-", 2)[0]: path for path in prefix.glob("conda-meta/*.json")}
    names = [package]
    for name in names:
        try:
            record = json.loads(records[name].read_bytes())
            needed = [each.split()[0] for each in record["depends"] if not each.startswith("__")]
            for entry in record["paths_data"]["paths"]:
                if not _is_as_installed(prefix / entry["_path"], entry):
                    return f"{prefix / entry['_path']} is missing or altered"
        except (LookupError, TypeError, ValueError):
            return f"the record of {name} in {prefix / 'conda-meta'} is missing or altered"
        names += [each for each in needed if each not in names]
    return None


def fingerprint(prefix: Path) -> str:
    """Of the folders below the prefix. It is quick, and any write changes it: unlike the time of
    modification, that of a file's last change cannot be set back."""
    digest = hashlib.sha256()
    for top in sorted(filter(Path.is_dir, prefix.iterdir())):
        for folder, folders, files in os.walk(top):
            for name in sorted(folders + files):
                status = os.lstat(f"{folder}/{name}")
                digest.update(f"{status.st_ino} {status.st_size} {status.st_ctime_ns}\n".encode())
    return digest.hexdigest()
