"""--port auto, among stand-ins for the USB devices of a machine."""

import os

import pytest
from serial.tools import list_ports
from serial.tools.list_ports_common import ListPortInfo

from support import curvebench, image_for
from support.mock_board import MockBoard

CHOICE = ["--impl", "portable", "--only", "x25519.shared"]
NUCLEO = ["--board", "nucleo-f401re", *CHOICE]
ST_LINK, ADAPTER, BUILT_IN = (0x0483, 0x374B), (0x0403, 0x6001), (None, None)


@pytest.fixture
def plug(monkeypatch):
    ports = []
    monkeypatch.setattr(list_ports, "comports", lambda: ports)

    def add(device, ids, serial_number=None):
        ports.append(port := ListPortInfo(str(device), skip_link_detection=True))
        port.vid, port.pid, port.serial_number = *ids, serial_number

    return add


@pytest.fixture
def openocd(tmp_path, monkeypatch):
    """A stand-in, which leaves its script and its arguments in the file that is returned."""
    (tmp_path / "openocd").write_text(f'#!/bin/sh\necho "$@" | cat board.cfg - > {tmp_path}/said')
    (tmp_path / "openocd").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    return tmp_path / "said"


def nucleo(chip):
    return MockBoard(image_for(NUCLEO[1], impls=["portable"], only=["x25519.shared"]), chip=chip)


def test_one_cable_is_all_that_a_nucleo_needs(plug, openocd, tmp_path):
    with nucleo("10006433") as board:
        plug(tmp_path / "ttyS0", BUILT_IN)
        plug(tmp_path / "ttyUSB0", ADAPTER, "A50285BI")
        plug(board.port, ST_LINK, "066DFF53")
        done = curvebench("bench", *NUCLEO, "--port", "auto").succeeded()
    assert "Measured cycles" in done.out
    assert f"Using {board.port}" in done.err
    assert "source [find board/st_nucleo_f4.cfg]" in openocd.read_text()


def test_of_two_probes_none_is_guessed_and_the_one_with_the_port_is_used(plug, openocd, tmp_path):
    plug(tmp_path / "ttyACM0", ST_LINK, "FIRST")
    plug(tmp_path / "ttyACM1", ST_LINK, "SECOND")
    curvebench("flash", *NUCLEO, "--port", "auto").failed(2, "several", "ttyACM0", "ttyACM1")
    assert not openocd.exists()
    (tmp_path / "by-id").symlink_to(tmp_path / "ttyACM1")
    curvebench("flash", *NUCLEO, "--port", tmp_path / "by-id").succeeded()
    assert "adapter serial SECOND" in openocd.read_text()


def test_a_serial_number_never_becomes_tcl(plug, openocd, tmp_path):
    plug(tmp_path / "ttyACM0", ST_LINK, "[shutdown]")
    curvebench("flash", *NUCLEO, "--port", "auto").succeeded()
    assert "shutdown" not in openocd.read_text()


def test_without_a_probe_it_lists_what_there_is(plug, tmp_path):
    plug(tmp_path / "ttyUSB0", ADAPTER)
    done = curvebench("bench", *NUCLEO, "--port", "auto").failed(3, "no ST-LINK", "ttyUSB0")
    assert "Building" not in done.err


def test_the_port_of_a_discovery_s_probe_leads_nowhere(plug, tmp_path):
    plug(tmp_path / "ttyACM0", ST_LINK)
    curvebench("kat", "--board", "stm32f407", "--port", "auto").failed(2, "cannot tell which")


def test_another_chip_is_refused_and_its_board_is_named():
    with nucleo("10006431") as board:
        done = curvebench("bench", *NUCLEO, "--port", board.port, "--no-flash")
    done.failed(3, "0x10006431", "the chip of --board blackpill or nucleo-f411re")
