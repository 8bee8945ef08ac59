"""No edit goes unnoticed, whatever includes the file and whatever its modification time."""

import os
import shutil

import pytest

from curvebench.build import ninja
from curvebench.build.ninja import Recipe
from curvebench.build.units import build_unit
from curvebench.manifests.boards import find_board
from curvebench.manifests.implementations import load_implementation
from support import own_operation, plant

C = "void f(int *out) { *out = N; }\n"
ASM = ".thumb\n.global f\n.type f, %function\nf: bx lr\n"
DEFINE, EQU = "#define N {}\n", ".equ N, {}\n"

# The files; the one that is edited or added, with its text; the manifest's flags.
EDITS = {
    "the source": ({}, "f.c", DEFINE + C.replace("{", "{{").replace("}", "}}"), []),
    "a header": ({"f.c": '#include "a b#$.h"\n' + C}, "a b#$.h", DEFINE, []),
    "a system header": (
        {"f.c": "#include <n.h>\n" + C},
        "sys/n.h",
        DEFINE,
        ["-isystem", "DIR/sys"],
    ),
    "a forced header": ({"f.c": C}, "n.h", DEFINE, ["-include", "n.h"]),
    ".include in .S": ({"f.S": f'.include "n.inc"\n{ASM}.word N'}, "n.inc", EQU, []),
    ".include in .s": ({"f.s": f'.INCLUDE "n.inc"\n{ASM}.word N'}, "n.inc", EQU, []),
    ".incbin in a header": (
        {"f.c": '#include "n.h"\n', "n.h": 'void f(void) { __asm__(".incbin \\"n.bin\\""); }'},
        "n.bin",
        "nnn{}",
        [],
    ),
    "a file of options": ({"f.c": C}, "options", "-DN={}", ["@DIR/options"]),
}
ADDITIONS = {
    "a header that hides another": (
        {"f.c": '#include "n.h"\n' + C, "far/n.h": DEFINE.format(1)},
        ["-IDIR/far"],
    ),
    "a header that is asked after": (
        {"f.c": '#if __has_include("n.h")\n#define N 2\n#else\n#define N 1\n#endif\n' + C},
        [],
    ),
}


class Project:
    def __init__(self, directory, files, flags):
        self.directory = directory / "with space"
        flags = [flag.replace("DIR", str(self.directory)) for flag in flags]
        plant(self.directory, {}, own_operation("f"), "mine", f"flags = {flags}")
        for name, text in files.items():
            self.write(name, text)

    def write(self, name, text):
        """Every file has the same date, long before the build."""
        path = self.directory / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text)
        os.utime(path, (10**9, 10**9))

    def build(self):
        each = load_implementation(self.directory)
        return build_unit(find_board("teensy32"), each, "speed", list(each.operations.values()))

    def code(self):
        elf = self.build().alone["f"]
        return elf.read(elf.value("f"), elf.value("f") + 16)


@pytest.fixture(autouse=True)
def _without_ccache(monkeypatch):
    monkeypatch.setenv("CCACHE_DISABLE", "1")


@pytest.mark.parametrize("clang", [False, pytest.param(True, marks=pytest.mark.full)])
@pytest.mark.parametrize("kind", EDITS)
def test_an_edit_is_noticed(tmp_path, monkeypatch, kind, clang):
    if clang:
        monkeypatch.setenv("CURVEBENCH_CLANG", "clang")
    files, name, text, flags = EDITS[kind]
    project = Project(tmp_path, files | {name: text.format(1)}, flags)
    before = project.code()
    project.write(name, text.format(2))
    assert project.code() != before


@pytest.mark.parametrize("kind", ADDITIONS)
def test_a_new_file_is_noticed(tmp_path, kind):
    project = Project(tmp_path, *ADDITIONS[kind])
    before = project.code()
    project.write("n.h", DEFINE.format(2))
    assert project.code() != before


def test_what_has_not_changed_is_not_built_again(tmp_path):
    source = '#include <string.h>\n#include "a b#$.h"\n' + C
    project = Project(tmp_path, {"f.c": source, "a b#$.h": DEFINE.format(1)}, [])
    built = project.build().object.stat().st_mtime_ns
    (project.directory / "f.c").touch()
    project.write("notes.txt", "nothing includes this")
    assert project.build().object.stat().st_mtime_ns == built


def test_an_edit_during_the_build_is_noticed_by_the_next(tmp_path, monkeypatch):
    project = Project(tmp_path, {"f.c": '#include "n.h"\n' + C, "n.h": DEFINE.format(1)}, [])
    run = ninja.run

    def then_edit(*arguments, **settings):
        run(*arguments, **settings)
        project.write("n.h", DEFINE.format(2))

    with monkeypatch.context() as patch:
        patch.setattr(ninja, "run", then_edit)
        before = project.code()
    assert project.code() != before


def test_an_input_of_any_other_step_is_judged_by_content_too(tmp_path):
    script = tmp_path / "memory.ld"
    for text in ("one", "two"):
        script.write_text(text)
        os.utime(script, (10**9, 10**9))
        recipe = Recipe(find_board("teensy32"), "tests", "copy", tmp_path)
        copy = recipe.add("copy", [script], shutil.which("cp"), script, "copy")
        recipe.run("a copy")
        assert copy.read_text() == text
