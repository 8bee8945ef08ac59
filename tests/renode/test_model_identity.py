"""A timing model's identity changes when its prices can, and at no other time."""

import csv
import re

import pytest

from curvebench.manifests.boards import find_board
from curvebench.targets.models import KNOWN_AS, model_version, rules_table

STM32, TEENSY, ZYNQ = MODELLED = ("stm32f401", "teensy32", "zynq7000")


def identities():
    return {name: model_version(find_board(name)) for name in MODELLED}


def test_no_name_outlives_its_model():
    assert set(KNOWN_AS.values()) <= set(identities().values())


def commented(text, suffix):
    if suffix == ".csv":
        return "# A comment, with a comma\n" + text.replace("\n", '\n# "Another\n')
    return '/* It\'s a "comment" // */\n' + text.replace("\n", " // it's /* another\n")


LAYOUTS = {
    "comments": commented,
    "blank lines": lambda text, _: "\n" + text.replace("\n", "\n\n"),
    "indentation": lambda text, _: re.sub(r"(?m)^ *", "\t", text),
    "CRLF and a byte-order mark": lambda text, _: "\ufeff" + text.replace("\n", "\r\n"),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_layout_of_every_file_is_no_part_of_it(tree, layout):
    before = identities(), rules_table(find_board(ZYNQ))
    for path in filter(lambda path: path.suffix, (tree.root / "renode").rglob("*")):
        path.write_bytes(LAYOUTS[layout](path.read_text(), path.suffix).encode())
    assert (identities(), rules_table(find_board(ZYNQ))) == before


@pytest.mark.parametrize(("board", "column"), [(STM32, "applies to"), (ZYNQ, "source")])
def test_nor_is_the_prose_of_the_rules(tree, board, column):
    before, path = identities(), find_board(board).timing_rules
    rows = list(csv.DictReader(path.read_text().splitlines()))
    with path.open("w") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(row | {column: 'The "manual", page 3'} for row in rows)
    assert identities() == before


@pytest.mark.parametrize("board", MODELLED)
def test_nor_is_the_name_of_a_board_or_a_file(tree, board):
    before = identities()[board]
    tree.copy_board(board, "mine")
    pipeline = find_board(board).timing_rules.with_name("Pipeline.cs")
    pipeline.rename(pipeline.with_name("A.cs"))
    assert model_version(find_board("mine")) == before


@pytest.mark.parametrize(
    ("name", "old", "new", "changed"),
    [
        ("cortex-m4/rules.csv", "load-pc,3", "load-pc,2", {STM32, TEENSY}),
        ("cortex-m4/Pipeline.cs", "misalignedRun == 3", "misalignedRun == 4", {STM32, TEENSY}),
        ("cortex-m4/Decoder.cs", '"00101... ', '"00101..0 ', {STM32, TEENSY}),
        ("platform/cortex-m/Flash.cs", "Words = 3", "Words = 2", {STM32, TEENSY}),
        ("chips/stm32f4/Stm32F4Flash.cs", "ways: 64", "ways: 32", {STM32}),
        ("chips/mk20/Mk20Flash.cs", "sets: 8", "sets: 4", {TEENSY}),
        ("chips/mk20/Mk20Dx256.cs", "=> flash;", "{ get; } = new Flash { Bytes = 9 };", {TEENSY}),
        ("cortex-a9/rules.csv", "3 3 1,4 5", "3 3 1,4 6", {ZYNQ}),
        ("cortex-a9/rules.csv", "movt r #", "movt .*", {ZYNQ}),
        ("cortex-a9/Pipeline.cs", "DecodeWidth = 2", "DecodeWidth = 1", {ZYNQ}),
        ("platform/cortex-a/Syntax.cs", '" [scaled]"', '"  [scaled]"', {ZYNQ}),
        ("timing/TimingModel.cs", "Cycles += cycles;", "Cycles += 2 * cycles;", set(MODELLED)),
        ("cortex-m4/rules.csv", "it,1,unverified", "it,1,published", set()),
        ("chips/stm32f4/Stm32F4.cs", "receiveDepth: 1", "receiveDepth: 2", set()),
        ("common/Chip.cs", "IdlePolls = 16", "IdlePolls = 8", set()),
    ],
)
def test_an_edit_changes_it_for_just_the_boards_that_it_can_price(tree, name, old, new, changed):
    before = identities()
    tree.edit(f"renode/{name}", old, new)
    assert {board for board, now in identities().items() if now != before[board]} == changed


@pytest.mark.parametrize("literal", ['"//"', '@"\\" + "/*"', '"\\"//"', '\'"\' + "//"'])
def test_a_string_is_not_taken_for_a_comment(tree, literal):
    seen = set()
    for cost in (1, 2):
        (tree.root / "renode/cortex-m4/More.cs").write_text(f"f({literal}, {cost}); /* */")
        seen.add(identities()[STM32])
    assert len(seen) == 2
