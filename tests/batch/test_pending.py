import pytest

from tests.batch.rows import fill, graded, proved, solved, unknown, unsolvable
from toolkit import grading
from toolkit.batch.blocks import Block
from toolkit.batch.pending import to_grade, to_solve
from toolkit.deal_sets import DealSet
from toolkit.game.games import Game
from toolkit.results import DEFAULT_MAX_MEMORY, DEFAULT_MAX_STATES, Effort, Limits

BLOCK = Block(Game.FREECELL, 4, 1, 10_000)
ROOMY = Limits(DEFAULT_MAX_STATES * 2, DEFAULT_MAX_MEMORY * 2)


@pytest.mark.parametrize(
    ("row", "effort", "limits", "is_redone"),
    [
        (solved(1), "quick", ROOMY, False),
        (solved(1), "short", Limits(), True),
        (solved(1, effort="short"), "quick", Limits(), False),
        (solved(1, effort="short"), "short", ROOMY, False),
        (solved(1, effort="short", at_limit=True, max_states=500), "short", Limits(), True),
        (solved(1, effort="short"), "optimal", Limits(), True),
        (solved(1, effort="optimal", at_limit=True), "optimal", Limits(), False),
        (
            solved(1, effort="optimal", at_limit=True),
            "optimal",
            Limits(max_memory=ROOMY.max_memory),
            True,
        ),
        (
            solved(1, effort="optimal", at_limit=True),
            "optimal",
            Limits(max_states=ROOMY.max_states),
            True,
        ),
        (solved(1, effort="optimal", at_limit=True), "quick", ROOMY, False),
        (proved(1, effort="short"), "optimal", ROOMY, False),
        (unsolvable(1), "optimal", ROOMY, False),
        (unknown(1), "quick", Limits(100), False),
        (unknown(1), "quick", Limits(101), True),
        (unknown(1), "short", Limits(99), False),
        (unknown(1), "short", Limits(100), False),
        (unknown(1), "quick", Limits(99, ROOMY.max_memory), False),
        (solved(1, effort="optimal", at_limit=True, max_states=500), "short", Limits(), False),
        (unknown(1, effort="optimal"), "quick", Limits(), True),
    ],
)
def test_a_row_is_redone_only_if_it_could_improve(tmp_path, row, effort, limits, is_redone):
    pending = to_solve(fill(tmp_path, row), BLOCK, DealSet(range(1, 3)), Effort(effort), limits)
    assert pending == {effort: [1, 2] if is_redone else [2]}


def test_winnable_deals_without_a_current_grade_are_graded(tmp_path):
    solutions = *map(solved, (1, 2, 3)), unsolvable(4), unknown(5)
    store = fill(tmp_path, *solutions, graded(1), graded(2, model=grading.MODEL - 1))
    assert to_grade(store, BLOCK, None) == [2, 3]
    assert to_grade(store, BLOCK, DealSet(range(3, 9))) == [3]
