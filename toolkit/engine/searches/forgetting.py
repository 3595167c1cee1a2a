"""The order of a proof's nodes, and how it goes on when they fill its memory.

A proof *needs* the nodes that wait, its best win, and the ways to those. The other nodes only
spare it a second search of their positions, so forgetting them costs time and nothing else.
"""

from toolkit.engine.intrinsics import unsigned, widen
from toolkit.engine.jit import inline, kernel
from toolkit.engine.searches.tree import (
    CROWDS,
    EXPANDED,
    NO_NODE,
    ROOT,
    WAITING,
    Tree,
    drop_queue,
    enqueue,
    resize,
)

# The priorities of one score. The dearest node goes first, as it is the nearest to a win.
LAYER = 64
_NEEDED = 0


@inline
def queue_up(tree: Tree, index: int) -> None:
    node = tree.nodes[unsigned(index)]
    enqueue(tree, index, (node.score + 1) * LAYER - 1 - min(widen(node.cost), LAYER - 1))


@inline
def room_for(needed: int, most_nodes: int) -> int:
    """The nodes to hold before forgetting again. The last eighth is kept until few can be
    forgotten: a proof that is given it must dive, and so come to need no more."""
    return most_nodes if 4 * needed > 3 * most_nodes else most_nodes - most_nodes // 8


@kernel
def forget_nodes(tree: Tree, best: int, to_beat: int, most_nodes: int) -> tuple[int, int]:
    """Return the new number of the best win, and the `room_for` those that are needed.

    Of the others those with the most slack are kept, since they took longest to search, and
    among equals the latest.
    """
    needed = _mark_needed(tree, best, to_beat)
    by_slack, room = tree.counters.crowds, room_for(needed, most_nodes)
    spare, least_slack = (room - needed) // 2, CROWDS - 1
    while least_slack and spare >= by_slack[least_slack]:
        spare, least_slack = spare - by_slack[least_slack], least_slack - 1
    too_old, kept = by_slack[least_slack] - spare, 0

    # A parent comes before its children, so its `link` holds its new number in time.
    for index in range(tree.counters.nodes):
        node = tree.nodes[unsigned(index)]
        if node.link == _NEEDED:
            node.parent = NO_NODE if index == ROOT else tree.nodes[unsigned(node.parent)].link
        else:
            slack = widen(node.bound) if node.state == EXPANDED else -1
            too_old -= slack == least_slack
            if slack < least_slack or (slack == least_slack and too_old >= 0):
                continue
            node.parent = NO_NODE
        node.link, kept = kept, kept + 1
    best = widen(tree.nodes[best].link) if best >= 0 else best
    _close_ranks(tree, kept)
    return best, room


@inline
def _mark_needed(tree: Tree, best: int, to_beat: int) -> int:
    """Mark them by their `link`, and count the others by their slack in `crowds`."""
    by_slack, total, needed = tree.counters.crowds, tree.counters.nodes, 0
    for slack in range(CROWDS):
        by_slack[slack] = 0
    for index in range(total):
        node = tree.nodes[unsigned(index)]
        is_needed = index == best or (node.state == WAITING and node.score < to_beat)
        node.link = _NEEDED if is_needed else NO_NODE
    for index in range(total - 1, -1, -1):
        node = tree.nodes[unsigned(index)]
        if node.link == _NEEDED:
            needed += 1
            tree.nodes[unsigned(max(node.parent, ROOT))].link = _NEEDED
        elif node.state == EXPANDED and node.bound >= 0:
            by_slack[unsigned(node.bound)] += 1
    return needed


@inline
def _close_ranks(tree: Tree, kept: int) -> None:
    drop_queue(tree)
    for index in range(tree.counters.nodes):
        place = widen(tree.nodes[unsigned(index)].link)
        if place != NO_NODE:
            tree.nodes[unsigned(place)] = tree.nodes[unsigned(index)]
            if tree.nodes[unsigned(place)].state == WAITING:
                queue_up(tree, place)
    tree.counters.nodes = kept
    resize(tree, tree.counters.slot_mask + 1)
