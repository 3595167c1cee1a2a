"""Solving and grading ranges of deals into a store.

Workers import the caller's main module, so a script needs `if __name__ == "__main__":`.
"""

from collections.abc import Collection

from toolkit.batch.blocks import Block, blocks_covering, check_unbroken
from toolkit.batch.pending import to_grade, to_solve
from toolkit.batch.runner import Plan, Run, count_planned, planned_work, run_into_store
from toolkit.batch.schema import Table
from toolkit.batch.store import Store
from toolkit.batch.tasks import GradeSolved, Solve, SolveAndGrade
from toolkit.batch.workers.cluster import Cluster
from toolkit.batch.workers.driver import Work, Workers
from toolkit.batch.workers.pool import Pool
from toolkit.game.games import DEFAULT_CELLS, DEFAULT_GAMES, Game, check_cells
from toolkit.game.numbering import check_range
from toolkit.results import DEFAULT_LIMITS, Effort, Limits


def solve_range(
    store: Store,
    deals: range,
    games: Collection[Game] = DEFAULT_GAMES,
    cells: Collection[int] = (DEFAULT_CELLS,),
    *,
    effort: Effort = Effort.SHORT,
    limits: Limits = DEFAULT_LIMITS,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Run:
    """Solve the deals that the store lacks, or that this effort or these limits could improve."""

    def plan(block: Block) -> list[Work]:
        task = Solve(block.game, block.cells, Effort(effort), limits)
        return [(task, to_solve(store, block, deals, task.effort, limits))]

    return _run_range(store, deals, games, cells, plan, "Solving", jobs, scheduler)


def grade_range(
    store: Store,
    deals: range,
    games: Collection[Game] = DEFAULT_GAMES,
    cells: Collection[int] = (DEFAULT_CELLS,),
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> Run:
    """Grade the winnable deals that lack a current grade, finding any verdict that is missing."""

    def plan(block: Block) -> list[Work]:
        both = SolveAndGrade(block.game, block.cells)
        return [
            (GradeSolved(block.game, block.cells), to_grade(store, block, deals)),
            (both, to_solve(store, block, deals, both.effort, both.limits)),
        ]

    return _run_range(store, deals, games, cells, plan, "Grading", jobs, scheduler)


def grade_missing(
    store: Store,
    games: Collection[Game] = (),
    cells: Collection[int] = (),
    deals: range | None = None,
    jobs: int | None = None,
) -> None:
    """Grade the store's solved deals that lack a current grade, with a progress bar."""

    def plan(block: Block) -> list[Work]:
        return [(GradeSolved(block.game, block.cells), to_grade(store, block, deals))]

    store.check()
    counts = count_planned(store.blocks(Table.SOLUTIONS, games, cells, deals), plan)
    if total := sum(counts.values()):  # otherwise a read-only store will do
        store.prepare()
        work = planned_work((block for block, count in counts.items() if count), plan)
        run_into_store(store, work, Pool(jobs), "Grading", total).raise_casualties()


def _run_range(
    store: Store,
    deals: range,
    games: Collection[Game],
    cells: Collection[int],
    plan: Plan,
    label: str,
    jobs: int | None,
    scheduler: str | None,
) -> Run:
    check_unbroken(deals)
    check_range(deals.start, deals.stop - 1)
    games = [Game(game) for game in dict.fromkeys(games or DEFAULT_GAMES)]
    cells = [check_cells(count) for count in dict.fromkeys(cells or [DEFAULT_CELLS])]
    store.prepare()
    # Only stored blocks are counted one by one, so that the widest range starts at once.
    counts = count_planned(store.blocks(Table.SOLUTIONS, games, cells, deals), plan)
    skipped = sum(len(block.overlap(deals)) - count for block, count in counts.items())
    total = len(deals) * len(games) * len(cells) - skipped
    blocks = (block for block in blocks_covering(deals, games, cells) if counts.get(block) != 0)
    workers: Workers = Pool(jobs) if scheduler is None else Cluster(scheduler)
    return run_into_store(store, planned_work(blocks, plan), workers, label, total)
