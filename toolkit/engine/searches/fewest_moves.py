"""An A* search that finds the cheapest win, or proves that a known one is the cheapest."""

from toolkit.engine.bounds.digs import full_bound, rough_bound, survey
from toolkit.engine.jit import Boxed, entry
from toolkit.engine.position.board import key_of
from toolkit.engine.position.cardsets import ALL_CARDS
from toolkit.engine.position.moves import cost_of
from toolkit.engine.searches.tree import (
    EXHAUSTED,
    FEW_SLOTS,
    GAVE_UP,
    MAX_PRIORITIES,
    NEEDS_ROOM,
    NO_NODE,
    SUPERSEDED,
    Tree,
    add,
    at_limit,
    dequeue,
    enqueue,
    expand,
    find,
    opened,
    pauses,
    plant_start,
    resumes,
    visit,
)


@entry
def find_cheapest_win(boxed: Tree, boxed_digs: Boxed, to_beat: int) -> int:
    """The node of the cheapest win, EXHAUSTED if none costs less than `to_beat`, or GAVE_UP.
    Unless it is exhausted, no win costs less than the tree's `first` priority.

    A node's priority bounds the cost of every win through it. A position that is reached again
    more cheaply gets a new node, so some node of a cheapest win is always queued.
    """
    tree, digs = opened(boxed), boxed_digs[0]
    if not resumes(tree):
        plant_start(tree, min(to_beat, MAX_PRIORITIES), FEW_SLOTS, False, False)
    puzzle = tree.puzzle
    while not pauses(tree):
        parent = dequeue(tree)
        if parent == NO_NODE:
            return EXHAUSTED
        node, bound = tree.nodes[parent], tree.counters.first
        if node.state == SUPERSEDED:
            continue
        visit(tree, parent)
        if tree.board.home == ALL_CARDS:
            return parent
        if at_limit(tree):
            return GAVE_UP
        for index in range(expand(tree, parent)):
            child, move = tree.children[index], tree.moves[index]
            cost = node.cost + cost_of(move)
            found = survey(digs, puzzle, child)
            left = max(bound - cost, rough_bound(digs, puzzle, found))
            if cost + left >= to_beat:
                continue
            known, slot = find(tree, key_of(child))
            if known != NO_NODE:
                if tree.nodes[known].cost <= cost:
                    continue
                tree.nodes[known].state = SUPERSEDED
            left = full_bound(digs, puzzle, child, found, left, to_beat - cost)
            if cost + left < to_beat:
                enqueue(tree, add(tree, child, slot, parent, move, cost), cost + left)
    return NEEDS_ROOM
