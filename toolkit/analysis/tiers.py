"""Lists of winnable deals by tier, and their summary."""

from collections.abc import Collection
from pathlib import Path

import polars as pl

from toolkit import grading
from toolkit.analysis.selection import GAME_ORDER, IS_GRADED, Selection
from toolkit.analysis.tally import effort_label
from toolkit.errors import DealsError, InputError
from toolkit.formats.files import check_suffix, write_text
from toolkit.formats.tables import TABLE_SUFFIXES, write_table
from toolkit.results import Tier

VARIANT = ("game", "cells")
EXAMPLES = 3

_GRADE = ["tier", "difficulty", "min_cells", "win_rate"]
_LISTED = [*VARIANT, "deal", *_GRADE, "moves", "player_moves", "optimal", "effort", "model"]


def tier_list(selection: Selection, tiers: Collection[Tier] = ()) -> pl.DataFrame:
    """The graded deals of each game and cell count, easiest first."""
    chosen = pl.col("tier").is_in([str(tier) for tier in tiers or Tier])
    listed = pl.concat(rows.filter(chosen) for rows in selection.batches(_LISTED))
    # Grading again would not help, because a store keeps the newer of two grades.
    if (listed["model"] > grading.MODEL).any():
        raise DealsError(
            f"the store {selection.store.path} holds grades of a newer method than this "
            f"release's ({grading.MODEL}): upgrade deals-toolkit"
        )
    return listed.filter(IS_GRADED).sort(*VARIANT, "difficulty", "deal")


def easiest(listed: pl.DataFrame, count: int) -> pl.DataFrame:
    """The first `count` deals of each game and cell count in a tier list."""
    return listed.filter(pl.int_range(pl.len()).over(VARIANT) < min(count, listed.height))


def hardest(listed: pl.DataFrame, count: int) -> pl.DataFrame:
    """The `count` hardest deals of each game and cell count, hardest first."""
    order = [*VARIANT, "difficulty", "deal"]
    return easiest(listed.sort(order, descending=[False, False, True, False]), count)


def grouping(listed: pl.DataFrame) -> str:
    """The column that groups a list or its summary: a user's own levels, if it has them."""
    return "level" if "level" in listed else "tier"


def tier_summary(listed: pl.DataFrame) -> pl.DataFrame:
    """A record for each game, cell count and tier (or level), easiest first."""
    by = grouping(listed)
    summary = listed.group_by(*VARIANT, by).agg(
        deals=pl.len(),
        difficulty_min=pl.min("difficulty"),
        difficulty_max=pl.max("difficulty"),
        moves_mean=pl.mean("moves"),
        win_rate_mean=pl.mean("win_rate"),
        min_cells_mean=pl.mean("min_cells"),
        examples=pl.col("deal").bottom_k(EXAMPLES).sort(),
    )
    kinds = listed.select(*VARIANT, "effort", "optimal").unique()
    efforts = [(*variant, effort_label(rows)) for variant, rows in kinds.group_by(VARIANT)]
    labels = pl.DataFrame(efforts, kinds.drop("optimal").schema, orient="row")
    return (
        summary.with_columns(share=pl.col("deals") / pl.sum("deals").over(VARIANT))
        .join(labels, on=VARIANT)
        .sort(GAME_ORDER, "cells", "difficulty_min", "difficulty_max", by)
    )


def check_list_path(selection: Selection, path: Path) -> None:
    """Refuse a file that cannot hold the list, before any deal is graded for it."""
    is_bare = check_suffix(path, [*TABLE_SUFFIXES, ".txt"]) == ".txt"
    selection.check_destination(path)
    if is_bare and len({(block.game, block.cells) for block in selection.blocks}) > 1:
        raise InputError(
            f"{path} would mix the bare numbers of different games or cell counts: "
            "choose one with --game and --cells"
        )


def write_tier_list(listed: pl.DataFrame, path: Path) -> None:
    """Write a table, or for `.txt` one number a line."""
    if path.suffix.lower() != ".txt":
        write_table(listed, path)
        return
    write_text((f"{deal}\n" for deal in listed["deal"]), path)
