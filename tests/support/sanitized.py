"""Runs portable C on this computer under ASan and UBSan, with the calls that a Machine takes."""

import subprocess
import weakref
from pathlib import Path

from support.machine import Same, contents_of

_FLAGS = ["-std=c11", "-Wall", "-Wextra", "-Werror"]
_FLAGS += ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
_DRIVER = Path(__file__).parents[1] / "drivers" / "driver.c"


def build_program(directory, sources, flags):
    """Each file is compiled by itself, so that ccache can share it between variants."""
    objects = [directory / f"{index}.o" for index in range(len(sources) + 1)]
    for source, output in zip([_DRIVER, *sources], objects, strict=True):
        subprocess.run(["gcc", *_FLAGS, *flags, "-c", source, "-o", output], check=True)
    subprocess.run(["gcc", *_FLAGS, "-rdynamic", *objects, "-o", directory / "program"], check=True)
    return directory / "program"


class Sanitized:
    def __init__(self, program):
        self.program, self.status = program, None
        self._start()

    def _start(self):
        pipe = subprocess.PIPE
        self.process = subprocess.Popen([self.program], stdin=pipe, stdout=pipe, stderr=pipe)
        self._finish = weakref.finalize(self, self.process.communicate)

    def function_pointer(self, name):
        return name

    def call(self, name, *arguments, misalign=0):
        request, sizes = f"{name} {misalign} {len(arguments)} ".encode(), []
        for argument in arguments:
            match argument:
                case int():
                    request += f"n {argument} ".encode()
                case str():
                    request += f"f {argument} ".encode()
                case Same(index):
                    request += f"s {index} ".encode()
                case _:
                    sizes.append(len(data := contents_of(argument)))
                    request += f"b {len(data)} ".encode() + data
        self.process.stdin.write(request)
        self.process.stdin.flush()
        if not (status := self.process.stdout.readline()):
            _, report = self._finish()
            self._start()
            raise AssertionError(f"{name} did not return:\n{report.decode()}")
        self.status = int(status)
        return [self.process.stdout.read(size) for size in sizes]
