"""One pass over a selection that boils its rows down to counts."""

from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Self

import polars as pl

from toolkit.analysis.selection import IS_GRADED, Selection
from toolkit.batch.blocks import Block
from toolkit.batch.precedence import EFFORT_RANK, IS_SOLVED
from toolkit.game.games import DEFAULT_GAMES, Game

MIXED = "mixed"

_ALIKE = ["game", "cells", "status", "effort", "optimal", "moves", "min_cells"]
_COLUMNS = [*_ALIKE, "deal", "player_moves", "lower_bound", "difficulty", "model"]


@dataclass(frozen=True)
class Tally:
    """`outcomes` counts the deals of each game, and `pairs` the deals that both games have: a row
    stands for as many as its `deals` column says. `difficulties` has a row for each deal that is
    graded in both games. The last two are None if the games share no deal.
    """

    outcomes: pl.DataFrame
    pairs: pl.DataFrame | None
    difficulties: pl.DataFrame | None

    @classmethod
    def of(cls, selection: Selection) -> Self:
        outcomes, pairs, difficulties = [], [], []
        for _, blocks in groupby(sorted(selection.blocks, key=_stretch), key=_stretch):
            rows = {block.game: _read(selection, block) for block in blocks}
            outcomes += [_count_outcomes(frame) for frame in rows.values()]
            if len(rows) == len(DEFAULT_GAMES) and (common := _side_by_side(rows)).height:
                pairs.append(_count_pairs(common))
                difficulties.append(
                    common.select("cells", "freecell_difficulty", "bakers_difficulty").drop_nulls()
                )
        if not pairs:
            return cls(pl.concat(outcomes), None, None)
        return cls(pl.concat(outcomes), pl.concat(pairs), pl.concat(difficulties))

    @cached_property
    def solved(self) -> pl.DataFrame:
        """The outcomes that have moves, under the effort that they count for."""
        return self.outcomes.filter(IS_SOLVED).with_columns(_EFFECTIVE_EFFORT.over("game", "cells"))


# A higher effort skips the rows that are proved optimal, so they keep the name of a lower one.
# Where only such rows are left of an effort, nothing is blended by counting them with the highest.
_EFFECTIVE_EFFORT = (
    pl.when(pl.col("effort").is_in(pl.col("effort").filter(~pl.col("optimal")).implode()))
    .then("effort")
    .otherwise(pl.col("effort").sort_by(EFFORT_RANK).last())
)


def effort_label(solved: pl.DataFrame) -> str | None:
    """The one effort behind some solved rows of a game, or `mixed`; None if there are no rows."""
    if solved.is_empty():
        return None
    efforts = solved.select(_EFFECTIVE_EFFORT).to_series().unique()
    return str(efforts.item()) if efforts.len() == 1 else MIXED


def _stretch(block: Block) -> tuple[int, int]:
    return block.cells, block.index


def _read(selection: Selection, block: Block) -> pl.DataFrame:
    current = pl.when(IS_GRADED).then(pl.col("difficulty", "min_cells"))
    return selection.rows(block, _COLUMNS).with_columns(current)


def _count_outcomes(rows: pl.DataFrame) -> pl.DataFrame:
    return rows.group_by(_ALIKE, maintain_order=True).agg(
        deals=pl.len().cast(pl.Int64),
        first_deal=pl.min("deal"),
        last_deal=pl.max("deal"),
        bound_gap_sum=(pl.col("moves") - pl.col("lower_bound")).cast(pl.Int64).sum(),
        player_moves_sum=pl.col("player_moves").cast(pl.Int64).sum(),
        graded=pl.count("difficulty").cast(pl.Int64),
        difficulty_sum=pl.sum("difficulty"),
    )


def _side_by_side(rows: dict[Game, pl.DataFrame]) -> pl.DataFrame:
    compared = pl.col("status", "effort", "optimal", "moves", "difficulty")
    freecell, bakers = (
        rows[game].select("cells", "deal", compared.name.prefix(f"{game}_"))
        for game in DEFAULT_GAMES
    )
    return freecell.join(bakers, on=["cells", "deal"], maintain_order="left")


def _count_pairs(common: pl.DataFrame) -> pl.DataFrame:
    return common.group_by(
        "cells",
        pl.selectors.ends_with("_status", "_effort", "_optimal"),
        difference=pl.col("bakers_moves") - pl.col("freecell_moves"),
        maintain_order=True,
    ).agg(deals=pl.len().cast(pl.Int64))
