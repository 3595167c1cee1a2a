"""A* on whole deals, where cells are full and the f budget is small."""

import numpy as np
import pytest

from tests.engine.astar_alone import ASTAR, RELAXATION, proved, proved_cost, run_proof, started
from tests.engine.naive import LOST
from toolkit import Effort, Game, Limits, layout, solve
from toolkit.engine.bounds.memo import EPOCHS
from toolkit.engine.bounds.relaxation import starting_bound
from toolkit.engine.drivers import shortening, workspace
from toolkit.engine.jit.decorators import entry
from toolkit.engine.position.bitboards import ALL_CARDS, CLUBS
from toolkit.engine.position.board import key_of, pile
from toolkit.engine.position.moves import cost_of, list_moves, start
from toolkit.engine.search import open_list
from toolkit.engine.search.expansion_order import BEST_FIRST, DEPTH_FIRST, SWEEP_LINE, WEIGHTED
from toolkit.engine.search.graph import SUPERSEDED, add, expand, initialise, load_board, unbox
from toolkit.engine.search.limits import EXHAUSTED, GAVE_UP
from toolkit.engine.search.partial_expansion import MAX_SUCCESSORS
from toolkit.engine.search.transposition import NO_NODE, find
from toolkit.game.solutions import replay


@entry
def _blockers(problem, board):
    total = 0
    for card in range(52):
        if board.column[card] < problem.columns:
            lower = pile(board, board.column[card]) & CLUBS << card % 4 & (1 << card) - 1
            for other in range(card):
                if lower >> other & 1 and board.depth[other] > board.depth[card]:
                    total += 1
                    break
    return total


@entry
def _plain_cheapest(boxed, most_nodes):
    """A* over boards, with every move of `list_moves`, bounded by the blockers alone."""
    graph = unbox(boxed)
    start(graph.problem, graph.board, False, False)
    initialise(graph, 200, 1024)
    while graph.counters.nodes < most_nodes:
        parent = open_list.pop(graph)
        if parent == NO_NODE:
            return EXHAUSTED
        if graph.nodes[parent].state == SUPERSEDED:
            continue
        load_board(graph, parent)
        if graph.board.home == ALL_CARDS:
            return np.int64(graph.nodes[parent].cost)
        for index in range(
            expand(graph, parent, list_moves(graph.problem, graph.board, graph.moves))
        ):
            child, move = graph.children[index], graph.moves[index]
            cost = graph.nodes[parent].cost + cost_of(move)
            known, slot = find(graph, key_of(child))
            if known != NO_NODE:
                if graph.nodes[known].cost <= cost:
                    continue
                graph.nodes[known].state = SUPERSEDED
            node = add(graph, child, slot, parent, move, cost)
            open_list.push(graph, node, cost + _blockers(graph.problem, child))
    return GAVE_UP


def _on_the_way(game, cells, deals):
    """Fresh deals, and positions of their quick wins, which are cluttered."""
    for deal in range(1, deals + 1):
        start = layout(deal, cells, game)
        found = solve(start, game, effort=Effort.QUICK, limits=Limits(max_states=5000))
        moves = (found.solution or "").split()
        for played in range(0, len(moves) - 30, 20):
            yield replay(start, game, " ".join(moves[:played]))


def _cost_in_half_the_memory(position, game, cost_to_beat, order):
    """None if that is too little even depth first."""
    space, _ = started(position, game)
    run_proof(space, cost_to_beat, order=order)
    half = MAX_SUCCESSORS + int(space.graph.counters["nodes"][0]) // 2
    run_proof(space, cost_to_beat, half, order)
    return None if space.was_stopped or ASTAR["order"][0] == BEST_FIRST else proved_cost()


@pytest.mark.parametrize(
    ("game", "cells", "deals"),
    [
        (Game.FREECELL, 1, 30),
        (Game.FREECELL, 2, 6),
        (Game.FREECELL, 4, 4),
        (Game.BAKERS, 3, 16),
        (Game.BAKERS_KINGS, 4, 12),
        (Game.FORECELL, 4, 6),
        (Game.SEAHAVEN, 4, 6),
        (Game.FREECELL_6COL, 4, 8),
        (Game.FREECELL_10COL, 0, 80),
        (Game.BAKERS_10COL, 2, 12),
    ],
)
@pytest.mark.slow
def test_astar_agrees_with_a_search_without_partial_expansion(game, cells, deals):
    compared = cramped = 0
    for position in _on_the_way(game, cells, deals):
        space, cards_left = started(position, game)
        cost = _plain_cheapest(space.graph, 60_000)
        if cost != GAVE_UP:
            fewest, compared = cards_left + cost, compared + 1
            for order in BEST_FIRST, WEIGHTED:
                assert proved(position, game, fewest + 1, order=order) == fewest, position
                assert proved(position, game, fewest + 2, order=order) == fewest, position
                assert proved(position, game, fewest, order=order) == LOST, position
                in_half = _cost_in_half_the_memory(position, game, cost + 2, order)
                assert in_half in (cost, None), position
                cramped += in_half is not None and order == BEST_FIRST
    assert compared >= 5
    assert cramped


