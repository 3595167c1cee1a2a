"""The statistics and tier lists as tables for people."""

import polars as pl

from toolkit.analysis.number_text import MISSING, game_label, number, percent, percent_range
from toolkit.analysis.published import CITATION, beside_published
from toolkit.analysis.selection import GAME_ORDER
from toolkit.analysis.study import Study
from toolkit.analysis.text_tables import Cells, Record, TextTable
from toolkit.analysis.tiers import grouping
from toolkit.batch.blocks import variant_name
from toolkit.game.games import DEFAULT_CELLS, DEFAULT_GAMES, Game
from toolkit.results import Effort
from toolkit.wording import counted, listed

QUICK_CAVEAT = (
    "Quick solutions are the first found: their length says more about the solver than the deal."
)

_VARIANT: Cells = {
    "Game": lambda row: game_label(row["game"]),
    "Cells": lambda row: str(row["cells"]),
}
_RATE: Cells = {
    "Winnable": lambda row: percent(row["solvable_rate"], 2),
    "95% interval": lambda row: percent_range(row["ci_low"], row["ci_high"]),
}


def stats_tables(study: Study) -> list[TextTable]:
    """All that `deals stats` shows."""
    tables = [verdicts_table(study.summary), moves_table(study.by_effort)]
    return [table for table in tables if table.rows] + paired_tables(study.paired)


def verdicts_table(records: pl.DataFrame) -> TextTable:
    columns = {
        **_VARIANT,
        "Deals": lambda row: number(row["deals"]),
        "Solved": lambda row: number(row["solved"]),
        "Unsolvable": lambda row: number(row["unsolvable"]),
        "Unknown": lambda row: number(row["unknown"]),
        **_RATE,
    }
    notes = []
    if records["unknown"].sum():
        notes.append("Unknown deals are left out of the rate, and widen its interval.")
    if records.select("deals", "first_deal", "last_deal").n_unique() > 1:
        notes.append("The rows do not all cover the same deals.")
    return TextTable.of("Verdicts", records.to_dicts(), columns, ["Game"], notes)


def moves_table(by_effort: pl.DataFrame) -> TextTable:
    columns = {
        **_brief_variant(by_effort),
        "Effort": lambda row: row["effort"],
        "Solved": lambda row: number(row["solved"]),
        "Mean": lambda row: number(row["moves_mean"], 2),
        "SD": lambda row: number(row["moves_std"], 2),
        "Min": lambda row: number(row["moves_min"]),
        "25%": lambda row: f"{row['moves_p25']:g}",
        "50%": lambda row: f"{row['moves_median']:g}",
        "75%": lambda row: f"{row['moves_p75']:g}",
        "Max": lambda row: number(row["moves_max"]),
        "Proved": lambda row: percent(row["optimal_share"]),
        "Gap": lambda row: number(row["bound_gap_mean"], 2),
    }
    notes = ["Proved: the share proved optimal. Gap: the mean distance to the lower bound."]
    if Effort.QUICK in by_effort["effort"].to_list():
        notes.append(QUICK_CAVEAT)
    return TextTable.of("Moves", by_effort.to_dicts(), columns, ["Game", "Effort"], notes)


def paired_tables(paired: pl.DataFrame) -> list[TextTable]:
    return [_paired_table(record) for record in paired.to_dicts()]


def _paired_table(pair: Record) -> TextTable:
    freecell, bakers = (game.label for game in DEFAULT_GAMES)
    notes = []
    if pair["either_unknown"]:
        notes.append(f"Left out: {counted(pair['either_unknown'], 'deal')} without both verdicts.")
    if pair["both_solved"]:
        notes.append(_moves_difference(pair))
    if pair["difficulty_spearman"] is not None:
        notes.append(
            f"Correlation of difficulty, on {counted(pair['both_graded'], 'deal')} graded in "
            f"both: Spearman {pair['difficulty_spearman']:z.3f}, "
            f"Pearson {pair['difficulty_pearson']:z.3f}."
        )
    elif pair["both_graded"] < pair["both_solved"]:
        notes.append("The correlation of difficulty needs grades: run deals tiers.")
    return TextTable(
        f"Both games on the same {counted(pair['deals'], 'deal')}, "
        f"with {counted(pair['cells'], 'cell')}",
        ["", f"{bakers} solved", f"{bakers} unsolvable"],
        [
            [f"{freecell} {verdict}", number(pair[won]), number(pair[lost])]
            for verdict, won, lost in [
                ("solved", "both_solved", "only_freecell_solved"),
                ("unsolvable", "only_bakers_solved", "both_unsolvable"),
            ]
        ],
        [""],
        notes,
    )


