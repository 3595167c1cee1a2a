"""What the sections share: the reference results, fc-solve's times, and the stores."""

import shutil
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from statistics import fmean

import polars as pl
from benchmarks import peer
from benchmarks.measure import DEALS, Cost, measure, warm_up_every_effort
from fitting.agreement import read_deals

from toolkit import Status, Store
from toolkit.analysis.estimates import Interval
from toolkit.analysis.stats import verdict_record

LAST_DEAL = 32000
# fc-solve's memory keeps growing in Baker's Game, so it is timed on this many deals and scaled up.
PEER_BAKERS_DEALS = 2000
QUICK, OPTIMAL = ("--effort", "quick"), ("--effort", "optimal")


def show(label: str, figure: str) -> None:
    print(f"  {label:<34}{figure}", flush=True)


def rate_of(rows: pl.DataFrame) -> tuple[Interval, str]:
    """The interval of the winnable rate, and the rate in words."""
    rate = verdict_record(**{status: int((rows["status"] == status).sum()) for status in Status})
    low, high = interval = Interval(rate["ci_low"], rate["ci_high"])
    text = f"{rate['solvable_rate']:.3%} ({low:.3%} to {high:.3%}), {rate['unknown']} unknown"
    return interval, text


@dataclass
class Bench:
    reference: Path
    folder: Path
    release: Path | None = None
    wrong: list[str] = field(default_factory=list)

    @property
    def released(self) -> tuple[str, ...]:
        """The command `deals` of the release."""
        return "env", f"--chdir={self.release}", f"PYTHONPATH={self.release}", *DEALS

    @cached_property
    def peer_freecell(self) -> float:
        """CPU seconds for the verdicts of 1 to LAST_DEAL."""
        seconds = peer.time_range(LAST_DEAL, "-l", "cm")
        show("fc-solve, FreeCell", f"{seconds:.1f} s")
        return seconds

    @cached_property
    def peer_bakers(self) -> float:
        timed = peer.time_range(PEER_BAKERS_DEALS, "-g", "bakers_game", *peer.ALL_MOVES)
        seconds = timed * LAST_DEAL / PEER_BAKERS_DEALS
        show("fc-solve, Baker's Game", f"{seconds:.0f} s ({timed:.1f} s for 1-{PEER_BAKERS_DEALS})")
        return seconds

    def peer_slowdown_in_pairs(self) -> float:
        """How much more CPU time fc-solve takes beside a copy of itself. Virtual cores often share
        a real one, and then any two busy processes are slowed like this."""
        alone = self.peer_freecell
        with ThreadPoolExecutor(2) as threads:
            pair = threads.map(lambda _: peer.time_range(LAST_DEAL, "-l", "cm"), range(2))
        return fmean(pair) / alone

    def solve(self, store: str, *words: str | int | Path, fresh: bool = True) -> Cost:
        """Time `solve-range`, with the engine compiled already."""
        warm_up_every_effort("solve")
        if fresh:
            self.emptied(store)
        return self.run(store, "solve-range", *words)

    def par(self, store: str, *words: str | int | Path, fresh: bool = True) -> Cost:
        """Likewise for `par`."""
        warm_up_every_effort("par")
        if fresh:
            self.emptied(store)
        return self.run(store, "par", *words)

    def emptied(self, name: str) -> Path:
        shutil.rmtree(self.folder / name, ignore_errors=True)
        return self.folder / name

    def listing(self, deals: Iterable[int]) -> tuple[str, Path]:
        """The option that takes just these deals, until the next call."""
        file = self.folder / "deals.txt"
        file.write_text("".join(f"{deal}\n" for deal in deals))
        return "--deals", file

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
