"""Today's code against the last release: the same rows, at what cost."""

import polars as pl
from benchmarks.bench import LAST_DEAL, Bench, show
from benchmarks.measure import in_turns, measure

from toolkit import Effort, Game
from toolkit.game.games import DEFAULT_GAMES

SHORT_DEALS = 2000


def compare(bench: Bench) -> None:
    print("Against the release")
    if bench.release is None:
        show("skipped", "give its checkout as --release DIR")
        return
    released = bench.released
    measure(*released, "solve", 1)
    for effort, last in (Effort.QUICK, LAST_DEAL), (Effort.SHORT, SHORT_DEALS):
        for game in DEFAULT_GAMES:
            _compare(bench, released, game, effort, last)


def _compare(
    bench: Bench, released: tuple[str, ...], game: Game, effort: Effort, last: int
) -> None:
    job = 1, last, "--game", game, "--effort", effort
    before, now = in_turns(
        lambda: measure(*released, "solve-range", *job, "--store", bench.emptied("released")),
        lambda: bench.solve("today", *job),
    )
    # Not through `Store`, which would add today's columns.
    theirs = pl.read_parquet(bench.folder / "released/solutions/**/*.parquet").sort("deal")
    ours = bench.store("today").solutions().select(theirs.columns).sort("deal").collect()
    differing = [name for name in theirs.columns if not ours[name].equals(theirs[name])]
    rows = f"{', '.join(differing)} differ" if differing else "the same rows"
    figure = f"{now / before:.2f} of its time ({now:.1f} s, {before:.1f} s); {rows}"
    bench.check(f"{game}, {effort}, 1-{last}", not differing, figure)