def _moves_difference(pair: Record) -> str:
    freecell, bakers = (f"{game.label} ({pair[f'{game}_effort']} effort)" for game in DEFAULT_GAMES)
    text = (
        f"Moves of {bakers} less {freecell}, on {counted(pair['both_solved'], 'deal')} solved "
        f"in both: mean {pair['moves_diff_mean']:+z.2f}"
    )
    if pair["moves_diff_ci_low"] is None:
        return f"{text}."
    low, high = pair["moves_diff_ci_low"], pair["moves_diff_ci_high"]
    return f"{text}, 95% interval {low:+z.2f} to {high:+z.2f}."


def rates_table(rates: pl.DataFrame) -> TextTable:
    compared = beside_published(rates)
    columns = {
        **_VARIANT,
        **_RATE,
        "Winnable": lambda row: "*" * row["from_grades"] + _RATE["Winnable"](row),
        "Published": lambda row: str(row["published"] or MISSING),
        "Agree": lambda row: {True: "yes", False: "no", None: MISSING}[row["agrees"]],
    }
    notes = []
    if any(row["from_grades"] for row in compared):
        notes.append("A starred rate comes from the fewest cells that win each deal.")
    if any(row["published"] for row in compared):
        notes += [
            f"Published rates are for random deals, from {CITATION}.",
            "Two rates agree if our interval reaches the published one. "
            "By chance alone, about one in twenty does not.",
        ]
    title = "Winnable rates by cells, ours and published"
    return TextTable.of(title, compared, columns, ["Game", "Agree"], notes)


def tiers_table(tiers: pl.DataFrame) -> TextTable:
    by = grouping(tiers)
    columns = {
        **_brief_variant(tiers),
        by.title(): lambda row: row[by],
        "Deals": lambda row: number(row["deals"]),
        "Difficulty": lambda row: f"{row['difficulty_min']:.2f}-{row['difficulty_max']:.2f}",
        "Moves": lambda row: number(row["moves_mean"], 1),
        "Win rate": lambda row: percent(row["win_rate_mean"]),
        "Cells needed": lambda row: number(row["min_cells_mean"], 2),
        "Examples": lambda row: ", ".join(map(str, row["examples"])),
    }
    efforts = tiers.select("game", "cells", "effort").unique(maintain_order=True).rows()
    behind = listed(f"{effort} in {variant_name(Game(game), n)}" for game, n, effort in efforts)
    notes = [
        "Moves, the simulated player's win rate and cells needed are means. "
        f"The effort behind the moves is {behind}."
    ]
    labels = ["Game", by.title(), "Examples"]
    return TextTable.of(f"Winnable deals by {by}", tiers.to_dicts(), columns, labels, notes)


def deals_table(title: str, deals: pl.DataFrame) -> TextTable:
    """Single deals, with whatever is known of their grades and moves."""
    by = grouping(deals)
    columns = {
        **_brief_variant(deals),
        "Deal": lambda row: str(row["deal"]),
        by.title(): lambda row: row[by] or MISSING,
        "Difficulty": lambda row: number(row["difficulty"], 2),
        "Moves": lambda row: number(row["moves"]),
        "Simulated win rate": lambda row: percent(row["win_rate"]),
        "Cells needed": lambda row: number(row["min_cells"]),
    }
    rows = deals.sort(GAME_ORDER, maintain_order=True).to_dicts()
    return TextTable.of(title, rows, columns, ["Game", by.title()])


def _brief_variant(records: pl.DataFrame) -> Cells:
    """Without the cells where they are the usual four, to keep wide tables narrow."""
    return {"Game": _VARIANT["Game"]} if (records["cells"] == DEFAULT_CELLS).all() else _VARIANT
