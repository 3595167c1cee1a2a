"""Node counts that show any change in what the searches do. A redesign must leave them alone."""

import pytest

from toolkit import Effort, Game, Limits
from toolkit.api.solving import solve_deals

# For each game, cell count and effort: the deals, and the sums of their states and moves.
SIGNATURES = {
    ("freecell", 4, "quick"): (range(1, 301), 13213, 37347),
    ("freecell", 1, "quick"): (range(1, 41), 47901, 1558),
    ("freecell", 4, "short"): (range(1, 31), 57406, 2433),
    ("freecell", 4, "optimal"): (range(6, 9), 48808, 230),
    ("bakers", 4, "quick"): (range(1, 301), 42400, 27169),
    ("bakers", 4, "short"): (range(1, 31), 113514, 2022),
    ("bakers", 4, "optimal"): (range(1, 31), 202016, 2019),
}


@pytest.mark.parametrize(("game", "cells", "effort"), SIGNATURES)
def test_the_searches_expand_the_same_positions_as_ever(game, cells, effort):
    deals, states, moves = SIGNATURES[game, cells, effort]
    rows = solve_deals(deals, Game(game), cells, Effort(effort), Limits())
    assert (sum(rows["states"]), sum(filter(None, rows["moves"]))) == (states, moves)
