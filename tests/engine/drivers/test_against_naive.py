"""Every pruning rule and bound at once: the searches must agree with one that has none."""

from functools import cache

import pytest

from tests.engine.astar_alone import RELAXATION, proved, started
from tests.engine.naive import (
    KINDS,
    LOST,
    TOO_BIG,
    UNLIMITED,
    VARIANTS,
    fewest_moves,
    naive_par,
    small_position,
)
from toolkit import Effort, Game, Position, Status, layout, par, solve
from toolkit.api.pars import load_par_searches
from toolkit.engine.bounds.relaxation import starting_bound
from toolkit.engine.bounds.stuck_runs import StuckRuns, set_up_stuck_runs
from toolkit.engine.eval.network import new_network, stored_weights
from toolkit.engine.jit.decorators import entry
from toolkit.engine.position.board import key_of
from toolkit.engine.position.layouts import pack_position
from toolkit.engine.position.moves import start
from toolkit.engine.search.best_first import BestFirst, find_any_win
from toolkit.engine.search.dead_ends import DeadEnds, clear_dead_ends, is_dead_end
from toolkit.engine.search.graph import ROOT, initialise, unbox
from toolkit.engine.search.limits import EXHAUSTED, GAVE_UP
from toolkit.engine.search.par import find_exact_par
from toolkit.engine.search.suit_dead_ends import SuitDeadEnds, is_suit_dead_end
from toolkit.game.solutions import count_player_moves, replay

pytestmark = pytest.mark.slow

SEEDS = 40
every_variant = pytest.mark.parametrize(("game", "cells"), VARIANTS)


def positions(game, cells, largest):
    sizes = range(13, largest + 18 if cells == 0 else largest)  # no cells, few moves
    return [small_position(n, game, cells, sizes[n * 7 % len(sizes)]) for n in range(SEEDS)]


@cache
def known_cases(game, cells):
    cases = [(position, fewest_moves(position, game)) for position in positions(game, cells, 25)]
    cases = [case for case in cases if case[1] != TOO_BIG]
    assert len(cases) >= SEEDS // 4
    return cases


def bound_of(position, game):
    space, cards_left = started(position, game)
    return cards_left + starting_bound(RELAXATION, space.graph.problem)


def verdict(position, game, prunes):
    """Whether it is lost, and the positions that were stored."""
    space, _ = started(position, game)
    guide = new_network(stored_weights(game.rules, "guide"))
    goal = space.run(find_any_win, guide, BestFirst.zeros(), prunes)
    assert goal != GAVE_UP
    return goal == EXHAUSTED, space.graph.counters["nodes"][0]


@entry
def _check_from_the_start(boxed, tables, suit_tables):
    graph = unbox(boxed)
    start(graph.problem, graph.board, False, False)
    if graph.problem.by_suit:
        return is_suit_dead_end(suit_tables[0], graph.problem, key_of(graph.board))
    initialise(graph, 1, 1024)
    clear_dead_ends(tables[0])
    tables[0].room = 99  # so that the check runs to its end
    return is_dead_end(tables[0], graph, key_of(graph.board))


def is_proved_a_dead_end(position, game):
    graph = started(position, game)[0].graph
    return _check_from_the_start(graph, DeadEnds.zeros(), SuitDeadEnds.zeros())


@pytest.mark.parametrize("game", KINDS)
def test_the_cases_include_hard_ones(game):
    cases = [case for cells in KINDS[game] for case in known_cases(game, cells)]
    assert sum(fewest == LOST or fewest > bound_of(position, game) for position, fewest in cases)
    assert sum(fewest > 0 for _, fewest in cases) >= 5


@every_variant
def test_the_complete_search_has_the_naive_verdict(game, cells):
    for position, fewest in known_cases(game, cells):
        assert verdict(position, game, prunes=False)[0] == (fewest == LOST), position


def test_a_proof_expands_the_same_positions_whatever_their_order():
    """This count changes only with the moves or their pruning, not with the networks."""
    assert verdict(layout(10), Game.BAKERS, prunes=False) == (True, 1415)


@every_variant
def test_dead_end_checks_from_the_first_move_leave_the_naive_verdict(game, cells):
    for position, fewest in known_cases(game, cells):
        assert verdict(position, game, prunes=True)[0] == (fewest == LOST), position
        assert fewest == LOST or not is_proved_a_dead_end(position, game), position


