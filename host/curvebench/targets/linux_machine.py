"""What a Linux machine says about itself, and what its owner must set to get a counter."""

import re

# The shell commands whose output the functions below read.
QUESTIONS = (
    'echo "kernel=$(uname -r)"; echo "machine=$(uname -m)"; cat /proc/cpuinfo; '
    'echo "model=$(cat /proc/device-tree/compatible /sys/class/dmi/id/sys_vendor | tr -c a-zA-Z -)"'
)

_ARM = 0x41
_PARTS = {
    **{0xC05: "A5", 0xC07: "A7", 0xC08: "A8", 0xC09: "A9", 0xC0D: "A12", 0xC0E: "A17"},
    **{0xC0F: "A15", 0xD03: "A53", 0xD04: "A35", 0xD05: "A55", 0xD07: "A57", 0xD08: "A72"},
    **{0xD09: "A73", 0xD0A: "A75", 0xD0B: "A76", 0xD0D: "A77", 0xD41: "A78"},
}
_FORBIDDEN = (
    "Your user may not count cycles. Run `sudo sysctl kernel.perf_event_paranoid=1` there, or "
    "add `sudo` to the end of --via. A container needs the capability PERFMON."
)
_NO_CALL = (
    "The kernel has no perf_event_open: it needs CONFIG_PERF_EVENTS. qemu-user has none either, "
    "and can run only `kat`."
)
_NO_DRIVER = (
    "The kernel has no driver for the core's counter: it needs CONFIG_HW_PERF_EVENTS, and a `pmu` "
    "node in the device tree. `dmesg | grep -i perfevents` shows whether it found one."
)
_REMEDIES = {1: _FORBIDDEN, 13: _FORBIDDEN, 38: _NO_CALL}  # by Linux's errno


def answer(said: str, key: str) -> str:
    found = re.search(rf"^{key}=(.*)$", said, re.MULTILINE)
    return found[1].strip() if found else ""


def core(said: str, cpu: int) -> str | None:
    """An old kernel describes the core only once, after the last processor."""
    number = r"\s*: (0x[0-9a-f]+)$"
    pattern = rf"(?ms)^processor\s*: {cpu}$.*?^CPU implementer{number}.*?^CPU part{number}"
    if not (found := re.search(pattern, said)):
        return None
    maker, part = int(found[1], 16), int(found[2], 16)
    known = maker == _ARM and part in _PARTS
    return f"Cortex-{_PARTS[part]}" if known else f"part {part:#x} of implementer {maker:#x}"


def is_virtual(said: str) -> bool:
    return bool(re.search(r"dummy-virt|QEMU", answer(said, "model")))


def remedy(errno: int) -> str:
    return _REMEDIES.get(errno, _NO_DRIVER)
