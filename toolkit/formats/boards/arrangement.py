"""Turning a board's lines of cards into columns, whichever way they were typed."""

from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from typing import TypeAlias

from toolkit.errors import InputError
from toolkit.game.cards import Card, card_name
from toolkit.game.games import COLUMNS

Piles: TypeAlias = tuple[tuple[Card, ...], ...]

# Spaces between two cards that still cannot hide a skipped place.
_WIDEST_SEPARATOR = 3
# Seven dealt cards that end in a king, and a run down to the ace.
_LONGEST_COLUMN = 19


class Orientation(StrEnum):
    """What each line of a board is."""

    COLUMNS = "columns"
    ROWS = "rows"


@dataclass(frozen=True, slots=True)
class Line:
    """A line of the tableau. A slot is None where the line marks a gap.

    `spans` tells where each slot stands on the line; it is empty if separators place them.
    """

    number: int
    slots: tuple[Card | None, ...] = ()
    spans: tuple[tuple[int, int], ...] = ()
    label: int | None = None
    orientation: Orientation | None = None

    @property
    def cards(self) -> tuple[Card, ...]:
        return tuple(card for card in self.slots if card is not None)

    @property
    def is_blank(self) -> bool:
        return not self.slots and self.label is None and self.orientation is None


def arrange(lines: list[Line], heading: Line | None, orientation: Orientation | None) -> Piles:
    """The columns. `heading` is a line that numbers them, and so shows that rows follow."""
    filled = [line for line in lines if not line.is_blank]
    if not any(line.cards for line in filled):
        return ((),) * COLUMNS
    orientation = orientation or _evident_orientation(filled, heading) or _by_shape(lines, filled)
    if orientation is Orientation.ROWS:
        return _from_grid(_grid(filled, heading))
    return _from_columns(lines, filled)


def _evident_orientation(filled: list[Line], heading: Line | None) -> Orientation | None:
    if heading:
        return Orientation.ROWS
    return next((line.orientation for line in filled if line.orientation), None)


def _by_shape(lines: list[Line], filled: list[Line]) -> Orientation:
    for line in filled:
        if len(line.cards) > _LONGEST_COLUMN:
            raise InputError(
                f"line {line.number} has {len(line.cards)} cards, too many for a row or a column: "
                "write each column on a line of its own"
            )
    if any(_has_gap(line) for line in filled):
        return Orientation.ROWS
    try:
        grid = _grid(filled, None)
        _from_grid(grid)
    except InputError:
        # Rows with a slip in them still get the message that suits rows.
        eight_across = sum(len(line.slots) == COLUMNS for line in filled) > len(filled) / 2
        return Orientation.ROWS if eight_across and len(filled) != COLUMNS else Orientation.COLUMNS
    widths = [len(row.cards) for row in grid if row.cards]
    if widths == [COLUMNS] * 6 + [4] or any(map(_has_gap, grid)):
        return Orientation.ROWS
    if len(filled) > COLUMNS:
        return Orientation.ROWS if len(grid[0].slots) == COLUMNS else Orientation.COLUMNS
    if widths == [1] or (widths[0] < COLUMNS and COLUMNS in (len(filled), len(lines))):
        return Orientation.COLUMNS
    raise InputError(
        f"lines {filled[0].number} to {filled[-1].number} could be either rows or columns: "
        "pass --orientation rows or --orientation columns, or start each column with ':'"
    )


def _has_gap(line: Line) -> bool:
    return None in line.slots[: len(line.cards)]


def _from_columns(lines: list[Line], filled: list[Line]) -> Piles:
    labels = [line.label for line in filled if line.label is not None]
    if len(filled) > COLUMNS:
        raise InputError(
            f"line {filled[COLUMNS].number}: the board has {len(filled)} columns, not {COLUMNS}"
        )
    if len(labels) == len(filled):
        return _by_label(filled)
    marked = any(line.orientation for line in filled)
    chosen = filled if marked or len(filled) == COLUMNS else _with_blank_columns(lines, filled)
    return (*(line.cards for line in chosen), *[()] * (COLUMNS - len(chosen)))


