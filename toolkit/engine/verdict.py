"""A complete best-first search for any win."""

from toolkit.engine.board import key_of
from toolkit.engine.cardsets import ALL_CARDS
from toolkit.engine.jit import Record, kernel
from toolkit.engine.network import prepare, score
from toolkit.engine.tree import (
    EXHAUSTED,
    GAVE_UP,
    NO_NODE,
    ROOT,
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

PRIORITIES = 1024


@kernel
def find_any_win(tree: Tree, guide: Record) -> int:
    """The node of a win; EXHAUSTED, which proves that there is none; or GAVE_UP."""
    plant(tree, PRIORITIES, True)
    if tree.board.home == ALL_CARDS:
        return ROOT
    prepare(guide, tree.puzzle)
    while True:
        parent = dequeue(tree)
        if parent == NO_NODE:
            return EXHAUSTED
        if at_limit(tree):
            return GAVE_UP
        visit(tree, parent)
        for index in range(expand(tree, True)):
            child = tree.children[index]
            known, slot = find(tree, key_of(child))
            if known == NO_NODE:
                node = add(tree, child, slot, parent, tree.moves[index], 0)
                if child.home == ALL_CARDS:
                    return node
                enqueue(tree, node, score(guide, tree.puzzle, child))
