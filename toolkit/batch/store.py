"""The store: a folder of Parquet files that holds each deal's best row once.

A block's rows lie in numbered parts. New deals go into a new part, so that filling a store never
disturbs a reader; a better row replaces the old one within its part. Either is one atomic rename,
and no file is ever deleted, so each key is there exactly once at every moment.
"""

import os
import re
import shlex
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from io import BytesIO
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile

import polars as pl
from filelock import FileLock, Timeout

from toolkit.batch.blocks import BLOCK_SIZE, Block, check_unbroken
from toolkit.batch.precedence import best_rows
from toolkit.batch.schema import FORMAT_VERSION, Table
from toolkit.errors import DealsError, InputError
from toolkit.game.games import Game
from toolkit.game.numbering import MAX_DEAL
from toolkit.results import Columns
from toolkit.version import __version__

MAX_PARTS = 32
_LOCK_SECONDS = 120
_ZSTD_LEVEL = 1  # the fastest; the default makes solutions only about 5% smaller
_USUAL_DEALS = range(1, 32_001)
_ALL_DEALS = range(1, MAX_DEAL + 1)
_PART_NAME = re.compile(r"\d\d\.parquet", re.ASCII)
_FORMAT_KEY, _PLACE_KEY, _WRITER_KEY = "deals_format", "deals_place", "deals_version"
_UNREADABLE = (pl.exceptions.PolarsError, pl.exceptions.PanicException)


class StoreError(DealsError):
    """The store cannot be read or written."""


