"""A row for each deal, with its solution and its grade."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import polars as pl

from toolkit.analysis.selection import ALL_COLUMNS, Selection
from toolkit.batch.precedence import IS_SOLVED
from toolkit.errors import InputError
from toolkit.formats.tables import check_table, write_table
from toolkit.results import Status, Tier


def export_deals(
    selection: Selection,
    path: Path,
    columns: Sequence[str] = (),
    statuses: Collection[Status] = (),
    tiers: Collection[Tier] = (),
) -> int:
    """Write the rows in the format of the suffix, and return their number."""
    columns = list(dict.fromkeys(columns)) or ALL_COLUMNS
    for name in columns:
        if name not in ALL_COLUMNS:
            raise InputError(f"there is no column {name!r}: choose from {', '.join(ALL_COLUMNS)}")
    filters = {
        name: pl.col(name).is_in([str(value) for value in values])
        for name, values in {"status": statuses, "tier": tiers}.items()
        if values
    }
    check_table(path)
    selection.check_destination(path)
    if path.suffix.lower() == ".xlsx":
        check_table(path, sum(rows.height for rows in _chosen(selection, ["deal"], filters)))
    heights: list[int] = []
    write_table(_counted(_chosen(selection, columns, filters), heights), path)
    return sum(heights)


def count_ungraded(selection: Selection) -> int:
    """The winnable deals that a filter by tier cannot place."""
    batches = selection.batches(["status", "tier"])
    return sum(rows.filter(IS_SOLVED)["tier"].null_count() for rows in batches)


def _chosen(
    selection: Selection, columns: Sequence[str], filters: dict[str, pl.Expr]
) -> Iterator[pl.DataFrame]:
    batches = selection.batches(list(dict.fromkeys([*columns, *filters])))
    return (batch.filter(True, *filters.values()).select(columns) for batch in batches)


def _counted(batches: Iterator[pl.DataFrame], heights: list[int]) -> Iterator[pl.DataFrame]:
    for batch in batches:
        heights.append(batch.height)
        yield batch
