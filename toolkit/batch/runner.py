"""Running a job over a range: planning block by block, showing progress, and storing the rows."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from tqdm import tqdm

from toolkit.batch.blocks import Block, deal_name
from toolkit.batch.recorder import Recorder
from toolkit.batch.store import Store
from toolkit.batch.workers.driver import Done, Work, Workers, drive
from toolkit.errors import DealsError

# What a block still needs, going by the store.
Plan: TypeAlias = Callable[[Block], list[Work]]

_NAMED_CASUALTIES = 10


@dataclass(slots=True)
class Run:
    """How many deals were worked on, and those given up because they kept killing workers."""

    finished: int = 0
    casualties: list[str] = field(default_factory=list)

    def raise_casualties(self) -> None:
        if not self.casualties:
            return
        names = self.casualties[:_NAMED_CASUALTIES]
        if len(self.casualties) > len(names):
            names.append(f"{len(self.casualties) - len(names):,} more")
        raise DealsError(
            f"gave up on {', '.join(names)}, whose workers kept dying; the rest are done. "
            "If memory ran out, try again with fewer --jobs or a lower --max-memory"
        )


def progress_bar(label: str, total: int) -> "tqdm[Any]":
    """On standard error, if that is a terminal."""
    return tqdm(
        desc=label,
        total=total,
        unit=" deals",
        disable=None if total else True,
        delay=0.1,  # drawn by its first update, so below any notice of compilation
        miniters=0,  # an update by nothing keeps its clock running
        smoothing=0,  # games take turns, at very different rates
    )


def count_planned(blocks: Iterable[Block], plan: Plan) -> Mapping[Block, int]:
    return {block: sum(len(deals) for _, deals in plan(block)) for block in blocks}


def planned_work(blocks: Iterable[Block], plan: Plan) -> Iterator[Work]:
    """Each block is planned as its turn comes, to skip what another run has done meanwhile."""
    for block in blocks:
        yield from plan(block)


def run_into_store(
    store: Store, work: Iterable[Work], workers: Workers, label: str, total: int
) -> Run:
    """Run tasks that return rows. However the run ends, the finished ones are stored."""
    run = Run()
    with closing(Recorder(store)) as recorder, closing(workers), progress_bar(label, total) as bar:
        for reports in drive(work, workers):
            for batch, outcome in reports:
                if isinstance(outcome, Done):
                    recorder.add(outcome.result)
                    run.finished += len(batch.items)
                else:
                    run.casualties.append(name := _deal_name(batch.task, batch.items[0]))
                    bar.write(f"Skipping {name}: its workers keep dying.", file=sys.stderr)
            bar.update(sum(len(batch.items) for batch, _ in reports))
            recorder.save_if_due()
    return run


def _deal_name(task: Any, deal: int) -> str:
    return deal_name(task.game, task.cells, deal)
