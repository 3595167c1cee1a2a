"""Every pruning rule and bound at once: the searches must agree with one that has none."""

from functools import cache

import numpy as np
import pytest

from tests.engine.naive import LOST, TOO_BIG, UNLIMITED, fewest_moves, small_position
from toolkit import Effort, Game, Status, layout, solve
from toolkit.engine.bounds.digs import DIGS, starting_bound
from toolkit.engine.position.board import set_up
from toolkit.engine.position.layouts import pack_position
from toolkit.engine.scores.network import new_network, stored_weights
from toolkit.engine.searches.dead_ends import DEAD_ENDS
from toolkit.engine.searches.fewest_moves import find_cheapest_win
from toolkit.engine.searches.tree import EXHAUSTED, GAVE_UP, new_tree
from toolkit.engine.searches.verdict import Style, find_any_win
from toolkit.game.games import DEFAULT_GAMES
from toolkit.game.solutions import count_player_moves, replay

SEEDS = 70
FLOODING = Style(first_flood=1)
every_variant = pytest.mark.parametrize(
    ("game", "cells"), [(game, cells) for game in DEFAULT_GAMES for cells in (0, 1, 2, 4)]
)


@cache
def known_cases(game, cells):
    sizes = range(13, 45 if cells == 0 else 27)  # without cells, a big position has few moves
    positions = [small_position(n, game, cells, sizes[n % len(sizes)]) for n in range(SEEDS)]
    cases = [(position, fewest_moves(position, game)) for position in positions]
    return [case for case in cases if case[1] != TOO_BIG]


def planted(position, game, capacity=100_000):
    tree, digs = new_tree(capacity), np.zeros(1, DIGS)
    tree.counters["max_expanded"] = 10**9
    cells = len(position.cells)
    homeward, _ = set_up(tree.puzzle, pack_position(position), game == Game.BAKERS, cells)
    return tree, digs, homeward, homeward + starting_bound(digs, tree.puzzle)


def verdict(position, game, style):
    """Whether it is lost, and the positions that were stored."""
    tree = planted(position, game, 4_000_000)[0]
    guide = new_network(stored_weights(f"{game}-guide"))
    goal = find_any_win(tree, guide, np.zeros(1, DEAD_ENDS), style, 0)
    assert goal != GAVE_UP
    return goal == EXHAUSTED, tree.counters["nodes"][0]


@pytest.mark.parametrize("game", DEFAULT_GAMES)
def test_the_cases_are_many_and_include_hard_ones(game):
    cases = [case for cells in (0, 1, 2, 4) for case in known_cases(game, cells)]
    assert len(cases) > 150
    assert sum(fewest == LOST for _, fewest in cases) > 15
    assert sum(fewest > planted(position, game)[3] for position, fewest in cases) > 15


@every_variant
def test_the_complete_search_has_the_naive_verdict(game, cells):
    for position, fewest in known_cases(game, cells):
        assert verdict(position, game, Style())[0] == (fewest == LOST), position


@pytest.mark.parametrize("cells", [0, 1, 2, 4])
def test_floods_from_the_first_move_leave_the_naive_verdict(cells):
    for position, fewest in known_cases(Game.FREECELL, cells):
        assert verdict(position, Game.FREECELL, FLOODING)[0] == (fewest == LOST), position


@pytest.mark.parametrize(("cells", "deals"), [(0, 600), (1, 150), (2, 150)])
def test_floods_lose_no_whole_deal_that_the_plain_search_wins(cells, deals):
    """Whole deals have the long runs on twins that small positions lack."""
    starts = [layout(deal, cells) for deal in range(1, deals + 1)]
    plain, flooded = (
        [verdict(start, Game.FREECELL, style) for start in starts] for style in (Style(), FLOODING)
    )
    assert [lost for lost, _ in flooded] == [lost for lost, _ in plain]
    assert 0 < sum(lost for lost, _ in plain) < deals
    # The floods must have done the work, for this to say anything of them.
    assert sum(n for lost, n in flooded if lost) < sum(n for lost, n in plain if lost) / 2


def test_a_parked_card_uncovers_nothing_of_an_earlier_deal():
    tree = planted(layout(1), Game.FREECELL)[0]
    position = replay(layout(1), Game.FREECELL, "1a 2b 3c 4d")
    set_up(tree.puzzle, pack_position(position), False, 4)
    assert not tree.puzzle["uncovers"][0, list(position.cells)].any()


@every_variant
def test_the_proof_alone_finds_the_fewest_moves(game, cells):
    for position, fewest in known_cases(game, cells):
        tree, digs, homeward, _ = planted(position, game)
        goal, cost = find_cheapest_win(tree, digs, 100)
        assert (LOST if goal == EXHAUSTED else homeward + cost) == fewest, position


@every_variant
@pytest.mark.parametrize("effort", Effort)
def test_each_effort_keeps_its_promise(game, cells, effort):
    for position, fewest in known_cases(game, cells):
        result = solve(position, game, effort=effort)
        assert result.status == (Status.UNSOLVABLE if fewest == LOST else Status.SOLVED)
        if fewest != LOST:
            assert result.lower_bound <= fewest <= result.moves, position
            assert result.optimal == (result.lower_bound == result.moves)
            assert result.optimal or effort != Effort.OPTIMAL
            assert replay(position, game, result.solution).is_won
            assert result.player_moves == count_player_moves(position, game, result.solution)


@pytest.mark.parametrize("game", DEFAULT_GAMES)
def test_the_bound_is_the_cost_with_unlimited_cells_but_for_runs_on_the_floor(game):
    positions = [small_position(seed, game, 2, 18) for seed in range(SEEDS)]
    pairs = [(planted(p, game)[3], fewest_moves(p, game, UNLIMITED)) for p in positions]
    pairs = [(bound, fewest) for bound, fewest in pairs if fewest != TOO_BIG]
    assert len(pairs) > SEEDS // 2
    assert all(bound <= fewest for bound, fewest in pairs)
    assert sum(bound == fewest for bound, fewest in pairs) > 0.8 * len(pairs)
