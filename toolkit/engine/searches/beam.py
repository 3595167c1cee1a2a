"""A beam search for a short win."""

from typing import NamedTuple

from toolkit.engine.bounds.digs import full_bound, rough_bound, survey
from toolkit.engine.intrinsics import unsigned, widen
from toolkit.engine.jit import Boxed, Record, entry, inline
from toolkit.engine.position.board import key_of
from toolkit.engine.position.cardsets import ALL_CARDS
from toolkit.engine.position.moves import cost_of
from toolkit.engine.scores.network import SCORE_UNIT, prepare, score
from toolkit.engine.searches.tree import (
    CROWDS,
    EXHAUSTED,
    MAX_PRIORITIES,
    NEEDS_ROOM,
    NO_NODE,
    PUT_BACK,
    ROOT,
    SUPERSEDED,
    Tree,
    add,
    at_limit,
    dequeue,
    enqueue,
    expand,
    find,
    hash_of,
    opened,
    pauses,
    plant_start,
    resumes,
    visit,
)

ESTIMATES = 1024
SLOTS_A_WIDTH = 512
HOPE = 3 * SCORE_UNIT
# Taken off a score for each dig in the bound: with few cells, some dug cards must move anyway.
DIG_DISCOUNT = 5
MAX_COST = MAX_PRIORITIES // ESTIMATES


class Beam(NamedTuple):
    width: int  # the positions expanded in each layer
    alike: int  # of one kind among them; else the shuffles of a good-looking dead end fill a layer
    hasty: bool
    unparks: bool = False  # if so, each move costs one, and the score counts without a bound


@entry
def find_short_win(
    boxed: Tree, networks: Boxed, boxed_digs: Boxed, beam: Beam, to_beat: int
) -> int:
    """The node of the cheapest win found that costs less than `to_beat`, or EXHAUSTED.

    Positions are layered by their cost so far, and the best of each layer are expanded. The cost
    still to come is estimated as its lower bound, with the digs discounted, plus the score.
    """
    width, alike, hasty, unparks = beam
    tree, network, digs = opened(boxed), networks[0], boxed_digs[0]
    crowds, saved = tree.counters.crowds, tree.counters.saved
    best, to_beat, layer, taken = EXHAUSTED, min(to_beat, MAX_COST), 0, 0
    if resumes(tree):
        best, to_beat, layer, taken = saved[0], saved[1], saved[2], saved[3]
    else:
        plant_start(tree, to_beat * ESTIMATES, width * SLOTS_A_WIDTH, unparks, hasty)
        if tree.board.home == ALL_CARDS:
            return ROOT
        prepare(network, tree.puzzle)
    while not at_limit(tree):
        if pauses(tree):
            saved[0], saved[1], saved[2], saved[3] = best, to_beat, layer, taken
            return NEEDS_ROOM
        parent = dequeue(tree)
        if parent == NO_NODE or tree.nodes[parent].cost >= to_beat:
            break
        node = tree.nodes[parent]
        if node.cost != layer:
            layer, taken = widen(node.cost), 0
        crowd = crowd_of(node)
        if node.state == SUPERSEDED or crowds[crowd] == alike * (layer + 1):
            continue
        least_cost = layer + node.bound
        if least_cost >= to_beat or is_hopeless(least_cost, widen(node.score), to_beat):
            continue
        visit(tree, parent)
        if not unparks and node.state != PUT_BACK and _is_put_back(tree, digs, parent, to_beat):
            continue
        crowds[crowd] = max(crowds[crowd], alike * layer) + 1
        for index in range(expand(tree, parent)):
            cost = layer + (1 if unparks else cost_of(tree.moves[index]))
            child = _offer(tree, network, digs, parent, index, cost, to_beat)
            if child != NO_NODE and tree.children[index].home == ALL_CARDS:
                best, to_beat = child, cost
        taken += 1
        if taken == width:
            tree.counters.first = (layer + 1) * ESTIMATES
    return best


@inline
def crowd_of(node: Record) -> int:
    """Positions are alike if they have the same stubs and foundations."""
    alike = node.held | node.odd | node.off_table, node.off_table & ~node.held, 0
    return unsigned(hash_of(alike) % CROWDS)


@inline
def is_hopeless(least_cost: int, score: int, to_beat: int) -> bool:
    """Scores are rough, so only half of one counts against a position."""
    return (least_cost - to_beat + 1) * SCORE_UNIT + (score >> 1) > HOPE


@inline
def priority_in_layer(node: Record) -> int:
    estimate = min(max(SCORE_UNIT * node.bound + node.score, 0), ESTIMATES - 1)
    return widen(node.cost * ESTIMATES + estimate)


@inline
def tighten(digs: Record, puzzle: Record, board: Record, node: Record, most: int) -> None:
    """Raise a node's bound to the full one, or to `most`, and discount the digs that this adds."""
    rough = widen(node.bound)
    node.bound = full_bound(digs, puzzle, board, survey(digs, puzzle, board), rough, most)
    node.score -= DIG_DISCOUNT * (node.bound - rough)


@inline
def _is_put_back(tree: Tree, digs: Record, index: int, to_beat: int) -> bool:
    """The full bound is dear, so a node gets it only when its rough one earns it a turn."""
    node = tree.nodes[unsigned(index)]
    rough, too_much = widen(node.bound), to_beat - node.cost
    tighten(digs, tree.puzzle, tree.board, node, too_much)
    if rough < node.bound < too_much:
        node.state = PUT_BACK
        enqueue(tree, index, priority_in_layer(node))
    return bool(node.bound > rough or node.bound >= too_much)


@inline
def _offer(
    tree: Tree, network: Record, digs: Record, parent: int, index: int, cost: int, to_beat: int
) -> int:
    """Queue a child and return its node, unless it is too dear or known at no more cost."""
    puzzle, child, before = tree.puzzle, tree.children[index], tree.nodes[unsigned(parent)]
    known, slot = find(tree, key_of(child))
    if known != NO_NODE and tree.nodes[known].cost <= cost:
        return NO_NODE
    bound = dug = 0
    if not puzzle.unparks:
        found = survey(digs, puzzle, child)
        bound = max(rough_bound(digs, puzzle, found), before.bound + before.cost - cost)
        dug = bound - found.blockers
    if cost + bound >= to_beat or is_hopeless(cost + bound, before.score - SCORE_UNIT, to_beat):
        return NO_NODE
    if known != NO_NODE:
        tree.nodes[known].state = SUPERSEDED
    added = add(tree, child, slot, parent, tree.moves[index], cost)
    node = tree.nodes[unsigned(added)]
    node.bound, node.score = bound, score(network, puzzle, child) - DIG_DISCOUNT * dug
    enqueue(tree, added, priority_in_layer(node))
    return added
