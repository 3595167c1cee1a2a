"""Telling which boards a store has already."""

from collections.abc import Iterable
from itertools import chain

import polars as pl

from toolkit.batch.schema import BOARDS_SCHEMA
from toolkit.game.games import DEFAULT_GAMES

# A bare deck is the same board as its usual layout. Hashes are compared, and never stored.
_LAYOUT = pl.struct(
    pl.coalesce("deck", "board"), pl.col("shape").fill_null(DEFAULT_GAMES[0].value)
).hash()


def fingerprints(batches: Iterable[pl.DataFrame]) -> pl.DataFrame:
    """`deal`, `id` and `layout` of rows of `boards`: small enough to hold for millions."""
    frames = chain([BOARDS_SCHEMA.to_frame()], batches)
    return pl.concat([rows.select("deal", "id", layout=_LAYOUT) for rows in frames])


def beside_namesakes(offered: pl.DataFrame, held: pl.DataFrame) -> pl.DataFrame:
    """Add `held_as`, the number of the held board with that id, and `clashes` if it differs."""
    namesakes = held.select("id", held_as="deal", held_layout="layout")
    return (
        offered.join(namesakes, on="id", how="left", maintain_order="left")
        .with_columns(clashes=(pl.col("layout") != pl.col("held_layout")).fill_null(False))
        .drop("held_layout")
    )
