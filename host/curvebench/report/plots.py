"""Two plots per board: cycles beside the peers', and cycles against flash."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from curvebench.families import of_tier
from curvebench.operation import Tier
from curvebench.report import captions
from curvebench.report.figures import Figure, Group, in_catalogue_order
from curvebench.report.headline import headline_groups
from curvebench.report.libraries import OURS
from curvebench.report.svg import LINE_HEIGHT, MUTED, Canvas

_OURS, _OTHERS = "#0072b2", "#d55e00"  # told apart with any colour vision
_MARGIN = 20
_PANEL_WIDTH = 500
_LABEL_WIDTH = 185
_LABEL_CHARACTERS = 27
_ROW = 18
_HEADLINE = ("x25519.shared", "ed25519.verify", "p256.sign", "p256.verify")

# Draws the figures at (x, y), and returns the height that they took.
Panel = Callable[[Canvas, float, float, Sequence[Figure]], float]


@dataclass(frozen=True)
class Plot:
    name: str
    caption: str
    svg: str


def _paint(figure: Figure) -> dict[str, str]:
    colour = _OURS if figure.ours else _OTHERS
    return {"stroke": colour, "fill": "#fff" if figure.leaky else colour}


def _label(figure: Figure) -> str:
    label, half = figure.label, _LABEL_CHARACTERS // 2
    return label if len(label) <= _LABEL_CHARACTERS else f"{label[:half]}…{label[-half:]}"


def _bars(canvas: Canvas, x: float, y: float, figures: Sequence[Figure]) -> float:
    start, room = x + _LABEL_WIDTH, _PANEL_WIDTH - _LABEL_WIDTH - 90
    longest = max(figure.row.median for figure in figures)
    for index, figure in enumerate(figures):
        top, length = y + index * _ROW, room * figure.row.median / longest
        canvas.text(start - 6, top + 11, _label(figure), text_anchor="end")
        canvas.shape("rect", "", x=start, y=top, width=length, height=13, **_paint(figure))
        canvas.text(start + length + 6, top + 11, f"{figure.row.median:,}")
    return len(figures) * _ROW


class _LogAxis:
    """From and to the nearest of 1, 2 and 5 times a power of ten."""

    def __init__(self, values: Sequence[int], start: float, end: float) -> None:
        marks = [step * 10**power for power in range(21) for step in (1, 2, 5)]
        least, most = min(values), max(values)
        low = max(mark for mark in marks if mark <= least)
        high = min(mark for mark in marks if mark > most)
        self.ticks = [mark for mark in marks if low <= mark <= high]
        self.ticks = self.ticks[:: 3 if len(self.ticks) > 8 else 1]
        self._low, self._start = low, start
        self._scale = (end - start) / math.log(high / low)

    def place(self, value: int) -> float:
        return self._start + self._scale * math.log(value / self._low)


def _short(value: int) -> str:
    for size, suffix in ((10**9, "G"), (10**6, "M"), (10**3, "k")):
        if value >= size:
            return f"{value // size}{suffix}"
    return str(value)


def _scatter(canvas: Canvas, x: float, y: float, figures: Sequence[Figure]) -> float:
    """The names stand in a column, in the order of their points, so that none hides another."""
    height = max(150, len(figures) * _ROW)
    left, right, bottom = x + 42, x + _PANEL_WIDTH - _LABEL_WIDTH - 20, y + height
    across = _LogAxis([figure.row.flash_bytes for figure in figures], left, right)
    up = _LogAxis([figure.row.median for figure in figures], bottom, y)
    for tick in across.ticks:
        canvas.line(across.place(tick), y, across.place(tick), bottom)
        canvas.text(across.place(tick), bottom + 15, _short(tick), text_anchor="middle", fill=MUTED)
    for tick in up.ticks:
        canvas.line(left, up.place(tick), right, up.place(tick))
        canvas.text(left - 5, up.place(tick) + 4, _short(tick), text_anchor="end", fill=MUTED)
    canvas.text((left + right) / 2, bottom + 30, "flash, bytes", text_anchor="middle", fill=MUTED)

    levels: list[float] = []
    for index, figure in enumerate(figures):  # from the fastest, at the bottom, upwards
        highest = y + (len(figures) - 1 - index) * LINE_HEIGHT
        lowest = levels[-1] - LINE_HEIGHT if levels else bottom
        levels.append(max(highest, min(up.place(figure.row.median), lowest)))
    points = [(across.place(f.row.flash_bytes), up.place(f.row.median)) for f in figures]
    for figure, (px, py), level in zip(figures, points, levels, strict=True):
        path = f"{px:.1f},{py:.1f} {right:.1f},{py:.1f} {right + 14:.1f},{level:.1f}"
        colour = _paint(figure)["stroke"]
        canvas.shape("polyline", points=path, fill="none", stroke=colour, stroke_opacity="0.35")
        canvas.text(right + 17, level + 4, _label(figure))
    for figure, (px, py) in zip(figures, points, strict=True):
        canvas.shape("circle", "", cx=px, cy=py, r=4, **_paint(figure))
    return height + 34


def _plot(
    name: str, title: str, group: Group, panels: Sequence[Sequence[Figure]], draw: Panel
) -> Plot:
    canvas = Canvas(2 * _PANEL_WIDTH + 2 * _MARGIN, title)
    canvas.text(_MARGIN, 28, title, font_size=16, font_weight="bold")
    y = canvas.paragraph(_MARGIN, 48, captions.caption(group))
    for x, colour, who in ((_MARGIN, _OURS, "curvebench"), (_MARGIN + 110, _OTHERS, "others")):
        canvas.shape("rect", x=x, y=y - 4, width=12, height=12, fill=colour)
        canvas.text(x + 17, y + 6, who)
    y += 38
    for first in range(0, len(panels), 2):
        heights = []
        for side, figures in enumerate(panels[first : first + 2]):
            x = _MARGIN + side * _PANEL_WIDTH
            canvas.text(x, y, figures[0].row.operation_title, font_weight="bold")
            heights.append(draw(canvas, x, y + 12, figures))
        y += max(heights) + 36
    shown = [figure for figures in panels for figure in figures]
    for note in [*captions.marks(shown), *captions.footnotes([group])]:
        y = canvas.paragraph(_MARGIN, y, note)
    return Plot(f"{name}-{group.name}", f"{title}, {group.place}", canvas.finish(y))


def _drawable(group: Group, op: str) -> list[Figure]:
    return [figure for figure in group.of(op) if figure.row.median and figure.row.flash_bytes]


def _is_usual(figure: Figure) -> bool:
    row = figure.row
    return row.opt == "speed" and (not figure.ours or row.variant in ("default", "indexed"))


def _against_flash(name: str, group: Group, panels: Sequence[Sequence[Figure]]) -> Iterator[Plot]:
    if points := [figures for figures in panels if len(figures) > 2]:
        title = f"{captions.kind(group)} (upwards) against flash, on logarithmic scales"
        yield _plot(name, title, group, points, _scatter)


def _of_group(group: Group) -> Iterator[Plot]:
    own = [f.row.op for f in group.figures if not (f.ours or (f.build and f.build.repository))]
    ops = sorted({*of_tier(Tier.PLOTTED), *own}, key=in_catalogue_order)
    panels = [_drawable(group, op) for op in ops]
    kind = captions.kind(group)
    usual = [list(filter(_is_usual, each)) for each in panels]
    if bars := [figures for figures in usual if len(figures) > 1]:
        yield _plot("cycles", f"{kind} per operation, each on its own scale", group, bars, _bars)
    yield from _against_flash("flash", group, panels)


def _one_each(group: Group, op: str) -> list[Figure]:
    """Our library's builds, each peer's for speed, and the smallest of any peer."""
    chosen = [f for f in _drawable(group, op) if f.row.variant == "default"]
    ours = [f for f in chosen if f.build and f.build.in_library]
    named = [replace(f, row=f.row.model_copy(update={"impl": OURS})) for f in ours]
    peers = [f for f in chosen if not f.ours]
    smallest = sorted(peers, key=lambda figure: (figure.row.flash_bytes, not figure.plain))[:1]
    shown = [*named, *(f for f in peers if f.row.opt == "speed" or f in smallest)]
    return sorted(shown, key=lambda figure: figure.row.median)


def headline_plot(groups: Sequence[Group]) -> list[Plot]:
    """For the README, if there is enough to draw."""
    first = headline_groups(groups)[:1]
    panels = [(group, [_one_each(group, op) for op in _HEADLINE]) for group in first]
    return [plot for group, each in panels for plot in _against_flash("headline", group, each)]


def plots(groups: Sequence[Group]) -> list[Plot]:
    """For each board's slowest clock, where its figures rank code."""
    slowest = {group.conditions.board: group.conditions.clock_mhz for group in reversed(groups)}
    chosen = [
        g for g in groups if g.ranks and g.conditions.clock_mhz == slowest[g.conditions.board]
    ]
    return [plot for group in chosen for plot in _of_group(group)]
