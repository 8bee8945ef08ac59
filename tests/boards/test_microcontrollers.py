"""What is each further Cortex-M4 board's own: its clocks, its ID and its memories.

The library and the harness are tested on the usual boards.
"""

import shutil

import pytest

from curvebench.errors import CheckError, ToolError
from curvebench.manifests.boards import USUAL, all_boards, find_board
from curvebench.paths import CHIPS
from curvebench.targets.target import Access, connect
from support import PLANTED, ROOT, curvebench, image_for, session

# From ST's headers and OpenOCD's flash drivers: the ID, KiB of flash and of the first bank of RAM,
# and the wait states at each clock.
CHIP_FACTS = {
    "nucleo-f401re": (0x433, 512, 96, {24: 0, 84: 2}),
    "nucleo-f411re": (0x431, 512, 128, {24: 0, 100: 3}),
    "blackpill": (0x431, 512, 128, {24: 0, 100: 3}),
    "nucleo-f446re": (0x421, 512, 112, {24: 0, 180: 5}),
    "stm32f407": (0x413, 1024, 112, {24: 0, 168: 5}),
    "nucleo-l4r5zi": (0x470, 2048, 192, {20: 0, 120: 5}),
}
SETUPS = [
    pytest.param(board, clock, id=f"{board.name}-{clock}", marks=() if n else pytest.mark.full)
    for board in all_boards()
    if board.name not in USUAL and board.manifest.memory and board.manifest.renode
    for n, clock in enumerate(board.manifest.clocks_mhz)
]


@pytest.mark.parametrize("name", CHIP_FACTS)
def test_the_manifest_agrees_with_the_vendor(name):
    manifest, (chip, flash, ram, waits) = find_board(name).manifest, CHIP_FACTS[name]
    others = {facts[0] for facts in CHIP_FACTS.values()} | {0x423}
    assert [each for each in others if manifest.chip_id.matches(0x10016000 | each)] == [chip]
    assert (manifest.memory.flash.kib, manifest.memory.ram[0].kib) == (flash, ram)
    assert manifest.clocks_mhz == tuple(waits)


@pytest.mark.parametrize(("board", "clock"), SETUPS)
def test_it_boots_and_has_its_memories(board, clock):
    with session(board.name, ["probe"], [clock], model=False) as running:
        target, memory = running.target, board.manifest.memory
        assert target.clock_mhz == clock
        if board.name in CHIP_FACTS:
            assert target.hello.number("wait_states") == CHIP_FACTS[board.name][3][clock]
        assert len(set(target._request("noise").outputs()[0])) > 8
        for region in (memory.flash, *memory.ram):
            running.word("peek", region.end - 4)
        for end in (memory.flash.end, max(bank.end for bank in memory.ram)):
            with pytest.raises(CheckError, match="bus-fault"):
                running.word("peek", end)


@pytest.mark.parametrize(
    ("name", "clock", "line", "limit"),
    [
        ("nucleo-f411re", 100, "POWER_CONTROL |= VOLTAGE_SCALE_1;", 84),
        ("nucleo-f446re", 180, "raise_power(OVER_DRIVE_SWITCH);", 168),
    ],
)
def test_a_driver_that_forgets_the_regulator_is_caught(tmp_path, name, clock, line, limit):
    mine = shutil.copytree(ROOT / "boards" / name, tmp_path / "forgetful")
    driver = (CHIPS / "stm32f4/chip.c").read_text()
    assert line in driver
    (mine / "chip.c").write_text(driver.replace(line, ""))
    probe = {"impl_dirs": [PLANTED / "probe"], "built_in": False}
    image = image_for("forgetful", board_dirs=[mine], clocks=[clock], **probe)
    with (
        pytest.raises(ToolError, match=f"the regulator is set for no more than {limit} MHz"),
        connect([image], Access(model=False)),
    ):
        pass


@pytest.mark.full
@pytest.mark.parametrize(("name", "bank"), [("stm32f407", "sram2"), ("nucleo-l4r5zi", "sram3")])
def test_the_library_runs_in_the_smallest_bank_and_in_the_largest(name, bank):
    done = curvebench("kat", "--board", name, "--ram", bank, "--impl", "umaal").succeeded()
    assert done.line("p521.ecdh")[-1] == "0"
