"""Heatmaps, as files and on matplotlib axes."""

import itertools
import json
import os
from os import PathLike
from typing import Any

from . import _native
from ._options import optional_module

#: The patches that stand for a ramp in a matplotlib legend.
RAMP_STEPS = 12
LEAST_LABEL_POINTS = 3


class Figure:
    """A heatmap. It shows itself in a notebook."""

    def __init__(
        self,
        source: _native.Table | bytes,
        options: dict[str, object],
        file: str | PathLike[str] | None,
    ) -> None:
        self._recipe = source, options, file
        self._figure = _native.Figure(source, options)

    def save(self, path: str | PathLike[str]) -> None:
        """Writes a PNG or an SVG, as the extension says. The old file stays if that fails."""
        contents = self._figure.encode(path)
        _native.write(os.path.expanduser(path), contents, self._recipe[2])

    def _repr_png_(self) -> bytes:
        return self._figure.encode("figure.png")

    def __reduce__(self) -> tuple[object, ...]:
        return Figure, self._recipe

    def __repr__(self) -> str:
        return repr(self._figure)


def draw(ax: Any, source: _native.Table | bytes, options: dict[str, object]) -> Any:
    """Draws the cells of a view in the units of its axes, and gives `ax`."""
    scene = json.loads(_native.scene(source, options))
    ms = scene["ms"]
    half = (ms[1] - ms[0]) / 2 if len(ms) > 1 else 0.5
    boxes, colours = [], []
    # A run of one colour is one shape, which keeps a PDF small.
    for (m, colour), run in itertools.groupby(scene["cells"], lambda cell: (cell[0], cell[2])):
        for left, right in joined([(x["start"], x["end"]) for _, x, _ in run]):
            boxes.append([(left, m - half), (right, m - half), (right, m + half), (left, m + half)])
            colours.append(colour)
    shapes = optional_module("matplotlib.collections").PolyCollection
    ax.add_collection(shapes(boxes, facecolors=colours, linewidths=0, antialiased=False))
    ax.set_xlim(scene["extent"]["start"], scene["extent"]["end"])
    ax.set_ylim(ms[0] - half, ms[-1] + half)
    ax.set(xlabel=scene["x_label"], ylabel="Pool size M")
    ax.locator_params(integer=True)
    if not options["bare"]:
        ax.set_title(scene["title"], parse_math=False)
    add_legend(ax, scene["legend"])
    add_labels(ax, scene["labels"], 2 * half)
    return ax


def add_labels(ax: Any, labels: list[tuple[int, dict[str, float], str, str]], row: float) -> None:
    """In the largest type, up to the usual size, at which each fits its cell."""
    (left, bottom), (right, top) = ax.transData.transform([(0, 0), (1, row)]) * 72 / ax.figure.dpi
    widths = [
        (x["end"] - x["start"]) * (right - left) / (0.65 * len(text) + 0.3)
        for _, x, _, text in labels
    ]
    size = min([9, 0.8 * (top - bottom), *widths])
    if labels and size < LEAST_LABEL_POINTS:
        raise ValueError(
            "the cells are too small for their labels; draw fewer M and T, or enlarge the figure"
        )
    for m, x, colour, text in labels:
        middle = (x["start"] + x["end"]) / 2
        ax.text(
            middle, m, text, color=colour, size=size, ha="center", va="center", parse_math=False
        )


def joined(stretches: list[tuple[float, float]]) -> list[tuple[float, float]]:
    runs: list[tuple[float, float]] = []
    for left, right in sorted(stretches):
        runs.append((runs.pop()[0] if runs and runs[-1][1] == left else left, right))
    return runs


def add_legend(ax: Any, keys: list[dict[str, Any]]) -> None:
    """Below the axes, and apart from any legend that the user adds for an overlay."""
    patch = optional_module("matplotlib.patches").Patch
    handles, labels = [], []
    for key in keys:
        colours, ticks = key["colours"], key["ticks"]
        steps = colours[:: -(-len(colours) // RAMP_STEPS)]
        edge = "none" if ticks else "#444444"
        handles.append(tuple(patch(facecolor=colour, edgecolor=edge) for colour in steps))
        ends = f", {key['ends'][0]:g} to {key['ends'][1]:g}" if ticks else ""
        labels.append(key["label"] + ends)
    side_by_side = optional_module("matplotlib.legend_handler").HandlerTuple(ndivide=None, pad=0)
    legend = optional_module("matplotlib.legend").Legend(
        ax,
        handles,
        labels,
        handler_map={tuple: side_by_side},
        loc="upper left",
        bbox_to_anchor=(0, 0),
        bbox_transform=optional_module("matplotlib.transforms").offset_copy(
            ax.transAxes, ax.figure.figure, y=-0.5
        ),
        ncols=2 if len(keys) > 3 else 1,
        fontsize="small",
        frameon=False,
    )
    for text in legend.get_texts():
        text.set_parse_math(False)
    ax.add_artist(legend).set_clip_on(False)
    make_room(ax, legend)


def make_room(ax: Any, legend: Any) -> None:
    """Raises the foot of the axes by the legend's height. Only a layout engine would do so itself."""
    if ax.figure.figure.get_layout_engine() is None:
        extent = legend.get_window_extent().transformed(ax.figure.transSubfigure.inverted())
        box = ax.get_position()
        rise = min(max(1.2 * extent.height, 0.01 - extent.y0), box.height / 2)
        ax.set_position((box.x0, box.y0 + rise, box.width, box.height - rise))
        # Setting a position takes the axes out of any later layout.
        ax.set_in_layout(True)
