"""Bar and line charts as PNG."""

from __future__ import annotations

import io
import logging
import math
import textwrap
import threading
from collections.abc import Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, Literal

from research_agent.language.text import has_hangul, shorten
from research_agent.sandbox import OWN_FILE_MARK

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Kind = Literal["bar", "line"]
Series = Mapping[str, Sequence[float | None]]

_COLOURS = ("#2f6690", "#e08e2b", "#4c956c", "#b5475b", "#7d6b9e", "#6c757d")
MAX_SERIES = len(_COLOURS)
_drawing = threading.Lock()  # matplotlib's settings and font cache are shared


def draw(kind: Kind, title: str, labels: Sequence[str], series: Series, unit: str = "") -> bytes:
    logging.getLogger("matplotlib").setLevel(logging.ERROR)  # it announces building its font cache
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    with _drawing:
        korean = has_hangul(" ".join([title, unit, *labels, *series]))
        with rc_context(
            {
                "font.family": [korean_font(), "DejaVu Sans"] if korean else ["DejaVu Sans"],
                "text.parse_math": False,  # "$5 to $10" is not a formula
                "text.usetex": False,
                "axes.spines.top": False,
                "axes.spines.right": False,
            }
        ):
            height = 1.6 + 0.32 * len(labels) * (1 + len(series)) / 2 if kind == "bar" else 4.5
            figure = Figure(figsize=(8, height), dpi=150, layout="constrained")
            axes = figure.subplots()
            axes.set_prop_cycle(color=_COLOURS)
            (_bars if kind == "bar" else _lines)(axes, labels, series)
            (axes.xaxis if kind == "bar" else axes.yaxis).set_major_formatter(lambda value, _: _number(value))
            caption = unit or (next(iter(series)) if len(series) == 1 else "")
            (axes.set_xlabel if kind == "bar" else axes.set_ylabel)(caption)
            if len(series) > 1:
                axes.legend(frameon=False)
            figure.suptitle(textwrap.fill(title, 44 if korean else 70))
            image = io.BytesIO()
            figure.savefig(image, format="png", metadata={"Software": OWN_FILE_MARK})
    return image.getvalue()


@cache
def korean_font() -> str:
    """Noto Sans KR, which comes as a package because many machines have no Korean font."""
    from matplotlib.font_manager import FontProperties, fontManager
    from pylopdf_fonts_ko import sans_path

    fontManager.addfont(sans_path())
    return FontProperties(fname=sans_path()).get_name()


def _bars(axes: Axes, labels: Sequence[str], series: Series) -> None:
    """Horizontal, so that long names stay level and legible."""
    thickness = 0.75 / len(series)
    for number, (name, values) in enumerate(series.items()):
        places = [at + (number - (len(series) - 1) / 2) * thickness for at in range(len(labels))]
        bars = axes.barh(places, [value or 0 for value in values], thickness, label=name)
        axes.bar_label(bars, ["" if value is None else _number(value) for value in values], padding=3, fontsize=9)
    axes.set_yticks(range(len(labels)), [shorten(label, 24 if has_hangul(label) else 44) for label in labels])
    axes.invert_yaxis()
    axes.margins(x=0.14)
    axes.locator_params(axis="x", nbins=5)


def _lines(axes: Axes, labels: Sequence[str], series: Series) -> None:
    is_short = len(labels) <= 12
    for name, values in series.items():
        axes.plot([math.nan if value is None else value for value in values], "o-", ms=5 if is_short else 2, label=name)
        for at, value in enumerate(values if is_short and len(series) == 1 else ()):
            if value is not None:
                axes.annotate(_number(value), (at, value), (0, 7), textcoords="offset points", ha="center", fontsize=9)
    ticks = range(0, len(labels), math.ceil(len(labels) / 12))
    axes.set_xticks(ticks, [shorten(labels[at], 20) for at in ticks], rotation=30, ha="right")
    axes.margins(x=0.06, y=0.12)
    axes.grid(axis="y", alpha=0.3)


def _number(value: float) -> str:
    return f"{value:,.4f}".rstrip("0").rstrip(".")
