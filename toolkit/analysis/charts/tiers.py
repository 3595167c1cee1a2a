"""What sets the tiers apart: a panel for each measure."""

from functools import partial
from typing import Any, NamedTuple

import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from toolkit.analysis.charts.chart import (
    COLOURS,
    FEW_GAMES,
    MUTED,
    Chart,
    NothingToDraw,
    add_legend,
    by_game,
    is_phone_width,
    require_grades,
    sample_note,
)
from toolkit.analysis.number_text import percent
from toolkit.analysis.study import Study
from toolkit.analysis.views import PAR_MEANING, length_notes
from toolkit.game.games import Game
from toolkit.results import Tier
from toolkit.wording import listed


class Measure(NamedTuple):
    label: str
    value: pl.Expr
    digits: str


_MEASURES = [
    Measure("Share of deals (%)", 100 * pl.col("share"), "{:.0f}"),
    Measure("Simulated win rate (%)", 100 * pl.col("win_rate_mean"), "{:.1f}"),
    Measure("Mean cells needed", pl.col("min_cells_mean"), "{:.1f}"),
]
_MOVES = Measure("Mean moves", pl.col("moves_mean"), "{:.0f}")
_PAR = Measure("Mean par", pl.col("par_mean"), "{:.0f}")
_BAR_WIDTH = 0.42
_TIER_MARKS: dict[str, dict[str, Any]] = {
    Tier.EASY: {"marker": "o", "mfc": "white", "ms": 7},
    Tier.MEDIUM: {"marker": "|", "mew": 1.8, "ms": 9},
    Tier.HARD: {"marker": "o", "ms": 4},
}


def build(study: Study) -> Chart:
    require_grades(study)
    tiers = study.tiers.drop_nulls("tier")
    if not (games := by_game(tiers)):
        raise NothingToDraw("no game here has tier limits")
    sizes = {game: int(rows["deals"].sum()) for game, rows in games.items()}
    notes = [
        sample_note(sizes, "Graded winnable deals", study.cells),
        "Tiers are set within each game.",
    ]
    if tiers.height < study.tiers.height:
        notes.append("Games without tier limits are left out.")
    if (tiers["pars"] == tiers["deals"]).all():
        measures, notes = [*_MEASURES, _PAR], [*notes, PAR_MEANING]
    else:
        measures = [*_MEASURES, _MOVES] if tiers["moves_mean"].count() else _MEASURES
        notes += length_notes(tiers)
    if len(games) <= FEW_GAMES:
        rates = "; ".join(_win_rates(game, rows) for game, rows in games.items())
        draw, height = _draw, 4.5
    else:
        most, *_, least = (
            f"{percent(row['win_rate_mean'])} of {row['tier']} {Game(row['game']).label} deals"
            for row in tiers.sort("win_rate_mean", descending=True, maintain_order=True).to_dicts()
        )
        rates = f"from {most} to {least}"
        draw, height = _draw_many, 1.7 + 0.42 * len(games)
    title = f"The simulated player wins {rates}"
    return Chart(title, " ".join(notes), partial(draw, games, measures), height)


def _win_rates(game: Game, rows: pl.DataFrame) -> str:
    ends = rows.gather_every(max(rows.height - 1, 1)).select("win_rate_mean", "tier").rows()
    return f"{listed(f'{percent(rate)} of {tier}' for rate, tier in ends)} {game.label} deals"


def _panels(figure: Figure, measures: list[Measure]) -> list[tuple[Axes, Measure]]:
    return [(figure.add_subplot(2, 2, place), each) for place, each in enumerate(measures, 1)]


def _draw(games: dict[Game, pl.DataFrame], measures: list[Measure], figure: Figure) -> None:
    tiers = list(Tier)
    for axes, (label, value, digits) in _panels(figure, measures):
        for index, (game, rows) in enumerate(games.items()):
            known = rows.select("tier", value=value).drop_nulls()
            offset = (index - (len(games) - 1) / 2) * _BAR_WIDTH
            places = [tiers.index(tier) + offset for tier in known["tier"]]
            bars = axes.bar(places, known["value"], _BAR_WIDTH * 0.94, color=COLOURS[game])
            axes.bar_label(bars, fmt=digits, padding=2, size=6 if is_phone_width(figure) else 8)
        axes.margins(y=0.14)
        axes.set_xticks(range(len(tiers)), tiers, size=7 if is_phone_width(figure) else None)
        axes.set(xlim=(-0.6, len(tiers) - 0.4), ylim=0, xlabel="Tier", ylabel=label)
    add_legend(figure, [Patch(color=COLOURS[game], label=game.label) for game in games])


def _draw_many(games: dict[Game, pl.DataFrame], measures: list[Measure], figure: Figure) -> None:
    size = 7 if is_phone_width(figure) else 8
    for index, (axes, (label, value, _)) in enumerate(_panels(figure, measures)):
        for place, (game, rows) in enumerate(games.items()):
            for tier, amount in rows.select("tier", value).drop_nulls().rows():
                axes.plot(amount, place, color=COLOURS[game], clip_on=False, **_TIER_MARKS[tier])
        axes.set_yticks(range(len(games)), [game.label for game in games])
        axes.tick_params(labelsize=size, labelleft=index % 2 == 0, left=False)
        axes.set_xlabel(label, size=size)
        axes.set(xlim=(0, axes.get_xlim()[1] * 1.05), ylim=(len(games) - 0.5, -0.5))
        axes.grid(axis="y")
    marks = _TIER_MARKS.items()
    add_legend(figure, [Line2D([], [], ls="", color=MUTED, label=t, **mark) for t, mark in marks])
