"""`list`, `build`, the library, mistyped names, and the Makefile's own promises."""

import os
import pty
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

from curvebench.manifests.boards import find_board
from support import ROOT, curvebench, planted
from support.boards import BOARDS, ONE_PER_OBJECT_CODE


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("bench --board stm32401", "did you mean stm32f401?"),
        ("bench --impl portible", "did you mean portable?"),
        ("kat --only x25519.shred", "did you mean x25519.shared?"),
        ("ct --variant nonsense", "no variant is called 'nonsense'"),
        ("profile x25519.shred", "did you mean x25519.shared?"),
        ("bench --board teensy32 --clock 84", "teensy32: 24, 48, 72 MHz"),
        ("bench --board zynq7000 --clock 24", "as the boot loader left it"),
        ("bench --opt fast", "--opt"),
        ("bench -n 0", "-n"),
        ("bench --timeout nan", "--timeout"),
        ("bench --message-bytes 99999", "--message-bytes"),
        ("bnch", "No such command"),
        ("tables --format doc", "--format"),
    ],
)
def test_a_mistake_is_named_before_anything_is_built(arguments, message):
    done = curvebench(*arguments.split()).failed(2, message)
    assert "Building" not in done.err


def test_list_shows_what_runs_where():
    done = curvebench("list", *planted("wrong"), "--impl", "portable").succeeded()
    assert " ".join(done.line("Teensy 3.2")).endswith("Cortex-M4 24, 48, 72 MHz")
    assert ["wrong", *BOARDS] in map(str.split, done.out.splitlines())
    assert "wrong" in done.line("x25519.keygen")
    assert "wrong" not in done.line("x25519.shared ")


def test_build_writes_the_same_image_from_any_build_tree(tmp_path):
    command = ["build", "--board", "teensy32", *planted("wrong")]
    usual = curvebench(*command).succeeded().out
    other = curvebench(*command, CURVEBENCH_BUILD_DIR=tmp_path / "a b").succeeded().out
    path, _, description = other.partition(": ")
    assert Path(path) == tmp_path / "a b" / "teensy32" / "firmware.elf"
    assert description == usual.partition(": ")[2]
    assert Path(path).with_suffix(".hex").read_text().startswith(":")


def test_a_failed_build_runs_nothing_and_shows_the_compiler(tmp_path):
    command = ["bench", "--board", "teensy32", *planted("wrong"), "--out", tmp_path / "run.json"]
    done = curvebench(*command, CURVEBENCH_CFLAGS="-fplanted")
    done.failed(3, "does not build", "unrecognized command-line option")
    assert not (tmp_path / "run.json").exists()
    curvebench(*command, CURVEBENCH_CFLAGS="'").failed(2, "CURVEBENCH_CFLAGS")


@pytest.mark.parametrize("name", ONE_PER_OBJECT_CODE)
def test_the_library_needs_only_what_any_freestanding_program_has(name, tmp_path):
    board = find_board(name)
    library = curvebench("build", "--lib", "--board", name).succeeded().out.strip()
    assert library.endswith(f"/{name}/libcurvebench.a")
    (tmp_path / "main.c").write_text(
        "#include <curvebench/x25519.h>\n"
        "uint8_t out[32], secret[32], peer[32];\n"
        "int _start(void) { return cb_x25519(out, secret, peer); }\n"
    )
    compiler = [board.tool("gcc"), *board.manifest.build.flags, "-nostdlib", "-Werror"]
    whole = ["-Wl,--whole-archive", library, "-Wl,--no-whole-archive", "-lgcc"]
    whole += board.manifest.build.link_flags
    whole += [f"-Wl,--defsym={name}=_start" for name in ("memcpy", "memset")]  # GCC calls these
    include = f"-I{ROOT / 'firmware/crypto/include'}"
    subprocess.run([*compiler, include, "main.c", *whole], cwd=tmp_path, check=True)
    listing = subprocess.check_output(
        [board.tool("nm"), "-g", "--defined-only", library], text=True
    )
    symbols = [words[2] for words in map(str.split, listing.splitlines()) if len(words) == 3]
    assert "cb_x25519" in symbols
    assert [symbol for symbol in symbols if not symbol.startswith("cb_")] == []


def test_a_terminal_gets_a_progress_bar():
    master, slave = pty.openpty()
    command = [sys.executable, "-m", "curvebench", "build", "--board", "teensy32"]
    environment = os.environ | {"TERM": "xterm"}
    with subprocess.Popen([*command, *planted("wrong")], stderr=slave, env=environment) as run:
        os.close(slave)
        shown = b""
        with suppress(OSError):
            while chunk := os.read(master, 4096):
                shown += chunk
    os.close(master)
    assert run.returncode == 0
    assert b"Building: teensy32" in shown
    assert b"\x1b[" in shown


def test_a_closed_pipe_is_no_traceback():
    script = f'"{sys.executable}" -m curvebench list | true'
    assert subprocess.run(["sh", "-c", script], capture_output=True).stderr == b""


def test_make_clean_leaves_the_results(tmp_path):
    shutil.copy(ROOT / "Makefile", tmp_path)
    for name in ("build/teensy32/firmware.elf", "results/local/run.json"):
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).touch()
    subprocess.run(["make", "clean"], cwd=tmp_path, check=True)
    assert not (tmp_path / "build").exists()
    assert (tmp_path / "results/local/run.json").exists()
