"""Replaying a store's solutions with the plain rules, which share no code with the engine."""

from collections import Counter
from collections.abc import Collection
from contextlib import closing
from dataclasses import dataclass, field

from toolkit.batch.blocks import Block
from toolkit.batch.replay import Claim, Replay
from toolkit.batch.runner import planned_work, progress_bar
from toolkit.batch.schema import Table
from toolkit.batch.store import Store
from toolkit.batch.workers.driver import Done, Work, drive
from toolkit.batch.workers.pool import Pool
from toolkit.errors import DealsError
from toolkit.game.games import Game

LISTED_FAULTS = 20


@dataclass(slots=True)
class Verification:
    """The rows of each status, how many are wrong, and the first few of those with their fault."""

    statuses: Counter[str] = field(default_factory=Counter)
    invalid: int = 0
    faults: list[tuple[Game, int, int, str]] = field(default_factory=list)


def verify_solutions(
    store: Store, games: Collection[Game] = (), cells: Collection[int] = (), jobs: int | None = None
) -> Verification:
    """Check that each solution is legal, wins, and is as long as its row says."""
    found = Verification()
    for block in store.blocks(Table.GRADES, games, cells):
        store.read(Table.GRADES, block)  # raises if a file is damaged
    blocks = store.blocks(Table.SOLUTIONS, games, cells)
    if not blocks:
        raise DealsError(store.no_results(games, cells))
    for block in blocks:
        found.statuses.update(store.read(Table.SOLUTIONS, block, ["deal", "status"])["status"])

    def plan(block: Block) -> list[Work]:
        rows = store.read(Table.SOLUTIONS, block, Claim._fields)
        return [(Replay(block.game, block.cells), list(map(Claim._make, rows.iter_rows())))]

    with (
        closing(Pool(jobs, needs_engine=False)) as pool,
        progress_bar("Replaying", found.statuses.total()) as bar,
    ):
        for reports in drive(planned_work(blocks, plan), pool):
            for batch, outcome in reports:
                if not isinstance(outcome, Done):
                    raise DealsError(f"workers keep dying on deal {batch.items[0].deal}")
                found.invalid += len(outcome.result)
                found.faults = sorted(found.faults + outcome.result)[:LISTED_FAULTS]
                bar.update(len(batch.items))
    return found
