"""What sets the tiers apart: a panel for each measure."""

from functools import partial

import polars as pl
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from toolkit.analysis.charts.chart import (
    COLOURS,
    Chart,
    add_legend,
    is_narrow,
    require_grades,
    sample_note,
)
from toolkit.analysis.number_text import percent
from toolkit.analysis.study import Study
from toolkit.game.games import Game
from toolkit.results import Tier
from toolkit.wording import listed

# Each panel's label, value and the format of its numbers.
_PANELS = [
    ("Share of deals (%)", 100 * pl.col("share"), "{:.0f}"),
    ("Simulated win rate (%)", 100 * pl.col("win_rate_mean"), "{:.1f}"),
    ("Mean cells needed", pl.col("min_cells_mean"), "{:.1f}"),
    ("Mean moves", pl.col("moves_mean"), "{:.0f}"),
]
_BAR_WIDTH = 0.42


def build(study: Study) -> Chart:
    require_grades(study)
    games = {
        Game(game): rows for (game,), rows in study.tiers.group_by("game", maintain_order=True)
    }
    sizes = {game: int(rows["deals"].sum()) for game, rows in games.items()}
    efforts = listed(f"{rows['effort'][0]} in {game.label}" for game, rows in games.items())
    note = sample_note(sizes, "Graded winnable deals", study.cells)
    note += f" Tiers are set within each game. The effort behind the moves is {efforts}."
    rates = "; ".join(_win_rates(game, rows) for game, rows in games.items())
    return Chart(f"The simulated player wins {rates}", note, partial(_draw, games), height=4.5)


def _win_rates(game: Game, rows: pl.DataFrame) -> str:
    ends = rows.gather_every(max(rows.height - 1, 1)).select("win_rate_mean", "tier").rows()
    return f"{listed(f'{percent(rate)} of {tier}' for rate, tier in ends)} {game.label} deals"


def _draw(games: dict[Game, pl.DataFrame], figure: Figure) -> None:
    tiers = list(Tier)
    for axes, (label, value, digits) in zip(figure.subplots(2, 2).flat, _PANELS, strict=True):
        for index, (game, rows) in enumerate(games.items()):
            known = rows.select("tier", value=value).drop_nulls()
            offset = (index - (len(games) - 1) / 2) * _BAR_WIDTH
            places = [tiers.index(tier) + offset for tier in known["tier"]]
            bars = axes.bar(places, known["value"], _BAR_WIDTH * 0.94, color=COLOURS[game])
            axes.bar_label(bars, fmt=digits, padding=2, size=6 if is_narrow(figure) else 8)
        axes.margins(y=0.14)
        axes.set_xticks(range(len(tiers)), tiers, size=7 if is_narrow(figure) else None)
        axes.set(xlim=(-0.6, len(tiers) - 0.4), ylim=0, xlabel="Tier", ylabel=label)
    add_legend(figure, [Patch(color=COLOURS[game], label=game.label) for game in games])
