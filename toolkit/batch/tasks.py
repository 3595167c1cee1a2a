"""Jobs, and the tasks that run them on a worker. Workers import this, so it never loads polars."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from toolkit.api import solving
from toolkit.base.values import read_choice, read_flag, read_instance
from toolkit.game.games import Game
from toolkit.game.house_rules import DEFAULT_HOUSE_RULES, HouseRules
from toolkit.model.results import DEFAULT_LIMITS, Columns, Effort, Limits, Status
from toolkit.store.own_deals import Item, number_of, starts_of

# The new rows of each table, by the table's name.
Rows: TypeAlias = dict[str, Columns]


@dataclass(frozen=True, slots=True)
class Job:
    """Which table's rows to compute, and with what settings. It goes from command to worker.

    Rows computed under other house rules than the default are never stored.
    """

    table: Literal["solutions", "grades", "pars"]
    effort: Effort = Effort.SHORT
    limits: Limits = DEFAULT_LIMITS
    redo: bool = False
    house: HouseRules = DEFAULT_HOUSE_RULES

    def __post_init__(self) -> None:
        object.__setattr__(self, "effort", read_choice(self.effort, Effort, "effort"))
        object.__setattr__(self, "redo", read_flag(self.redo, "redo"))
        read_instance(self.limits, Limits, "limits")


@dataclass(frozen=True, slots=True)
class Task:
    """A job in one game. Grades and pars need deals that are winnable, or else `solve_first`."""

    job: Job
    game: Game
    cells: int
    solve_first: bool = False

    def __call__(self, items: Sequence[Item]) -> Rows:
        if not self.solve_first:
            return {self.job.table: self._compute(self.job, items)}
        solutions = self._verdicts(items)
        verdicts = zip(items, solutions["status"], strict=True)
        if winnable := [item for item, status in verdicts if status == Status.SOLVED]:
            return {"solutions": solutions, self.job.table: self._compute(self.job, winnable)}
        return {"solutions": solutions}

    def _verdicts(self, items: Sequence[Item]) -> Columns:
        """Whole rows of `solutions`, unless the house rules have verdicts of their own."""
        job, game, cells = self.job, self.game, self.cells
        if not job.house.can_lose_a_win(game.rules):
            return self._compute(Job("solutions", Effort.QUICK, job.limits), items)
        from toolkit.api.verdicts import statuses

        deals, starts = list(map(number_of, items)), starts_of(items, game, cells)
        return {
            "deal": deals,
            "status": statuses(deals, game, cells, job.limits, starts, job.house),
        }

    def _compute(self, job: Job, items: Sequence[Item]) -> Columns:
        deals, game, cells = list(map(number_of, items)), self.game, self.cells
        effort, limits, starts = job.effort, job.limits, starts_of(items, game, cells)
        if job.table == "solutions":
            return solving.solve_deals(deals, game, cells, effort, limits, starts, keep_solver=True)
        if job.table == "grades":
            from toolkit.api.grading import grade_deals

            return grade_deals(deals, game, cells, starts, keep_solver=True)
        from toolkit.api.pars import par_deals, par_record

        found = par_deals(deals, game, cells, effort, limits, starts, job.house)
        # A deal that the limits left without a par still gets a row, which records the attempt.
        blank = par_record(None, effort, limits) | {"game": str(game), "cells": cells}
        rows = {deal: blank | {"deal": deal} for deal in deals}
        for index, deal in enumerate(found["deal"]):
            rows[deal] |= {name: values[index] for name, values in found.items()}
        return {name: [row[name] for row in rows.values()] for name in blank}
