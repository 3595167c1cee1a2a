"""The effort `quick`: start-up, speed and right answers."""

import polars as pl
from benchmarks.bench import LAST_DEAL, QUICK, Bench, rate_of, show
from benchmarks.measure import DEALS, measure

from toolkit import Game
from toolkit.analysis.published import PUBLISHED_RATES
from toolkit.game.games import DEFAULT_GAMES

MILLION = 1_000_000
# Enough for one worker to take about a minute.
DEALS_FOR_WORKERS = 128_000


def start_up(bench: Bench) -> None:
    print("Start-up, in wall time")
    cache = "env", f"DEALS_CACHE={bench.emptied('cache')}"
    show("first solve, compiling", f"{measure(*cache, *DEALS, 'solve', 1).wall_seconds:.0f} s")
    for command in "grade", "par":
        seconds = measure(*cache, *DEALS, command, 1).wall_seconds
        show(f"first {command}, compiling", f"{seconds:.0f} s")
    for command in "show", "solve", "hint", "grade", "par":
        show(f"deals {command} 1", f"{measure(*cache, *DEALS, command, 1).wall_seconds:.2f} s")
    other = measure(*cache, *DEALS, "solve", 1, "--game", Game.SEAHAVEN)
    show("first solve of another game", f"{other.wall_seconds:.2f} s")


def quick(bench: Bench) -> None:
    print(f"Quick, 1-{LAST_DEAL}")
    for game in DEFAULT_GAMES:
        peer = bench.peer_freecell if game == Game.FREECELL else bench.peer_bakers
        cost = bench.solve("quick", 1, LAST_DEAL, "--game", game, *QUICK)
        ratio = f"{peer / cost.cpu_seconds:.1f} times as fast"
        show(game, f"{cost.cpu_seconds:.1f} s, {ratio}; largest worker {cost.worker_mb:.0f} MB")
        bench.check_verdicts("quick", game)


def workers(bench: Bench) -> None:
    print(f"Workers, Baker's Game at quick, 1-{DEALS_FOR_WORKERS}")
    show("fc-solve beside a copy of itself", f"{bench.peer_slowdown_in_pairs():.2f} times its time")
    job = 1, DEALS_FOR_WORKERS, "--game", Game.BAKERS, *QUICK, "--jobs"
    one, two = (bench.solve("quick", *job, jobs).wall_seconds for jobs in (1, 2))
    show("two workers against one", f"{one / two:.2f} times as fast ({one:.0f} s, {two:.0f} s)")


def few_cells(bench: Bench) -> None:
    print(f"FreeCell with fewer cells, 1-{LAST_DEAL}, against Pringle's table")
    for cells in range(4):
        cost = bench.solve("cells", 1, LAST_DEAL, "--game", Game.FREECELL, "--cells", cells, *QUICK)
        rows = bench.rows("cells", Game.FREECELL).join(bench.table("freecell-min-cells"), on="deal")
        decided = rows.filter(pl.col("status") != "unknown")
        differ = decided.filter((pl.col("status") == "solved") != (pl.col("min_cells") <= cells))
        counts = f"{differ.height} differ, {rows.height - decided.height} unknown"
        figure = f"{counts}; {cost.cpu_seconds:.0f} s, largest worker {cost.worker_mb:.0f} MB"
        bench.check(
            f"{cells} cells", differ.is_empty() and decided.height >= 0.999 * rows.height, figure
        )


def million(bench: Bench) -> None:
    print(f"Quick, 1-{MILLION}")
    cost = bench.solve("million", 1, MILLION, *QUICK)
    show("both games", f"{cost.cpu_seconds:.0f} s; largest worker {cost.worker_mb:.0f} MB")
    bench.check_verdicts("million", Game.FREECELL)
    _, ours = rate_of(bench.rows("million", Game.BAKERS))
    published = PUBLISHED_RATES[Game.BAKERS, Game.BAKERS.rules.cells]
    show("bakers, winnable", f"{ours}; published {published}")
