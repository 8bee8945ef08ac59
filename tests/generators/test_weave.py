"""Merging NEON with core code: values cross in order, and the two units overlap."""

import struct

import pytest

from generators.asm.instruction import FRAME, Place, Word
from generators.compile.scalar.program import ScalarProgram, words_at
from generators.compile.vector.bounds import unsigned
from generators.compile.vector.program import VectorProgram
from generators.compile.weave import function_of, woven
from generators.isa.neon32 import PREAMBLE

THERE, BACK, BUFFER = 0, 8, Place("r11")
LANES = [unsigned(16)] * 2


def round_trip():
    """NEON doubles two words eight times, the core adds 20 and 40, and NEON adds both results."""
    vector, core = VectorProgram(), ScalarProgram()
    value = vector.load(BUFFER, [unsigned(4)] * 2)
    for _ in range(8):
        value = vector.add(value, value)
    vector.store(FRAME + THERE, value, LANES)
    for _ in range(100):
        value = vector.rev(value)
    value = vector.add(value, vector.load(FRAME + BACK, LANES))
    vector.store(BUFFER, value, [unsigned(17)] * 2)
    for lane, word in enumerate(words_at(FRAME + THERE, 2)):
        for _ in range(20):
            word = core.op("add", word, suffix=f"#{1 + lane}")
        core.store(word, FRAME + BACK + 4 * lane)
    return vector, core


def run(part, assemble):
    machine = assemble(PREAMBLE + str(function_of("f", "", "mov r11, r0", part)))
    return struct.unpack("<2I", *machine.call("f", struct.pack("<2I", 3, 5)))


def test_values_cross_in_the_declared_order(assemble):
    expected = 3 * 512 + 20, 5 * 512 + 40
    right = woven(*round_trip(), 16, vector_first=[THERE], core_first=[BACK], registers=13)
    assert run(right, assemble) == expected
    wrong = woven(*round_trip(), 16, vector_first=[THERE, BACK], registers=13)
    assert run(wrong, assemble) != expected


def test_an_undeclared_handover_is_refused():
    with pytest.raises(ValueError, match=r"both units use sp \+ 8"):
        woven(*round_trip(), 16, vector_first=[THERE])


def test_a_deadlock_is_refused():
    vector, core = VectorProgram(), ScalarProgram()
    vector.store(FRAME + THERE, vector.load(FRAME + BACK, LANES), LANES)
    core.store(Word(home=FRAME + THERE), FRAME + BACK)
    with pytest.raises(ValueError, match="each unit waits"):
        woven(vector, core, 16, vector_first=[THERE], core_first=[BACK])


def test_core_stores_hide_in_multiplications():
    def cycles(stores):
        vector, core = VectorProgram(), ScalarProgram()
        factor, total = vector.argument("d0", LANES), None
        for _ in range(30):
            total = vector.mlal(total, factor, factor)
        vector.result("q1", total, total.lanes)
        word = core.argument(0)
        for index in range(stores):
            core.store(word, FRAME + 4 * index)
        return woven(vector, core, 256).cycles

    assert cycles(0) == cycles(29) == 60 < cycles(40)
