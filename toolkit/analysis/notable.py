"""Single deals worth a look: the hardest, the easiest, the longest and the unsolvable."""

from dataclasses import dataclass
from typing import Self

import polars as pl

from toolkit.analysis.selection import IS_GRADED
from toolkit.analysis.study import Study
from toolkit.analysis.tiers import easiest, hardest
from toolkit.batch.precedence import IS_SOLVED, IS_UNSOLVABLE
from toolkit.game.games import Game

RANKED_DEALS = 5
UNSOLVABLE_DEALS = 40

_GRADE = ["tier", "difficulty", "win_rate", "min_cells"]


@dataclass(frozen=True)
class NotableDeals:
    """For each game, the top few of each kind, and its first unsolvable deals."""

    hardest: pl.DataFrame
    easiest: pl.DataFrame
    longest: pl.DataFrame
    unsolvable: dict[Game, list[int]]

    @classmethod
    def of(cls, study: Study) -> Self:
        longest = []
        unsolvable: dict[Game, list[int]] = {game: [] for game in study.records}
        columns = ["game", "cells", "deal", "status", "moves", *_GRADE, "model"]
        for block in study.featured.blocks:
            rows = study.featured.rows(block, columns)
            longest.append(_longest(rows.filter(IS_SOLVED)))
            listed = unsolvable.get(block.game, [])
            listed.extend(rows.filter(IS_UNSOLVABLE)["deal"].head(UNSOLVABLE_DEALS - len(listed)))
        return cls(
            hardest(study.graded, RANKED_DEALS),
            easiest(study.graded, RANKED_DEALS),
            _longest(pl.concat(longest)).with_columns(pl.when(IS_GRADED).then(pl.col(_GRADE))),
            unsolvable,
        )


def _longest(solved: pl.DataFrame) -> pl.DataFrame:
    ranked = solved.sort("moves", "deal", descending=[True, False])
    return ranked.group_by("game", maintain_order=True).head(RANKED_DEALS)
