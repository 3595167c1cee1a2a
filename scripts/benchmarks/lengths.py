"""The efforts `short` and `optimal`: their moves against the fewest, and their speed."""

import polars as pl
from benchmarks.bench import LAST_DEAL, OPTIMAL, Bench, show

from toolkit import Game
from toolkit.game.games import DEFAULT_GAMES

# Sukegawa and Hoki's solver on FreeCell 1-20, as a multiple of fc-solve's FreeCell verdicts.
THEIR_TIME = 15
PROVED_DEALS = 2000
LEAST_PROVED = 0.999  # of those, within the usual limits; building in suit must prove all


def short(bench: Bench) -> None:
    print(f"Short, 1-{LAST_DEAL}")
    peer = bench.peer_freecell + bench.peer_bakers
    cost = bench.solve("study", 1, LAST_DEAL)
    share = f"{cost.cpu_seconds / peer:.2f} of fc-solve's time for the verdicts"
    show("both games", f"{cost.cpu_seconds:.0f} s, {share}; largest worker {cost.worker_mb:.0f} MB")
    for game in DEFAULT_GAMES:
        bench.check_verdicts("study", game)
        _show_excess(bench, game, bench.rows("study", game), bench.table(f"{game}-optimal"))


def optimal(bench: Bench) -> None:
    """Improves the store of `short`, whose few proved rows it skips, if that section has run."""
    print("Optimal")
    peer = bench.peer_bakers
    before = bench.rows("study", Game.BAKERS).filter(effort="short")
    cost = bench.solve("study", 1, LAST_DEAL, "--game", Game.BAKERS, *OPTIMAL, fresh=False)
    share = f"{cost.cpu_seconds / peer:.2f} of fc-solve's time for the verdicts"
    show(f"bakers 1-{LAST_DEAL}", f"{cost.cpu_seconds:.0f} s, {share}")
    _check_proofs(bench, "study", Game.BAKERS)
    if before.height:
        _show_excess(bench, "bakers, short", before, bench.rows("study", Game.BAKERS))

    theirs = THEIR_TIME * bench.peer_freecell
    cost = bench.solve("twenty", 1, 20, "--game", Game.FREECELL, *OPTIMAL)
    ratio = f"{theirs / cost.cpu_seconds:.1f} times as fast as Sukegawa and Hoki's"
    show("freecell 1-20", f"{cost.cpu_seconds:.1f} s, {ratio}")
    _check_proofs(bench, "twenty", Game.FREECELL)


def fewest(bench: Bench) -> None:
    print(f"Short against optimal, 1-{PROVED_DEALS}")
    for game in DEFAULT_GAMES:
        job = 1, PROVED_DEALS, "--game", game
        store = f"fewest-{game}"
        cost = bench.solve(store, *job, *OPTIMAL)
        time = f"{1000 * cost.cpu_seconds / PROVED_DEALS:.0f} ms a deal"
        show(f"{game}, optimal", f"{time}; largest worker {cost.worker_mb:.0f} MB")
        _check_proofs(bench, store, game, 1 if game.rules.builds_in_suit else LEAST_PROVED)
        bench.solve("near", *job)
        proved = bench.rows(store, game).filter("optimal")
        _show_excess(bench, f"{game}, short", bench.rows("near", game), proved)


def _beside(rows: pl.DataFrame, fewest: pl.DataFrame) -> pl.DataFrame:
    return rows.join(fewest.select("deal", fewest="moves").drop_nulls(), on="deal")


def _show_excess(bench: Bench, label: str, rows: pl.DataFrame, fewest: pl.DataFrame) -> None:
    rows = _beside(rows, fewest)
    moves, least = rows["moves"], rows["fewest"]
    means = f"{moves.mean():.2f} against {least.mean():.2f} ({moves.sum() / least.sum() - 1:+.2%})"
    spread = f"{(moves == least).mean():.0%} fewest, worst {(moves / least).max() - 1:+.1%}"
    figure = f"{means} on {rows.height} deals; {spread}"
    sound = ((rows["lower_bound"] <= least) & (least <= moves)).all()
    bench.check(f"{label}, moves", sound, figure)


def _check_proofs(bench: Bench, store: str, game: Game, least_share: float = 1) -> None:
    solved = bench.rows(store, game).filter(status="solved")
    rows = _beside(solved.filter("optimal"), bench.table(f"{game}-optimal"))
    equal = int((rows["moves"] == rows["fewest"]).sum())
    proved = f"{solved['optimal'].sum()} of {solved.height} proved"
    figure = f"{proved}; {equal} of {rows.height} equal the reference"
    enough = solved["optimal"].mean() >= least_share
    bench.check(f"{game}, proofs", enough and equal == rows.height, figure)
