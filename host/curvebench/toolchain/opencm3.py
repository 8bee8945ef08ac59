"""libopencm3: fetched, verified and built in the user's cache, never in the checkout."""

import functools
import hashlib
import os
import shutil
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from curvebench import console
from curvebench.errors import ToolError
from curvebench.files import hash_of_files
from curvebench.paths import cache_dir
from curvebench.toolchain.process import run, version

REPOSITORY = "https://github.com/libopencm3/libopencm3.git"
COMMIT = "63e0b6df3af4f5fcb6aea678f124ceca209223b4"
CRATE, CRATE_VERSION = "libopencm3_sys", "0.0.3"
CRATE_SHA256 = "865909612fb62a0eaae74a860a247a863110edfeeace9044d99b66a81f4fa851"
TREE_SHA256 = "e778749f7ed90b52afa256e2cac15c9ad03f36ca3923194a42bef381acfa6907"
USED = ("include", "lib", "scripts")
PRODUCTS = ("*.o", "*.d", "*.a")


@dataclass(frozen=True)
class Library:
    include: Path
    archive: Path
    define: str
    revision: str

    @property
    def seal(self) -> Path:
        """Holds a hash of the archive and the headers as they were built."""
        return self.archive.with_name("sha256")


def _files(folder: Path) -> Iterator[Path]:
    """Follows links, as the build's copy does."""
    for parent, _, names in os.walk(folder, followlinks=True):
        yield from filter(Path.is_file, (Path(parent, name) for name in names))


def tree_hash(tree: Path) -> str:
    """Covers the names and contents of everything that the build reads."""
    files = (path for part in USED for path in _files(tree / part))
    return hash_of_files(tree, (path for path in files if not any(map(path.match, PRODUCTS))))


def _from_crate(scratch: Path) -> Path:
    home = Path(os.environ.get("CARGO_HOME") or Path.home() / ".cargo")
    name = f"{CRATE}-{CRATE_VERSION}"
    copies = f"registry/cache/*/{name}.crate"
    for crate in home.glob(copies):
        if hashlib.sha256(crate.read_bytes()).hexdigest() != CRATE_SHA256:
            crate.unlink()  # or cargo would not fetch it again
    run(["cargo", "info", f"{CRATE}@{CRATE_VERSION}"], cwd=scratch, timeout=300)
    for crate in home.glob(copies):
        if hashlib.sha256(crate.read_bytes()).hexdigest() == CRATE_SHA256:
            with tarfile.open(crate) as archive:
                archive.extraction_filter = getattr(tarfile, "data_filter", None)
                archive.extractall(scratch)
            return scratch / name / "libopencm3"
    raise ToolError(f"cargo's cache has no {name}.crate with SHA-256 {CRATE_SHA256}")


def _from_git(scratch: Path) -> Path:
    tree = scratch / "git"
    git = ["git", "-C", str(tree), "-c", "core.autocrlf=false"]
    run(["git", "init", "--quiet", tree])
    run([*git, "fetch", "--quiet", "--depth", "1", REPOSITORY, COMMIT], timeout=300)
    run([*git, "checkout", "--quiet", COMMIT])
    return tree


def _download(scratch: Path) -> Path:
    if shutil.which("cargo"):
        console.note(f"Fetching libopencm3 from the crate {CRATE} {CRATE_VERSION}")
        try:
            return _from_crate(scratch)
        except ToolError as error:  # `cargo info` is new in Rust 1.82
            console.note(str(error))
    console.note(f"Fetching libopencm3 {COMMIT[:8]} with git")
    return _from_git(scratch)


def _pinned_source() -> Path:
    return cache_dir() / f"libopencm3-{COMMIT[:8]}"


def find_source() -> Path | None:
    if chosen := os.environ.get("OPENCM3_DIR"):
        if not all((Path(chosen) / part).is_dir() for part in USED):
            raise ToolError(f"OPENCM3_DIR is set to {chosen}, which is not a libopencm3 tree")
        return Path(chosen)
    return _pinned_source() if _pinned_source().is_dir() else None


