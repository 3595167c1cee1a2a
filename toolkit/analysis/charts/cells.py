"""The winnable rate by the number of free cells."""

from functools import partial

import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from toolkit.analysis.charts.chart import (
    COLOURS,
    MARKERS,
    PUBLISHED_MARK,
    Chart,
    NothingToDraw,
    add_legend,
)
from toolkit.analysis.number_text import percent, share_of_deals
from toolkit.analysis.published import AUTHORS, PUBLISHED_RATES
from toolkit.analysis.study import Study
from toolkit.game.games import DEFAULT_GAMES, Game
from toolkit.wording import counted, listed


def build(study: Study) -> Chart:
    rates = study.rates.drop_nulls("solvable_rate")
    if rates["cells"].n_unique() < 2:
        raise NothingToDraw("it needs several cell counts, or a grade for every winnable deal")
    games = {Game(game): rows for (game,), rows in rates.group_by("game", maintain_order=True)}
    sizes = listed(f"{_sizes(rows)} in {game.label}" for game, rows in games.items())
    note = f"Deals at each point: n = {sizes}. Vertical lines are 95% Wilson intervals."
    if rates["from_grades"].any():
        note += " Hollow points come from the fewest cells that win each deal."
    return Chart(_finding(rates), note, partial(_draw, games), height=3.8)


def _sizes(rows: pl.DataFrame) -> str:
    return " to ".join(f"{size:,}" for size in sorted({min(rows["deals"]), max(rows["deals"])}))


def _finding(rates: pl.DataFrame) -> str:
    """About the cell count at which the games differ most, or else the ends of a game's curve."""
    common = rates.filter(pl.len().over("cells") == len(DEFAULT_GAMES))
    if common.height:
        rate = pl.col("solvable_rate")
        gap = (rate.max() - rate.min()).over("cells")
        widest = common.filter(gap == gap.max()).filter(pl.col("cells") == pl.min("cells"))
        shares = listed(map(share_of_deals, widest.to_dicts()))
        cells = counted(widest["cells"][0], "cell")
        if widest.height < common.height and widest["solvable_rate"].n_unique() > 1:
            return f"The games differ most with {cells}: {shares} can be won"
        return f"With {cells}, {shares} can be won"
    first, *_, last = (
        f"{share_of_deals(row)} with {counted(row['cells'], 'cell')}" for row in rates.to_dicts()
    )
    return f"A perfect player wins {first}, and {last}"


def _draw(games: dict[Game, pl.DataFrame], figure: Figure) -> None:
    axes = figure.add_subplot()
    handles = [_draw_curve(axes, game, rows) for game, rows in games.items()]
    points = pl.concat(games.values())
    published = [
        (cells, PUBLISHED_RATES[game, cells].percent)
        for game, cells in points.select("game", "cells").rows()
        if (game, cells) in PUBLISHED_RATES
    ]
    if published:
        label = f"Published by {AUTHORS}"
        handles += axes.plot(*zip(*published, strict=True), **PUBLISHED_MARK, label=label)
    _label_points(axes, points)
    fewest, most = min(points["cells"]), max(points["cells"])
    axes.set(xlim=(fewest - 0.5, most + 0.5), xticks=range(fewest, most + 1), xlabel="Free cells")
    axes.set(ylim=(-11, 110), yticks=range(0, 101, 25), ylabel="Winnable deals (%)")
    axes.grid(axis="y")
    add_legend(figure, handles)


def _draw_curve(axes: Axes, game: Game, rows: pl.DataFrame) -> Line2D:
    colour, marker = COLOURS[game], MARKERS[game]
    [curve] = axes.plot(
        rows["cells"],
        100 * rows["solvable_rate"],
        color=colour,
        marker=marker,
        ms=8,
        label=game.label,
    )
    axes.vlines(rows["cells"], 100 * rows["ci_low"], 100 * rows["ci_high"], color=colour)
    hollow = rows.filter("from_grades")
    axes.plot(
        hollow["cells"], 100 * hollow["solvable_rate"], marker, color=colour, mfc="white", ms=8
    )
    return curve


def _label_points(axes: Axes, points: pl.DataFrame) -> None:
    """The higher point of a cell count is labelled above its interval, and the lower one below."""
    is_higher = pl.col("solvable_rate").rank("ordinal", descending=True).over("cells") == 1
    for row in points.with_columns(above=is_higher).to_dicts():
        side = 1 if row["above"] else -1
        axes.annotate(
            percent(row["solvable_rate"]),
            (row["cells"], 100 * row["ci_high" if row["above"] else "ci_low"]),
            xytext=(-7 * side, 7 * side),
            textcoords="offset points",
            ha="center",
            va="bottom" if row["above"] else "top",
            size=8,
            color=COLOURS[row["game"]],
            bbox={"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 0.5},
        )
