from types import SimpleNamespace

import pytest

from tests.game.positions import endgame, sketch
from toolkit import solving
from toolkit.formats.move_text import parse_moves
from toolkit.formats.readings import verify_solution
from toolkit.game.games import Game
from toolkit.game.numbering import layout
from toolkit.game.rules import GameState
from toolkit.game.turns import take_turn
from toolkit.hints import hint
from toolkit.hints.reasons import explain_route
from toolkit.results import Effort, Limits, Status

FREECELL, BAKERS = Game.FREECELL, Game.BAKERS
MOST_HINTS = 300


@pytest.mark.parametrize(
    ("game", "deal", "effort", "field"),
    [
        (FREECELL, 8, Effort.SHORT, "moves"),
        (FREECELL, 2, Effort.SHORT, "move"),
        (FREECELL, 3, Effort.QUICK, "move"),
        (BAKERS, 1, Effort.SHORT, "moves"),
        (BAKERS, 2, Effort.QUICK, "move"),
        (BAKERS, 3, Effort.OPTIMAL, "move"),
    ],
)
def test_following_hints_wins(game, deal, effort, field):
    after = ""
    for _ in range(MOST_HINTS):
        advice = hint(deal, game, after=after, effort=effort)
        if not advice.moves:
            break
        after += " " + getattr(advice, field)
    assert advice.reason == "The game is won."
    assert verify_solution(layout(deal), game, after)


def test_hints_on_bare_positions_win_with_a_solver_that_goes_round_in_circles(monkeypatch):
    """Where it can, this solver starts by carrying KS to and fro between columns 7 and 8."""
    solve = solving.solve

    def dithering(position, game, **options):
        result = solve(position, game, **options)
        dither = {(1, 0): "78 87 ", (0, 1): "87 78 "}.get(tuple(map(len, position.columns[6:])), "")
        return SimpleNamespace(status=result.status, solution=dither + result.solution)

    monkeypatch.setattr(solving, "solve", dithering)
    position = endgame("JS QS", "", "", "", "", "", "KS")
    for _ in range(5):
        if move := hint(position).move:
            position = take_turn(position, FREECELL, parse_moves(move)[0], 0).position
    assert position.is_won


def test_safe_cards_go_first():
    advice = hint(4)
    assert advice.moves.startswith("4h 4h")
    assert "no other card needs it" in advice.reason


def test_the_move_that_lost_the_game_is_named():
    assert hint(4, BAKERS, after="4h 4h 1a 2b").status is Status.SOLVED
    advice = hint(4, BAKERS, after="4h 4h 1a 2b 3c 5d")
    assert (advice.status, advice.losing_step, advice.losing_move) == (Status.UNSOLVABLE, 5, "3c")
    assert advice.reason.endswith("Move 5 (3c) lost the game: 4S from column 3 to cell c.")


def test_a_game_that_was_lost_from_the_start_blames_no_move():
    advice = hint(11982, after="1a")
    assert (advice.status, advice.losing_step, advice.losing_move) == (Status.UNSOLVABLE, 0, None)
    assert advice.reason == "Moves remain, but none wins. The game could not be won from the start."


def test_no_move_is_told_from_no_win():
    assert hint(1, cells=0).reason == "No move is possible."
    assert hint(11982).reason == "Moves remain, but none wins."


def test_a_limit_gives_no_verdict():
    advice = hint(11982, limits=Limits(max_states=100))
    assert (advice.status, advice.moves) == (Status.UNKNOWN, "")


@pytest.mark.parametrize(
    ("position", "moves", "reason"),
    [
        (
            sketch("AS 9H 8C", "TS"),
            "12 1h",
            "Dig AS out from under 8C and 9H in column 1, to go home. This empties column 1.",
        ),
        (
            sketch("KS", cells="5H - - -", home=(0, 0, 4, 0)),
            "ah",
            "Send 5H home from cell a: the game can be won without it. This frees 1 cell.",
        ),
        (
            sketch("KS 5H", "KC 9D", home=(0, 0, 4, 0)),
            "2a 1h",
            "Move 9D first, and then send 5H home from column 1.",
        ),
    ],
)
def test_reasons_are_drawn_from_the_moves(position, moves, reason):
    table = GameState(position, FREECELL)
    steps = list(map(table.play, parse_moves(moves)))
    assert explain_route(position, FREECELL, steps) == reason