def _by_label(filled: list[Line]) -> Piles:
    first = 0 if any(line.label == 0 for line in filled) else 1
    labels = range(first, first + COLUMNS)
    columns: dict[int | None, tuple[Card, ...]] = {}
    for line in filled:
        if line.label in columns or line.label not in labels:
            raise InputError(f"line {line.number}: number the columns from 1 to 8, each once")
        columns[line.label] = line.cards
    return tuple(columns.get(label, ()) for label in labels)


def _with_blank_columns(lines: list[Line], filled: list[Line]) -> list[Line]:
    """The lines of a board that has too few others, so that blank ones are empty columns."""
    first, last = lines.index(filled[0]), lines.index(filled[-1])
    inner = lines[first : last + 1]
    if len(inner) == COLUMNS or (first == 0 and len(inner) < COLUMNS):
        return inner
    if len(lines) <= COLUMNS:
        return lines
    raise InputError(
        f"lines {filled[0].number} to {filled[-1].number} hold {len(filled)} columns, and the "
        "blank lines do not tell which are empty: write ':' alone for each empty column"
    )


def _grid(filled: list[Line], heading: Line | None) -> list[Line]:
    """The rows, with a gap in each place that their spacing skips."""
    spaced = [line for line in [heading, *filled] if line and line.spans]
    if not spaced:
        return filled
    margin = min(line.spans[0][0] for line in spaced)
    anchors = _anchors(spaced, margin)
    return [
        line if len(line.slots) == COLUMNS or _is_packed(line, margin) else _aligned(line, anchors)
        for line in filled
    ]


def _anchors(spaced: list[Line], margin: int) -> list[int]:
    """Where each column stands across the page."""
    for line in spaced:
        if len(line.spans) == COLUMNS:
            return [start for start, _ in line.spans]
    pitches = [right[0] - left[0] for line in spaced for left, right in pairwise(line.spans)]
    pitch = min(pitches, default=_WIDEST_SEPARATOR)
    # A margin as wide as a column is a mere indent, if the rows would not fit after it.
    widest = max(line.spans[-1][0] for line in spaced)
    left = margin % pitch if widest // pitch < COLUMNS else margin
    return [left + pitch * column for column in range(COLUMNS)]


def _is_packed(line: Line, margin: int) -> bool:
    if not line.spans:
        return True
    return line.spans[0][0] < _WIDEST_SEPARATOR + margin and all(
        right[0] - left[1] <= _WIDEST_SEPARATOR for left, right in pairwise(line.spans)
    )


def _aligned(line: Line, anchors: list[int]) -> Line:
    slots: list[Card | None] = []
    for slot, (start, _) in zip(line.slots, line.spans, strict=True):
        (near, column), (next_nearest, _), *_ = sorted(
            (abs(anchor - start), column) for column, anchor in enumerate(anchors)
        )
        if column < len(slots) or near == next_nearest:
            raise InputError(
                f"line {line.number}: the cards do not line up with the columns; "
                "write '-' for each gap"
            )
        slots += [*[None] * (column - len(slots)), slot]
    return Line(line.number, tuple(slots))


def _from_grid(rows: list[Line]) -> Piles:
    columns: list[list[Card]] = [[] for _ in range(COLUMNS)]
    for depth, row in enumerate(row for row in rows if row.cards):
        for index, card in enumerate(row.slots):
            if card is None:
                continue
            if index >= COLUMNS:
                raise InputError(
                    f"line {row.number}: the row has {len(row.slots)} columns, not {COLUMNS}"
                )
            if len(columns[index]) != depth:
                raise InputError(
                    f"line {row.number}: {card_name(card)} lies below a gap in column {index + 1}"
                )
            columns[index].append(card)
    return tuple(map(tuple, columns))
