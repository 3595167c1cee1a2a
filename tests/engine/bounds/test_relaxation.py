"""The heuristic's view of a position, against the plain rules' piles."""

import pytest

from tests.engine.astar_alone import RELAXATION, proved, started
from toolkit import Effort, Game, layout, solve
from toolkit.engine.bounds.decoded_key import NO_STUB, DecodedKey, decode
from toolkit.engine.bounds.pattern_database import MOST_LISTED
from toolkit.engine.bounds.relaxation import starting_bound
from toolkit.engine.jit.decorators import entry
from toolkit.engine.position.board import key_of, set_up
from toolkit.engine.position.layouts import NO_CARD, pack_position
from toolkit.game.position import Position
from toolkit.game.solutions import replay


@entry
def _decode(decoded, relaxations, problems, later):
    decode(decoded[0], relaxations[0].stubs, problems[0], key_of(later[0].start))


def decoded_from(start, position, game):
    problems = started(start, game)[0].graph.problem
    starting_bound(RELAXATION, problems)
    later, decoded = problems.copy(), DecodedKey.zeros()
    set_up(later, pack_position(position, game.rules), len(position.cells))
    _decode(decoded, RELAXATION, problems, later)
    return decoded[0]


def check_piles(decoded, position):
    for pile in position.columns:
        assert [decoded["under"][card] for card in pile] == [NO_CARD, *pile][:-1]
        assert len({decoded["column"][card] for card in pile}) <= 1
    assert decoded["exposed"] == sum(1 << pile[-1] for pile in position.columns if pile)


@pytest.mark.parametrize("game", [Game.FREECELL, Game.BAKERS, Game.FREECELL_10COL])
def test_a_key_decodes_to_its_piles(game):
    for deal in 1, 2, 3:
        start = layout(deal, 4, game)
        moves = solve(start, game, effort=Effort.QUICK).solution.split()
        for played in range(0, len(moves), 9):
            position = replay(start, game, " ".join(moves[:played]))
            check_piles(decoded_from(start, position, game), position)


def test_the_longest_run_is_traced_to_its_stub():
    """Clubs and diamonds in turn from the king down to the two, on a stub of two aces."""
    run = tuple(4 * rank + rank % 2 for rank in range(12, 0, -1))
    stub = 2, 3
    others = tuple(card for card in range(52) if card not in (*run, *stub))
    position = Position(((*stub, *run), others, *[()] * 6), (None,) * 4, (0,) * 4)
    decoded = decoded_from(position, position, Game.FREECELL)
    check_piles(decoded, position)
    assert decoded["column"][run[-1]] == 0 != NO_STUB


@pytest.mark.parametrize("computed", [None, MOST_LISTED + 1])
def test_no_entry_of_the_database_outlasts_its_deal(computed):
    assert proved(layout(1, 4, Game.BAKERS), Game.BAKERS, 200) > 52
    database = RELAXATION["stubs"]
    assert 100 < database["computed"][0] < MOST_LISTED
    database["computed"] = computed or database["computed"]
    won = Position(((),) * 8, (None,) * 4, (13,) * 4)
    starting_bound(RELAXATION, started(won, Game.BAKERS)[0].graph.problem)
    assert not database["summaries"][0, 1:].any()
