"""Abstract states, and the moves between them, in alternating colours.

A card may lie on either of two *twins*, the cards of one rank and colour. Most of a large dead end
is the same few positions with those choices made in every combination. An *abstract state* stands
for them all: for each stacked card it records the twins that the card has been seen on.

A state has every move that any of its positions has in `position.moves`, with unparking. So its
successors hold those of its positions, and perhaps others.
"""

from typing import NamedTuple

from toolkit.engine.jit.decorators import inline, kernel
from toolkit.engine.jit.intrinsics import count, each, highest, lowest, unsigned
from toolkit.engine.jit.records import Record, Vector, sized
from toolkit.engine.position.bitboards import (
    ALL_CARDS,
    CLUBS,
    ODD_CARDS,
    bases_of,
    bases_of_card,
    bases_under,
    next_home,
    safe_cards,
    stackable_on,
    stackable_on_card,
)
from toolkit.engine.position.board import Key, Problem, breaks_in

BY_COLOUR = False
# Only a position with much free space has more successors, or ways to park a column's cards.
MOST_LISTED = 1024
TOO_MANY = -1


class State(NamedTuple):
    home: int
    cells: int
    bottoms: int
    on_odd: int  # the stacked cards that may lie on the twin with the odd number
    on_even: int
    buried: int  # the cards beneath a break, which all lie as they did at the start


class _Stored(Record):
    home: int
    cells: int
    bottoms: int
    on_odd: int
    on_even: int
    buried: int


class _Parking(_Stored):
    """A state after the top cards of one column were parked."""

    last: int  # the card that was parked last, as a bitboard
    exposed: int
    uncovered: int  # the exposed cards that it may have lain on


class Successors(Record):
    states: Vector[_Stored] = sized(MOST_LISTED)
    targets: Vector[_Parking] = sized(MOST_LISTED)
    sources: Vector[_Parking] = sized(MOST_LISTED)


@kernel
def abstract(problem: Problem, key: Key) -> State:
    """The state of one position, after its forced moves."""
    held, odd, off_table = key
    stacked, buried = held & ~off_table, 0
    for card in each(breaks_in(key)):
        buried |= problem.beneath[card]
    home, cells = off_table & ~held, off_table & held
    state = State(home, cells, odd & ~stacked, stacked & odd, stacked & ~odd, buried)
    return _after_forced_moves(problem, state)


@inline
def key_of_state(state: State) -> Key:
    """The key of a position with every stacked card on its even base."""
    return state.on_odd | state.on_even | state.cells, state.bottoms, state.home | state.cells


@inline
def load(it: _Stored) -> State:
    return State(it.home, it.cells, it.bottoms, it.on_odd, it.on_even, it.buried)


@inline
def _store(it: _Stored, state: State) -> None:
    it.home, it.cells, it.bottoms, it.on_odd, it.on_even, it.buried = state


@inline
def list_successors(lists: Successors, problem: Problem, state: State) -> int:
    """Fill `lists.states`, and return their number or TOO_MANY. A move parks what lies on its
    target, and then what lies on its card."""
    safe, had_column = safe_cards(state.home, BY_COLOUR), count(state.bottoms) < problem.columns
    total, targets = 0, _list_parkings(lists.targets, problem, state, _exposed_in_some(state), safe)
    for index in range(targets):
        target = lists.targets[index]
        bases = target.uncovered & ~safe
        has_column = count(target.bottoms) < problem.columns and (index == 0 or not had_column)
        to_column = problem.column_starters & ~safe & ~state.bottoms if has_column else 0
        to_home = next_home(state.home) if index == 0 else 0
        movers = (stackable_on(bases, BY_COLOUR) & ~safe | to_column | to_home) & ~target.last
        if not movers:
            continue
        sources = _list_parkings(lists.sources, problem, load(target), target.exposed, safe)
        if sources == TOO_MANY:
            return TOO_MANY
        for at in range(sources):
            source = lists.sources[at]
            for card in each(movers & (source.uncovered | target.cells * (at == 0))):
                if total + 3 > MOST_LISTED:
                    return TOO_MANY
                bit, rest = 1 << card, _without(problem, load(source), card)
                onto = bases & source.exposed & bases_of_card(card, BY_COLOUR)
                _store(lists.states[unsigned(total)], _at_home(rest, bit))
                total += to_home >> card & 1
                _store(lists.states[unsigned(total)], _in_empty_column(rest, bit))
                total += to_column >> card & 1
                _store(lists.states[unsigned(total)], _stacked(rest, bit, onto))
                total += (onto != 0) & ~safe >> card
    for at in range(total):
        _store(lists.states[at], _after_forced_moves(problem, load(lists.states[at])))
    return TOO_MANY if targets == TOO_MANY else total


