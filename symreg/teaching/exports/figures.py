"""Set a scatter plot as SVG or as a LaTeX picture, so that a sheet needs no plotting library."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from xml.etree.ElementTree import Element, SubElement, tostring

from symreg.errors import printable
from symreg.teaching.exercises.blocks import Plot
from symreg.working.grids import written

_WIDTH, _HEIGHT = 340, 230  # in printer's points, as are all places here, from the lower left corner
_LEFT, _RIGHT, _BOTTOM, _TOP = 60, 325, 36, 222
_CROWD = 300  # points; more are drawn small

Place = tuple[float, float]


@dataclass(frozen=True)
class _Label:
    place: Place
    words: str
    anchor: str = "middle"
    is_upright: bool = False


@dataclass(frozen=True)
class _Marks:
    dots: tuple[Place, ...]
    radius: float
    paths: tuple[tuple[Place, ...], ...]
    labels: tuple[_Label, ...]


def _ticks(values: Sequence[float]) -> list[float]:
    """Round numbers that reach past the values at both ends.

    >>> _ticks([3, 48])
    [0, 10, 20, 30, 40, 50]
    """
    low, high = min(values), max(values)
    spread = (high - low) or abs(high) or 1
    power = 10 ** math.floor(math.log10(spread / 6))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= spread / 6)
    first, last = math.floor((low - spread / 50) / step), math.ceil((high + spread / 50) / step)
    return [count * step for count in range(first, last + 1)]


def _marks(plot: Plot) -> _Marks:
    xs, ys = map(_ticks, zip(*plot.points, *plot.line, strict=True))

    def placed(x: float, y: float) -> Place:
        across, up = (x - xs[0]) / (xs[-1] - xs[0]), (y - ys[0]) / (ys[-1] - ys[0])
        return round(_LEFT + across * (_RIGHT - _LEFT), 1), round(_BOTTOM + up * (_TOP - _BOTTOM), 1)

    def number(value: float) -> str:
        return f"{value:.10g}"

    paths: list[tuple[Place, ...]] = [((_LEFT, _TOP), (_LEFT, _BOTTOM), (_RIGHT, _BOTTOM))]
    labels = [
        _Label(((_LEFT + _RIGHT) / 2, 8), plot.x_label),
        _Label((8, (_BOTTOM + _TOP) / 2), plot.y_label, is_upright=True),
    ]
    for x in xs:
        across = placed(x, ys[0])[0]
        paths.append(((across, _BOTTOM), (across, _BOTTOM - 4)))
        labels.append(_Label((across, _BOTTOM - 12), number(x)))
    for y in ys:
        up = placed(xs[0], y)[1]
        paths.append(((_LEFT, up), (_LEFT - 4, up)))
        labels.append(_Label((_LEFT - 7, up), number(y), "end"))
    if plot.line:
        paths.append(tuple(itertools.starmap(placed, plot.line)))
    dots = tuple(dict.fromkeys(itertools.starmap(placed, plot.points)))
    return _Marks(dots, 2 if len(dots) <= _CROWD else 0.7, tuple(paths), tuple(labels))


def svg(plot: Plot) -> str:
    marks = _marks(plot)
    size = {"width": f"{_WIDTH}pt", "height": f"{_HEIGHT}pt", "viewBox": f"0 0 {_WIDTH} {_HEIGHT}"}
    root = Element(
        "svg", {"xmlns": "http://www.w3.org/2000/svg", "font-family": "sans-serif", "font-size": "10"} | size
    )
    SubElement(root, "title").text = printable(plot.description)
    SubElement(root, "rect", width="100%", height="100%", fill="white")
    for path in marks.paths:
        points = " ".join(f"{x:g},{_HEIGHT - y:g}" for x, y in path)
        SubElement(root, "polyline", {"stroke-width": "0.7"}, points=points, fill="none", stroke="black")
    for x, y in marks.dots:
        SubElement(root, "circle", cx=f"{x:g}", cy=f"{_HEIGHT - y:g}", r=f"{marks.radius:g}")
    for label in marks.labels:
        x, y = label.place
        moved = f"translate({x:g} {_HEIGHT - y:g})" + " rotate(-90)" * label.is_upright
        SubElement(root, "text", {"text-anchor": label.anchor}, transform=moved, y="3.5").text = printable(label.words)
    return tostring(root, encoding="unicode") + "\n"


def picture(plot: Plot) -> str:
    """It needs the packages pict2e and graphicx."""
    marks = _marks(plot)
    lines = [r"\begin{center}\small", rf"\begin{{picture}}({_WIDTH},{_HEIGHT})"]
    lines += [r"\polyline" + "".join(f"({x:g},{y:g})" for x, y in path) for path in marks.paths]
    lines += [rf"\put({x:g},{y:g}){{\circle*{{{2 * marks.radius:g}}}}}" for x, y in marks.dots]
    for label in marks.labels:
        (x, y), words = label.place, written(label.words, "latex")
        words = rf"\rotatebox{{90}}{{{words}}}" if label.is_upright else words
        lines.append(rf"\put({x:g},{y:g}){{\makebox(0,0){'[r]' * (label.anchor == 'end')}{{{words}}}}}")
    return "\n".join([*lines, r"\end{picture}", r"\end{center}"])
