"""`setup` and `doctor`, with stand-ins for apt and cargo and a local git repository."""

import hashlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest

from curvebench.errors import ToolError
from curvebench.toolchain import conda, opencm3, renode, system
from support import curvebench, planted, spawn


@pytest.fixture
def programs(tmp_path, monkeypatch):
    """Leaves on PATH only the named real programs, and scripts given as keywords."""

    def install(*real, **scripts):
        directory = tmp_path / "bin"
        directory.mkdir()
        for name in real:
            (directory / name).symlink_to(shutil.which(name))
        for name, script in scripts.items():
            (directory / name).write_text(f"#!/bin/sh\n{script}\n")
            (directory / name).chmod(0o755)
        monkeypatch.setenv("PATH", str(directory))
        return directory

    return install


def test_a_second_set_up_has_nothing_to_do():
    done = curvebench("setup", "--tests").succeeded()
    assert done.out + done.err == ""
    assert "MISSING" not in curvebench("doctor").succeeded().out


def test_doctor_names_what_is_missing(programs, tmp_path):
    programs("make")
    done = curvebench("doctor", CURVEBENCH_CACHE_DIR=tmp_path, RENODE="", OPENCM3_DIR=tmp_path)
    done.failed(3, "gcc-arm-none-eabi", "openocd", "teensy-loader-cli", "Renode", "libopencm3")
    assert "MISSING" in done.line("gcc-aarch64-linux-gnu")
    assert "found" in done.line("builds libopencm3")
    assert "not a libopencm3 tree" in done.out


def test_without_apt_it_says_what_to_install(programs):
    programs("make")
    curvebench("setup").failed(3, "install these", "gcc-arm-none-eabi: arm-none-eabi-gcc")


@pytest.mark.parametrize("user", [0, 1000])
def test_apt_installs_only_what_is_missing(programs, tmp_path, monkeypatch, capsys, user):
    log = tmp_path / "log"
    scripts = {"apt-get": f'echo "$@" >> "{log}"', "sudo": f'echo sudo >> "{log}"; "$@"'}
    programs("env", "openocd", **scripts)
    monkeypatch.setattr(os, "geteuid", lambda: user)
    system.install(system.FLASHING)
    assert capsys.readouterr().err == "Installing with apt: teensy-loader-cli\n"
    assert log.read_text().endswith("install -y --no-install-recommends teensy-loader-cli\n")
    assert ("sudo" in log.read_text()) == (user != 0)


def test_a_failed_apt_is_reported(programs):
    programs("env", **{"apt-get": "exit 100", "sudo": '"$@"'})
    with pytest.raises(ToolError, match="apt could not install openocd"):
        system.install(system.FLASHING)


@pytest.fixture
def upstream(tmp_path, monkeypatch):
    """A small tree stands for libopencm3, with its hash pinned, and the cache is empty."""
    tree = tmp_path / "upstream"
    for part in opencm3.USED:
        (tree / part).mkdir(parents=True)
        (tree / part / "file.c").write_text(part)
    monkeypatch.setattr(opencm3, "TREE_SHA256", opencm3.tree_hash(tree))
    monkeypatch.setenv("CURVEBENCH_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("CARGO_HOME", str(tmp_path / "cargo"))
    monkeypatch.delenv("OPENCM3_DIR", raising=False)
    return tree


def publish_with_git(tree, monkeypatch):
    git = ["git", "-C", tree, "-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Add", "--no-gpg-sign"]):
        subprocess.run([*git, *command], check=True)
    commit = subprocess.check_output([*git, "rev-parse", "HEAD"], text=True).strip()
    monkeypatch.setattr(opencm3, "COMMIT", commit)
    monkeypatch.setattr(opencm3, "REPOSITORY", tree.as_uri())


def publish_as_crate(tree, monkeypatch):
    name = f"{opencm3.CRATE}-{opencm3.CRATE_VERSION}"
    crate = tree.parent / "cargo/registry/cache/registry" / f"{name}.crate"
    crate.parent.mkdir(parents=True)
    with tarfile.open(crate, "w:gz") as archive:
        archive.add(tree, f"{name}/libopencm3")
    monkeypatch.setattr(opencm3, "CRATE_SHA256", hashlib.sha256(crate.read_bytes()).hexdigest())
    monkeypatch.setattr(opencm3, "REPOSITORY", (tree / "absent").as_uri())
    return crate


