"""Made-up result files, for the tests of what reads them."""

import json

BOARDS = {
    "stm32f401": {"clock_mhz": 24, "core": "Cortex-M4F", "model_error_percent": 0.5},
    "zynq7000": {"clock_mhz": 667, "core": "Cortex-A9", "model_error_percent": 10},
    "imx8m": {"clock_mhz": 1000, "core": "Cortex-A53"},
}
OURS = ("portable", "umaal", "neon", "neon-dual")


def row(median=48_000, board="stm32f401", **changes):
    counted = board == "imx8m"
    return {
        "board": board,
        "clock_mhz": BOARDS[board]["clock_mhz"],
        "op": "x25519.shared",
        "impl": "one",
        "variant": "default",
        "opt": "speed",
        "source": "emulator" if counted else "model",
        "unit": "instructions" if counted else "cycles",
        "median": median,
        "samples": [median],
        "instructions": 30_000,
        "stack_bytes": 400,
        "flash_bytes": 2000,
        "secret_addresses": False,
    } | changes


def context_for(rows, build=None, **image):
    """An image per row. `build` and `image` replace what their records would hold."""

    def image_of(each):
        implementation = {
            "name": each["impl"],
            "variant": each["variant"],
            "opt": each["opt"],
            "operations": [each["op"]],
            "flags": ["-O2"],
            "licence": "MIT",
            "citation": "",
            "repository": "",
            "commit": "",
            "built_in": each["impl"] in OURS,
        }
        return (
            BOARDS[each["board"]]
            | {"board": each["board"], "clock_mhz": each["clock_mhz"], "compiler": "gcc 12"}
            | {"features": [] if each["board"] == "stm32f401" else ["cortex-a"]}
            | {"implementations": [implementation | (build or {})]}
            | image
        )

    return {"date": "2026-01-02T03:04:05+00:00", "seed": 0, "images": list(map(image_of, rows))}


class RunFiles:
    """Calling it writes a new file, and returns its path."""

    def __init__(self, directory):
        self._directory = directory
        self._written = 0

    def __call__(self, *rows, context=None, name=None, **keys):
        self._written += 1
        path = self._directory / (name or f"run{self._written}.json")
        path.parent.mkdir(parents=True, exist_ok=True)
        context = context_for(rows) if context is None else context
        path.write_text(json.dumps({"format": 1, "context": context, "results": rows} | keys))
        return path
