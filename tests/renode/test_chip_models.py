"""The Renode platforms refuse what silicon would, and the harness copes with the real counter."""

import pytest
import serial

from curvebench.errors import CheckError, ToolError
from support import read_line, session, wait_until

DEMCR, TRCENA = 0xE000EDFC, 1 << 24
DWT_CTRL, DWT_CYCCNT = 0xE0001000, 0xE0001004

# The register with the UART's clock gate, the gate, and the data register with its width.
UARTS = {
    "stm32f401": (0x40023840, 1 << 17, 0x40004404, 4),
    "teensy32": (0x40048034, 1 << 10, 0x4006A007, 1),
    "zynq7000": (0xF800012C, 1 << 21, 0xE0001030, 4),
    "imx8m": (0x30384490, 3, 0x30860040, 4),
}
UNLOCK_WATCHDOG = [(0x4005200E, 2, 0xC520), (0x4005200E, 2, 0xD928)]
UNLOCK_SLCR, SLCR_LOCKED, L2_RAM = (0xF8000008, 4, 0xDF0D), 0xF800000C, 0xF8000A1C
L2_CONTROL, L2_AUXILIARY, L2_INVALIDATE, L2_CLEAN = 0xF8F02100, 0xF8F02104, 0xF8F0277C, 0xF8F027FC
# What the model says, and the writes that make it say so. They are made in this order.
FORBIDDEN = {
    "stm32f401": {
        "flash has too few wait states for the clock": [(0x40023C00, 4, 0x701)],
        "the PLL is changed while it runs": [(0x40023804, 4, 0x07015410)],
        "the clock relies on a crystal": [(0x40023800, 4, 0x01010081)],
        # 1.5% slow, which would do with a crystal. A byte is sent, and the divisor put right.
        "the UART runs at 113514 baud": [
            (0x40004408, 4, 370),
            (0x40004404, 4, ord("#")),
            (0x40004408, 4, 365),
        ],
    },
    "teensy32": {
        "the watchdog is set without being unlocked": [(0x40052000, 2, 0x10)],
        "the flash clock is above 25 MHz": [(0x40048044, 4, 0x01110000)],
        "the FlexBus clock is above the bus clock": [(0x40048044, 4, 0x01020000)],
        "unlocked before an update on its 1 kHz clock has landed": UNLOCK_WATCHDOG * 2,
    },
    "zynq7000": {
        "the level 2 cache is configured while it is on": [(L2_AUXILIARY, 4, 0)],
        "is switched off without being written back": [(L2_CONTROL, 4, 0)],
        "is invalidated without being written back": [(L2_INVALIDATE, 4, 0xFF)],
        "is written to while it works through its ways": [(L2_AUXILIARY, 4, 0)],
        "writes back what it held at power-up": [(L2_CLEAN, 4, 0xFF)],
        "before the SLCR has set up its RAM": [UNLOCK_SLCR, (L2_RAM, 4, 0x10101)],
        "is switched on without being invalidated": [(L2_CONTROL, 4, 1)],
    },
}
FASTEST = {"stm32f401": [84], "teensy32": [72], "zynq7000": []}


@pytest.fixture(scope="module", params=["stm32f401", "teensy32"])
def cortex_m(request):
    with session(request.param, ["misbehaving", "probe"], FASTEST[request.param]) as s:
        yield s


def test_no_counter_without_both_enables(cortex_m):
    assert cortex_m.word("ticks_without", DEMCR, 0) > 300
    for enable in ((DEMCR, TRCENA), (DWT_CTRL, 1)):
        with pytest.raises(CheckError, match="it paused or set the cycle counter"):
            cortex_m.word("ticks_without", *enable)


def test_code_that_stops_the_counter_gets_no_count(cortex_m):
    for register in (DWT_CTRL, DEMCR):
        with pytest.raises(CheckError, match="it stopped the counter"):
            cortex_m.poke((register, 4, 0))


def test_the_count_is_right_across_a_wrap(cortex_m):
    usual = cortex_m.call("spin").count
    cortex_m.target.emulator.monitor(f"sysbus WriteDoubleWord {DWT_CYCCNT:#x} 0xFFFFFA00")
    wait_until(lambda: cortex_m.word("peek", DWT_CYCCNT) >= 0xFFFFFA00)
    assert cortex_m.call("spin").count == usual
    assert cortex_m.word("peek", DWT_CYCCNT) < usual


def sent_around_the_gate(board):
    """Sends # with the UART's clock off and % with it on, and returns what arrives."""
    register, gate, data, width = UARTS[board.board]
    gates = board.word("peek", register)
    writes = [register, 4, gates & ~gate, data, width, ord("#")]
    writes += [register, 4, gates, data, width, ord("%")]
    script = b"".join(word.to_bytes(4, "little") for word in writes).ljust(96, b"\0")
    with serial.Serial(board.target.emulator.port, timeout=30) as port:
        port.write(f"call probe poke {script.hex()}\n".encode())
        return read_line(port)


def test_no_uart_without_its_clock_gate(cortex_m):
    assert sent_around_the_gate(cortex_m).startswith(b"%ok ")


@pytest.mark.full
@pytest.mark.parametrize("name", ["zynq7000", "imx8m"])
def test_no_uart_without_its_clock_gate_on_a_cortex_a(name):
    with session(name, ["probe"]) as board:
        if name == "zynq7000":
            board.poke(UNLOCK_SLCR)
        assert sent_around_the_gate(board).startswith(b"%ok ")


def break_the_rules(board):
    """This spoils the session."""
    emulator = board.target.emulator
    emulator.check()
    messages = list(FORBIDDEN[board.board])

    def write_and_carry_on():
        board.poke(*(write for writes in FORBIDDEN[board.board].values() for write in writes))
        wait_until(lambda: messages[0] in (emulator.directory / "log").read_text())
        board.call("spin")

    with pytest.raises(ToolError, match=f"silicon would not allow this: {messages[0]}"):
        write_and_carry_on()
    wait_until(lambda: all(m in (emulator.directory / "log").read_text() for m in messages))


def test_forbidden_settings_end_the_run(cortex_m):
    """Last for each board."""
    break_the_rules(cortex_m)


def test_the_level_2_cache_is_started_whether_it_was_off_or_on():
    with session("zynq7000", ["misbehaving", "probe"], model=False) as board:
        assert board.target.hello.number("memory", 16) == 1
        with pytest.raises(CheckError, match="it faulted"):
            board.call("undefined")  # restarts the firmware
        assert board.target.hello.number("memory", 16) == 1
        assert board.word("peek", SLCR_LOCKED) == 1
        board.poke((L2_RAM, 4, 0))
        assert board.word("peek", L2_RAM) == 0x20202
        break_the_rules(board)


def test_a_counter_that_does_not_move_is_found_at_boot():
    with session("stm32f401", ["misbehaving", "probe"], model=False) as board:
        board.target.emulator.monitor('sysbus SetHookAfterPeripheralRead dwt "value = 1"')
        with pytest.raises(CheckError, match="it paused or set the cycle counter"):
            wait_until(lambda: board.word("peek", DWT_CYCCNT) is None)
        with pytest.raises(ToolError, match="the cycle counter does not run"):
            board.call("undefined")  # restarts the firmware
