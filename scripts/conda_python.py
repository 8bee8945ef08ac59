"""Installs one version of Python from conda-forge: conda_python.py VERSION PREFIX"""

import asyncio
import sys
from pathlib import Path

import rattler


async def install(version: str, prefix: Path) -> None:
    records = await rattler.solve(
        ["conda-forge"],
        [f"python {version}.* *_cpython"],
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, target_prefix=prefix, show_progress=False)


if __name__ == "__main__":
    asyncio.run(install(sys.argv[1], Path(sys.argv[2]).absolute()))
