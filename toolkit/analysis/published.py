"""Winnable rates that others measured on random deals. They are only ever shown beside ours."""

from typing import Any, NamedTuple

import polars as pl

from toolkit.analysis.estimates import Interval
from toolkit.game.games import Game

AUTHORS = "Blake and Gent"
CITATION = (
    f"{AUTHORS}, “The Winnability of Klondike Solitaire and Many Other Patience Games”, "
    "Journal of Artificial Intelligence Research 85"
)


class PublishedRate(NamedTuple):
    """In percent, as printed. The margin is 0 where we have none to quote."""

    percent: float
    margin: float = 0.0

    @property
    def rate(self) -> float:
        return self.percent / 100

    @property
    def interval(self) -> Interval:
        return Interval((self.percent - self.margin) / 100, (self.percent + self.margin) / 100)

    def __str__(self) -> str:
        return f"{self.percent}%" + (f" ± {self.margin}" if self.margin else "")


PUBLISHED_RATES = {
    (Game.FREECELL, 0): PublishedRate(0.2137),
    (Game.FREECELL, 1): PublishedRate(19.348),
    (Game.FREECELL, 2): PublishedRate(79.544),
    (Game.FREECELL, 3): PublishedRate(99.3583),
    (Game.FREECELL, 4): PublishedRate(99.998881),
    (Game.BAKERS, 4): PublishedRate(75.053, 0.028),
}


def beside_published(rates: pl.DataFrame) -> list[dict[str, Any]]:
    """Our rates, each with the `published` one for its rules, if any, and whether that `agrees`."""
    compared = []
    for row in rates.drop_nulls("solvable_rate").to_dicts():
        published = PUBLISHED_RATES.get((row["game"], row["cells"]))
        agrees = published and published.interval.overlaps(Interval(row["ci_low"], row["ci_high"]))
        compared.append({**row, "published": published, "agrees": agrees})
    return compared
