"""The one writer for every table format: streaming, atomic, and chosen by the file's suffix."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import polars as pl
from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from toolkit.errors import InputError
from toolkit.formats.files import check_suffix, replacing

SHEET_ROWS = 2**20 - 1  # the header takes one row
_BATCH_ROWS = 50_000
_WIDEST_COLUMN = 400  # pixels


def write_table(frames: pl.LazyFrame | pl.DataFrame | Iterable[pl.DataFrame], path: Path) -> None:
    """Write a frame, or one or more batches with the same columns, in the format of the suffix.

    If anything fails, a file that is already at `path` stays as it was.
    """
    check_table(path)
    with replacing(path) as draft:
        _WRITERS[path.suffix.lower()](_batches(frames), draft)


def check_table(path: Path, rows: int = 0) -> None:
    """Refuse a table that cannot be written, before any work goes into its rows."""
    if check_suffix(path, TABLE_SUFFIXES) == ".xlsx":
        _check_fits_sheet(rows)


def _check_fits_sheet(rows: int) -> None:
    if rows > SHEET_ROWS:
        raise InputError(
            f"an xlsx sheet holds at most {SHEET_ROWS:,} rows: "
            "choose fewer deals, or write .csv or .parquet"
        )


def _batches(
    frames: pl.LazyFrame | pl.DataFrame | Iterable[pl.DataFrame],
) -> Iterator[pl.DataFrame]:
    if isinstance(frames, pl.DataFrame):
        yield frames
    elif isinstance(frames, pl.LazyFrame):
        # A query without rows yields no batch, but its file still needs the column names.
        yield pl.DataFrame(schema=frames.collect_schema())
        yield from frames.collect_batches(chunk_size=_BATCH_ROWS)
    else:
        yield from frames


def _write_csv(batches: Iterator[pl.DataFrame], draft: Path) -> None:
    with draft.open("wb") as file:
        for index, batch in enumerate(batches):
            batch.write_csv(file, include_header=index == 0)


def _write_json_lines(batches: Iterator[pl.DataFrame], draft: Path) -> None:
    with draft.open("wb") as file:
        for batch in batches:
            batch.write_ndjson(file)


def _write_json(batches: Iterator[pl.DataFrame], draft: Path) -> None:
    with draft.open("w", encoding="utf-8", newline="\n") as file:
        file.write("[")
        separator = "\n"
        for batch in batches:
            if batch.height:
                # JSON escapes the line breaks inside strings, so each line is one record.
                file.write(separator + batch.write_ndjson().rstrip("\n").replace("\n", ",\n"))
                separator = ",\n"
        file.write("\n]\n")


def _write_parquet(batches: Iterator[pl.DataFrame], draft: Path) -> None:
    # polars cannot append to a Parquet file, but it can stream many into one.
    parts = []
    for index, batch in enumerate(batches):
        parts.append(draft.with_name(f"part-{index}"))
        batch.write_parquet(parts[-1], compression="lz4")
    pl.scan_parquet(parts, glob=False).sink_parquet(draft, row_group_size=_BATCH_ROWS)


def _write_xlsx(batches: Iterator[pl.DataFrame], draft: Path) -> None:
    kept, rows = [], 0
    for batch in batches:
        rows += batch.height
        _check_fits_sheet(rows)
        kept.append(batch)
    table = pl.concat(kept)
    text_stays_text = {"strings_to_formulas": False, "strings_to_urls": False}
    workbook = Workbook(draft, {**text_stays_text, "tmpdir": draft.parent, "use_zip64": True})
    sheet = workbook.add_worksheet("deals")
    table.write_excel(
        workbook,
        sheet,
        table_name="deals",
        table_style="Table Style Light 1",
        column_formats={pl.selectors.integer(): "0", pl.selectors.float(): "General"},
        freeze_panes=(1, 0),
    )
    sheet.autofit(_WIDEST_COLUMN)
    try:
        workbook.close()
    except FileCreateError as error:
        raise error.args[0] from None  # the OSError that it wraps


_WRITERS: dict[str, Callable[[Iterator[pl.DataFrame], Path], None]] = {
    ".parquet": _write_parquet,
    ".csv": _write_csv,
    ".json": _write_json,
    ".jsonl": _write_json_lines,
    ".xlsx": _write_xlsx,
}
TABLE_SUFFIXES = tuple(_WRITERS)
