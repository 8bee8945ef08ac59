"""A board outside the project, given with --board-dir, and a flasher that is a command."""

import json
import re
import shutil

import pytest

from support import ROOT, curvebench, image_for, read_rows
from support.mock_board import MockBoard

CHOICE = ["--impl", "portable", "--only", "x25519.shared"]
ODD_NAME = 'my "board" $HOME: é'


def copy(parent, name="mine", **tables):
    """Each keyword replaces the body of a table of the manifest; None removes the table."""
    directory = shutil.copytree(ROOT / "boards/stm32f401", parent / name)
    text = (directory / "board.toml").read_text()
    for table, body in tables.items():
        text = re.sub(rf"(?s)\[{table}\].*?(\n\n|\Z)", "", text)
        text += f"\n[{table}]\n{body}\n\n" if body else ""
    (directory / "board.toml").write_text(text)
    return directory


def test_a_copy_under_any_name_counts_what_its_original_does(tmp_path):
    options = ["--board", "stm32f401", "--board-dir", copy(tmp_path, ODD_NAME), *CHOICE, "-n", 1]
    curvebench("bench", *options, "-j", 1, "--out", tmp_path / "run.json").succeeded()
    ours, theirs = read_rows(tmp_path / "run.json")
    assert theirs == ours | {"board": ODD_NAME}
    assert theirs["source"] == "model"
    assert str(tmp_path) not in (tmp_path / "run.json").read_text()


def test_alone_it_takes_the_place_of_the_usual_boards(tmp_path, monkeypatch):
    monkeypatch.chdir(copy(tmp_path))
    for place in (".", "board.toml"):
        listed = curvebench("list", "--board-dir", place, "--board", "mine").succeeded()
        assert listed.line("Cortex")[0] == "mine"


@pytest.mark.parametrize(
    ("name", "tables", "message"),
    [
        ("teensy32", {}, "the name 'teensy32', which is taken; rename the directory"),
        ("all", {}, "the name 'all', which is taken"),
        ("mine", {"renode": 'platform = "gone.repl"'}, "renode.platform: there is no"),
        ("mine", {"flasher": 'tool = "openocd"\nscript = "x.cfg"'}, "flasher.script: there is no"),
        ("mine", {"flasher": 'tool = "command"\ncommand = "load it"'}, "must name the image"),
        ("mine", {"flasher": 'tool = "command"\ncommand = "a \'{elf}"'}, "No closing quotation"),
        ("mine", {"build": 'platform = "cortex-n"\nflags = []'}, "did you mean cortex-m?"),
    ],
)
def test_a_mistake_is_named_before_anything_is_built(tmp_path, name, tables, message):
    done = curvebench("bench", "--board-dir", copy(tmp_path, name, **tables)).failed(2, message)
    assert "Building" not in done.err


def test_a_directory_without_a_manifest(tmp_path):
    curvebench("bench", "--board-dir", tmp_path).failed(2, f"there is no {tmp_path}/board.toml")


def with_flasher(parent, command, script):
    flasher = f'tool = "command"\ncommand = {json.dumps(command)}\nseconds = 2\nremedy = "Wiggle."'
    directory = copy(parent, renode=None, flasher=flasher)
    (directory / "load.sh").write_text(f"#!/bin/sh\n{script}\n")
    (directory / "load.sh").chmod(0o755)
    return directory


def test_a_command_gets_the_image_in_each_form_and_a_port_that_is_free(tmp_path):
    words = ["./load.sh", "{elf}", "{hex}", "{bin}", "{port}", "at={address}", "{other} $HOME;"]
    script = 'cp "$1" "$2" "$3" . && flock --nonblock "$4" echo "$5" "$6" > said'
    directory = with_flasher(tmp_path, words, script)
    image = image_for("mine", board_dirs=[directory], impls=["portable"], only=["x25519.shared"])
    loaded = (directory / "said").exists
    with MockBoard(image, lambda board, verb, reply: reply if loaded() else b"") as board:
        done = curvebench("bench", "--board-dir", directory, *CHOICE, "--port", board.port)
    assert "Measured cycles" in done.succeeded().out
    assert (directory / "said").read_text() == "at=0x08000000 {other} $HOME;\n"
    assert (directory / "firmware.elf").read_bytes() == image.elf.path.read_bytes()
    assert (directory / "firmware.hex").read_text().startswith(":020000040800")
    binary = (directory / "firmware.bin").read_bytes()
    assert int.from_bytes(binary[4:8], "little") == image.elf.value("platform_reset") + 1
    assert binary.endswith(image.elf.image)


@pytest.mark.parametrize(
    ("command", "code", "phrases"),
    [
        ("./load.sh {elf} 'echo no probe; exit 4'", 3, ["status 4", "no probe", "remedy: Wiggle."]),
        ("./load.sh {elf} 'exec sleep 100'", 3, ["did not finish in 2 s"]),
        ("./absent {elf}", 3, ["there is no program ./absent"]),
        ("./load.sh {elf} {port}", 2, ["name that with --port"]),
    ],
)
def test_a_command_that_fails(tmp_path, command, code, phrases):
    directory = with_flasher(tmp_path, command, 'eval "$2"')
    curvebench("flash", "--board-dir", directory, *CHOICE).failed(code, *phrases)


def test_a_board_without_a_flasher_is_loaded_by_hand(tmp_path):
    done = curvebench("flash", "--board-dir", copy(tmp_path, flasher=None), *CHOICE)
    done.failed(2, "mine has no [flasher] table", "--no-flash")
