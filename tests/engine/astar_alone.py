from tests.engine.naive import LOST
from toolkit import Limits
from toolkit.engine.bounds.relaxation import Relaxation, starting_bound
from toolkit.engine.drivers.workspace import Workspace
from toolkit.engine.position.layouts import pack_position
from toolkit.engine.search.astar import UNLIMITED_WIDTH, AStar, find_cheapest_win
from toolkit.engine.search.expansion_order import BEST_FIRST
from toolkit.engine.search.limits import EXHAUSTED


def started(position, game):
    """A workspace that has taken up the position, and the cards that are not home."""
    space = Workspace(Limits())
    cards_left, _ = space.start(pack_position(position, game.rules), len(position.cells))
    return space, cards_left


RELAXATION, ASTAR = Relaxation.zeros(), AStar.zeros()


def proved_cost():
    return int(ASTAR["proved"][0])


def run_proof(space, cost_to_beat, most_nodes=None, order=BEST_FIRST):
    starting_bound(RELAXATION, space.graph.problem)
    limits = cost_to_beat, most_nodes or space.proof_nodes, UNLIMITED_WIDTH, order
    return space.run(find_cheapest_win, RELAXATION, ASTAR, *limits)


def proved(position, game, to_beat, most_nodes=None, order=BEST_FIRST):
    """The fewest moves by A* alone, or LOST if it finds none below `to_beat`."""
    space, cards_left = started(position, game)
    goal = run_proof(space, to_beat - cards_left, most_nodes, order)
    assert not space.was_stopped
    assert cards_left + proved_cost() == (
        to_beat if goal == EXHAUSTED else cards_left + space.graph.nodes["cost"][goal]
    )
    return LOST if goal == EXHAUSTED else cards_left + proved_cost()
