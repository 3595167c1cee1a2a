"""A beam search for a short win."""

from toolkit.engine.board import key_of
from toolkit.engine.cardsets import ALL_CARDS
from toolkit.engine.jit import Record, kernel
from toolkit.engine.moves import cost_of
from toolkit.engine.network import SCORE_UNIT, prepare, score
from toolkit.engine.tree import (
    EXHAUSTED,
    MAX_PRIORITIES,
    NO_NODE,
    SUPERSEDED,
    Tree,
    add,
    at_limit,
    dequeue,
    enqueue,
    expand,
    find,
    plant,
    visit,
)

SCORES = 1024
MAX_COST = MAX_PRIORITIES // SCORES


@kernel
def find_short_win(tree: Tree, distance: Record, width: int, to_beat: int) -> int:
    """The node of the cheapest win found that costs less than `to_beat`, or EXHAUSTED.

    Positions are layered by their cost so far, and the `width` best of each layer are expanded.
    """
    to_beat = min(to_beat, MAX_COST)
    plant(tree, to_beat * SCORES, False)
    prepare(distance, tree.puzzle)
    best = EXHAUSTED
    layer = taken = 0
    while not at_limit(tree):
        parent = dequeue(tree)
        if parent == NO_NODE or tree.nodes[parent].cost >= to_beat:
            break
        node = tree.nodes[parent]
        if node.state == SUPERSEDED:
            continue
        if node.cost != layer:
            layer, taken = node.cost, 0
        visit(tree, parent)
        for index in range(expand(tree, False)):
            child, move = tree.children[index], tree.moves[index]
            cost = layer + cost_of(move)
            if cost >= to_beat:
                continue
            known, slot = find(tree, key_of(child))
            if known != NO_NODE:
                if tree.nodes[known].cost <= cost:
                    continue
                tree.nodes[known].state = SUPERSEDED
            added = add(tree, child, slot, parent, move, cost)
            if child.home == ALL_CARDS:
                best, to_beat = added, cost
            else:
                left = min(max(score(distance, tree.puzzle, child), 0), SCORES - 1)
                enqueue(tree, added, cost * SCORES + left)
        taken += 1
        if taken == width:
            tree.counters.first = (layer + 1) * SCORES
    return best
