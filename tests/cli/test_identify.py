import json

import pytest

from tests.batch.command import deals
from tests.cli.piping import deals_reading


@pytest.mark.parametrize("game", ["freecell", "seahaven", "eight-off", "bakers-5col"])
def test_any_games_layout_is_found(game):
    board = deals("show", 617, "--game", game, "--format", "columns").stdout
    ran = deals_reading(board, "identify", "--board", "-", "--format", "json")
    assert json.loads(ran.stdout) == {"deal": 617}


def test_a_layout_without_a_number():
    ran = deals_reading(deals("show", "pysolfc:32000").stdout, "identify", "--board", "-")
    assert (ran.returncode, ran.stdout) == (0, "This layout has no Microsoft number.\n")


def test_a_game_in_play_has_none():
    board = "Home: QC KD KH KS\nKC\n"
    assert "no fresh layout" in deals_reading(board, "identify", "--board", "-").stdout
    assert deals_reading(board, "identify", "--board", "-", "--format", "json").stdout == (
        '{"deal": null}\n'
    )
