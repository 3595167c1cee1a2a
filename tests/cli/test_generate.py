import polars as pl
import pytest

from tests.batch.command import assert_refused, deals
from tests.cli.piping import errors_into_closed_pipe
from toolkit.formats.boards import parse_board
from toolkit.game.numbering import MAX_DEAL, layout


def test_text_goes_to_stdout_or_a_txt_file(tmp_path):
    text = deals("generate", 616, 618).stdout
    assert list(map(parse_board, text.strip().split("\n\n"))) == list(map(layout, (616, 617, 618)))
    assert deals("generate", 616, 618, "--out", tmp_path / "a.txt").stdout == ""
    assert (tmp_path / "a.txt").read_text() == text


def test_one_deal_is_fc_solves_input():
    assert deals("generate", 1, 1).stdout == deals("show", 1, "--format", "columns").stdout


@pytest.mark.parametrize(
    ("suffix", "read"), [("csv", pl.read_csv), ("parquet", pl.read_parquet), ("json", pl.read_json)]
)
def test_tables(tmp_path, suffix, read):
    deals("generate", 6_000_000_000, 6_000_000_001, "--out", tmp_path / f"a.{suffix}")
    table = read(tmp_path / f"a.{suffix}")
    assert table.columns == ["deal", *(f"column_{number}" for number in range(1, 9))]
    assert table["deal"].to_list() == [6_000_000_000, 6_000_000_001]
    assert table["column_1"][0] == "2D 2C QS 8D KD 8C 4C"


def test_bad_input_is_refused_before_any_work(tmp_path):
    assert_refused(deals("generate", 5, 1), 2, "lower number first")
    assert_refused(deals("generate", 1, MAX_DEAL, "--out", tmp_path / "a.xlsx"), 2, "at most")
    assert_refused(deals("generate", 1, MAX_DEAL, "--out", tmp_path / "a.doc"), 2, ".txt")
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize("end", [1, MAX_DEAL])
def test_a_closed_pipe_ends_quietly(end):
    assert errors_into_closed_pipe("generate", 1, end) == ""