@pytest.mark.parametrize("cargo", [{}, {"cargo": "echo no such command: info; exit 101"}])
def test_libopencm3_from_git_without_a_usable_cargo(upstream, programs, monkeypatch, cargo):
    publish_with_git(upstream, monkeypatch)
    directory = programs("git", **cargo)
    source = opencm3.ensure_source()
    assert (source / "lib" / "file.c").read_text() == "lib"
    (directory / "git").unlink()
    assert opencm3.ensure_source() == source


def test_a_tampered_repository_is_refused_and_not_kept(upstream, programs, monkeypatch):
    (upstream / "scripts" / "file.c").write_text("tampered")
    publish_with_git(upstream, monkeypatch)
    programs("git")
    with pytest.raises(ToolError, match="the libopencm3 download has hash"):
        opencm3.ensure_source()
    assert opencm3.find_source() is None


def test_libopencm3_from_the_crate(upstream, programs, monkeypatch):
    publish_as_crate(upstream, monkeypatch)
    programs(cargo="")
    assert (opencm3.ensure_source() / "lib" / "file.c").read_text() == "lib"


def test_a_tampered_crate_is_not_unpacked(upstream, programs, monkeypatch, capsys):
    crate = publish_as_crate(upstream, monkeypatch)
    programs("git", cargo=f'echo tampered > "{crate}"')
    with pytest.raises(ToolError, match="Or set OPENCM3_DIR"):
        opencm3.ensure_source()
    assert "has no libopencm3_sys-0.0.3.crate with SHA-256" in capsys.readouterr().err


def test_a_damaged_crate_is_fetched_again(upstream, programs, monkeypatch, tmp_path):
    crate = publish_as_crate(upstream, monkeypatch)
    whole = shutil.copy(crate, tmp_path)
    crate.write_bytes(b"")
    programs("cp", cargo=f'[ -e "{crate}" ] || cp "{whole}" "{crate}"')
    assert (opencm3.ensure_source() / "lib" / "file.c").read_text() == "lib"


