"""The part of a store that an analysis is about, read a block at a time to keep memory flat."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import polars as pl

from toolkit import grading
from toolkit.batch.blocks import Block
from toolkit.batch.precedence import IS_SOLVED
from toolkit.batch.schema import GRADES_SCHEMA, KEY, SOLUTIONS_SCHEMA, Table
from toolkit.batch.store import Store
from toolkit.errors import DealsError, InputError
from toolkit.game.games import Game

GRADE_COLUMNS = [name for name in GRADES_SCHEMA if name not in KEY]
ALL_COLUMNS = [*SOLUTIONS_SCHEMA, *GRADE_COLUMNS]

# Sorts FreeCell before Baker's Game, as everything meant for people does.
GAME_ORDER = pl.col("game").cast(pl.Enum([game.value for game in Game]))

# Grades of another version of the method are on another scale.
IS_GRADED = pl.col("model").eq_missing(grading.MODEL)


@dataclass(frozen=True)
class Selection:
    """Leaving out `games`, `cells` or `deals` takes all that the store holds."""

    store: Store
    games: Collection[Game] = ()
    cells: Collection[int] = ()
    deals: range | None = None

    @cached_property
    def blocks(self) -> list[Block]:
        """The blocks with solutions, in order. If there are none, raises with what to run."""
        self.store.blocks(Table.GRADES)  # reading by block would overlook a foreign file
        blocks = [
            block
            for block in self.store.blocks(Table.SOLUTIONS, self.games, self.cells, self.deals)
            if block.overlap(self.deals) == block.deals or self.rows(block, ["deal"]).height
        ]
        if not blocks:
            raise DealsError(self.store.no_results(self.games, self.cells, self.deals))
        return blocks

    def rows(self, block: Block, columns: Sequence[str]) -> pl.DataFrame:
        """A block's solutions in order of deal, joined with the grades of those that are solved."""
        rows = self._read(Table.SOLUTIONS, block, [*columns, "status"])
        if wanted := [name for name in columns if name in GRADE_COLUMNS]:
            grades = self._read(Table.GRADES, block, wanted)
            rows = rows.join(grades, on="deal", how="left", maintain_order="left")
            rows = rows.with_columns(pl.when(IS_SOLVED).then(pl.col(wanted)))
        return rows.select(columns)

    def batches(self, columns: Sequence[str]) -> Iterator[pl.DataFrame]:
        """All the rows, in order of game, cells and deal."""
        return (self.rows(block, columns) for block in self.blocks)

    def check_destination(self, path: Path) -> None:
        """Refuse to write among the store's own files, which would spoil or replace them."""
        if any(
            path.resolve().is_relative_to((self.store.path / table).resolve()) for table in Table
        ):
            raise InputError(f"cannot write {path}: it lies among the files of the store")

    def _read(self, table: Table, block: Block, columns: Collection[str]) -> pl.DataFrame:
        names = [name for name in table.schema if name == "deal" or name in columns]
        return self.store.read(table, block, names, self.deals)