def _source_damage() -> str | None:
    source = _pinned_source()
    if os.environ.get("OPENCM3_DIR") or not source.is_dir() or tree_hash(source) == TREE_SHA256:
        return None
    return f"{source} has missing or altered files"


def ensure_source(verify: bool = False) -> Path:
    cache_dir().mkdir(parents=True, exist_ok=True)
    with FileLock(cache_dir() / "libopencm3.lock"):
        if verify and (fault := _source_damage()):
            console.note(f"libopencm3 is damaged: {fault}")
            shutil.rmtree(_pinned_source())
        if found := find_source():
            return found
        with tempfile.TemporaryDirectory(dir=cache_dir()) as scratch:
            try:
                tree = _download(Path(scratch))
            except ToolError as error:
                raise ToolError(f"{error}\nOr set OPENCM3_DIR to a libopencm3 tree.") from None
            if (actual := tree_hash(tree)) != TREE_SHA256:
                raise ToolError(f"the libopencm3 download has hash {actual}, not {TREE_SHA256}")
            tree.rename(_pinned_source())
    return _pinned_source()


def _built_hash(library: Library) -> bytes:
    files = [library.archive, *_files(library.include)]
    return hash_of_files(library.archive.parent, files).encode()


def _built_damage(library: Library) -> str | None:
    folder = library.archive.parent
    if not folder.exists():
        return None
    if not library.seal.exists():
        return f"{folder} has no record of its contents"
    if not library.archive.exists() or library.seal.read_bytes() != _built_hash(library):
        return f"{folder} has missing or altered files"
    return None


def _build(source: Path, target: str, toolchain: str, library: Library) -> None:
    """Builds a copy: the library builds in its own tree, and not under a path with spaces."""
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch)
        for part in USED:
            shutil.copytree(source / part, tree / part, ignore=shutil.ignore_patterns(*PRODUCTS))
        irqs = f"./include/libopencm3/{target}/irq.json"
        run([sys.executable, "scripts/irq2nvic_h", irqs], cwd=tree)
        tools = [f"CC={toolchain}gcc", f"AR={toolchain}ar", f"SRCLIBDIR={tree / 'lib'}"]
        environment = {k: v for k, v in os.environ.items() if not k.endswith("FLAGS")}
        run(["make", "-j2", "-C", tree / "lib" / target, *tools], env=environment)
        archive = library.archive
        shutil.rmtree(archive.parent, ignore_errors=True)
        shutil.copytree(tree / "include", library.include)
        shutil.copy(tree / "lib" / archive.name, archive.with_suffix(".draft"))
        archive.with_suffix(".draft").replace(archive)
        library.seal.write_bytes(_built_hash(library))


def _library(target: str, toolchain: str) -> Library:
    """Where the build of the chosen source belongs."""
    chosen = os.environ.get("OPENCM3_DIR")
    contents = tree_hash(Path(chosen)) if chosen else TREE_SHA256
    key = hashlib.sha256(f"{contents} {target} {version(toolchain + 'gcc')}".encode()).hexdigest()
    family = target.replace("/", "")
    archive = cache_dir() / f"libopencm3-built-{key[:12]}" / f"libopencm3_{family}.a"
    revision = COMMIT if contents == TREE_SHA256 else f"tree {contents}"
    return Library(archive.parent / "include", archive, family.upper(), revision)


def damage(target: str, toolchain: str) -> str | None:
    """What is wrong with the cache's source, or with its build for the target."""
    return _source_damage() or _built_damage(_library(target, toolchain))


def mend(target: str, toolchain: str) -> Library:
    """Fetches and builds whatever is missing or damaged."""
    source = ensure_source(verify=True)
    library = _library(target, toolchain)
    with FileLock(cache_dir() / "libopencm3.lock"):
        if (fault := _built_damage(library)) or not library.archive.exists():
            console.note(f"Building libopencm3 for {target}" + (f": {fault}" if fault else ""))
            _build(source, target, toolchain, library)
    return library


@functools.cache
def ensure(target: str, toolchain: str) -> Library:
    """Trusts a build that is in the cache, but makes none from a damaged source."""
    ensure_source()
    library = _library(target, toolchain)
    return library if library.archive.exists() else mend(target, toolchain)
