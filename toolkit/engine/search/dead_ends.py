"""Dead-end detection by reachability over `abstract_states`, in alternating colours.

A *check* makes every move of a state, and merges the results until it reaches a fixed point. That
over-approximates the reachable positions. So a check that finds no win proves them all lost. One
that finds a win proves nothing, but its path to the win is nearly always a real one. Nor does a
check go on from a *roomy* state, which has many successors and is seldom lost.
"""

from toolkit.engine.jit.decorators import inline, kernel
from toolkit.engine.jit.intrinsics import count, highest, prefetch, unsigned, widen
from toolkit.engine.jit.records import Int32, Record, UInt32, Vector, overlays, sized
from toolkit.engine.position.bitboards import ALL_CARDS
from toolkit.engine.position.board import Key, Problem, breaks_in
from toolkit.engine.position.layouts import DECK
from toolkit.engine.search import open_list, transposition
from toolkit.engine.search.abstract_states import (
    TOO_MANY,
    State,
    Successors,
    abstract,
    key_of_state,
    list_successors,
    load,
)
from toolkit.engine.search.graph import Graph
from toolkit.engine.search.open_list import QueueCounters, Queued
from toolkit.engine.search.transposition import FEW_SLOTS, NO_NODE, hash_of

CAPACITY = 7 << 17
# What a check may spend, and more for each of the search's expansions so far. A state costs the
# square of its successors: those of a dead end have few, so most checks that would fail end early.
FIRST_BUDGET, BUDGET_PER_EXPANSION = 1_000_000, 2000
# After a check fails, the search makes at least so many expansions before the next.
LEAST_WAIT = 500
# The empty cells and columns of a roomy state. Each check that ends at one raises this by one.
FIRST_ROOM = 3
PRIORITIES, BUCKETS = 1024, 2048
NO_PUSH = -1
OFF_PATH = 1 << 30

# A node's status. A check that fails discards every node that it has touched, except those on the
# path to its win or its roomy state.
OPEN, CLOSED, LOST, DISCARDED, ON_PATH = range(5)


class _AbstractNode(Queued):
    steps_left: Int32 = overlays("next_open")  # if it is ON_PATH
    status: Int32
    push: Int32  # its latest, in `DeadEnds.pushes`
    on_odd: int
    on_even: int
    buried: int


class _Push(Record):
    """A node is pushed again whenever it grows, so a path may pass through it more than once."""

    node: Int32
    cause: Int32  # the push of the node that was being expanded


class DeadEnds(Record):
    """A transposition table and an open list of abstract states."""

    nodes: Vector[_AbstractNode] = sized(CAPACITY)
    slots: Vector[UInt32] = sized(1 << (2 * CAPACITY).bit_length())
    heads: Vector[Int32] = sized(PRIORITIES)
    counters: QueueCounters
    successors: Successors
    pushes: Vector[_Push] = sized(CAPACITY)  # of the current check
    pushed: int
    buckets: Vector[Int32] = sized(BUCKETS)  # the pushes of states with the same stubs
    room: int
    has_path: bool  # the search has not yet reached the end of the last check's path
    next_check: int  # no check runs until the search has made so many expansions


@kernel
def clear_dead_ends(table: DeadEnds) -> None:
    table.counters.min_priority, table.counters.priorities = 0, PRIORITIES
    open_list.clear(table)
    transposition.clear(table, FEW_SLOTS)
    for bucket in range(BUCKETS):
        table.buckets[bucket] = 0
    table.next_check, table.room, table.has_path = 0, FIRST_ROOM, False


@kernel
def is_dead_end(table: DeadEnds, graph: Graph, key: Key) -> bool:
    """True only for a lost position. A check that fails delays the next, to limit wasted work."""
    state = abstract(graph.problem, key)
    known = transposition.find(table, key_of_state(state))[0]
    if known != NO_NODE and _contains(table.nodes[unsigned(known)], state):
        return True
    before = graph.counters.expanded
    if before < table.next_check:
        return False
    if 2 * table.counters.nodes > CAPACITY:
        transposition.clear(table, FEW_SLOTS)
    if _proves_loss(table, graph, state, FIRST_BUDGET + BUDGET_PER_EXPANSION * before):
        return True
    now = graph.counters.expanded
    table.next_check = now + LEAST_WAIT + (now - before) + now // 8
    return False


