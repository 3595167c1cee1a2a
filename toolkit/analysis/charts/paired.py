"""Each deal's difficulty in FreeCell against its difficulty in Baker's Game."""

import math
from functools import partial

import numpy as np
import polars as pl
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from toolkit.analysis.charts.chart import (
    COLOURS,
    MUTED,
    Chart,
    NothingToDraw,
    is_narrow,
    require_grades,
)
from toolkit.analysis.estimates import student_t
from toolkit.analysis.number_text import percent
from toolkit.analysis.study import Study
from toolkit.game.games import DEFAULT_GAMES, Game
from toolkit.wording import counted

_MOST_DOTS = 1500
_EDGES = np.arange(0, 102, 2)
# Neither game's colour, as each point belongs to both.
_SHADES = LinearSegmentedColormap.from_list("deals", ["#e6e3ee", "#7d6bab", "#221447"])
# The usual words for a correlation, each up to its limit.
_STRENGTHS = {0.1: "barely", 0.3: "weakly", 0.6: "moderately", math.inf: "strongly"}
_FEWEST_TO_TEST = 10


def build(study: Study) -> Chart:
    if study.tally.difficulties is None or study.cells not in study.paired["cells"]:
        raise NothingToDraw("it needs both games on the same deals")
    require_grades(study)
    pairs = study.tally.difficulties.filter(cells=study.cells)
    if pairs.is_empty():
        raise NothingToDraw("no deal has a grade in both games")
    freecell, bakers = pairs["freecell_difficulty"], pairs["bakers_difficulty"]
    harder = percent(int((bakers > freecell).sum()) / pairs.height)
    correlation = study.paired.filter(cells=study.cells)["difficulty_spearman"].item()
    note = (
        f"Deals graded in both games, with {counted(study.cells, 'free cell')}: "
        f"n = {pairs.height:,}. Those above the diagonal are harder in {Game.BAKERS.label}."
    )
    title = f"Of the deals winnable in both games, {harder} are harder in {Game.BAKERS.label}"
    title += _link(correlation, pairs.height)
    return Chart(title, note, partial(_draw, freecell, bakers), height=4.4)


def _link(correlation: float | None, size: int) -> str:
    if correlation is None or size < _FEWEST_TO_TEST:
        return ""
    critical = student_t(size - 2)
    if abs(correlation) < critical / math.sqrt(critical**2 + size - 2):
        strength = "not clearly"
    else:
        strength = next(word for limit, word in _STRENGTHS.items() if abs(correlation) < limit)
    return f"; the two difficulties are {strength} correlated (Spearman {correlation:z.2f})"


def _draw(freecell: pl.Series, bakers: pl.Series, figure: Figure) -> None:
    axes = figure.add_subplot(aspect="equal")
    if freecell.len() <= _MOST_DOTS:
        axes.scatter(freecell, bakers, s=12, color=_SHADES(0.75), alpha=0.55, lw=0, clip_on=False)
    else:
        counts, *_ = np.histogram2d(bakers.to_numpy(), freecell.to_numpy(), [_EDGES, _EDGES])
        image = axes.imshow(
            np.ma.masked_equal(counts, 0),
            _SHADES,
            origin="lower",
            extent=(0, 100, 0, 100),
            interpolation="none",
            vmin=0,
        )
        label = "Deals per square of 2 by 2 points"
        if is_narrow(figure):
            figure.colorbar(image, label=label, location="bottom", shrink=0.8)
        else:
            figure.colorbar(image, axes.inset_axes((1.05, 0, 0.04, 1)), label=label)
    axes.plot([0, 100], [0, 100], color=MUTED, lw=0.8, ls=(0, (4, 3)))
    axes.set(xlim=(0, 100), ylim=(0, 100))
    for axis, game in zip((axes.xaxis, axes.yaxis), DEFAULT_GAMES, strict=True):
        axis.set_label_text(f"Difficulty in {game.label}", color=COLOURS[game])
