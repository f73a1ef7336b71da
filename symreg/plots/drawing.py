"""The marks that plots are made of: axes, curves, bands, points and labels."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

import numpy as np

from symreg.errors import SymregError, printable, wrong_kind
from symreg.model.form import Form
from symreg.notation import printing, tree
from symreg.plots import jumps
from symreg.plots.axis import Axis, Section
from symreg.plots.bands import Band
from symreg.plots.curves import Curve, Floats
from symreg.units import Unit
from symreg.working.grids import in_brackets

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

CROWD = 300  # points; more are drawn small and faint
_MAX_MARKERS = 20_000  # more are drawn as pixels, to keep a PDF small


def axes(ax: Axes | None) -> Axes:
    """The user's axes, or those of a new figure."""
    try:
        import matplotlib.axes
    except ImportError:
        raise SymregError(
            "plots need Matplotlib", hint="Run pip install matplotlib, or install symreg with its plot extra."
        ) from None
    if ax is not None:
        if not isinstance(ax, matplotlib.axes.Axes):
            raise wrong_kind("ax", "one Matplotlib Axes", ax, "Leave it out for a new figure.")
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(layout="constrained")[1]


def draw_curve(
    ax: Axes, curve: Curve, section: Section, *, color: str, label: str, dashed_label: str | None = None
) -> None:
    """A curve, dashed where the data do not bear it out."""
    first, last = section.ends
    low, high = np.clip(section.solid, first, last)
    for start, stop, style in ((low, high, "-"), (first, low, "--"), (high, last, "--")):
        if start < stop:
            runs = jumps.stretches([curve], start, stop)
            entry = dashed_label if dashed_label and style == "--" else label
            ax.plot(_with_gaps(runs), _with_gaps(map(curve, runs)), style, color=color, label=entry)
    if len(lone := jumps.lone_points(curve, first, last)):
        ax.plot(lone, curve(lone), "D", color=color, markersize=6)


def draw_band(ax: Axes, band: Band, section: Section, *, alpha: float, label: str) -> None:
    runs = jumps.stretches([band.centre, band.variance], *section.ends)
    lower, upper = map(_with_gaps, zip(*map(band, runs), strict=True))
    ax.fill_between(_with_gaps(runs), lower, upper, color="C0", alpha=alpha, linewidth=0, label=label)


def _with_gaps(runs: Iterable[Floats]) -> Floats:
    """One array, with a NaN between runs, at which Matplotlib lifts its pen."""
    return np.concatenate([np.append(run, np.nan) for run in runs])[:-1]


def draw_points(ax: Axes, across: Floats, up: Floats, label: str) -> None:
    is_crowded = len(across) > CROWD
    size, alpha = (2, 0.3) if is_crowded else (4, 1)
    ax.plot(
        across,
        up,
        "o",
        color="black",
        markersize=size,
        alpha=alpha,
        label=label,
        rasterized=len(across) > _MAX_MARKERS,
        zorder=1.5 if is_crowded else 3,
    )


def as_text(words: str) -> str:
    """A user's words, which Matplotlib must neither read as maths nor hide from a legend."""
    return printable(words).replace("$", r"\$").lstrip("_")


def with_unit(name: str, unit: Unit | None) -> str:
    return printable(name + in_brackets(unit))


def predictor_label(form: Form, name: str) -> str:
    return with_unit(name, form.predictor_units.get(name))


def response_label(form: Form) -> str:
    return with_unit(printing.text(form.equation.response or tree.Name(form.outcome)), form.response_unit)


def labelled(ax: Axes, across: str, up: str) -> Axes:
    ax.set_xlabel(across, parse_math=False)
    ax.set_ylabel(up, parse_math=False)
    return ax


def finished(ax: Axes, form: Form, axis: Axis, up: str, *, title: str | None = None) -> Axes:
    """With the levels on the axis, both labels, and a legend that has each entry once."""
    if axis.levels:
        ax.set_xticks(range(len(axis.levels)), list(map(printable, axis.levels)), parse_math=False)
        ax.set_xlim(-0.5, len(axis.levels) - 0.5)
    entries: dict[str, Artist] = {}
    for mark, label in zip(*ax.get_legend_handles_labels(), strict=True):
        if entries.setdefault(label, mark) is not mark:
            mark.set_label("")
    ax.legend(title=title)
    return labelled(ax, predictor_label(form, axis.name), up)