class Store:
    """The results under `path`, which need not exist yet. Any number of processes may share it.

    Wherever `games`, `cells` or `deals` narrow a selection, leaving one out takes all there is.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = Path(path)

    @property
    def option(self) -> str:
        """The words that point a command at this store."""
        return f"--store {shlex.quote(str(self.path))}"

    def solutions(
        self, games: Collection[Game] = (), cells: Collection[int] = (), deals: range | None = None
    ) -> pl.LazyFrame:
        """The table `solutions`, in no particular order."""
        return self._select(Table.SOLUTIONS, games, cells, deals)

    def grades(
        self, games: Collection[Game] = (), cells: Collection[int] = (), deals: range | None = None
    ) -> pl.LazyFrame:
        """The table `grades`, in no particular order."""
        return self._select(Table.GRADES, games, cells, deals)

    def blocks(
        self,
        table: Table,
        games: Collection[Game] = (),
        cells: Collection[int] = (),
        deals: range | None = None,
    ) -> list[Block]:
        """The blocks that hold rows, in order. Raises if any file of the table is unsound."""
        check_unbroken(deals)
        if self.path.exists() and not self.path.is_dir():
            raise InputError(f"the store {self.path} is a file: --store takes a folder")
        with self._reporting("read"):
            found = {self._check_file(table, file) for file in _files_under(self.path / table)}
        return sorted(
            block
            for block in found
            if (not games or block.game in games)
            and (not cells or block.cells in cells)
            and block.overlap(deals)
        )

    def read(
        self,
        table: Table,
        block: Block,
        columns: Sequence[str] | None = None,
        deals: range | None = None,
    ) -> pl.DataFrame:
        """One block's rows in order of deal, which `columns` must include."""
        parts = self._read_parts(table, block, columns).values()
        empty = table.schema.to_frame().select(columns or pl.all())
        rows = pl.concat([empty, *parts]).sort("deal")
        if rows["deal"].n_unique() < rows.height:
            folder = self.path / table / block.folder
            raise self._damaged(table, block, folder, "holds some deals twice")
        wanted = block.overlap(deals)
        return rows if wanted == block.deals else rows.filter(_among(wanted))

    def check(self) -> None:
        """Raise if any file is damaged, foreign or of a newer format."""
        for table in Table:
            self.blocks(table)

    def check_rows(self) -> None:
        """Like `check`, but reads every row, to find damage in the middle of a file too."""
        for table in Table:
            for block in self.blocks(table):
                self.read(table, block)

    def no_results(
        self, games: Collection[Game] = (), cells: Collection[int] = (), deals: range | None = None
    ) -> str:
        """What to say when a selection is empty."""
        what = "no results for this selection" if games or cells or deals else "no results yet"
        command = self.command("solve-range", deals or _USUAL_DEALS, games, cells)
        return f"the store {self.path} holds {what}: run `{command}`"

    def command(
        self, name: str, deals: range, games: Collection[Game], cells: Collection[int]
    ) -> str:
        """A command line that fills this store."""
        words = [f"deals {name} {deals[0]} {deals[-1]}"]
        words += [f"--game {game}" for game in games]
        words += [f"--cells {count}" for count in cells]
        return " ".join([*words, self.option])

    def prepare(self) -> None:
        """Make sure that the store is sound and can be written, before any work goes into it."""
        self.check()
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            for folder in filter(Path.exists, [self.path, *(self.path / table for table in Table)]):
                TemporaryFile(dir=folder, prefix=".").close()
        except OSError as error:
            raise InputError(f"cannot write to the store {self.path}: {error.strerror}") from None

    def write(self, table: Table, rows: Columns | pl.DataFrame) -> None:
        """Add rows. Where a deal has one already, the better is kept."""
        if isinstance(rows, pl.DataFrame):
            frame = rows.select(table.schema.names()).cast(table.schema)
        else:
            frame = pl.DataFrame({name: rows[name] for name in table.schema}, table.schema)
        groups = frame.group_by("game", "cells", index=(pl.col("deal") - 1) // BLOCK_SIZE)
        for (game, cells, index), group in groups:
            with self._reporting("write to"), self._locked():
                self._write_block(table, Block(Game(game), cells, index), group)

    def _select(
        self, table: Table, games: Collection[Game], cells: Collection[int], deals: range | None
    ) -> pl.LazyFrame:
        blocks = self.blocks(table, games, cells, deals)
        files = [file for block in blocks for file in self._parts(table, block)]
        if not files:
            return table.schema.to_frame(eager=False)
        # Without a schema, polars reads footers now and data later, when a file may be another.
        rows = pl.scan_parquet(files, schema=table.schema, glob=False, hive_partitioning=False)
        return rows if deals is None else rows.filter(_among(deals))

    def _parts(self, table: Table, block: Block) -> list[Path]:
        return sorted((self.path.absolute() / table / block.folder).glob("*.parquet"))

    def _read_parts(
        self, table: Table, block: Block, columns: Sequence[str] | None
    ) -> dict[Path, pl.DataFrame]:
        return {
            part: self._read_part(table, block, part, columns) for part in self._parts(table, block)
        }

    def _read_part(
        self, table: Table, block: Block, part: Path, columns: Sequence[str] | None = None
    ) -> pl.DataFrame:
        with self._reporting("read"):
            content = part.read_bytes()
        try:
            return (
                pl.scan_parquet(content, schema=table.schema).select(columns or pl.all()).collect()
            )
        except _UNREADABLE:
            raise self._damaged(table, block, part, "is damaged") from None

    def _write_block(self, table: Table, block: Block, rows: pl.DataFrame) -> None:
        held = self._read_parts(table, block, ["deal"])
        arrivals = {}
        for part, deals in held.items():
            arrivals[part] = rows.join(deals, on="deal", how="semi")
            rows = rows.join(deals, on="deal", how="anti")
        if rows.height and len(held) >= MAX_PARTS:
            smallest = min(held, key=lambda part: held[part].height)
            arrivals[smallest] = pl.concat([arrivals[smallest], rows])
        elif rows.height:
            folder = self.path.absolute() / table / block.folder
            names = (folder / f"{number:02}.parquet" for number in count())
            self._publish(next(name for name in names if name not in held), best_rows(table, rows))
        for part, arrived in arrivals.items():
            if arrived.height:
                old = self._read_part(table, block, part)
                new = best_rows(table, pl.concat([old, arrived]))
                if not new.equals(old):
                    self._publish(part, new)

    def _publish(self, part: Path, rows: pl.DataFrame) -> None:
        metadata = {
            _FORMAT_KEY: str(FORMAT_VERSION),
            _PLACE_KEY: part.relative_to(self.path.absolute()).as_posix(),
            _WRITER_KEY: __version__,
        }
        content = BytesIO()
        rows.write_parquet(content, compression_level=_ZSTD_LEVEL, metadata=metadata)
        # The lock allows one fixed name, so killed runs leave no growing heap of drafts.
        draft = self.path / ".draft"
        try:
            with draft.open("wb") as file:
                file.write(content.getbuffer())
                file.flush()
                os.fsync(file.fileno())
            part.parent.mkdir(parents=True, exist_ok=True)
            draft.replace(part)
        finally:
            draft.unlink(missing_ok=True)

    def _check_file(self, table: Table, file: Path) -> Block:
        block = Block.from_folder(file.parent.relative_to(self.path / table).as_posix())
        if not _PART_NAME.fullmatch(file.name):
            block = None
        try:
            with file.open("rb") as opened:
                metadata = pl.read_parquet_metadata(opened)
        except _UNREADABLE:
            metadata = None
        version = (metadata or {}).get(_FORMAT_KEY, "")
        if version.isdecimal() and int(version) > FORMAT_VERSION:
            raise StoreError(
                f"{file} has store format {version}, newer than the format {FORMAT_VERSION} of "
                "this release: upgrade deals-toolkit, or choose another --store"
            )
        if block is None:
            raise StoreError(f"{file} does not belong to the store: move it out, and try again")
        if metadata is None:
            fault = "is truncated or damaged" if file.stat().st_size else "is empty"
            raise self._damaged(table, block, file, fault)
        if metadata.get(_PLACE_KEY) != file.relative_to(self.path).as_posix():
            raise self._damaged(table, block, file, "was not written there by deals")
        return block

    def _damaged(self, table: Table, block: Block, path: Path, fault: str) -> StoreError:
        name = "solve-range" if table is Table.SOLUTIONS else "grade"
        command = self.command(name, block.overlap(_ALL_DEALS), [block.game], [block.cells])
        return StoreError(f"{path} {fault}: move it out of the store, then refill with `{command}`")

    @contextmanager
    def _locked(self) -> Iterator[None]:
        self.path.mkdir(parents=True, exist_ok=True)
        try:
            with FileLock(self.path / ".lock", timeout=_LOCK_SECONDS):
                yield
        except Timeout:
            raise StoreError(
                f"another run has kept {self.path} locked for {_LOCK_SECONDS} seconds: "
                "resume or end it, and try again"
            ) from None

    @contextmanager
    def _reporting(self, action: str) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise StoreError(f"cannot {action} the store {self.path}: {error}") from None


def _among(deals: range) -> pl.Expr:
    return pl.col("deal").is_between(deals.start, deals.stop - 1)


def _files_under(folder: Path) -> Iterator[Path]:
    """All but the hidden files that desktops leave behind, and that no glob would match."""
    for entry in sorted(folder.iterdir()) if folder.exists() else ():
        if entry.is_dir():
            yield from _files_under(entry)
        elif entry.suffix == ".parquet" or not entry.name.startswith("."):
            yield entry
