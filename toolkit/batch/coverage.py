"""Which ranges of a store are done, at what effort, and the gaps between them."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

import polars as pl

from toolkit import grading
from toolkit.batch.blocks import Block
from toolkit.batch.pending import IS_PROVED
from toolkit.batch.precedence import EFFORT_RANK, IS_SOLVED, IS_UNKNOWN
from toolkit.batch.schema import Table
from toolkit.batch.store import Store
from toolkit.game.games import Game
from toolkit.results import Effort


@dataclass(slots=True)
class Span:
    """Consecutive deals that need no more work at `effort`, or a gap if that is None."""

    game: Game
    cells: int
    start: int
    end: int
    effort: Effort | None
    solved: int = 0
    unknown: int = 0
    graded: int = 0

    def absorb(self, following: "Span") -> None:
        self.end = following.end
        self.solved += following.solved
        self.unknown += following.unknown
        self.graded += following.graded


def coverage(store: Store, games: Collection[Game] = (), cells: Collection[int] = ()) -> list[Span]:
    """For each game and cell count, the spans from deal 1 to the last stored deal."""
    spans: list[Span] = []
    for block in store.blocks(Table.SOLUTIONS, games, cells):
        for span, is_proved in _block_spans(store, block):
            last = spans[-1] if spans else None
            if last is None or (last.game, last.cells) != (span.game, span.cells):
                last = Span(span.game, span.cells, 0, 0, None)
            if span.start > last.end + 1:
                spans.append(Span(span.game, span.cells, last.end + 1, span.start - 1, None))
            elif last.effort == span.effort or (is_proved and last.effort is not None):
                last.absorb(span)
                continue
            spans.append(span)
    return spans


def _block_spans(store: Store, block: Block) -> Iterator[tuple[Span, bool]]:
    """Each span, and whether it consists only of rows proved at a lower effort than optimal.

    Higher efforts skip such rows. So that they do not chop an improved range to pieces, they
    count with the row before them, or at the start of a stretch with the row after.
    """
    grades = store.read(Table.GRADES, block, ["deal", "model"])
    graded = grades.filter(pl.col("model") >= grading.MODEL)["deal"]
    rows = store.read(Table.SOLUTIONS, block, ["deal", "status", "optimal", "effort"])
    spans = (
        rows.lazy()
        .with_columns(
            stretch=pl.col("deal") - pl.int_range(pl.len()),
            rank=EFFORT_RANK,
            skipped=IS_PROVED & (pl.col("effort") != Effort.OPTIMAL.value),
        )
        .with_columns(
            level=pl.when(~pl.col("skipped"))
            .then("rank")
            .forward_fill()
            .backward_fill()
            .fill_null(pl.col("rank").max())
            .over("stretch")
        )
        .group_by(pl.struct("stretch", "level").rle_id().alias("span"), maintain_order=True)
        .agg(
            start=pl.col("deal").first(),
            end=pl.col("deal").last(),
            level=pl.col("level").first(),
            solved=IS_SOLVED.sum(),
            unknown=IS_UNKNOWN.sum(),
            graded=pl.col("deal").is_in(graded.implode()).sum(),
            skipped=pl.col("skipped").all(),
        )
        .drop("span")
        .collect()
    )
    for start, end, level, *counts, skipped in spans.iter_rows():
        yield Span(block.game, block.cells, start, end, list(Effort)[level], *counts), skipped
