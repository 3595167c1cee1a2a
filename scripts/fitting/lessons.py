"""Training data from a beam search: each position's *regret*, the moves lost by passing through it.

Regrets are backed up from the win. Where the beam stopped, the network's own score stands in.
"""

import numpy as np
from numba import njit

import toolkit.engine.compiler  # noqa: F401 - lets Numba call kernels
from toolkit.engine.bounds.digs import survey
from toolkit.engine.jit import Array, Boxed, Record, kernel, record_type
from toolkit.engine.position.board import key_of
from toolkit.engine.position.cardsets import ALL_CARDS
from toolkit.engine.position.layouts import DECK
from toolkit.engine.position.moves import cost_of
from toolkit.engine.scores.network import SCORE_UNIT
from toolkit.engine.searches.beam import DIG_DISCOUNT, tighten
from toolkit.engine.searches.fewest_turns import expand_turns
from toolkit.engine.searches.tree import (
    EXPANDED,
    NO_NODE,
    PUT_BACK,
    SUPERSEDED,
    Tree,
    expand,
    find,
    key_at,
    opened,
    visit,
)

MAX_REGRET = 8.0
UNKNOWN = -1.0
# Positions of each layer that the beam did not expand, on average.
OTHERS = 8

# `given` is the part of the estimate that comes from the bound, and not from the network.
EXAMPLE = record_type(
    ("key", np.int64, 3), ("given", np.float32), ("cost_left", np.int32), ("regret", np.float32)
)


def read_lesson(tree: Tree, digs: Boxed, goal: int, is_par: bool) -> Array:
    """Examples from the search that just ended, layer by layer."""
    nodes = tree.nodes[: tree.counters["nodes"][0]]
    costs, best = nodes["cost"], int(nodes["cost"][goal])
    states = np.where(costs < best, nodes["state"], SUPERSEDED)
    expanded = np.flatnonzero(states == EXPANDED)
    expanded = expanded[np.argsort(costs[expanded], kind="stable")][::-1]
    others = np.unique(np.random.default_rng(len(nodes)).integers(len(nodes), size=OTHERS * best))
    order = np.concatenate([expanded, others[states[others] <= PUT_BACK]])
    examples = np.zeros(len(order), EXAMPLE)
    regrets, norms = np.full(len(nodes), UNKNOWN), np.zeros((best + 1, 2))
    _back_up(tree, digs, is_par, order, len(expanded), regrets, norms, examples)
    return examples[np.argsort(examples["cost_left"], kind="stable")]


@njit(_nrt=False)
def _back_up(
    boxed: Tree,
    boxed_digs: Boxed,
    is_par: bool,
    order: Array,
    expanded: int,
    regrets: Array,
    norms: Array,
    examples: Array,
) -> None:
    """A layer's norm is the score that means no regret; `norms` holds its sum and its count."""
    tree, digs = opened(boxed), boxed_digs[0]
    for index, node in enumerate(order):
        layer = tree.nodes[node].cost
        regret = regrets[node] = _regret(tree, digs, is_par, node, regrets, norms)
        estimate = _estimate(tree, digs, is_par, node, tree.board)
        if index < expanded:
            weight = np.exp(-regret)
            norms[layer, 0] += weight * (estimate - regret)
            norms[layer, 1] += weight
        example = examples[index]
        example.key[0], example.key[1], example.key[2] = key_at(tree, node)
        example.cost_left, example.regret = len(norms) - 1 - layer, regret
        example.given = bound = tree.nodes[node].bound
        if not (is_par or tree.puzzle.unparks):
            dug = bound - survey(digs, tree.puzzle, tree.board).blockers
            example.given -= DIG_DISCOUNT * dug / SCORE_UNIT


@kernel
def _estimate(tree: Tree, digs: Record, is_par: bool, index: int, board: Record) -> float:
    node = tree.nodes[index]
    if not (is_par or tree.puzzle.unparks):
        tighten(digs, tree.puzzle, board, node, DECK)
    return node.bound + node.score / SCORE_UNIT


@kernel
def _regret(
    tree: Tree, digs: Record, is_par: bool, node: int, regrets: Array, norms: Array
) -> float:
    best, layer = len(norms) - 1, tree.nodes[node].cost
    least = MAX_REGRET
    if is_par:
        children = expand_turns(tree, node)
    else:
        visit(tree, node)
        children = expand(tree, node)
    for index in range(children):
        child = tree.children[index]
        cost = layer + (1 if tree.puzzle.unparks else cost_of(tree.moves[index]))
        known = find(tree, key_of(child))[0]
        if child.home == ALL_CARDS:
            regret = float(cost - best)
        elif known != NO_NODE and regrets[known] != UNKNOWN:
            regret = regrets[known] + cost - tree.nodes[known].cost
        elif known == NO_NODE or cost >= best:
            regret = cost + 1.0 - best if cost >= best else MAX_REGRET
        elif tree.nodes[known].cost < cost:
            continue  # a step back, or a detour
        else:
            total, weight = norms[cost]
            norm = total / weight if weight else best - cost
            regret = tree.nodes[known].bound + tree.nodes[known].score / SCORE_UNIT - norm
            if regret < least:
                regret = _estimate(tree, digs, is_par, known, child) - norm
        least = min(least, max(regret, 0.0))
    return least