@inline
def steps_left_on_path(table: DeadEnds, key: Key) -> int:
    """For a position on a failed check's path; else OFF_PATH. Once the end is reached, the search
    should go on from there, and not try the path again on other twins."""
    if not table.has_path:
        return OFF_PATH
    held, odd, off_table = key
    known = transposition.find(table, (held, odd & ~held, off_table))[0]
    if known == NO_NODE or table.nodes[unsigned(known)].status != ON_PATH:
        return OFF_PATH
    steps = widen(table.nodes[unsigned(known)].steps_left)
    table.has_path = steps > 0
    return steps


@inline
def _proves_loss(table: DeadEnds, graph: Graph, first: State, budget: int) -> bool:
    """Whether the state is proved lost within a budget. Expansions count as the search's."""
    counters, successors = graph.counters, table.successors.states
    table.pushed = 0
    transposition.reserve(table, 1)
    _merge(table, first, NO_PUSH)
    is_promising = first.home == ALL_CARDS
    while not is_promising and budget > 0 and counters.expanded < counters.max_expanded:
        index = open_list.pop(table)
        if index == NO_NODE:
            _mark_pushed(table, LOST)
            return True
        counters.expanded += 1
        node = table.nodes[unsigned(index)]
        node.status, cause = CLOSED, widen(node.push)
        home, cells = node.off_table & ~node.held, node.off_table & node.held
        state = State(home, cells, node.odd, node.on_odd, node.on_even, node.buried)
        total = list_successors(table.successors, graph.problem, state)
        if total == TOO_MANY or max(table.counters.nodes, table.pushed) + total > CAPACITY:
            break
        budget -= total * total
        transposition.reserve(table, total)
        for at in range(total):
            code = hash_of(key_of_state(load(successors[at])))
            prefetch(table.slots, code & table.counters.slot_mask)
        for at in range(total):
            state = load(successors[at])
            if _merge(table, state, cause) and _ends_check(table, graph.problem, state):
                is_promising = True
                break
    _mark_pushed(table, DISCARDED)
    if is_promising:
        _mark_path(table)
    return False


@inline
def _ends_check(table: DeadEnds, problem: Problem, state: State) -> bool:
    room = problem.cells + problem.columns - count(state.cells | state.bottoms)
    return room >= table.room or state.home == ALL_CARDS


@inline
def _mark_pushed(table: DeadEnds, status: int) -> None:
    for push in range(table.pushed):
        table.nodes[unsigned(table.pushes[push].node)].status = status
    open_list.clear(table)


@inline
def _mark_path(table: DeadEnds) -> None:
    """To the state that was pushed last."""
    table.room, table.has_path = table.room + 1, True
    push, steps = table.pushed - 1, 0
    while push != NO_PUSH:
        node = table.nodes[unsigned(table.pushes[push].node)]
        if node.status != ON_PATH:
            node.status, node.steps_left = ON_PATH, steps
        push, steps = widen(table.pushes[push].cause), steps + 1


@inline
def _contains(node: _AbstractNode, state: State) -> bool:
    wider = state.on_odd & ~node.on_odd | state.on_even & ~node.on_even
    return node.status < DISCARDED and not wider


@inline
def _merge(table: DeadEnds, state: State, cause: int) -> bool:
    """Merge a state into the node with its key, and push that if it grew. Say whether it was."""
    key = key_of_state(state)
    index, slot = transposition.find(table, key)
    if index == NO_NODE:
        index = transposition.insert(table, key, hash_of(key), slot)
        table.nodes[unsigned(index)].status = DISCARDED
    node = table.nodes[unsigned(index)]
    if _contains(node, state):
        return False
    if node.status >= DISCARDED:
        node.on_odd, node.on_even, node.buried = 0, 0, state.buried
    node.on_odd |= state.on_odd
    node.on_even |= state.on_even
    if node.status == OPEN:
        return False
    push = table.pushes[unsigned(table.pushed)]
    push.node, push.cause = index, cause
    node.status, node.push = OPEN, table.pushed
    table.pushed += 1
    open_list.push(table, index, _priority(table, state))
    return True


@inline
def _priority(table: DeadEnds, state: State) -> int:
    """The order only decides how soon a check finds a win, if there is one. Room counts most, and
    as in `best_first` a state is penalised for each doubling of its diversity bucket."""
    breaks = breaks_in(key_of_state(state))
    bucket = unsigned(hash_of((breaks, 0, 0)) % BUCKETS)
    table.buckets[bucket] += 1
    taken = 32 * count(state.cells) + 24 * count(state.bottoms)
    work_left = 2 * (DECK - count(state.home)) + count(breaks)
    return taken + work_left + 12 * highest(widen(table.buckets[bucket]))
