"""Joining stores that were filled apart."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import polars as pl

from toolkit.batch.blocks import Block
from toolkit.batch.precedence import ContradictionError, best_rows, check_consistent
from toolkit.batch.runner import progress_bar
from toolkit.batch.schema import Table
from toolkit.batch.store import Store
from toolkit.errors import InputError


def merge_stores(target: Store, sources: Sequence[Store]) -> dict[Table, Counter[str]]:
    """Bring the rows of `sources` into `target`, keeping the better row for each deal.

    Nothing is written unless all the stores are sound and agree. Returns how many rows of each
    table were "added", "improved" and "unchanged".
    """
    for source in sources:
        if not any(source.blocks(table) for table in Table):
            raise InputError(f"{source.path} is not a store, or holds no results")
    target.check()
    holders: dict[tuple[Table, Block], list[Store]] = defaultdict(list)
    for table in Table:
        for source in sources:
            for block in source.blocks(table):
                holders[table, block].append(source)
    total = 0
    for (table, block), stores in holders.items():
        total += _check_block(table, block, target, stores)
    target.prepare()
    counts = {table: Counter[str]() for table in Table}
    with progress_bar("Merging", total) as bar:
        for (table, block), stores in holders.items():
            offered = pl.concat([store.read(table, block) for store in stores])
            counts[table].update(_merge_block(table, block, target, offered))
            bar.update(offered.height)
    return counts


def _check_block(table: Table, block: Block, target: Store, sources: Sequence[Store]) -> int:
    """Returns how many rows the sources offer."""
    stores = [target, *sources]
    frames = [store.read(table, block) for store in stores]
    try:
        if table is Table.SOLUTIONS:
            check_consistent(pl.concat(frames))
    except ContradictionError as error:
        paths = [str(store.path) for store, rows in zip(stores, frames, strict=True) if len(rows)]
        raise ContradictionError(f"cannot merge {' and '.join(paths)}: {error}") from None
    return sum(rows.height for rows in frames[1:])


def _merge_block(table: Table, block: Block, target: Store, offered: pl.DataFrame) -> Counter[str]:
    old = target.read(table, block)
    new = best_rows(table, pl.concat([old, offered]))
    changed = new.join(old, on=old.columns, how="anti", nulls_equal=True)
    target.write(table, changed)
    added = new.height - old.height
    unchanged = offered["deal"].n_unique() - changed.height
    return Counter(added=added, improved=changed.height - added, unchanged=unchanged)
