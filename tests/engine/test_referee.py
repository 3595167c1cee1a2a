import numpy as np
import pytest

from toolkit import Effort, Game, layout, solve
from toolkit.engine.position.layouts import LAYOUT, deal_layouts, pack_position
from toolkit.engine.referee import INVALID, count_player_moves
from toolkit.game.games import DEFAULT_GAMES
from toolkit.game.moves import IllegalMoveError
from toolkit.game.solutions import replay


def referee(deal, game, cells, moves):
    text = np.frombuffer(bytearray(" ".join(moves).encode()), np.uint8)
    scratch, by_suit = np.zeros(2, LAYOUT), game == Game.BAKERS
    return count_player_moves(deal_layouts([deal])[0], by_suit, cells, text, len(moves), scratch)


def wins_by_the_plain_rules(deal, game, moves):
    try:
        return replay(layout(deal), game, " ".join(moves)).is_won
    except IllegalMoveError:
        return False


@pytest.mark.parametrize("deal", [1, 617, 2**31 - 1, 2**31, 2**32 - 1, 2**32, 2**33 - 1])
def test_compiled_dealing_is_the_plain_one(deal):
    assert deal_layouts([deal])[0].tobytes() == pack_position(layout(deal)).tobytes()


@pytest.mark.parametrize("game", DEFAULT_GAMES)
def test_a_solution_that_lacks_a_move_or_has_two_swapped_is_judged_as_by_the_plain_rules(game):
    moves = solve(2, game).solution.split()
    assert referee(2, game, 4, moves) > 0
    for at in range(len(moves) - 1):
        swapped = [*moves[:at], moves[at + 1], moves[at], *moves[at + 2 :]]
        for spoilt in moves[:at] + moves[at + 1 :], swapped:
            accepted = referee(2, game, 4, spoilt) != INVALID
            assert accepted == wins_by_the_plain_rules(2, game, spoilt), spoilt


def test_other_rules_and_unfinished_or_garbled_solutions_are_refused():
    moves = solve(1, effort=Effort.SHORT).solution.split()
    assert referee(1, Game.BAKERS, 4, moves) == INVALID
    assert referee(1, Game.FREECELL, 1, moves) == INVALID
    assert referee(1, Game.FREECELL, 4, moves[:-1]) == INVALID
    for garbled in "h1", "1z", "9a", "11":
        assert referee(1, Game.FREECELL, 4, [garbled, *moves]) == INVALID
