"""Debian's source packages, from the mirror that the machine already uses."""

from pathlib import Path

from curvebench.errors import ToolError
from curvebench.toolchain.process import run


def _mirror() -> str:
    known = run(["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI)"])
    for address in known.split():
        if address.endswith("/debian/"):
            return address
    raise ToolError("apt knows no Debian mirror")


def source_archive(package: str, suite: str, scratch: Path) -> Path:
    """The maker's part of the package, without Debian's patches.

    apt keeps its lists in `scratch`, so this needs no privilege and changes nothing. It checks no
    signature, as the machine may lack a later suite's key: the caller must check the contents.
    """
    lists = scratch / "lists"
    (lists / "partial").mkdir(parents=True)
    (scratch / "sources.list").write_text(f"deb-src [trusted=yes] {_mirror()} {suite} main\n")
    apt = ["apt-get", "-qq", "-o", f"Dir::Etc::SourceParts={lists / 'partial'}"]
    apt += ["-o", f"Dir::Etc::SourceList={scratch / 'sources.list'}"]
    apt += ["-o", f"Dir::State::Lists={lists}", "-o", f"Dir::Cache={scratch}"]
    run([*apt, "update"], timeout=600)
    run([*apt, "source", "--tar-only", "--only-source", package], cwd=scratch, timeout=600)
    for archive in scratch.glob("*.orig.tar.*"):
        if archive.suffix != ".asc":
            return archive
    raise ToolError(f"{package} has no original archive")
