"""The data behind the figures and the report."""

from collections import Counter
from dataclasses import replace
from functools import cached_property

import polars as pl

from toolkit.analysis.paired import paired_comparison
from toolkit.analysis.selection import GAME_ORDER, Selection
from toolkit.analysis.stats import moves_by_effort, summary, verdict_record
from toolkit.analysis.tally import Tally
from toolkit.analysis.text_tables import Record
from toolkit.analysis.tiers import tier_list, tier_summary
from toolkit.game.games import DEFAULT_CELLS, Game

_RATE_COLUMNS = ["game", "cells", *verdict_record(1, 0, 0)]


def featured(selection: Selection) -> Selection:
    """Narrowed to the one cell count that figures show: four if held, else the best covered."""
    blocks = Counter(block.cells for block in selection.blocks)
    cells = max(blocks, key=lambda n: (n == DEFAULT_CELLS, blocks[n], -abs(n - DEFAULT_CELLS), -n))
    return replace(selection, cells=[cells])


class Study:
    """`summary`, `by_effort`, `paired` and `rates` cover every selected cell count; all else is
    about `cells` alone. Grades are taken as they are: nothing is computed or written."""

    def __init__(self, selection: Selection) -> None:
        self.selection = selection
        self.featured = featured(selection)
        [self.cells] = self.featured.cells
        self.tally = Tally.of(selection)
        self.summary = summary(self.tally)
        self.by_effort = moves_by_effort(self.tally)
        self.paired = paired_comparison(self.tally)

    @cached_property
    def records(self) -> dict[Game, Record]:
        """Each game's record in `summary`."""
        return {Game(row["game"]): row for row in self.summary.filter(cells=self.cells).to_dicts()}

    @cached_property
    def graded(self) -> pl.DataFrame:
        return tier_list(self.featured)

    @cached_property
    def tiers(self) -> pl.DataFrame:
        return tier_summary(self.graded)

    @cached_property
    def rates(self) -> pl.DataFrame:
        """The winnable rate of each game and cell count, from whichever source has more deals:
        solving with that many cells, or (`from_grades`) the fewest cells that win each deal."""
        solved = self.summary.select(*_RATE_COLUMNS, from_grades=False)
        implied = [rate for game in self.records for rate in self._rates_from_grades(game)]
        return (
            pl.concat([solved, pl.DataFrame(implied, solved.schema)])
            .sort(GAME_ORDER, "cells", -pl.col("deals"), "from_grades")
            .unique(["game", "cells"], keep="first", maintain_order=True)
        )

    def _rates_from_grades(self, game: Game) -> list[Record]:
        record = self.records[game]
        solved = self.tally.solved.filter(game=game.value, cells=self.cells)
        # If some winnable deals had no grade, the lost ones would weigh too much.
        if record["graded"] < record["solved"] or not solved["min_cells"].count():
            return []
        needed = pl.col("min_cells")
        unknown = record["unknown"] + solved.filter(needed.is_null())["deals"].sum()
        rates = []
        for cells in range(self.cells):
            wins = int(solved.filter(needed <= cells)["deals"].sum())
            verdicts = verdict_record(wins, record["deals"] - wins - unknown, unknown)
            rates.append({"game": game.value, "cells": cells, **verdicts, "from_grades": True})
        return rates
