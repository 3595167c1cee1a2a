"""What the sections share: the reference results, fc-solve's times, and the stores."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from statistics import fmean

import polars as pl
from benchmarks.measure import DEALS, Cost, measure
from fitting.agreement import read_deals

from toolkit import Store

PEER = "freecell-solver-range-parallel-solve"
LAST_DEAL = 32000
# fc-solve's memory keeps growing in Baker's Game, so it is timed on this many deals and scaled up.
PEER_BAKERS_DEALS = 2000
PEER_KILOBYTES = 6_000_000


def show(label: str, figure: str) -> None:
    print(f"  {label:<34}{figure}", flush=True)


@dataclass
class Bench:
    reference: Path
    folder: Path
    wrong: list[str] = field(default_factory=list)

    @cached_property
    def peer_freecell(self) -> float:
        """CPU seconds for the verdicts of 1 to LAST_DEAL."""
        seconds = _time_peer(LAST_DEAL, "-l", "cm")
        show("fc-solve, FreeCell", f"{seconds:.1f} s")
        return seconds

    @cached_property
    def peer_bakers(self) -> float:
        timed = _time_peer(PEER_BAKERS_DEALS, "-g", "bakers_game", "-to", "01ABCDE")
        seconds = timed * LAST_DEAL / PEER_BAKERS_DEALS
        show("fc-solve, Baker's Game", f"{seconds:.0f} s ({timed:.1f} s for 1-{PEER_BAKERS_DEALS})")
        return seconds

    def peer_slowdown_in_pairs(self) -> float:
        """How much more CPU time fc-solve takes beside a copy of itself. Virtual cores often share
        a real one, and then any two busy processes are slowed like this."""
        alone = self.peer_freecell
        with ThreadPoolExecutor(2) as threads:
            pair = threads.map(lambda _: _time_peer(LAST_DEAL, "-l", "cm"), range(2))
        return fmean(pair) / alone

    def solve(self, store: str, *words: str | int, fresh: bool = True) -> Cost:
        """Time `solve-range`, with the engine compiled already."""
        measure(*DEALS, "solve", 1)
        if fresh:
            shutil.rmtree(self.folder / store, ignore_errors=True)
        return self.run(store, "solve-range", *words)

    def run(self, store: str, *words: str | int | Path) -> Cost:
        return measure(*DEALS, *words, "--store", self.folder / store)

    def store(self, name: str) -> Store:
        return Store(self.folder / name)

    def rows(self, store: str, game: str) -> pl.DataFrame:
        rows = self.store(store).solutions().filter(game=game).drop("solution")
        return rows.sort("cells", "deal").collect()

    def table(self, name: str) -> pl.DataFrame:
        return pl.read_csv(self.reference / f"{name}.csv")

    def check(self, label: str, right: bool, figure: str) -> None:
        show(label, figure if right else f"WRONG: {figure}")
        self.wrong += [] if right else [label]

    def check_verdicts(self, store: str, game: str) -> None:
        rows = self.rows(store, game)
        listed, last = read_deals(self.reference / f"{game}-unsolvable.txt"), rows["deal"].max()
        known = [deal for deal in listed if deal <= last]
        found = rows.filter(status="unsolvable")["deal"].to_list()
        unknown = rows.filter(status="unknown").height
        figure = f"{len(found)} unsolvable (reference {len(known)}), {unknown} unknown"
        self.check(f"{game}, verdicts", found == sorted(known) and not unknown, figure)


def _time_peer(last: int, *options: str) -> float:
    limited = "sh", "-c", f'ulimit -v {PEER_KILOBYTES} && exec "$@"', "sh"
    return measure(*limited, PEER, 1, last, 1000, *options).cpu_seconds
