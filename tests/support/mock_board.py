"""A board on a pty that speaks the protocol from Python, and can go wrong on request."""

import os
import select
import threading
import tty

from curvebench.families import OPERATIONS
from curvebench.targets.wire import frame

STM32F401_ID = 0x10016423
COUNT = 1234


class MockBoard:
    """`behaviour(board, verb, reply)` returns the bytes to send for a request; `reply` is the
    right answer. `requests` lists the verbs that have arrived, and `lines` the requests whole."""

    def __init__(self, image, /, behaviour=lambda board, verb, reply: reply, stale=b"", **hello):
        self.hello = {
            "protocol": 1,
            "board": image.board.name,
            "image": f"{image.identity:08x}",
            "chip": f"{STM32F401_ID:08x}",
            "clock_hz": (image.clock_mhz or 667) * 10**6,
            "wait_states": 0,
            "memory": "00000700",
            "counter": "moves",
            "reset": "power",
        } | hello
        self.requests, self.lines = [], []
        self._behaviour = behaviour
        self._stale = stale
        self._master, self._slave = os.openpty()
        tty.setraw(self._slave)
        self.port = os.ttyname(self._slave)
        self._unplugged = threading.Event()
        self._thread = threading.Thread(target=self._serve)

    def __enter__(self):
        self._thread.start()
        return self

    def __exit__(self, *_):
        self.unplug()
        self._thread.join()
        os.close(self._slave)

    def unplug(self):
        self._unplugged.set()

    def boot_line(self, cause):
        return f"\r\nboot {self._pairs(self.hello | {'reset': cause})}\r\n".encode()

    @staticmethod
    def _pairs(values):
        return " ".join(f"{key}={value}" for key, value in values.items())

    def _answer(self, verb, words):
        if verb == "hello":
            return f"ok {self._pairs(self.hello)}"
        if verb in ("begin", "peaks"):
            return "ok stack=96 heap=0" if verb == "peaks" else "ok"
        operation = OPERATIONS[words[1]]
        inputs = (bytes.fromhex(word.strip("-")) for word in words[-len(operation.inputs) :])
        answer = operation.oracle(*inputs)
        outputs = " ".join(f"out={output.hex()}" for output in answer.outputs)
        return f"ok status={not answer.accepted:08x} count={COUNT} {outputs}"

    def _serve(self):
        pending = b""
        while not self._unplugged.is_set():
            if select.select([self._master], [], [], 0.02)[0]:
                *lines, pending = (pending + os.read(self._master, 4096)).split(b"\n")
                for line in filter(None, lines):
                    sequence, verb, *words, _ = line.decode().split()
                    self.requests.append(verb)
                    self.lines.append(line)
                    reply = frame(f"{sequence} {self._answer(verb, words)}")
                    os.write(self._master, self._stale + self._behaviour(self, verb, reply))
                    self._stale = b""
        os.close(self._master)
