"""The tasks that make rows. Workers import this module, so it must never load polars."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, TypeAlias

from toolkit import grading, solving
from toolkit.game.games import Game
from toolkit.results import Columns, Effort, Limits, Status

# The new rows of each table, by the table's name.
Rows: TypeAlias = dict[str, Columns]


@dataclass(frozen=True, slots=True)
class Solve:
    game: Game
    cells: int
    effort: Effort
    limits: Limits

    def __call__(self, deals: Sequence[int]) -> Rows:
        results = solving.solve_deals(deals, self.game, self.cells, self.effort, self.limits)
        return {"solutions": results}


@dataclass(frozen=True, slots=True)
class GradeSolved:
    game: Game
    cells: int

    def __call__(self, deals: Sequence[int]) -> Rows:
        return {"grades": grading.grade_deals(deals, self.game, self.cells)}


@dataclass(frozen=True, slots=True)
class SolveAndGrade:
    """For deals without a verdict. Storing one tells the next run which need no grade."""

    effort: ClassVar = Effort.QUICK
    limits: ClassVar = Limits()

    game: Game
    cells: int

    def __call__(self, deals: Sequence[int]) -> Rows:
        rows = Solve(self.game, self.cells, self.effort, self.limits)(deals)
        verdicts = zip(rows["solutions"]["deal"], rows["solutions"]["status"], strict=True)
        winnable = [deal for deal, status in verdicts if status == Status.SOLVED]
        return rows | GradeSolved(self.game, self.cells)(winnable) if winnable else rows