def alter(path):
    """Keeps its size and its time of modification."""
    before = path.stat()
    path.write_bytes(path.read_bytes().swapcase())
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def truncate(path):
    os.truncate(path, path.stat().st_size // 2)


PACKAGES = {
    "renode-cli": (["dotnet >=9", "__glibc"], ["bin/renode", "libexec/Renode.dll"]),
    "dotnet": ([], ["lib/dotnet/dotnet"]),
}


def install_small_renode(_, prefix):
    shutil.rmtree(prefix, ignore_errors=True)
    (prefix / "conda-meta").mkdir(parents=True)
    for name, (depends, files) in PACKAGES.items():
        entry = {"path_type": "hardlink", "sha256": hashlib.sha256(b"code").hexdigest()}
        for file in files:
            (prefix / file).parent.mkdir(parents=True)
            (prefix / file).write_text("code")
            (prefix / file).chmod(0o755)
        paths = [entry | {"_path": file} for file in files]
        record = {"depends": depends, "paths_data": {"paths": paths}}
        (prefix / "conda-meta" / f"{name}-1.0-h0.json").write_text(json.dumps(record))


@pytest.fixture
def cache(upstream, monkeypatch, tmp_path):
    """One that `setup` has filled, with small stand-ins for Renode and libopencm3."""
    (upstream / "scripts/irq2nvic_h").touch()
    (upstream / "lib/stm32/f4").mkdir(parents=True)
    (upstream / "lib/stm32/f4/Makefile").write_text(
        "all:; cp ../../file.c ../../libopencm3_stm32f4.a"
    )
    monkeypatch.setattr(opencm3, "TREE_SHA256", opencm3.tree_hash(upstream))
    monkeypatch.setattr(opencm3, "_download", lambda to: shutil.copytree(upstream, to / "tree"))
    monkeypatch.setattr(conda, "install", install_small_renode)
    monkeypatch.setattr(renode, "_users_own", lambda: None)
    curvebench("setup").succeeded()
    return tmp_path / "cache"


def mends(cache, pattern, harm, tool):
    (path,) = cache.glob(pattern)
    whole = path.read_bytes()
    harm(path)
    assert curvebench("doctor").failed(3, f"damaged: {tool}").line("DAMAGED", str(cache))
    curvebench("setup").succeeded()
    assert path.read_bytes() == whole
    curvebench("doctor").succeeded()
    assert not curvebench("setup").succeeded().err


@pytest.mark.parametrize("harm", [Path.unlink, truncate, alter])
@pytest.mark.parametrize(
    ("pattern", "tool"),
    [
        ("renode-*/libexec/Renode.dll", "Renode"),
        ("renode-*/lib/dotnet/dotnet", "Renode"),
        ("renode-*/conda-meta/dotnet-*", "Renode"),
        ("libopencm3-*/lib/file.c", "libopencm3"),
        ("libopencm3-built-*/*.a", "libopencm3"),
        ("libopencm3-built-*/include/file.c", "libopencm3"),
        ("libopencm3-built-*/sha256", "libopencm3"),
    ],
)
def test_doctor_finds_damage_and_setup_mends_it(cache, pattern, tool, harm):
    mends(cache, pattern, harm, tool)


def test_a_renode_that_may_not_be_run_is_damaged(cache):
    mends(cache, "renode-*/bin/renode", lambda path: path.chmod(0o644), "Renode")


def test_renode_is_hashed_once_after_a_write_and_by_no_other_command(cache, monkeypatch):
    hashed, damage = [], conda.damage
    monkeypatch.setattr(conda, "damage", lambda *where: hashed.append(where) or damage(*where))
    next(cache.glob("renode-*/bin/renode")).write_text("code")
    renode.ensure()
    assert not hashed
    for command in ("setup", "setup", "doctor"):
        assert not curvebench(command).succeeded().err
    assert len(hashed) == 1


def test_no_command_builds_from_a_damaged_source(cache):
    shutil.rmtree(next(cache.glob("libopencm3-built-*")))
    alter(next(cache.glob("libopencm3-*/lib/file.c")))
    assert opencm3.ensure.__wrapped__("stm32/f4", "arm-none-eabi-").archive.read_text() == "lib"


@pytest.mark.full
def test_the_real_renode_is_installed_again(tmp_path, monkeypatch):
    """The launcher is a hard link to the package's file, so a kept package would be damaged too."""
    monkeypatch.setenv("CURVEBENCH_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(renode, "_users_own", lambda: None)
    curvebench("setup").succeeded()
    mends(tmp_path, "renode-*/bin/renode", alter, "Renode")
    shutil.rmtree(tmp_path)


@pytest.mark.parametrize("place", ["elsewhere", "behind a link", "the cache's own source"])
def test_an_edit_in_opencm3_dir_is_built_whatever_its_time(cache, upstream, monkeypatch, place):
    tree = opencm3.ensure_source() if "cache" in place else upstream
    if "link" in place:
        (tree / "lib/stm32").rename(tree / "stm32")
        (tree / "lib/stm32").symlink_to(tree / "stm32")
    monkeypatch.setenv("OPENCM3_DIR", str(tree))
    makefile = tree / "lib/stm32/f4/Makefile"
    before = makefile.stat()
    for word in ("one", "two"):
        makefile.write_text(f"all:; printf {word} > $(SRCLIBDIR)/libopencm3_stm32f4.a")
        os.utime(makefile, ns=(before.st_atime_ns, before.st_mtime_ns))
        assert opencm3.ensure.__wrapped__("stm32/f4", "arm-none-eabi-").archive.read_text() == word


@pytest.mark.parametrize(
    "command",
    [[Path(sys.executable).with_name("curvebench")], [sys.executable, "-m", "curvebench"]],
    ids=["script", "module"],
)
def test_ctrl_c_during_the_imports_prints_no_traceback(tmp_path, command):
    """A stand-in for a dependency holds the imports up, and would swallow an exception."""
    waits = "import time\ntry:\n print(flush=True); time.sleep(60)\nexcept BaseException: pass"
    (tmp_path / "click.py").write_text(waits)
    with subprocess.Popen(
        [*command, "list"],
        env=os.environ | {"PYTHONPATH": str(tmp_path)},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    ) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.communicate()[1] == b"curvebench: interrupted\n"
    assert process.returncode == 130


def test_opencm3_dir_is_what_gets_built_and_is_left_as_it_was(tmp_path):
    tree = shutil.copytree(opencm3.ensure_source(), tmp_path / "my libopencm3")
    with (tree / "include/libopencm3/stm32/f4/iwdg.h").open("a") as header:
        header.write('\n__asm__(".pushsection .comment; .asciz \\"planted\\"; .popsection");\n')
    before = sorted(tree.rglob("*"))
    places = {"CURVEBENCH_CACHE_DIR": tmp_path / "cache", "CURVEBENCH_BUILD_DIR": tmp_path}
    with spawn(
        "build", "--board", "stm32f401", *planted("wrong"), OPENCM3_DIR=tree, **places
    ) as run:
        err = run.communicate()[1]
    assert run.returncode == 0, err
    assert "Fetching" not in err
    assert b"\0planted\0" in (tmp_path / "stm32f401" / "firmware.elf").read_bytes()
    assert sorted(tree.rglob("*")) == before
