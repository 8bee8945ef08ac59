"""--ram: where a call's stack and buffers lie, what that costs, and what a result says of it."""

import json
import shutil

import pytest

from curvebench.manifests.boards import find_board
from curvebench.targets.models import model_version
from support import ROOT, assembly, curvebench, own_operation, plant, session

# Instructions, and how often they wake a slow bank. r0 and r1 point into it.
WAKINGS = {
    "adds r2, r3": 0,
    "ldr r2, [r1]": 1,
    "ldr r2, [r1]; ldr r3, [r1]; str r3, [r0]": 1,
    "ldr r2, [r1]; nop; ldr r3, [r1]": 2,
    "mov r2, r1; nop; ldr r3, [r2], #4; ldr r3, [r2]": 2,
    "str r2, [r0]": 0,
    "str r2, [r0]; nop; str r2, [r0]": 0,
    "str r2, [r0]; str r2, [r0]; str r2, [r0]": 1,
    "str r2, [r0]; ldr r2, [r1]": 1,
    "push {r4-r7}; pop {r4-r7}": 2,
    "ldr r2, [r1]; ldm r1, {r1, r2}": 2,
    "ldr r2, =0x12345678": 0,
    "ldr r2, [r1]; ldr r2, =0x12345678; ldr r2, [r1]": 2,
    "cmp r0, r0; it ne; ldrne r2, [r1]": 0,
}
PLACES = {"stack": "mov r2, sp; str r2, [r0]", "buffer": "str r0, [r0]"}
BANKS = {"sram1": (0x20000000, 112), "sram2": (0x2001C000, 16), "ccm": (0x10000000, 64)}


@pytest.fixture(scope="module")
def code(tmp_path_factory):
    bodies = {f"wake{n}": text for n, text in enumerate(WAKINGS)} | PLACES
    bodies["deep"] = "sub sp, #0xC000; str r0, [sp]; add sp, #0xC000"
    source = assembly(**{name: f"{body}; bx lr" for name, body in bodies.items()})
    directory = tmp_path_factory.mktemp("banks") / "banks"
    return plant(directory, {"f.S": source}, "\n".join(map(own_operation, bodies)))


@pytest.fixture(scope="module")
def seen(code):
    """By bank: each snippet's count, and where the stack and a buffer were."""
    found = {}
    for bank in BANKS:
        with session("stm32f407", [code], ram=bank) as board:
            found[bank] = {text: board.call(f"wake{n}").count for n, text in enumerate(WAKINGS)}
            found[bank] |= {place: board.word(place, 0) for place in PLACES}
    return found


@pytest.mark.parametrize("bank", BANKS)
def test_the_stack_and_the_buffers_lie_in_the_bank(seen, bank):
    origin, kib = BANKS[bank]
    assert origin < seen[bank]["stack"] < seen[bank]["buffer"] < origin + 1024 * kib


def test_only_the_slow_bank_costs_more(seen):
    for bank, slow in (("ccm", False), ("sram2", True)):
        extra = {text: seen[bank][text] - seen["sram1"][text] for text in WAKINGS}
        assert extra == {text: slow * wakings for text, wakings in WAKINGS.items()}


def test_the_result_names_the_bank_and_tables_keep_banks_apart(code, tmp_path):
    options = ["--board", "nucleo-l4r5zi", "--impl-dir", code, "--no-built-in", "-n", 1]
    options += ["--only", "wake1", "--only", "deep"]
    one, three = tmp_path / "1.json", tmp_path / "3.json"
    curvebench("bench", *options, "--out", one).succeeded()
    done = curvebench("bench", *options, "--ram", "sram3", "--out", three).succeeded()
    assert "stack in sram3" in done.out
    for path, bank, cycles in ((one, "sram1", 2), (three, "sram3", 3)):
        run = json.loads(path.read_text())
        rows = {row["op"]: row for row in run["results"]}
        assert rows["wake1"]["ram"] == run["context"]["images"][0]["ram"] == bank
        assert (rows["wake1"]["median"], rows["deep"]["stack_bytes"]) == (cycles, 0xC000)
    tables = curvebench("tables", one, three, "--table", "all-*").succeeded().out
    assert [tables.count(f"stack in {bank}") for bank in ("sram1", "sram3")] == [1, 1]
    compared = curvebench("compare", one, three).succeeded()
    assert "ram differs: sram1 and sram3" in compared.out + compared.err


def test_a_bank_that_the_board_lacks():
    done = curvebench("bench", "--board", "nucleo-l4r5zi", "--ram", "ccm")
    done.failed(2, "no bank of RAM on nucleo-l4r5zi is called 'ccm'", "Choose from: sram1, sram3")
    curvebench("bench", "--ram", "sram3").failed(2, "on stm32f401")
    curvebench("list", "--board", "stm32f401", "--ram", "sram1").succeeded()


def test_a_slow_bank_has_a_model_of_its_own_and_so_borrows_no_error():
    plain, board = model_version(find_board("stm32f401")), find_board("stm32f407")
    assert [bank for bank in BANKS if model_version(board.with_ram(bank)) != plain] == ["sram2"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("0x2001C000", "0x2001B000", "at 0x20000000 and 0x2001b000 overlap"),
        ('"ccm"', '"sram2"', "the same name"),
        ("kib = 112", "kib = 16", "the first bank of RAM needs 32 KiB"),
        ("kib = 16", "kib = 8", "memory.ram.1.kib"),
        ("0x10000000", "0xFFFFFC00", "beyond 32 bits"),
        ("[build]\n", '[build]\nlinker_script = "a.ld"\n', "either a [memory] table or"),
        ('"A"', '"A; B"', "build.defines.BOARD_USART_PORT"),
    ],
)
def test_a_wrong_manifest(tmp_path, old, new, message):
    manifest = shutil.copytree(ROOT / "boards/stm32f407", tmp_path / "mine") / "board.toml"
    manifest.write_text(manifest.read_text().replace(old, new))
    curvebench("list", "--board-dir", manifest.parent).failed(2, message)
