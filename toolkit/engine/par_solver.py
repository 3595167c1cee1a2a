"""The efforts for par: which searches run on a winnable layout, and in what order."""

from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from toolkit.engine.bounds.stuck_runs import STUCK_RUNS, lay_out_stuck_runs
from toolkit.engine.position.moves import EMPTY_COLUMN, TO_HOME, card_of, target_of
from toolkit.engine.position.player_moves import TO_CELL
from toolkit.engine.scores.network import new_network, stored_weights
from toolkit.engine.searches.fewest_turns import find_few_turns, find_fewest_turns
from toolkit.engine.searches.tree import GAVE_UP, ROOT, Tree
from toolkit.engine.workspace import Workspace
from toolkit.game.cards import Card
from toolkit.game.games import Rules
from toolkit.results import Effort

# A base, or the first such place that is empty.
Target: TypeAlias = Card | Literal["column", "cell", "home"]
_OPEN_PLACES: dict[int, Target] = {EMPTY_COLUMN: "column", TO_CELL: "cell", TO_HOME: "home"}


class Stage(NamedTuple):
    """A search that runs if the best win so far is at least `gap` turns above the lower bound."""

    effort: Effort  # the least that runs it
    gap: int
    width: int  # of a beam; 0 for the proof
    most: int  # a beam's positions of one kind in a layer, or the proof's expansions


UNLIMITED = 2**62
# By whether columns build in suit. A higher effort repeats a lower one, and so is never worse.
PLANS = {
    False: (
        Stage(Effort.QUICK, 1, 24, 4),
        Stage(Effort.SHORT, 1, 256, 24),
        Stage(Effort.OPTIMAL, 1, 0, UNLIMITED),
    ),
    True: (
        Stage(Effort.QUICK, 1, 24, 4),
        Stage(Effort.SHORT, 1, 128, 16),
        Stage(Effort.OPTIMAL, 1, 0, UNLIMITED),
    ),
}


def improve_par(
    space: Workspace, rules: Rules, to_beat: int, effort: Effort
) -> tuple[list[tuple[Card, Target]] | None, int]:
    """Work on the layout that the workspace has taken up, with what is left of its limits.

    Returns the deepest card and the target of each turn of a win, unless none was found with fewer
    turns than `to_beat`; and a number of turns that no win is below.
    """
    network, stuck = (
        new_network(stored_weights(rules, "par")),
        np.zeros(1, STUCK_RUNS),
    )
    lay_out_stuck_runs(stuck, space.tree.puzzle)
    turns, least, efforts = None, 0, list(Effort)
    for least_effort, gap, width, most in PLANS[rules.builds_in_suit]:
        if efforts.index(least_effort) > efforts.index(effort) or to_beat - least < gap:
            continue
        space.allow(UNLIMITED if width else most)
        if width:
            goal = space.run(find_few_turns, network, stuck, width, most, to_beat)
        else:
            goal = space.run(find_fewest_turns, stuck, to_beat)
        least = max(least, int(space.tree.nodes["bound"][ROOT]))
        if goal >= 0:
            turns = _turns_to(space.tree, goal)
            to_beat = len(turns)
        if not width:
            least = max(least, space.least_priority if goal == GAVE_UP else to_beat)
    return turns, least


def _turns_to(tree: Tree, goal: int) -> list[tuple[Card, Target]]:
    parents, moves = tree.nodes["parent"], tree.nodes["move"]
    turns = []
    while goal != ROOT:
        card, target = card_of(int(moves[goal])), target_of(int(moves[goal]))
        turns.append((card, _OPEN_PLACES.get(target, target)))
        goal = int(parents[goal])
    return turns[::-1]