@pytest.mark.parametrize(
    ("game", "cells", "deals"),
    [
        (Game.FREECELL, 1, 40),
        (Game.FORECELL, 4, 12),
        (Game.FREECELL_6COL, 4, 8),
        (Game.BAKERS, 3, 40),
        (Game.SEAHAVEN, 4, 30),
    ],
)
def test_no_dead_end_check_calls_a_position_on_the_way_to_a_win_lost(game, cells, deals):
    starts = [layout(deal, cells, game) for deal in range(1, deals + 1)]
    solved = [(start, solve(start, game, effort=Effort.QUICK).solution) for start in starts]
    winnable = [
        replay(start, game, " ".join(solution.split()[:moves]))
        for start, solution in solved
        for moves in range(0, 80 if solution else 0, 8)
    ]
    assert len(winnable) > 30
    assert not any(is_proved_a_dead_end(position, game) for position in winnable)
    assert any(is_proved_a_dead_end(start, game) for start, solution in solved if not solution)


@pytest.mark.parametrize(
    ("game", "cells", "deals"),
    [
        (Game.FREECELL, 0, 400),
        (Game.FREECELL, 1, 100),
        (Game.FREECELL, 2, 100),
        (Game.BAKERS, 2, 200),
        (Game.BAKERS, 4, 100),
        (Game.BAKERS_10COL, 1, 100),
        (Game.BAKERS_KINGS, 4, 100),
        (Game.SEAHAVEN, 3, 100),
    ],
)
def test_dead_end_checks_lose_no_whole_deal_that_the_plain_search_wins(game, cells, deals):
    """Whole deals have the long runs that small positions lack."""
    starts = [layout(deal, cells, game) for deal in range(1, deals + 1)]
    plain, checked = (
        [verdict(start, game, prunes) for start in starts] for prunes in (False, True)
    )
    assert [lost for lost, _ in checked] == [lost for lost, _ in plain]
    assert 0 < sum(lost for lost, _ in plain) < deals
    # The checks must have done the work, for this to say anything of them.
    assert sum(n for lost, n in checked if lost) < sum(n for lost, n in plain if lost) / 2


def test_a_parked_card_uncovers_nothing_of_an_earlier_deal():
    space, _ = started(layout(1), Game.FREECELL)
    position = replay(layout(1), Game.FREECELL, "1a 2b 3c 4d")
    space.start(pack_position(position, Game.FREECELL.rules), 4)
    assert not space.graph.problem["uncovers"][0, list(position.cells)].any()


@every_variant
def test_astar_alone_finds_the_fewest_moves(game, cells):
    for position, fewest in known_cases(game, cells):
        assert proved(position, game, 150) == fewest, position
        if fewest != LOST:  # the less f budget, the more is pruned
            assert proved(position, game, fewest + 1) == fewest, position
            assert proved(position, game, fewest) == LOST, position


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


@every_variant
def test_a_proved_par_is_the_naive_one(game, cells):
    load_par_searches()
    cases = [(position, naive_par(position, game)) for position in positions(game, cells, 22)]
    cases = [case for case in cases if case[1] != TOO_BIG]
    assert sum(fewest > 2 for _, fewest in cases) >= 5
    for position, fewest in cases:
        (space, _), stuck = started(position, game), StuckRuns.zeros()
        set_up_stuck_runs(stuck, space.graph.problem)
        goal = space.run(find_exact_par, stuck, 100)
        assert (LOST if goal == EXHAUSTED else space.graph.nodes["cost"][goal]) == fewest, position
        assert fewest == LOST or space.graph.nodes["h"][ROOT] <= fewest
        found = par(position, game, effort=Effort.OPTIMAL)
        assert found is None if fewest == LOST else (found.par, found.par_proved) == (fewest, True)


@pytest.mark.parametrize("game", [Game.FREECELL, Game.BAKERS, Game.SEAHAVEN, Game.FREECELL_10COL])
def test_the_bound_is_the_cost_with_unlimited_cells_but_for_runs_at_the_bottom(game):
    starts = [small_position(seed, game, 2, 17) for seed in range(SEEDS)]
    pairs = [(bound_of(start, game), fewest_moves(start, game, UNLIMITED)) for start in starts]
    pairs = [(bound, fewest) for bound, fewest in pairs if fewest != TOO_BIG]
    assert len(pairs) > SEEDS // 2
    assert all(bound <= fewest for bound, fewest in pairs)
    assert sum(bound == fewest for bound, fewest in pairs) > 0.8 * len(pairs)


def test_ten_columns_whose_stubs_overfill_the_table_still_get_a_true_bound():
    """No card is a blocker here, so the table of all ten stubs would have 82 million places."""
    cards = sorted(range(52), reverse=True)
    position = Position(tuple(tuple(cards[column::10]) for column in range(10)), (None,) * 4)
    space, cards_left = started(position, Game.BAKERS_10COL)
    assert starting_bound(RELAXATION, space.graph.problem) == 0
    assert 40 <= int(RELAXATION["stubs"]["counted"][0]).bit_count() < cards_left
