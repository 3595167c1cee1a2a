import json
import os
import signal
import time
from pathlib import Path

import openpyxl
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from toolkit.base.errors import DealsError, InputError
from toolkit.formats.tables import table_writing
from toolkit.formats.tables.table_writing import check_table, write_table

TABLE = pl.DataFrame(
    {
        "deal": [1, 2, 2**33 - 1],
        "name": ['a "b",\nc', None, "très dur\u2028"],
        "rate": [0.123456789, None, 1.0],
        "optimal": [True, False, None],
    }
)
READERS = {
    ".parquet": lambda path: pl.read_parquet(path.read_bytes()),
    ".csv": lambda path: pl.read_csv(path.read_bytes()),
    ".json": lambda path: pl.DataFrame(json.loads(path.read_bytes())),
    ".jsonl": lambda path: pl.read_ndjson(path.read_bytes()),
    ".xlsx": lambda path: read_sheet(path),
}
SOURCES = {
    "frame": lambda: TABLE,
    "batches": lambda: iter([TABLE[:0], TABLE[:1], TABLE[:0], TABLE[1:]]),
}
needs_full_device = pytest.mark.skipif(not Path("/dev/full").exists(), reason="no /dev/full")


def read_sheet(path):
    header, *rows = openpyxl.load_workbook(path).active.values
    rows = [row for row in rows if any(value is not None for value in row)]
    return pl.DataFrame(rows, schema=list(header), orient="row")


@pytest.mark.parametrize("source", SOURCES)
@pytest.mark.parametrize("suffix", READERS)
def test_every_format_reads_back(tmp_path, suffix, source):
    path = tmp_path / os.fsdecode(b"new [folder] \xff") / f"table{suffix.upper()}"
    write_table(SOURCES[source](), path)
    assert_frame_equal(READERS[suffix](path), TABLE)
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("suffix", [".parquet", ".csv", ".xlsx"])
def test_a_table_without_rows_keeps_its_columns(tmp_path, suffix):
    path = tmp_path / f"table{suffix}"
    write_table(TABLE.filter(pl.col("deal") < 0), path)
    assert READERS[suffix](path).shape == (0, 4)


def test_json_without_rows_is_an_empty_list(tmp_path):
    write_table(TABLE[:0], tmp_path / "table.json")
    assert json.loads((tmp_path / "table.json").read_text()) == []


def test_xlsx_is_a_real_table_whose_text_stays_text(tmp_path):
    names = ["=1+1", "{=SUM(1)}", "http://localhost/", "007", "<r>a</r>", "_x0041_"]
    write_table(pl.DataFrame({"name": names}), tmp_path / "table.xlsx")
    sheet = openpyxl.load_workbook(tmp_path / "table.xlsx").active
    assert sheet.tables["deals"].ref == "A1:A7"
    cells = sheet["A"][1:]
    assert [(cell.value, cell.data_type, cell.hyperlink) for cell in cells] == [
        (name, "s", None) for name in names
    ]


def test_xlsx_refuses_more_rows_than_a_sheet_holds(tmp_path, monkeypatch):
    check_table(Path("table.xlsx"), 1_048_575)
    check_table(Path("table.csv"), 1_048_576)
    with pytest.raises(InputError, match="1,048,575 rows"):
        check_table(Path("table.xlsx"), 1_048_576)
    monkeypatch.setattr(table_writing, "SHEET_ROWS", 2)
    with pytest.raises(InputError, match="at most 2 rows"):
        write_table(TABLE, tmp_path / "table.xlsx")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("suffix", READERS)
def test_a_failure_leaves_the_old_file(tmp_path, suffix):
    def failing():
        yield TABLE
        raise OSError(28, "No space left on device")

    path = tmp_path / f"table{suffix}"
    path.write_text("old")
    with pytest.raises(DealsError, match=r"cannot write .*No space left"):
        write_table(failing(), path)
    assert path.read_text() == "old"
    assert list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("name", "cause"),
    [("table.doc", "format"), ("folder.csv", "not a regular file"), ("file/t.csv", "cannot write")],
)
def test_a_bad_path_is_bad_input(tmp_path, name, cause):
    (tmp_path / "folder.csv").mkdir()
    (tmp_path / "file").touch()
    with pytest.raises(InputError, match=cause):
        write_table(TABLE, tmp_path / name)


@needs_full_device
@pytest.mark.parametrize("rows", [1, 5000])
@pytest.mark.parametrize("suffix", READERS)
def test_a_full_disk_is_named(tmp_path, suffix, rows):
    (path := tmp_path / f"table{suffix}").symlink_to("/dev/full")
    with pytest.raises(DealsError, match=r"cannot write .*: No space left"):
        write_table(pl.DataFrame({"deal": pl.int_range(rows, eager=True).hash() // 2**20}), path)


@needs_full_device
def test_a_disk_that_fills_in_the_footer_of_a_parquet_file_is_named(tmp_path):
    (path := tmp_path / "table.parquet").symlink_to("/dev/full")
    wide = pl.DataFrame({f"{'long name ' * 50}{number}": [1] for number in range(20)})
    with pytest.raises(DealsError, match=r"cannot write .*: No space left"):
        write_table(wide, path)


def test_a_signal_stops_a_parquet_file_half_way(tmp_path):
    def slow():
        yield from [TABLE, TABLE]
        time.sleep(0.1)  # until the main thread waits
        signal.raise_signal(signal.SIGTERM)  # in the writing thread, which is the harder case
        for _ in remaining:
            time.sleep(0.01)
            yield TABLE

    remaining = iter(range(500))
    usual = signal.signal(signal.SIGTERM, signal.default_int_handler)
    with pytest.raises(KeyboardInterrupt):
        write_table(slow(), tmp_path / "table.parquet")
    signal.signal(signal.SIGTERM, usual)
    assert list(remaining)
    assert not list(tmp_path.iterdir())
