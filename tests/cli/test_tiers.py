import polars as pl
import pytest

from tests.analysis.stores import USUAL_ROWS, joined
from tests.batch.command import assert_refused, deals
from tests.batch.rows import contents, fill, graded, solved, stored, unknown, unsolvable
from tests.formats.test_tables import READERS
from toolkit import grading

BAKERS = ["--game", "bakers"]


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return fill(tmp_path_factory.mktemp("store"), *USUAL_ROWS).path


@pytest.fixture
def listed(store, tmp_path):
    def run(*words):
        deals("tiers", *words, "--out", tmp_path / "list.parquet", "--store", store)
        return pl.read_parquet(tmp_path / "list.parquet")

    return run


@pytest.fixture(scope="module")
def ranked(store):
    """The winnable deals of Baker's Game, easiest first."""
    return sorted(joined(store, game="bakers", status="solved"), key=lambda row: row["difficulty"])


def numbers(rows):
    return [row["deal"] for row in rows]


def test_missing_grades_are_computed_once_and_stored(tmp_path):
    fill(tmp_path, solved(1), solved(2), unknown(3), unsolvable(11982))
    first = deals("tiers", "--jobs", 1, "--store", tmp_path)
    assert [(row["deal"], row["difficulty"]) for row in stored(tmp_path, "grades")] == [
        (deal, grading.grade(deal).difficulty) for deal in (1, 2)
    ]
    before = contents(tmp_path)
    assert deals("tiers", "--store", tmp_path).stdout == first.stdout != ""
    assert contents(tmp_path) == before


def test_the_summary(tmp_path):
    easy = {"tier": "easy", "difficulty": 9.0, "win_rate": 0.9, "min_cells": None}
    harder = {"difficulty": 42.5, "win_rate": 0.3, "min_cells": 3}
    grades = [graded(1), graded(2, **harder), graded(3, **easy)]
    fill(tmp_path, solved(1, 80), solved(2, 91), solved(3, 70), *grades)
    lines = deals("tiers", "--store", tmp_path).stdout.splitlines()
    assert [" ".join(line.split()) for line in lines[2:4]] == [
        "FreeCell easy 1 9.00-9.00 70.0 90.0% - 3",
        "FreeCell medium 2 40.00-42.50 85.5 40.0% 2.50 1, 2",
    ]


def test_a_stray_grade_puts_no_lost_or_unknown_deal_in_a_tier(tmp_path):
    fill(tmp_path, solved(1), unsolvable(2), unknown(3), *map(graded, [1, 2, 3, 4]))
    deals("tiers", "--out", tmp_path / "list.txt", "--store", tmp_path)
    assert (tmp_path / "list.txt").read_text() == "1\n"


def test_grades_of_a_newer_method_are_refused(tmp_path):
    fill(tmp_path, solved(1), graded(1, model=grading.MODEL + 1))
    assert_refused(deals("tiers", "--store", tmp_path), 1, "upgrade")


@pytest.mark.parametrize("suffix", READERS)
def test_the_list_in_each_format(store, ranked, tmp_path, suffix):
    deals("tiers", *BAKERS, "--out", tmp_path / f"list{suffix}", "--store", store)
    columns = ["game", "cells", "deal", "tier", "difficulty"]
    written = READERS[suffix](tmp_path / f"list{suffix}")
    assert written.columns[:5] == columns
    assert written.select(columns).rows() == [tuple(map(row.get, columns)) for row in ranked]


def test_filters_by_tier_and_range(listed, ranked):
    found = listed(*BAKERS, "--tier", "easy", "--tier", "HARD", "--range", 9900, 10100)
    expected = [row for row in ranked if row["tier"] != "medium" and 9900 <= row["deal"] <= 10100]
    assert found["deal"].to_list() == numbers(expected)


def test_the_hardest_and_easiest_of_each_game(store, listed, ranked):
    assert listed("--easiest", 3).filter(game="bakers")["deal"].to_list() == numbers(ranked[:3])
    assert listed("--hardest", 3).height == 9
    assert listed(*BAKERS, "--hardest", 10**30).height == len(ranked)
    lines = deals("tiers", *BAKERS, "--hardest", 3, "--store", store).stdout.splitlines()
    assert [int(line.split()[2]) for line in lines[2:]] == numbers(ranked[:-4:-1])


@pytest.mark.parametrize(
    ("shares", "sizes"),
    [
        ("a,b,c,d,e", dict.fromkeys("abcde", 20)),
        ("calm=50%, very hard=30%, 3=20%", {"calm": 50, "very hard": 30, "3": 20}),
        ("most=.9,none=0.0001,rest=0.1", {"most": 90, "rest": 10}),
    ],
)
def test_shares_cut_the_selection_by_rank(listed, ranked, shares, sizes):
    found = listed(*BAKERS, "--easiest", 100, "--shares", shares)
    assert found["deal"].to_list() == numbers(ranked[:100])
    assert found["level"].to_list() == [name for name, n in sizes.items() for _ in range(n)]


def test_one_level_as_bare_numbers(store, ranked, tmp_path):
    words = ["--easiest", 10, "--shares", "low,high", "--level", "high"]
    ran = deals("tiers", *BAKERS, *words, "--out", tmp_path / "list.txt", "--store", store)
    assert (tmp_path / "list.txt").read_text().split() == list(map(str, numbers(ranked[5:10])))
    assert "Baker's Game  high" in ran.stdout


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--out", "list.txt"], "choose one with --game"),
        (["--out", "list.doc"], "end it in"),
        (["--hardest", 1, "--easiest", 1], "only one"),
        (["--hardest", 0], "--hardest"),
        (["--level", "a"], "--shares"),
        (["--shares", "a,b", "--level", "c"], "no level 'c'"),
        (["--shares", ""], "cannot name a level"),
        (["--shares", "@SUM(1),b"], "cannot name a level"),
        (["--shares", "a,a"], "twice"),
        (["--shares", "a=1,b"], "every level"),
        (["--shares", "a=0,b=1"], "above 0"),
        (["--shares", "a=nan,b=1"], "not a share"),
    ],
)
def test_refusals(store, tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    assert_refused(deals("tiers", *words, "--store", store), 2, cause)
