"""Grades: their cost, their agreement with people and with themselves, and the analysis of them."""

import shutil

import polars as pl
from benchmarks.bench import LAST_DEAL, Bench, show
from fitting.agreement import auc, keller_deals

from toolkit import Game, Tier
from toolkit.game.games import DEFAULT_CELLS, DEFAULT_GAMES
from toolkit.grading import measure_deals, tier_of

RESEEDED_DEALS = 1000


def grading(bench: Bench) -> None:
    print(f"Grades, 1-{LAST_DEAL}")
    peer = bench.peer_freecell + bench.peer_bakers
    bench.solve("study", 1, LAST_DEAL, "--effort", "quick", fresh=False)
    shutil.rmtree(bench.folder / "study" / "grades", ignore_errors=True)
    cost = bench.run("study", "grade", 1, LAST_DEAL)
    share = f"{cost.cpu_seconds / peer:.2f} of fc-solve's time for the verdicts"
    show("both games", f"{cost.cpu_seconds:.0f} s, {share}; largest worker {cost.worker_mb:.0f} MB")
    grades = bench.store("study").grades().sort("deal").collect()
    _compare_with_people(bench, grades.filter(game=Game.FREECELL))
    for game in DEFAULT_GAMES:
        _show_spread(game, grades.filter(game=game))
        _show_other_seeds(game, grades.filter(game=game).head(RESEEDED_DEALS))


def analysis(bench: Bench) -> None:
    print(f"Analysis of the graded 1-{LAST_DEAL}, in wall time")
    bench.run("study", "grade", 1, LAST_DEAL)
    for words in ("stats",), ("report", "--out", bench.folder / "report.html"):
        show(words[0], f"{bench.run('study', *words).wall_seconds:.1f} s")


def _compare_with_people(bench: Bench, grades: pl.DataFrame) -> None:
    known = grades.join(bench.table("freecell-min-cells"), on="deal", suffix="_known")
    differ = known.filter(pl.col("min_cells") != pl.col("min_cells_known")).height
    figure = f"{differ} differ from Pringle's, {known['min_cells'].null_count()} null"
    bench.check(
        "freecell, min_cells", differ == 0 and known["min_cells"].is_null().mean() <= 0.001, figure
    )
    hard, easy, unlisted = (
        grades.filter(pl.col("deal").is_in(deals))["difficulty"].to_numpy()
        for deals in keller_deals(bench.reference, LAST_DEAL, seed=0)
    )
    show("AUC, Keller's hard deals", f"{auc(hard, unlisted):.3f} ({len(hard)} deals, fitted to)")
    show("AUC, Keller's easy deals", f"{auc(unlisted, easy):.3f} ({len(easy)} deals)")


def _show_spread(game: Game, grades: pl.DataFrame) -> None:
    tiers = ", ".join(f"{(grades['tier'] == tier).mean():.1%} {tier}" for tier in Tier)
    values = grades["difficulty"]
    commonest = values.unique_counts().max() / len(values)
    spread = f"{values.min()} to {values.max()}, the commonest value {commonest:.2%}"
    show(f"{game}, tiers", f"{tiers}; {spread}")


def _show_other_seeds(game: Game, grades: pl.DataFrame) -> None:
    measured = measure_deals(grades["deal"].to_list(), game, DEFAULT_CELLS, seed=1)
    again = pl.Series([signals.difficulty for signals in measured])
    spearman = grades.select(pl.corr("difficulty", again, method="spearman")).item()
    kept = grades["tier"] == pl.Series([tier_of(value, game, DEFAULT_CELLS) for value in again])
    figure = f"Spearman {spearman:.3f}, {kept.mean():.0%} keep their tier ({grades.height} deals)"
    show(f"{game}, other seeds", figure)
