"""pqm4 builds each parameter set from links to one set of sources, beside a header of its own."""

from support import own_operation, plant, session


def test_a_linked_source_includes_the_header_beside_the_link(tmp_path):
    source = '#include "params.h"\nvoid level(unsigned *out) { *out = LEVEL; }\n'
    large = plant(tmp_path / "large", {"params.h": "#define LEVEL 768", "f.c": source}, "")
    small = plant(tmp_path / "small", {"params.h": "#define LEVEL 512"}, own_operation("level"))
    (small / "f.c").symlink_to(large / "f.c")
    (small / "same.c").symlink_to(large / "f.c")
    with session("stm32f401", [small]) as board:
        assert board.word("level", 0) == 512
