"""The other games of the family: right answers, published rates, and speed."""

import polars as pl
from benchmarks import peer
from benchmarks.bench import LAST_DEAL, OPTIMAL, QUICK, Bench, rate_of, show

from toolkit import Game
from toolkit.analysis.published import PUBLISHED_RATES
from toolkit.game.games import DEFAULT_GAMES

LAST_REFERENCE_DEAL = 200
# Games with fewer columns take far longer to decide.
FEW_COLUMNS, LAST_DEAL_IN_FEW_COLUMNS = 7, 2000
# fc-solve takes these games' boards one at a time, so it is timed on this many and scaled up.
PEER_DEALS = 150
PEER_FIRST_STATES, PEER_STATES = 50_000, 500_000


def answers(bench: Bench) -> None:
    print(f"The family, 1-{LAST_REFERENCE_DEAL}")
    lost, fewest = bench.table("family-unsolvable"), bench.table("family-optimal")
    for game in map(Game, sorted({*lost["game"], *fewest["game"]})):
        _check_verdicts(bench, game, lost.filter(game=game))
        if game in fewest["game"]:
            _check_fewest(bench, game, fewest.filter(game=game))


def kings(bench: Bench) -> None:
    print(f"Kings only, quick on 1-{LAST_DEAL}, against fc-solve on 1-{PEER_DEALS} scaled up")
    for game in (game for game in Game if game.rules.kings_only):
        timed, verdicts = _time_peer(game)
        theirs = timed * LAST_DEAL / PEER_DEALS
        share = f"{timed:.1f} s, {PEER_DEALS - len(verdicts)} left undecided"
        show(f"fc-solve, {game}", f"{theirs:.0f} s ({share})")
        cost = bench.solve(_store(game), 1, LAST_DEAL, "--game", game, *QUICK)
        ours = dict(bench.rows(_store(game), game).select("deal", "status").iter_rows())
        differ = sum(ours[deal] != status for deal, status in verdicts.items())
        speed = f"{cost.cpu_seconds:.1f} s, {theirs / cost.cpu_seconds:.1f} times as fast"
        bench.check(game, not differ, f"{speed}; {differ} verdicts differ")


def rates(bench: Bench) -> None:
    print("The family's winnable rates, against Blake and Gent's")
    for (game, cells), published in PUBLISHED_RATES.items():
        if game in DEFAULT_GAMES:
            continue
        is_narrow = game.rules.columns < FEW_COLUMNS
        last, most_unknown = (LAST_DEAL_IN_FEW_COLUMNS, 0.01) if is_narrow else (LAST_DEAL, 0.001)
        rows = _quick_rows(bench, game, last).filter(cells=cells)
        interval, ours = rate_of(rows)
        unknown = (rows["status"] == "unknown").mean()
        right = published.interval.overlaps(interval) and unknown <= most_unknown
        figure = f"{ours} ({unknown:.2%}); published {published}"
        bench.check(f"{game} 1-{last}", right, figure)


def _store(game: Game) -> str:
    return f"quick-{game}"


def _quick_rows(bench: Bench, game: Game, last: int) -> pl.DataFrame:
    bench.solve(_store(game), 1, last, "--game", game, *QUICK, fresh=False)
    return bench.rows(_store(game), game).filter(pl.col("deal") <= last)


def _check_verdicts(bench: Bench, game: Game, lost: pl.DataFrame) -> None:
    rows = _quick_rows(bench, game, LAST_REFERENCE_DEAL)
    rows = rows.join(lost.select("deal", known="status"), on="deal", how="left")
    known = rows["known"].fill_null("solved")
    differ = ((known != "undecided") & (known != rows["status"])).sum()
    lost_here, unknown = ((rows["status"] == status).sum() for status in ("unsolvable", "unknown"))
    figure = f"{differ} differ; {lost_here} unsolvable, {unknown} unknown"
    bench.check(f"{game}, verdicts", rows.height == LAST_REFERENCE_DEAL and not differ, figure)


def _check_fewest(bench: Bench, game: Game, fewest: pl.DataFrame) -> None:
    listed = bench.listing(fewest["deal"])
    bench.solve("family", *listed, "--game", game, *OPTIMAL, fresh=False)
    equal = bench.rows("family", game).filter("optimal").join(fewest, on=["deal", "moves"]).height
    figure = f"{equal} of {fewest.height} proved, and equal the reference"
    bench.check(f"{game}, fewest moves", equal == fewest.height, figure)


def _time_peer(game: Game) -> tuple[float, dict[int, str]]:
    """CPU seconds less start-up, and the verdicts that it reached."""
    seconds, verdicts = 0.0, {}
    for deal in range(1, PEER_DEALS + 1):
        start_up = peer.attempt(deal, game, 1).cpu_seconds
        tried = peer.attempt(deal, game, PEER_FIRST_STATES)
        seconds += tried.cpu_seconds - start_up
        if not tried.is_won:
            tried = peer.attempt(deal, game, PEER_STATES, *peer.ALL_MOVES, "-sp", "r:tf")
            seconds += tried.cpu_seconds - start_up
        if tried.is_won or tried.states < PEER_STATES:
            verdicts[deal] = "solved" if tried.is_won else "unsolvable"
    return seconds, verdicts
