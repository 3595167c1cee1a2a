import re
from dataclasses import replace
from itertools import islice

import pytest

from tests.game.positions import endgame, sketch
from toolkit import solving
from toolkit.errors import InputError
from toolkit.formats.move_text import parse_moves
from toolkit.formats.readings import follow, verify_solution
from toolkit.game.cards import card_name, card_names
from toolkit.game.games import Game
from toolkit.game.numbering import layout
from toolkit.game.rules import GameState
from toolkit.game.turns import take_turn
from toolkit.hints import hint, routes
from toolkit.hints.reasons import explain_route
from toolkit.hints.shuffles import card_moves, room, tidied, written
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


def follow_from_boards(position, game):
    """Play each hint's first move, with nothing but the board to go by."""
    for _ in range(MOST_HINTS):
        if position.is_won:
            return
        advice = hint(position, game)
        assert_true_to_the_position(advice, position, game)
        position = take_turn(position, game, parse_moves(advice.move)[0]).position
    pytest.fail("the hints go round in circles")


def assert_true_to_the_position(advice, start, game):
    table = GameState(start, game)
    steps = []
    for move in parse_moves(advice.moves):
        assert move.size or not table.sizes(move)
        steps.append(table.play(move))
    end, reason = table.position, advice.reason

    def claimed(pattern):
        return re.findall(r"\b\d+\b|\b[2-9ATJQK][CDHS]\b", " ".join(re.findall(pattern, reason)))

    assert ("wins the game" in reason) == end.is_won
    if not end.is_won:
        columns = zip(table.column_names, start.columns, end.columns, strict=True)
        emptied = [name for name, before, now in columns if before and not now]
        assert claimed(r"empties columns? ((?:\d+|, | and )+)") == emptied
        freed = end.cells.count(None) - start.cells.count(None)
        assert claimed(r"frees (\d+)") == [str(freed)] * (freed > 0)
    home = [card_name(step.cards[0]) for step in steps if step.move.target == "h"]
    assert claimed(r"(?:Dig|Let|[Ss]end) (\w\w) (?:out|hold|home)") == home[:1]
    if len(home) < 8:
        assert claimed(r"Then (.*) home too") == home[1:]
    if dig := re.match(r"Dig (\w\w) out from under (.*) in column (\d+)", reason):
        above = card_names(start.columns[int(dig[3]) - 1]).partition(dig[1])[2].split()
        assert claimed(r"under (.*) in column") in (above[::-1], [str(len(above))])


@pytest.mark.parametrize(
    ("game", "deal"),
    [(Game.EIGHT_OFF, 1), (Game.SEAHAVEN, 1), (Game.FORECELL, 3), (Game.FREECELL_10COL, 1)],
)
def test_hints_from_boards_alone_win_and_say_what_is_so(game, deal):
    follow_from_boards(layout(deal, None, game), game)


@pytest.mark.parametrize("largest_small_room", [0, 3000])
def test_hints_win_with_a_solver_that_goes_round_in_circles(monkeypatch, largest_small_room):
    """Wherever it can, this solver starts with a shuffle, and takes it back."""
    solve, dithers = solving.solve, []

    def dithering(position, game, **options):
        result = solve(position, game, **options)
        for spot in islice(room(position, game), 1, 2):
            there = written(position, game, spot.way)
            turn = take_turn(position, game, parse_moves(there + "v1")[0])
            if len(turn.steps) == 1 and result.solution:
                start = tidied(position, game.rules)
                back = next(each for each in room(turn.position, game) if each.position == start)
                moves = [*spot.way, *back.way, *card_moves(position, game, result.solution)]
                dithers.append(there)
                return replace(result, solution=written(position, game, moves))
        return result

    monkeypatch.setattr(solving, "solve", dithering)
    monkeypatch.setattr(routes, "LARGEST_SMALL_ROOM", largest_small_room)
    follow_from_boards(endgame("TS QS JH", "TH QH JS", "KH", "KS", cells="-"), FREECELL)
    assert dithers


def test_a_hard_deal_costs_no_more_than_three_verdicts():
    verdict = solving.solve(71, cells=2, effort=Effort.QUICK)
    assert verdict.states > routes.TRACK_SEARCH
    assert verdict.states <= hint(71, cells=2).states <= 3 * verdict.states


def test_the_limit_bounds_the_whole_hint_and_a_lower_one_never_adds_work():
    unlimited = hint(1941)
    least = solving.solve(1941, effort=Effort.QUICK).states
    for limit in least, least + 1, 2 * least, unlimited.states // 2:
        advice = hint(1941, limits=Limits(max_states=limit))
        assert advice.states <= min(limit, unlimited.states)
        assert hint(1941, after=advice.moves, effort=Effort.QUICK).status is Status.SOLVED


def test_a_limit_can_hide_the_losing_move():
    after = "4h 4h 1a 2b 3c 5d"
    lost = follow(layout(4), BAKERS, after)[-1].position
    limits = Limits(max_states=solving.solve(lost, BAKERS).states + 1)
    advice = hint(4, BAKERS, after=after, limits=limits)
    assert (advice.status, advice.losing_step) == (Status.UNSOLVABLE, None)
    assert "reached its limit" in advice.reason


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("start", 1.5),
        ("game", "klondike"),
        ("cells", 9),
        ("after", ["6a"]),
        ("effort", "hard"),
        ("limits", 100),
    ],
)
def test_a_wrong_argument_is_named(name, value):
    with pytest.raises(InputError, match=f"^{name}: "):
        hint(**{"start": 1, name: value})


def test_arguments_that_have_one_meaning():
    assert hint("#1", "Baker's Game", cells=4.0, effort="Short") == hint(1, BAKERS)


def test_auto_homes_cards_go_first():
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
            sketch("AS 9H 8C", "TS", "7H"),
            "3a 14v2 42 a3 1h",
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
