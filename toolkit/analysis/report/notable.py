"""Single deals worth a look: the hardest, the easiest, the longest and the unsolvable."""

from dataclasses import dataclass
from typing import Self

import polars as pl

from toolkit.analysis.selection import IS_GRADED
from toolkit.analysis.study import Study
from toolkit.analysis.tiers import TELLING_LENGTHS, easiest, hardest, listed_columns, name_column
from toolkit.batch.schema import IS_UNSOLVABLE
from toolkit.game.games import Game

RANKED_DEALS = 5  # of each game, or fewer to keep a table near the next limit
RANKED_ROWS = 18
UNSOLVABLE_DEALS = 40

_GRADE = ["tier", "difficulty", "win_rate", "min_cells"]


@dataclass(frozen=True)
class NotableDeals:
    """For each game, the top few of each kind, and its first unsolvable deals."""

    hardest: pl.DataFrame
    easiest: pl.DataFrame
    longest: pl.DataFrame
    unsolvable: dict[Game, list[int | str]]

    @classmethod
    def of(cls, study: Study) -> Self:
        count = max(1, min(RANKED_DEALS, RANKED_ROWS // len(study.records)))
        longest = []
        unsolvable: dict[Game, list[int | str]] = {game: [] for game in study.records}
        columns = [*listed_columns(study.selection), "status"]
        for block in study.blocks:
            rows = study.selection.rows(block, columns)
            longest.append(_longest(rows.with_columns(TELLING_LENGTHS).drop_nulls("moves"), count))
            listed, lost = unsolvable[block.game], rows.filter(IS_UNSOLVABLE)[name_column(rows)]
            listed.extend(lost.head(UNSOLVABLE_DEALS - len(listed)))
        return cls(
            hardest(study.graded, count),
            easiest(study.graded, count),
            _longest(pl.concat(longest), count).with_columns(
                pl.when(IS_GRADED).then(pl.col(_GRADE))
            ),
            unsolvable,
        )


def _longest(solved: pl.DataFrame, count: int) -> pl.DataFrame:
    ranked = solved.sort("moves", "deal", descending=[True, False])
    return ranked.group_by("game", maintain_order=True).head(count)
