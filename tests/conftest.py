"""`make test` runs a sample of the cases; `make test-full` passes --full."""

import os
import shutil
import tempfile
from pathlib import Path

import hypothesis
import pytest

from curvebench.manifests.boards import all_boards
from curvebench.targets.renode_process import SPARES

pytest.register_assert_rewrite("support")


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="run every case and build option")


def pytest_configure(config):
    """Hypothesis draws the same examples on every run, and leaves no file behind."""
    home = tempfile.TemporaryDirectory()
    config.add_cleanup(home.cleanup)
    hypothesis.configuration.set_hypothesis_home_dir(home.name)
    hypothesis.settings.register_profile(
        "seeded",
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
    )
    hypothesis.settings.load_profile("seeded")


def pytest_collection_modifyitems(config, items):
    left_out = "sample" if config.getoption("--full") else "full"
    config.hook.pytest_deselected(items=[i for i in items if i.get_closest_marker(left_out)])
    items[:] = [item for item in items if not item.get_closest_marker(left_out)]


def _compile_through_ccache(patch, links, cache):
    """Back ends and variants share most of their C. ccache knows it by its preprocessed text."""
    ccache = shutil.which("ccache")
    assert ccache, "ccache is missing; `make test-tools` installs it"
    links.mkdir()
    for name in {"gcc", "clang", *(board.tool("gcc") for board in all_boards())}:
        (links / name).symlink_to(ccache)
    patch.setenv("PATH", str(links), prepend=os.pathsep)
    patch.setenv("CCACHE_DIR", str(cache))
    patch.setenv("CCACHE_NODIRECT", "1")
    patch.setenv("CCACHE_NOHASHDIR", "1")  # the build keeps its directory out of the objects


@pytest.fixture(scope="session", autouse=True)
def _build_directory(tmp_path_factory):
    """One build tree for all the workers, apart from the user's."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CURVEBENCH_BUILD_DIR", str(shared / "build"))
        _compile_through_ccache(patch, base / "compilers", shared / "ccache")
        yield


@pytest.fixture(scope="session", autouse=True)
def _spare_renodes():
    """One command's Renode serves the next, as one image's does within a command."""
    with SPARES.kept(6):
        yield


@pytest.fixture
def tree(tmp_path, monkeypatch):
    from support.tree import Tree  # not before its assertions are marked for rewriting

    return Tree(tmp_path / "tree", monkeypatch)


@pytest.fixture(scope="session")
def full(request):
    return request.config.getoption("--full")


@pytest.fixture(scope="session")
def public_vectors():
    """The directory of public vector files, which is optional, or None."""
    directory = Path(__file__).resolve().parents[2] / "shared" / "vectors"
    return directory if directory.is_dir() else None
