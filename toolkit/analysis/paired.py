"""The two games compared on the deals that both have, which share their layouts."""

from typing import Any

import polars as pl

from toolkit.analysis.estimates import Distribution
from toolkit.analysis.tally import Tally, effort_label
from toolkit.game.games import DEFAULT_GAMES
from toolkit.results import Status

# The two-by-two table: each count, by its verdicts in FreeCell and in Baker's Game.
_VERDICTS = {
    "both_solved": (Status.SOLVED, Status.SOLVED),
    "only_freecell_solved": (Status.SOLVED, Status.UNSOLVABLE),
    "only_bakers_solved": (Status.UNSOLVABLE, Status.SOLVED),
    "both_unsolvable": (Status.UNSOLVABLE, Status.UNSOLVABLE),
}
_COLUMNS = {
    **dict.fromkeys(["cells", "deals", *_VERDICTS, "either_unknown"], int),
    "freecell_effort": str,
    "bakers_effort": str,
    **dict.fromkeys(["moves_diff_mean", "moves_diff_ci_low", "moves_diff_ci_high"], float),
    "both_graded": int,
    "difficulty_pearson": float,
    "difficulty_spearman": float,
}


def paired_comparison(tally: Tally) -> pl.DataFrame:
    """A record for each cell count with common deals. Differences are Baker's less FreeCell's."""
    records = []
    if tally.pairs is not None and tally.difficulties is not None:
        for (cells,), pairs in tally.pairs.group_by("cells"):
            records.append(
                {
                    "cells": cells,
                    **_verdicts(pairs),
                    **_moves(pairs.drop_nulls("difference")),
                    **_correlations(tally.difficulties.filter(cells=cells)),
                }
            )
    return pl.DataFrame(records, _COLUMNS).sort("cells")


def _verdicts(pairs: pl.DataFrame) -> dict[str, Any]:
    counts = {
        name: pairs.filter(freecell_status=freecell.value, bakers_status=bakers.value)[
            "deals"
        ].sum()
        for name, (freecell, bakers) in _VERDICTS.items()
    }
    deals = int(pairs["deals"].sum())
    return {"deals": deals, **counts, "either_unknown": deals - sum(map(int, counts.values()))}


def _moves(both_solved: pl.DataFrame) -> dict[str, Any]:
    if both_solved.is_empty():
        return {}
    efforts = {
        f"{game}_effort": effort_label(
            both_solved.select(effort=f"{game}_effort", optimal=f"{game}_optimal")
        )
        for game in DEFAULT_GAMES
    }
    difference = Distribution.of(both_solved, "difference")
    low, high = difference.mean_interval or (None, None)
    return {
        **efforts,
        "moves_diff_mean": difference.mean,
        "moves_diff_ci_low": low,
        "moves_diff_ci_high": high,
    }


def _correlations(difficulties: pl.DataFrame) -> dict[str, Any]:
    columns = ("freecell_difficulty", "bakers_difficulty")
    record: dict[str, Any] = {"both_graded": difficulties.height}
    if all(difficulties[name].n_unique() > 1 for name in columns):
        record |= difficulties.select(
            difficulty_pearson=pl.corr(*columns, method="pearson"),
            difficulty_spearman=pl.corr(*columns, method="spearman"),
        ).row(0, named=True)
    return record