@kernel
def _list_parkings(
    parkings: Vector[_Parking], problem: Problem, state: State, exposed: int, safe: int
) -> int:
    """List the state itself, and then each way to park the top cards of one column."""
    _store_parking(parkings[0], state, 0, exposed, ALL_CARDS)
    done, total = 0, 1
    while done < total and count(parkings[unsigned(done)].cells) < problem.cells:
        before = load(parkings[unsigned(done)])
        for card in each(parkings[unsigned(done)].uncovered & ~safe):
            if total == MOST_LISTED:
                return TOO_MANY
            bit = 1 << card
            home, cells, bottoms, on_odd, on_even, buried = _without(problem, before, card)
            beneath = before.buried & ~buried | _bases_under_card(before, card)
            after = State(home, cells | bit, bottoms, on_odd, on_even, buried)
            _store_parking(parkings[unsigned(total)], after, bit, _exposed_in_some(after), beneath)
            total += 1
        done += 1
    return total


@inline
def _store_parking(parking: _Parking, state: State, last: int, exposed: int, beneath: int) -> None:
    _store(parking, state)
    parking.last, parking.exposed, parking.uncovered = last, exposed, exposed & beneath


@inline
def _bases_under_card(state: State, card: int) -> int:
    twins = ODD_CARDS * (state.on_odd >> card & 1) | ~ODD_CARDS * (state.on_even >> card & 1)
    return twins & bases_of_card(card, BY_COLOUR)


@inline
def _exposed_in_some(state: State) -> int:
    """A card is always covered if some card can lie only on it, or two lie on it and its twin."""
    on_odd, on_even = state.on_odd & ~state.buried, state.on_even & ~state.buried
    stacked = on_odd | on_even
    pairs = stacked & (stacked >> 3 & CLUBS | stacked >> 1 & CLUBS << 1)
    covered = bases_under(pairs | on_odd & ~on_even, pairs | on_even & ~on_odd, BY_COLOUR)
    return ALL_CARDS & ~(state.home | state.cells | state.buried | covered)


@inline
def _without(problem: Problem, state: State, card: int) -> State:
    """The state's positions in which a card is exposed, with that card removed."""
    bit = 1 << card
    stackable = stackable_on_card(card, BY_COLOUR)
    on_odd = state.on_odd & ~(bit | stackable * (card & 1))
    on_even = state.on_even & ~(bit | stackable * (~card & 1))
    buried = state.buried & ~problem.uncovers[unsigned(card)]
    return State(state.home, state.cells & ~bit, state.bottoms & ~bit, on_odd, on_even, buried)


@inline
def _at_home(state: State, bit: int) -> State:
    home, cells, bottoms, on_odd, on_even, buried = state
    return State(home | bit, cells, bottoms, on_odd, on_even, buried)


@inline
def _in_empty_column(state: State, bit: int) -> State:
    home, cells, bottoms, on_odd, on_even, buried = state
    return State(home, cells & ~bit, bottoms | bit, on_odd, on_even, buried)


@inline
def _stacked(state: State, bit: int, bases: int) -> State:
    """With a card on each of these, which are one or both of its bases."""
    home, cells, bottoms, on_odd, on_even, buried = state
    on_odd |= bit if bases & ODD_CARDS else 0
    on_even |= bit if bases & ~ODD_CARDS else 0
    return State(home, cells & ~bit, bottoms, on_odd, on_even, buried)


@inline
def _after_forced_moves(problem: Problem, state: State) -> State:
    return _unparked(problem, _with_safe_cards_home(problem, state))


@inline
def _with_safe_cards_home(problem: Problem, state: State) -> State:
    """Only a card that nothing may be lying on goes: that is exposed in every position."""
    while next_home(state.home) & ~state.buried:
        carrying = bases_of((state.on_odd | state.on_even) & ~state.buried, BY_COLOUR)
        cards = safe_cards(state.home, BY_COLOUR) & ~state.buried & (state.cells | ~carrying)
        if not cards:
            break
        state = _at_home(_without(problem, state, lowest(cards)), cards & -cards)
    return state


@inline
def _unparked(problem: Problem, state: State) -> State:
    """A state's key decides how many of two twins are exposed. So a parked card that has a base in
    one of its positions has one in all of them."""
    while state.cells:
        exposed = _exposed_in_some(state)
        cards = state.cells & stackable_on(exposed, BY_COLOUR)
        starters = state.cells & problem.column_starters
        if cards:
            card = highest(cards)
            state = _stacked(state, 1 << card, exposed & bases_of_card(card, BY_COLOUR))
        elif starters and count(state.bottoms) < problem.columns:
            state = _in_empty_column(state, 1 << highest(starters))
        else:
            break
    return state
