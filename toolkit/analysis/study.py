"""The data behind the figures and the report."""

from collections import Counter
from functools import cached_property

import polars as pl

from toolkit.analysis.paired import paired_comparison
from toolkit.analysis.published import published_record
from toolkit.analysis.selection import GAME_ORDER, Selection
from toolkit.analysis.stats import moves_by_effort, summary, verdict_record
from toolkit.analysis.tally import Tally
from toolkit.analysis.text_tables import Record
from toolkit.analysis.tiers import tier_list, tier_summary
from toolkit.game.games import Game

_RATE_COLUMNS = ["game", "cells", *verdict_record(1, 0, 0)]
_PUBLISHED_COLUMNS = ["published_rate", "published_margin"]


def featured_cells(selection: Selection) -> dict[Game, int]:
    """The one cell count that figures show of each game: its own if held, else the best covered."""
    featured = {}
    for game in Game:
        blocks = [block for block in selection.blocks if block.game == game]
        if any(block.cells == game.rules.cells for block in blocks):
            featured[game] = game.rules.cells
        elif blocks:
            deals: Counter[int] = Counter()
            for block in sorted(blocks, key=lambda each: abs(each.cells - game.rules.cells)):
                deals[block.cells] += selection.count(block)
            [(featured[game], _)] = deals.most_common(1)
    return featured


class Study:
    """`summary`, `by_effort`, `paired` and `rates` cover every selected cell count; all else is
    about each game's `cells` alone. Grades are taken as they are: nothing is computed or written.
    """

    def __init__(self, selection: Selection) -> None:
        self.selection = selection
        self.cells = featured_cells(selection)
        self.blocks = [block for block in selection.blocks if block.cells == self.cells[block.game]]
        self.tally = Tally.of(selection)
        self.summary = summary(self.tally)
        self.by_effort = moves_by_effort(self.tally)

    def featured(self, rows: pl.DataFrame) -> pl.DataFrame:
        """The rows that have their game's featured number of cells."""
        cells = {game.value: count for game, count in self.cells.items()}
        return rows.filter(pl.col("cells") == pl.col("game").replace_strict(cells, default=None))

    @cached_property
    def paired(self) -> pl.DataFrame:
        return paired_comparison(self.tally)

    @cached_property
    def records(self) -> dict[Game, Record]:
        """Each game's record in `summary`."""
        return {Game(row["game"]): row for row in self.featured(self.summary).to_dicts()}

    @cached_property
    def graded(self) -> pl.DataFrame:
        return tier_list(self.selection, blocks=self.blocks)

    @cached_property
    def tiers(self) -> pl.DataFrame:
        return tier_summary(self.graded)

    @cached_property
    def rates(self) -> pl.DataFrame:
        """The winnable rate of each game and cell count, from whichever source has more deals:
        solving with that many cells, or (`from_grades`) the fewest cells that win each deal."""
        solved = self.summary.select(
            *_RATE_COLUMNS, pl.lit(False).alias("from_grades"), *_PUBLISHED_COLUMNS
        )
        implied = [rate for game in self.records for rate in self._rates_from_grades(game)]
        return (
            pl.concat([solved, pl.DataFrame(implied, solved.schema)])
            .sort(GAME_ORDER, "cells", -pl.col("deals"), "from_grades")
            .unique(["game", "cells"], keep="first", maintain_order=True)
        )

    def _rates_from_grades(self, game: Game) -> list[Record]:
        record = self.records[game]
        solved = self.tally.solved.filter(game=game.value, cells=self.cells[game])
        # If some winnable deals had no grade, the lost ones would weigh too much.
        if record["graded"] < record["solved"] or not solved["min_cells"].count():
            return []
        needed = pl.col("min_cells")
        unknown = record["unknown"] + solved.filter(needed.is_null())["deals"].sum()
        rates = []
        for cells in range(len(game.rules.dealt_cells), self.cells[game]):
            wins = int(solved.filter(needed <= cells)["deals"].sum())
            verdicts = verdict_record(wins, record["deals"] - wins - unknown, unknown)
            rate = {"game": game.value, "cells": cells, **verdicts, "from_grades": True}
            rates.append(rate | published_record(game, cells))
        return rates
