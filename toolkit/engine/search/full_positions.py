"""Two tests that drop a successor of A* with no empty cell or column, as most of them are.

There a card can only go home or onto a base. The *movable* cards are those that the f budget lets
go onto a base.
"""

from toolkit.engine.jit.decorators import inline
from toolkit.engine.jit.intrinsics import count, each, unsigned, widen
from toolkit.engine.jit.records import Array
from toolkit.engine.position.bitboards import next_home, stackable_on
from toolkit.engine.position.board import Key, Problem
from toolkit.engine.search.move_pruning import LastMove, stackable_after


@inline
def is_full(problem: Problem, key: Key) -> bool:
    held, odd, off_table = key
    return (count(held & off_table) == problem.cells) & (count(odd & ~held) == problem.columns)


@inline
def has_no_move(problem: Problem, key: Key, exposed: int, movable: int, last: LastMove) -> bool:
    """Whether `move_pruning` leaves the position none."""
    held, _, off_table = key
    to_home = next_home(off_table & ~held) & ~last.placed
    to_base = stackable_after(last, exposed, problem.by_suit) & movable
    return (exposed | held & off_table) & (to_home | to_base) == 0


@inline
def is_deadlocked(problem: Problem, key: Key, exposed: int, movable: int, under: Array) -> bool:
    """Whether the position can never get an empty cell or column.

    Relax the moves, so that every card that was ever exposed stays a base for any number of cards.
    If even that frees no cell or column, nothing does.
    """
    held, odd, off_table = key
    cells, home, bottoms = held & off_table, off_table & ~held, odd & ~held
    left = 0
    while True:
        to_home = next_home(home) & (exposed | cells)
        to_base = movable & (exposed | cells) & stackable_on(exposed, problem.by_suit)
        leaving = (to_home | to_base) & ~left
        if leaving & (cells | bottoms):
            return False
        if not leaving | to_home:
            return True
        home, left = home | to_home, left | leaving
        for card in each(leaving):
            exposed |= 1 << widen(under[unsigned(card)])
