import json
import subprocess
import sys
from pathlib import Path
from statistics import correlation

import numpy as np
import pytest

from tests.test_solving import FEWEST_CELLS_TO_60
from toolkit import Game, Limits, Tier, grade, grading
from toolkit.engine.scores.network import stored_weights
from toolkit.game.games import DEFAULT_GAMES, MAX_CELLS

SCRIPTS = Path(__file__).parents[1] / "scripts"
DEALS = range(1, 61)


@pytest.fixture(scope="module")
def grades():
    return grading.grade_deals(DEALS, Game.FREECELL, 4)


def run_script(name, *words):
    command = [sys.executable, SCRIPTS / name, *map(str, words)]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


def test_the_fewest_cells_are_pringles(grades):
    assert "".join(map(str, grades["min_cells"])) == FEWEST_CELLS_TO_60
    assert grade(164).min_cells == 0


def test_a_grade_depends_on_the_deal_alone(grades):
    assert grading.grade_deals([60, 7], Game.FREECELL, 4)["difficulty"] == [
        grades["difficulty"][59],
        grades["difficulty"][6],
    ]
    assert grade(7).difficulty == grades["difficulty"][6]


def test_other_seeds_hardly_change_a_difficulty(grades):
    again = [found.difficulty for found in grading.measure_deals(DEALS, Game.FREECELL, 4, seed=1)]
    assert again != grades["difficulty"]
    assert correlation(again, grades["difficulty"]) > 0.93


def test_tiers_follow_the_limits_and_all_occur(grades):
    medium, hard = grading.tier_limits(Game.FREECELL, 4)
    for value, tier in zip(grades["difficulty"], grades["tier"], strict=True):
        assert tier == ("easy" if value < medium else "medium" if value < hard else "hard")
    assert min(grades["tier"].count(tier) for tier in Tier) >= 10


def test_a_notorious_deal_is_hard_and_bakers_game_is_harder_still():
    assert grade(1941).tier == Tier.HARD
    for deal in range(1, 6):
        assert grade(deal).difficulty < grade(deal, Game.BAKERS).difficulty < 100


def test_an_unsolvable_deal_has_no_grade():
    assert grade(10, Game.BAKERS) is None


def test_a_limit_leaves_the_cells_open_but_gives_a_tier(monkeypatch):
    monkeypatch.setattr(grading, "LIMITS", Limits(max_states=150))
    limited = grade(1)
    assert limited.min_cells is None
    assert limited.tier == grading.tier_of(limited.difficulty, Game.FREECELL, 4)
    assert "limit" in grading.explain(limited)


def test_model_2_keeps_its_grades():
    """Stored grades and the daily deal rest on these. If they change, raise MODEL."""
    assert grading.MODEL == 2
    assert [grade(617, game).difficulty for game in Game] == [81.19, 67.93]


@pytest.mark.parametrize("game", DEFAULT_GAMES)
def test_each_cell_count_has_three_tiers(game):
    for cells in range(MAX_CELLS + 1):
        medium, hard = grading.tier_limits(game, cells)
        assert 0 < medium < hard < 100


def test_the_calibration_script_runs(tmp_path):
    run_script("calibrate_tiers.py", "--cells", 4, "--deals", 10, "--out", tmp_path / "limits.json")
    limits = json.loads((tmp_path / "limits.json").read_bytes())
    assert limits["freecell"]["4"] == pytest.approx(grading.tier_limits(Game.FREECELL, 4), abs=8)


def test_the_script_that_fits_the_difficulty_runs(tmp_path):
    hard = [deal for deal in DEALS if FEWEST_CELLS_TO_60[deal - 1] != "1"]
    (tmp_path / "keller-hard.txt").write_text(" ".join(map(str, hard)))
    (tmp_path / "keller-easy.txt").write_text("164")
    (tmp_path / "freecell-unsolvable.txt").write_text("11982")
    assert "AUC on held-out folds: 0." in run_script("fit_difficulty.py", tmp_path, "--others", 40)


def test_the_script_that_fits_the_networks_runs(tmp_path):
    run_script("fit_networks.py", "--deals", 20, "--out", tmp_path)
    assert len(list(tmp_path.iterdir())) == 4
    for file in tmp_path.iterdir():
        fitted, stored = np.load(file), stored_weights(file.stem)
        assert (fitted.shape, fitted.dtype) == (stored.shape, stored.dtype)
