"""Par: its moves and time against macroxue's beam search, and against proved pars."""

import polars as pl
from benchmarks.bench import LAST_DEAL, OPTIMAL, Bench, show

from toolkit import Effort, Game
from toolkit.game.games import DEFAULT_GAMES

LAST_FREECELL_DEAL, LAST_BAKERS_DEAL = 100, 500
# Enough to hide start-up.
TIMED_DEALS = {Effort.QUICK: 4000, Effort.SHORT: 1000}
PEER_WIDTHS = {Effort.QUICK: (256,), Effort.SHORT: (4096, 32768)}
# macroxue's time a deal at each width, as a multiple of fc-solve's FreeCell verdicts.
PEER_TIMES = {256: 0.0021, 4096: 0.029, 32768: 0.27}
# What its widest beam finds.
PEER_PARS = {10913: 20, 26693: 41, 29596: 46, 31465: 50}


def beams(bench: Bench) -> None:
    print(f"Par, FreeCell 1-{LAST_FREECELL_DEAL} and Baker's Game 1-{LAST_BAKERS_DEAL}")
    for effort, last in TIMED_DEALS.items():
        yardstick = bench.peer_freecell
        cost = bench.par("par", 1, last, "--game", Game.FREECELL, "--effort", effort)
        seconds, pars = cost.cpu_seconds / last, _pars(bench, "par", Game.FREECELL)
        show(f"freecell, {effort}", f"{seconds * 1000:.1f} ms a deal on 1-{last}")
        for width in PEER_WIDTHS[effort]:
            share = f"{seconds / (PEER_TIMES[width] * yardstick):.3f} of its time"
            _compare_with_peer(bench, pars, width, share)
    for effort in Effort.SHORT, Effort.OPTIMAL:
        _check_bakers(bench, effort)


def optimal(bench: Bench) -> None:
    print(f"Par at optimal, FreeCell 1-{LAST_FREECELL_DEAL} and {len(PEER_PARS)} more")
    deals = [*range(1, LAST_FREECELL_DEAL + 1), *PEER_PARS]
    job = *bench.listing(deals), "--game", Game.FREECELL
    # Two stores, as one would keep the better row.
    bench.par("par-default", *job, fresh=False)
    cost = bench.par("par-optimal", *job, *OPTIMAL)
    default, pars = (_pars(bench, name, Game.FREECELL) for name in ("par-default", "par-optimal"))
    seconds = cost.cpu_seconds / len(deals)
    show("time", f"{seconds:.2f} s a deal; largest worker {cost.worker_mb:.0f} MB")
    widest = max(PEER_TIMES)
    _compare_with_peer(bench, pars, widest, f"{pars['par_proved'].sum()} of {len(deals)} proved")
    both = pars.join(default.select("deal", default="par"), on="deal")
    longer, shorter = (both["par"] > both["default"]).sum(), (both["par"] < both["default"]).sum()
    figure = f"{longer} longer, {shorter} shorter"
    bench.check("against the default", both.height == len(deals) and not longer, figure)
    for deal, theirs in PEER_PARS.items():
        ours = both.filter(deal=deal).row(0, named=True)
        found = f"{ours['par']}{', proved' if ours['par_proved'] else ''}"
        figure = f"{found} (the default {ours['default']}, macroxue {theirs})"
        bench.check(f"deal {deal}", ours["par"] <= theirs, figure)


def every_deal(bench: Bench) -> None:
    print(f"Par of every winnable deal, 1-{LAST_DEAL}")
    bench.solve("study", 1, LAST_DEAL, fresh=False)
    bench.par("study", 1, LAST_DEAL, fresh=False)
    for game in DEFAULT_GAMES:
        solved = bench.rows("study", game).filter(status="solved")
        rows = solved.join(_pars(bench, "study", game), on="deal", how="left")
        par, moves = rows["par"], rows["player_moves"]
        missing, above = par.null_count(), (par > moves).sum()
        means = f"mean {par.mean():.2f} against {moves.mean():.2f}"
        figure = f"{missing} of {rows.height} missing, {above} above player_moves; {means}"
        bench.check(f"{game}, pars", not missing and not above, figure)


def _pars(bench: Bench, store: str, game: Game) -> pl.DataFrame:
    return bench.store(store).pars(game).select("deal", "par", "par_proved").collect()


def _compare_with_peer(bench: Bench, pars: pl.DataFrame, width: int, remark: str) -> None:
    """On the deals that it won. No proved par can be above one that it found."""
    won = bench.table("freecell-par").select("deal", theirs=f"width_{width}").drop_nulls()
    won = won.filter(pl.col("deal") <= LAST_FREECELL_DEAL)
    rows = won.join(pars, on="deal")
    ours, theirs = rows["par"], rows["theirs"]
    sound = rows.height == won.height and not (rows["par_proved"] & (ours > theirs)).any()
    means = f"{ours.mean():.2f} against {theirs.mean():.2f} on {rows.height} deals"
    bench.check(f"macroxue at width {width}", sound, f"{means}; {remark}")


def _check_bakers(bench: Bench, effort: Effort) -> None:
    cost = bench.par("par", 1, LAST_BAKERS_DEAL, "--game", Game.BAKERS, "--effort", effort)
    known = bench.table("bakers-par").filter(pl.col("deal") <= LAST_BAKERS_DEAL)
    rows = _pars(bench, "par", Game.BAKERS).join(known, on="deal", suffix="_known")
    ours, least, proved = rows["par"], rows["par_known"], rows["par_proved"]
    sound = rows.height == known.height and ((ours == least) | (ours > least) & ~proved).all()
    means = f"{ours.mean():.2f} against {least.mean():.2f} ({ours.sum() / least.sum() - 1:+.2%})"
    figure = f"{means}, {proved.sum()} of {known.height} proved; {cost.cpu_seconds:.1f} s"
    bench.check(f"bakers, {effort}", sound and (effort != Effort.OPTIMAL or proved.all()), figure)
