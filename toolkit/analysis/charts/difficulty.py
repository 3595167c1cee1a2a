"""The distributions of difficulty on their shared scale, under each game's tiers."""

from functools import partial
from itertools import pairwise

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure
from numpy.typing import NDArray

from toolkit import grading
from toolkit.analysis.charts.chart import (
    COLOURS,
    Chart,
    add_legend,
    is_narrow,
    require_grades,
    sample_note,
)
from toolkit.analysis.study import Study
from toolkit.game.games import DEFAULT_GAMES, Game
from toolkit.results import Tier

_FEW_DEALS = 2000
_TIER_SHADES = {Tier.EASY: 0.1, Tier.MEDIUM: 0.25, Tier.HARD: 0.42}


def build(study: Study) -> Chart:
    require_grades(study)
    samples = {
        game: sample
        for game in DEFAULT_GAMES
        if (sample := study.graded.filter(game=game.value)["difficulty"].to_numpy()).size
    }
    sizes = {game: sample.size for game, sample in samples.items()}
    note = sample_note(sizes, "Graded winnable deals", study.cells)
    note += " Dashed lines are each game's tier limits."
    note += " Difficulty is modelled: the players are simulated."
    return Chart(_finding(samples), note, partial(_draw, samples, study.cells), height=3.9)


def _finding(samples: dict[Game, NDArray[np.float64]]) -> str:
    medians = {game: round(float(np.median(sample)), 1) for game, sample in samples.items()}
    easier, harder = min(medians, key=medians.__getitem__), max(medians, key=medians.__getitem__)
    if len(medians) == 1:
        return f"The median winnable {harder.label} deal has a difficulty of {medians[harder]}"
    if easier is harder:
        return f"The median winnable deal has a difficulty of {medians[harder]} in both games"
    return (
        f"The median winnable deal is harder in {harder.label} than in {easier.label}: "
        f"difficulty {medians[harder]} against {medians[easier]}"
    )


def _draw(samples: dict[Game, NDArray[np.float64]], cells: int, figure: Figure) -> None:
    bands, axes = figure.subplots(2, sharex=True, height_ratios=[len(samples), 13])
    step = 2 if min(sample.size for sample in samples.values()) >= _FEW_DEALS else 5
    edges = np.arange(0, 100 + step, step)
    handles = []
    for row, (game, sample) in enumerate(samples.items()):
        shares = 100 * np.histogram(sample, edges)[0] / sample.size
        colour, limits = COLOURS[game], grading.tier_limits(game, cells)
        axes.stairs(shares, edges, fill=True, color=colour, alpha=0.18)
        handles.append(axes.stairs(shares, edges, color=colour, lw=1.4, label=game.label))
        for limit in limits:
            axes.axvline(limit, color=colour, lw=0.8, ls=(0, (4, 3)))
        _draw_tiers(bands, row, colour, limits, narrow=is_narrow(figure))
    bands.set(ylim=(len(samples) - 0.5, -0.5))
    bands.set_axis_off()
    axes.set(xlim=(0, 100), xlabel="Difficulty (0 to 100, one scale for both games)")
    axes.set(ylim=0, ylabel=f"Share of deals (% per {step} points)")
    axes.grid(axis="y")
    add_legend(figure, handles)


def _draw_tiers(
    axes: Axes, row: int, colour: str, limits: tuple[float, float], *, narrow: bool
) -> None:
    points_a_letter = 2.0 if narrow else 1.05
    for tier, (start, end) in zip(Tier, pairwise([0, *limits, 100]), strict=True):
        shade = to_rgba(colour, _TIER_SHADES[tier])
        axes.barh(row, end - start, 0.88, start, color=shade, edgecolor="white")
        name = tier if end - start > points_a_letter * len(tier) else tier[0]
        axes.text((start + end) / 2, row, name, ha="center", va="center_baseline", size=7.5)
