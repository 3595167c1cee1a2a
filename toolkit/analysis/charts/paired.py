"""Each deal's difficulty in one game against its difficulty in another."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.image import AxesImage

from toolkit.analysis.charts.chart import (
    COLOURS,
    MUTED,
    Chart,
    NothingToDraw,
    add_panels,
    cells_note,
    is_phone_width,
    require_grades,
    span,
)
from toolkit.analysis.estimates import student_t
from toolkit.analysis.number_text import percent
from toolkit.analysis.study import Study
from toolkit.game.games import Game

_MOST_DOTS = 1500
_EDGES = np.arange(0, 102, 2)
# Neither game's colour, as each point belongs to both.
_SHADES = LinearSegmentedColormap.from_list("deals", ["#e6e3ee", "#7d6bab", "#221447"])
# The usual words for a correlation, each up to its limit.
_STRENGTHS = {0.1: "barely", 0.3: "weakly", 0.6: "moderately", math.inf: "strongly"}
_FEWEST_TO_TEST = 10


class Cloud(NamedTuple):
    first: Game
    second: Game
    across: pl.Series
    upward: pl.Series
    correlation: float | None

    @property
    def harder_share(self) -> float:
        return int((self.upward > self.across).sum()) / self.across.len()

    @property
    def finding(self) -> str:
        share = percent(self.harder_share)
        return f"{share} are harder in {self.second.label} than in {self.first.label}"


def build(study: Study) -> Chart:
    pairs = zip(study.tally.pairs.items(), study.paired["difficulty_spearman"], strict=True)
    clouds = [
        Cloud(
            pair.first.game,
            pair.second.game,
            common.difficulties[:, 0],
            common.difficulties[:, 1],
            correlation,
        )
        for (pair, common), correlation in pairs
        if all(study.cells[game] == cells for game, cells in pair)
    ]
    if not clouds:
        raise NothingToDraw("it needs two games on the same deals")
    require_grades(study)
    clouds = [cloud for cloud in clouds if cloud.across.len()]
    if not clouds:
        raise NothingToDraw("no deal has a grade in both games")
    cells = {game: study.cells[game] for cloud in clouds for game in (cloud.first, cloud.second)}
    sizes = span([cloud.across.len() for cloud in clouds])
    note = f"Deals graded in both games, with {cells_note(cells)}: n = {sizes}."
    note += " Those above the diagonal are harder in"
    ranked = sorted(clouds, key=lambda cloud: cloud.harder_share)
    least, most = ranked[0], ranked[-1]
    title = "Of the deals winnable in both games"
    if least is most:
        title += f", {most.finding}"
        title += _link(most.correlation, most.across.len())
        return Chart(title, f"{note} {most.second.label}.", partial(_draw, most), height=4.4)
    note += " the game that names the panel."
    if any(cloud.across.len() > _MOST_DOTS for cloud in clouds):
        note += " Within a panel, darker squares hold more deals."
    return Chart(f"{title}, {least.finding}, and {most.finding}", note, partial(_draw_many, clouds))


def _link(correlation: float | None, size: int) -> str:
    if correlation is None or size < _FEWEST_TO_TEST:
        return ""
    critical = student_t(size - 2)
    if abs(correlation) < critical / math.sqrt(critical**2 + size - 2):
        strength = "not clearly"
    else:
        strength = next(word for limit, word in _STRENGTHS.items() if abs(correlation) < limit)
    return f"; the two difficulties are {strength} correlated (Spearman {correlation:z.2f})"


def _draw(cloud: Cloud, figure: Figure) -> None:
    axes = figure.add_subplot(aspect="equal")
    if image := _draw_cloud(axes, cloud, dot=12):
        label = "Deals per square of 2 by 2 points"
        if is_phone_width(figure):
            figure.colorbar(image, label=label, location="bottom", shrink=0.8)
        else:
            figure.colorbar(image, axes.inset_axes((1.05, 0, 0.04, 1)), label=label)
    for axis, game in (axes.xaxis, cloud.first), (axes.yaxis, cloud.second):
        axis.set_label_text(f"Difficulty in {game.label}", color=COLOURS[game])


def _draw_many(clouds: list[Cloud], figure: Figure) -> None:
    is_common = len({cloud.first for cloud in clouds}) == 1
    other = clouds[0].first.label if is_common else "the other game"
    labels = f"Difficulty in {other}", "Difficulty in the panel's game"
    panels = add_panels(figure, [cloud.second for cloud in clouds], 3, 1.9, labels)
    for axes, cloud in zip(panels, clouds, strict=True):
        _draw_cloud(axes, cloud, dot=5)
        facts = [] if is_common else [f"against {cloud.first.label}"]
        facts += [] if cloud.correlation is None else [f"Spearman {cloud.correlation:z.2f}"]
        axes.text(99, 2, "\n".join(facts), ha="right", va="bottom", size=7, color=MUTED)


def _draw_cloud(axes: Axes, cloud: Cloud, dot: int) -> AxesImage | None:
    """Dots, or for many deals an image of their counts, which is returned."""
    across, upward = cloud.across.to_numpy(), cloud.upward.to_numpy()
    axes.plot([0, 100], [0, 100], color=MUTED, lw=0.8, ls=(0, (4, 3)))
    axes.set(xlim=(0, 100), ylim=(0, 100))
    if across.size <= _MOST_DOTS:
        axes.scatter(across, upward, s=dot, color=_SHADES(0.75), alpha=0.55, lw=0, clip_on=False)
        return None
    counts, *_ = np.histogram2d(upward, across, [_EDGES, _EDGES])
    return axes.imshow(
        np.ma.masked_equal(counts, 0),
        _SHADES,
        aspect=axes.get_aspect(),
        origin="lower",
        extent=(0, 100, 0, 100),
        interpolation="none",
        vmin=0,
    )
