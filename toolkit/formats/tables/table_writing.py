"""Writing a table in the format of its file's suffix, in batches and atomically."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO, RawIOBase
from itertools import chain, takewhile
from pathlib import Path
from threading import Event
from typing import Any, BinaryIO, cast

import polars as pl
from polars.io.plugins import register_io_source

from toolkit.base.errors import InputError
from toolkit.base.threads import interruptible_result
from toolkit.formats.files import check_suffix, writing
from toolkit.formats.tables import FORMULA_START

SHEET_ROWS = 2**20 - 1  # the header takes one row
_BATCH_ROWS = 50_000
_WIDEST_COLUMN = 400  # pixels


def write_table(frames: pl.DataFrame | Iterable[pl.DataFrame], path: Path) -> None:
    """Write a frame, or one or more batches with the same columns, in the format of the suffix.

    If anything fails, a file that is already at `path` stays as it was.
    """
    write = _WRITERS[check_suffix(path, TABLE_SUFFIXES)]
    with writing(path) as file:
        write(iter([frames] if isinstance(frames, pl.DataFrame) else frames), file)


def csv_text(table: pl.DataFrame, include_header: bool = True) -> str:
    """CSV with an apostrophe before text that a spreadsheet would run, as OWASP advises."""
    texts = pl.selectors.string(include_categorical=True) | pl.selectors.enum()
    text = texts.as_expr().cast(pl.String)
    is_formula = text.str.contains(f"^{FORMULA_START}") & ~text.str.contains(r"^-[0-9.]+$")
    guarded = pl.when(is_formula).then(text.str.replace("^", "'")).otherwise(text)
    return table.with_columns(guarded).write_csv(include_header=include_header)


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


def _write_csv(batches: Iterator[pl.DataFrame], file: BinaryIO) -> None:
    for index, batch in enumerate(batches):
        file.write(csv_text(batch, include_header=index == 0).encode())


def _write_json_lines(batches: Iterator[pl.DataFrame], file: BinaryIO) -> None:
    for batch in batches:
        file.write(batch.write_ndjson().encode())


def _write_json(batches: Iterator[pl.DataFrame], file: BinaryIO) -> None:
    file.write(b"[")
    separator = b"\n"
    for batch in batches:
        if batch.height:
            # JSON escapes the line breaks inside strings, so each line is one record.
            file.write(separator + batch.write_ndjson().rstrip("\n").replace("\n", ",\n").encode())
            separator = b",\n"
    file.write(b"\n]\n")


class _Watched(RawIOBase):
    """Keeps a file's error, which polars would report as a fault of the Parquet format."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.error: OSError | None = None

    def write(self, data: Any) -> int:
        try:
            return self._file.write(data)
        except OSError as error:
            self.error = error
            raise


def _write_parquet(batches: Iterator[pl.DataFrame], file: BinaryIO) -> None:
    first, watched, stop = next(batches), _Watched(file), Event()
    wanted = takewhile(lambda _: not stop.is_set(), chain([first], batches))
    source = register_io_source(lambda *_: wanted, schema=first.schema)
    # Python handles SIGTERM only in its main thread, so that must not wait inside polars.
    with ThreadPoolExecutor(1) as thread:
        try:
            target = cast(BinaryIO, watched)
            sink = thread.submit(lambda: source.sink_parquet(target, row_group_size=_BATCH_ROWS))
            interruptible_result(sink)
        except pl.exceptions.ComputeError as error:
            raise watched.error or error from None
        finally:
            stop.set()


def _write_xlsx(batches: Iterator[pl.DataFrame], file: BinaryIO) -> None:
    from xlsxwriter import Workbook

    kept, rows = [], 0
    for batch in batches:
        rows += batch.height
        _check_fits_sheet(rows)
        kept.append(batch)
    content = BytesIO()  # a zip file that fails half way complains again when it is collected
    with Workbook(content, {"in_memory": True, "use_zip64": True}) as workbook:
        sheet = workbook.add_worksheet("deals")
        sheet.add_write_handler(str, _write_text_cell)
        pl.concat(kept).write_excel(
            workbook,
            sheet,
            table_name="deals",
            table_style="Table Style Light 1",
            column_formats={pl.selectors.integer(): "0", pl.selectors.float(): "General"},
            freeze_panes=(1, 0),
        )
        sheet.autofit(_WIDEST_COLUMN)
    file.write(content.getbuffer())


def _write_text_cell(sheet: Any, row: int, column: int, text: str, *style: Any) -> int:
    """Always as text: left to itself, XlsxWriter turns some into formulas and links."""
    if sheet.write_string(row, column, text, *style):  # it has cut the text short
        raise InputError(f"row {row + 1} has more text than a cell of Excel holds: write .csv")
    return 0


# The first is the format for pipes and devices.
_WRITERS: dict[str, Callable[[Iterator[pl.DataFrame], BinaryIO], None]] = {
    ".csv": _write_csv,
    ".parquet": _write_parquet,
    ".json": _write_json,
    ".jsonl": _write_json_lines,
    ".xlsx": _write_xlsx,
}
TABLE_SUFFIXES = tuple(_WRITERS)
