"""Reading the arguments of the public functions, and so of the commands.

Each reader takes every value that has one meaning, and raises an InputError that names the
argument for the rest.
"""

import logging
import math
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from numbers import Real
from typing import TypeVar

from toolkit.errors import InputError
from toolkit.game.cards import DECK_SIZE, KING, SUIT_LETTERS, make_card
from toolkit.game.games import Game, check_cells, parse_game
from toolkit.game.numbering import check_deal, layout, parse_deal
from toolkit.game.position import Position
from toolkit.wording import counted, quoted

Kind = TypeVar("Kind")
Choice = TypeVar("Choice", bound=StrEnum)


@contextmanager
def naming(argument: str) -> Iterator[None]:
    """Put an argument's name before any complaint about it."""
    try:
        yield
    except InputError as error:
        if str(error).startswith(f"{argument}: "):
            raise
        raise InputError(f"{argument}: {error}") from None


def read_whole_number(value: object, name: str) -> int:
    """7, NumPy's 7, 7.0 or "7"; but not True, which is more likely a slip."""
    if isinstance(value, str) and re.fullmatch(r"\s*[0-9]{1,30}\s*", value):
        return int(value)
    if isinstance(value, Real) and not isinstance(value, bool) and value % 1 == 0:
        return math.trunc(value)
    raise InputError(f"{name}: {_shown(value)} is not a whole number")


def read_instance(value: object, kind: type[Kind], name: str) -> Kind:
    if not isinstance(value, kind):
        raise InputError(f"{name}: {_shown(value)} is not a {kind.__name__}")
    return value


def read_choice(value: object, choices: type[Choice], name: str) -> Choice:
    """A member of an enumeration, by its text in any case."""
    for choice in choices:
        if isinstance(value, str) and value.strip().lower() == choice:
            return choice
    raise InputError(f"{name}: {_shown(value)} is not one of {', '.join(choices)}")


def read_deal(value: object, name: str = "deal") -> int:
    with naming(name):
        if isinstance(value, str):
            return parse_deal(value)
        return check_deal(read_whole_number(value, name))


def read_game(value: object, name: str = "game") -> Game:
    with naming(name):
        return parse_game(read_instance(value, str, name))


def read_cells(value: object, game: Game, name: str = "cells") -> int:
    """A number of cells that the game can be dealt with; its own for None."""
    with naming(name):
        cells = game.rules.cells if value is None else check_cells(read_whole_number(value, name))
        game.rules.cells_dealt_to(cells)
    return cells


def read_games(values: object, name: str = "games") -> tuple[Game, ...]:
    """One game or several, each once; none for None."""
    return tuple(dict.fromkeys(read_game(value, name) for value in one_or_many(values)))


def read_cell_counts(values: object, name: str = "cells") -> tuple[int, ...]:
    """One number of cells or several, each once; none for None."""
    with naming(name):
        counts = (check_cells(read_whole_number(value, name)) for value in one_or_many(values))
        return tuple(dict.fromkeys(counts))


def one_or_many(values: object) -> Iterable[object]:
    is_many = isinstance(values, Iterable) and not isinstance(values, str | bytes)
    if is_many and getattr(values, "ndim", None) != 0:
        return values  # type: ignore[return-value]
    return () if values is None else (values,)


def read_position(value: object, game: Game, name: str = "position") -> Position:
    """A position of the game with each card once, in tuples of plain integers."""
    given = read_instance(value, Position, name)

    def numbers(values: Iterable[object]) -> tuple[int, ...]:
        return tuple(read_whole_number(number, name) for number in values)

    try:
        columns, ranks = tuple(map(numbers, given.columns)), numbers(given.foundations)
        cells = tuple(None if card is None else numbers([card])[0] for card in given.cells)
    except TypeError:
        raise InputError(f"{name}: its columns, cells and foundations must be sequences") from None
    with naming(name):
        check_cells(len(cells))
        _check_deck(Position(columns, cells, ranks), game)
    return Position(columns, cells, ranks)


def read_start(
    start: object, game: Game, cells: object, name: str = "start"
) -> tuple[int | None, Position]:
    """A deal's number and its layout, or None and a position, which has its own cells."""
    if not isinstance(start, Position):
        deal = read_deal(start, name)
        return deal, layout(deal, read_cells(cells, game), game)
    position = read_position(start, game, name)
    if cells is not None and read_whole_number(cells, "cells") != len(position.cells):
        logging.getLogger(__name__).warning(
            "Note: the position has %s of its own, so cells=%s is left aside.",
            counted(len(position.cells), "cell"),
            cells,
        )
    return None, position


def deal_layout(deal: int, cells: int | None = None, game: Game = Game.FREECELL) -> Position:
    """The starting position of a numbered deal, by default with the game's own cells."""
    game = read_game(game)
    return layout(read_deal(deal), read_cells(cells, game), game)


def _check_deck(position: Position, game: Game) -> None:
    ranks = position.foundations
    if len(ranks) != len(SUIT_LETTERS) or not all(0 <= rank <= KING for rank in ranks):
        raise InputError(f"it must have four foundations, of ranks 0 to {KING}")
    cards = [card for pile in (*position.columns, position.cells) for card in pile]
    cards += [make_card(rank + 1, suit) for suit, top in enumerate(ranks) for rank in range(top)]
    is_whole = sorted(card for card in cards if card is not None) == list(range(DECK_SIZE))
    if not is_whole or len(position.columns) != game.rules.columns:
        raise InputError(f"{game.label} needs {game.rules.columns} columns and each card once")


def _shown(value: object) -> str:
    return quoted(value) if isinstance(value, str) else quoted(repr(value))[1:-1]
