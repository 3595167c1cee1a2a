"""The layouts of a range of deals, as text or as a table."""

from collections.abc import Iterator
from pathlib import Path

from toolkit.formats.boards import BoardFormat, write_board
from toolkit.formats.files import check_suffix, replacing
from toolkit.game.cards import card_names
from toolkit.game.games import COLUMNS
from toolkit.game.numbering import layout

_BATCH_DEALS = 10_000


def layout_texts(deals: range) -> Iterator[str]:
    """Each deal in fc-solve's input format. Where there are several, each has a title."""
    for deal in deals:
        board = write_board(layout(deal), BoardFormat.COLUMNS)
        yield f"{board}\n" if len(deals) == 1 else f"Deal {deal}\n{board}\n\n"


def write_layouts(deals: range, path: Path) -> None:
    """Write text to a `.txt` file, else a table with `deal` and `column_1` to `column_8`."""
    import polars as pl

    from toolkit.formats.tables import TABLE_SUFFIXES, check_table, write_table

    if check_suffix(path, (".txt", *TABLE_SUFFIXES)) == ".txt":
        with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="\n") as file:
            file.writelines(layout_texts(deals))
        return

    check_table(path, len(deals))
    schema = {"deal": pl.Int64} | {f"column_{n}": pl.String for n in range(1, COLUMNS + 1)}
    batches = (deals[start : start + _BATCH_DEALS] for start in range(0, len(deals), _BATCH_DEALS))
    rows = ([(deal, *map(card_names, layout(deal).columns)) for deal in batch] for batch in batches)
    write_table((pl.DataFrame(batch, schema, orient="row") for batch in rows), path)
