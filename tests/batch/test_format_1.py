"""`format_1` is from the first release. Never write it again: a new format gets a new store."""

import shutil
from pathlib import Path

import pytest

from tests.batch.command import deals
from toolkit.batch.schema import KEY
from toolkit.batch.store import Store
from toolkit.game.numbering import MAX_DEAL


@pytest.fixture
def store(tmp_path):
    return Store(shutil.copytree(Path(__file__).with_name("format_1"), tmp_path / "copy"))


def test_it_opens(store):
    solutions = store.solutions().sort(KEY).select(*KEY, "status", "moves", "effort", "optimal")
    assert solutions.collect().rows() == [
        ("bakers", 4, 1, "solved", 92, "optimal", True),
        ("bakers", 4, 2, "solved", 73, "optimal", True),
        ("freecell", 2, 3, "unknown", None, "quick", False),
        ("freecell", 4, 11_982, "unsolvable", None, "quick", False),
        ("freecell", 4, MAX_DEAL, "solved", 79, "short", False),
    ]
    grades = store.grades().sort(KEY).select("deal", "difficulty", "tier", "model")
    assert grades.collect().rows() == [(1, 53.51, "medium", 1), (2, 44.25, "easy", 1)]


def test_its_solutions_replay(store):
    assert "3 replayed" in deals("verify", "--store", store.path).stdout


def test_a_run_adds_to_it(store):
    ran = deals("solve-range", 1, 3, "--game", "bakers", "--effort", "quick", "--store", store.path)
    assert "Finished 1 deal" in ran.stderr
    assert store.solutions().collect().height == 6
