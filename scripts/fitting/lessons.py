"""Training data from a beam search: each position's *regret*, the moves lost by passing through it.

Regrets are backed up from the win. Where the beam stopped, the network's own score stands in.
"""

import numpy as np
from numba import njit

from toolkit.engine.beam import DIG_DISCOUNT, tighten
from toolkit.engine.board import key_of
from toolkit.engine.bounds import survey
from toolkit.engine.cardsets import ALL_CARDS
from toolkit.engine.jit import Array, Boxed, Record, kernel, record_type
from toolkit.engine.layouts import DECK
from toolkit.engine.moves import cost_of
from toolkit.engine.network import SCORE_UNIT
from toolkit.engine.tree import (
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


def read_lesson(tree: Tree, digs: Boxed, goal: int) -> Array:
    """Examples from the search that just ended, layer by layer."""
    nodes = tree.nodes[: tree.counters["nodes"][0]]
    costs, best = nodes["cost"], int(nodes["cost"][goal])
    states = np.where(costs < best, nodes["state"], SUPERSEDED)
    expanded = np.flatnonzero(states == EXPANDED)
    expanded = expanded[np.argsort(costs[expanded], kind="stable")][::-1]
    others = np.unique(np.random.default_rng(len(nodes)).integers(len(nodes), size=OTHERS * best))
    order = np.concatenate([expanded, others[states[others] <= PUT_BACK]])
    examples = np.zeros(len(order), EXAMPLE)
    regrets, pars = np.full(len(nodes), UNKNOWN), np.zeros((best + 1, 2))
    _back_up(tree, digs, order, len(expanded), regrets, pars, examples)
    return examples[np.argsort(examples["cost_left"], kind="stable")]


@njit(_nrt=False)
def _back_up(
    boxed: Tree,
    boxed_digs: Boxed,
    order: Array,
    expanded: int,
    regrets: Array,
    pars: Array,
    examples: Array,
) -> None:
    """A layer's par is the score that means no regret; `pars` holds its sum and its count."""
    tree, digs = opened(boxed), boxed_digs[0]
    for index, node in enumerate(order):
        layer = tree.nodes[node].cost
        visit(tree, node)
        regret = regrets[node] = _regret(tree, digs, node, regrets, pars)
        estimate = _estimate(tree, digs, node, tree.board)
        if index < expanded:
            weight = np.exp(-regret)
            pars[layer, 0] += weight * (estimate - regret)
            pars[layer, 1] += weight
        example = examples[index]
        example.key[0], example.key[1], example.key[2] = key_at(tree, node)
        example.cost_left, example.regret = len(pars) - 1 - layer, regret
        example.given = bound = tree.nodes[node].bound
        if not tree.puzzle.unparks:
            dug = bound - survey(digs, tree.puzzle, tree.board).blockers
            example.given -= DIG_DISCOUNT * dug / SCORE_UNIT


@kernel
def _estimate(tree: Tree, digs: Record, index: int, board: Record) -> float:
    node = tree.nodes[index]
    if not tree.puzzle.unparks:
        tighten(digs, tree.puzzle, board, node, DECK)
    return node.bound + node.score / SCORE_UNIT


@kernel
def _regret(tree: Tree, digs: Record, node: int, regrets: Array, pars: Array) -> float:
    best, layer = len(pars) - 1, tree.nodes[node].cost
    least = MAX_REGRET
    for index in range(expand(tree, node)):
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
            total, weight = pars[cost]
            par = total / weight if weight else best - cost
            regret = tree.nodes[known].bound + tree.nodes[known].score / SCORE_UNIT - par
            if regret < least:
                regret = _estimate(tree, digs, known, child) - par
        least = min(least, max(regret, 0.0))
    return least