@pytest.mark.parametrize("to_beat", [70, 71, 99])
def test_a_card_is_no_blocker_of_one_that_its_own_move_parks(to_beat):
    """The fewest moves put TH on JH, from which 2H is parked first."""
    assert proved(layout(3885, 4, Game.BAKERS), Game.BAKERS, to_beat) == 69


def test_freecell_4777_has_a_win_that_release_0_2_ruled_out():
    assert proved(layout(4777), Game.FREECELL, 75) == 74


# The fewest moves are Sukegawa and Hoki's. Each proof would like several times these nodes.
@pytest.mark.parametrize(("deal", "fewest", "nodes"), [(10, 85, 30_000), (11, 79, 12_000)])
@pytest.mark.parametrize("too_many", [0, 1, 3])
@pytest.mark.slow
def test_a_proof_that_fills_its_memory_goes_on_to_the_same_end(deal, fewest, nodes, too_many):
    found = proved(layout(deal), Game.FREECELL, fewest + too_many, MAX_SUCCESSORS + nodes)
    assert found == (fewest if too_many else LOST)


@pytest.mark.parametrize("too_many", [3, 30])
@pytest.mark.slow
def test_a_long_win_to_beat_costs_a_weighted_proof_little(too_many):
    """In a sweep alone, each move too many would double the states."""

    def states(deal, fewest, to_beat):
        space, cards_left = started(layout(deal), Game.FREECELL)
        run_proof(space, to_beat - cards_left, order=WEIGHTED)
        assert cards_left + proved_cost() == fewest
        return space.states

    optima = [(deal, solve(deal, effort=Effort.OPTIMAL).moves) for deal in range(6, 12)]
    least = sum(states(deal, fewest, fewest) for deal, fewest in optima)
    assert sum(states(deal, fewest, fewest + too_many) for deal, fewest in optima) < 2 * least


@pytest.mark.slow
def test_a_sweep_in_a_third_of_the_memory_searches_little_twice():
    space, cards_left = started(layout(10), Game.FREECELL)
    run_proof(space, 85 - cards_left)
    roomy, nodes = space.states, int(space.graph.counters["nodes"][0])
    assert run_proof(space, 85 - cards_left, MAX_SUCCESSORS + nodes // 3) == EXHAUSTED
    assert ASTAR["order"][0] == SWEEP_LINE
    assert space.states - roomy < 1.1 * roomy


@pytest.mark.parametrize(
    ("to_beat", "states", "order"),
    [(79, 1000, BEST_FIRST), (79, 60_000, SWEEP_LINE), (82, 20_000, DEPTH_FIRST)],
)
def test_a_proof_that_is_stopped_in_any_order_has_a_true_bound(to_beat, states, order):
    space, cards_left = started(layout(11), Game.FREECELL)
    space.allow(states)
    run_proof(space, to_beat - cards_left, MAX_SUCCESSORS + 12_000)
    assert (space.was_stopped, ASTAR["order"][0]) == (True, order)
    assert starting_bound(RELAXATION, space.graph.problem) <= proved_cost() <= 79 - cards_left


@pytest.mark.parametrize(("states", "order"), [(1000, WEIGHTED), (45_000, SWEEP_LINE)])
def test_a_weighted_proof_that_is_stopped_claims_no_bound(states, order):
    space, cards_left = started(layout(11), Game.FREECELL)
    space.allow(states)
    run_proof(space, 79 - cards_left, order=WEIGHTED)
    assert (space.was_stopped, ASTAR["order"][0], proved_cost()) == (True, order, 0)


@pytest.mark.slow
def test_a_win_that_is_found_after_dropping_nodes_is_replayed(monkeypatch):
    monkeypatch.setattr(shortening, "LATER_BEAMS", ())
    assert solve(10).moves > 85
    roomy = solve(10, effort=Effort.OPTIMAL)
    monkeypatch.setattr(workspace, "_proof_nodes", lambda _: MAX_SUCCESSORS + 30_000)
    cramped = solve(10, effort=Effort.OPTIMAL)
    assert (cramped.moves, cramped.optimal, cramped.at_limit) == (85, True, False)
    assert cramped.states > roomy.states
    assert replay(layout(10), Game.FREECELL, cramped.solution).is_won


def test_the_memo_is_emptied_when_its_epochs_run_out():
    def bound(deal):
        return starting_bound(
            RELAXATION, started(after_moves[deal], Game.FREECELL)[0].graph.problem
        )

    after_moves = list(_on_the_way(Game.FREECELL, 4, 3))
    RELAXATION["memo"]["epoch"] = 0
    first = [bound(deal) for deal in range(len(after_moves))]
    assert (RELAXATION["memo"]["words"][0, ::4] >> 52).any()
    RELAXATION["memo"]["epoch"] = EPOCHS - 1
    assert bound(0) == first[0]
    assert (RELAXATION["memo"]["words"][0, ::4] >> 52).max() <= RELAXATION["memo"]["epoch"][0] == 1


@pytest.mark.slow
def test_short_in_suit_is_proved_near_and_often_exactly():
    results = [solve(deal, Game.BAKERS) for deal in range(1, 31)]
    won = [result for result in results if result.moves]
    assert all(result.moves <= shortening.TOLERANCE * result.lower_bound for result in won)
    assert 5 < sum(result.optimal for result in won) < len(won)
