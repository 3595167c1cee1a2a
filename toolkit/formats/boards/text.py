"""Boards in text: fc-solve's format, and the looser ways in which people type and save it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from toolkit.errors import InputError
from toolkit.formats.boards.arrangement import Line, Orientation, arrange
from toolkit.formats.boards.deck_check import (
    RANK,
    SUIT,
    SUIT_SYMBOLS,
    DeckCheck,
    fit_cells,
    parse_card,
)
from toolkit.game.cards import Card
from toolkit.game.games import COLUMNS
from toolkit.game.position import Position


def _pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE | re.ASCII)


_MARGIN = r"[\s,;|]*"
_HOME_NAMES = r"foundations?|founds?|home(?: ?cells)?"
_CELL_NAMES = r"free[ -]?cells?|cells|fc|free|reserves?"
_FOUNDATIONS = _pattern(rf"{_MARGIN}(?:{_HOME_NAMES})\b *[:=]?")
_CELLS = _pattern(rf"{_MARGIN}(?:{_CELL_NAMES})\b *[:=]?")
_SECOND_HEADER = _pattern(rf"\b(?:{_HOME_NAMES}|{_CELL_NAMES}) ?:")
_CELL_COUNT = _pattern(rf"{_MARGIN}(?:cell count\W*|(?:free[ -]?)?cells\W*(?=\d\W*$))(\d{{1,3}})\b")
_LABEL = _pattern(
    _MARGIN + r"(?:(?P<noun>col|column|pile|stack|cascade|tableau|row|[ct](?=\d:))"
    r"[ _]?(?P<named>\d\d?)\b *[:.)=]?"
    r"|(?P<number>\d\d?) *(?:[:.)]|(?=[\s,;|]|$))|(?P<colon>[a-h]?:))"
)
_SEPARATOR = _pattern(r"[,;|\t]")
_WORD = _pattern(r"[^\s,;|]+")
_GAP = _pattern(r"[-._*·]+|empty|none")
_CARD_LIKE = _pattern(rf"(?:\d+|[ATJQK])[A-Z]|\w?\w{SUIT}")
_BETWEEN_CARDS = _pattern(rf"(?<=\w{SUIT})(?:[-/](?=\w\w)|\.(?!\S))")
_JOINED_CARDS = _pattern(f"(?:(?:{RANK}){SUIT}){{2,}}")
_EMPTY_FOUNDATION = _pattern(f"{SUIT}-?[0-]?|0{SUIT}?")
# fc-solve gives each cell four characters, and leaves an empty one blank.
_FIXED_WIDTH_CELLS = _pattern(r"(?: {4}|  \w\w)+")
_WRAPPERS = str.maketrans(dict.fromkeys("\"'`()[]“”>", " "))


@dataclass
class _Board:
    deck: DeckCheck = field(default_factory=DeckCheck)
    lines: list[Line] = field(default_factory=list)
    has_begun: bool = False  # whether any of those lines is more than blank
    heading: Line | None = None
    cells: list[Card | None] = field(default_factory=list)
    cells_at: str = ""
    cell_count: int | None = None


def parse_text(lines: list[str], cells: int | None, orientation: Orientation | None) -> Position:
    """`lines` have their comments cut down to a final `#`."""
    board = _Board()
    for number, text in enumerate(lines, 1):
        if text.strip() != "#":
            for part in _headers_apart(_tidied(text.removesuffix("#"))):
                _read_line(board, number, part)
    foundations = board.deck.foundations()
    return Position(
        arrange(_without_margin(board.lines), board.heading, orientation),
        fit_cells(board.cells, board.cell_count if cells is None else cells, board.cells_at),
        foundations,
    )


def _tidied(text: str) -> str:
    """A line without its ornaments. Each card keeps its place, which tells its column in a row."""
    text = re.sub(r"^(\W{0,9}\d\d?)\)", r"\1:", text).translate(_WRAPPERS)
    text = _BETWEEN_CARDS.sub(" ", text)
    return re.sub(rf"(?i)(?<![\w{SUIT_SYMBOLS}])({RANK}) ([{SUIT_SYMBOLS}])(?!\w)", r"\1\2 ", text)


def _headers_apart(text: str) -> list[str]:
    """The cells and the foundations may share a line, as they do on the table."""
    first = _FOUNDATIONS.match(text) or _CELLS.match(text)
    second = first and _SECOND_HEADER.search(text, first.end())
    return [text[: second.start()], text[second.start() :]] if second else [text]


def _read_line(board: _Board, number: int, text: str) -> None:
    where = f"line {number}"
    if not _WORD.search(text):
        board.lines.append(Line(number))
    elif match := _CELL_COUNT.match(text):
        board.cell_count = int(match[1])
    elif (match := _FOUNDATIONS.match(text)) and _is_header(match, _foundation_words):
        board.deck.add_foundations(_foundation_words(text[match.end() :]), where)
    elif (match := _CELLS.match(text)) and _is_header(match, _cell_words):
        _read_cells(board, text[match.end() :], where)
    elif _numbers_columns(text):
        board.heading = Line(number, spans=_spans(text))
    elif line := _tableau_line(board.deck, number, text):
        board.lines.append(line)
        board.has_begun |= not line.is_blank
    elif not board.has_begun:
        board.lines.clear()  # blank lines above a title are no empty columns


def _foundation_words(text: str) -> list[str]:
    text = re.sub(r"(?i)\b(c)lubs|\b(d)iamonds|\b(h)earts|\b(s)pades", r"\1\2\3\4", text)
    words = _WORD.findall(re.sub(rf"(?i)(?<!\w)({SUIT}) ?[-:= ] ?(?=(?:0|{RANK})\b)", r"\1-", text))
    return [
        word for word in words if not _GAP.fullmatch(word) and not _EMPTY_FOUNDATION.fullmatch(word)
    ]


def _cell_words(text: str) -> list[str]:
    if _FIXED_WIDTH_CELLS.fullmatch(used := text.rstrip()):
        return [used[start : start + 4].strip() or "-" for start in range(0, len(used), 4)]
    return _WORD.findall(re.sub(r"(?i)\b[a-gi][:=]", " ", text))


def _is_header(keyword: re.Match[str], words_of: Callable[[str], list[str]]) -> bool:
    """Whether a line lists cards, unlike the titles "FreeCell: 617" and "Home game"."""
    names_game = re.search(r"(?i)free[ -]?cell\b", keyword[0])
    if keyword[0].endswith((":", "=")) and not names_game:
        return True
    words = words_of(keyword.string[keyword.end() :])
    return _holds_cards(" ".join(words)) if words else not names_game


def _read_cells(board: _Board, text: str, where: str) -> None:
    if board.cells_at:
        raise InputError(f"{where}: the cells are given twice; a file holds one board")
    board.cells = [_slot(board.deck, word, where) for word in _cell_words(text)]
    board.cells_at = where


def _numbers_columns(text: str) -> bool:
    digits = re.sub(r"(?i)column|col|pile|stack|[\W_]", "", text)
    return digits in ("12345678", "01234567") and len(_WORD.findall(text)) >= COLUMNS


def _tableau_line(deck: DeckCheck, number: int, text: str) -> Line | None:
    """None for a title or a footer."""
    label, orientation = None, None
    if match := _LABEL.match(text):
        if digits := match["named"] or match["number"]:
            label = int(digits)
        if match["noun"] or match["colon"]:
            is_row = (match["noun"] or "").lower() == "row"
            orientation = Orientation.ROWS if is_row else Orientation.COLUMNS
        text = " " * match.end() + text[match.end() :]
    words = _WORD.findall(text)
    if all(map(_GAP.fullmatch, words)):
        is_rule = any(len(word) > 2 and not word.isalpha() for word in words)
        is_number = match is not None and not words and not re.search(r"[:.a-zA-Z]", match[0])
        if is_number and label not in range(COLUMNS + 1):
            return None
        if is_rule and not match:
            return Line(number)  # like a blank line, it may stand for an empty column
        return Line(number, (None,) * len(words), (), label, orientation)
    if not orientation and not _holds_cards(text):
        return None
    slots = tuple(_slot(deck, word, f"line {number}") for word in _fields(text))
    spans = _spans(text)
    return Line(number, slots, spans if len(spans) == len(slots) else (), label, orientation)


def _holds_cards(text: str) -> bool:
    """Whether a line is meant as cards, though some may be mistyped."""
    words = [word for word in _WORD.findall(text) if not _GAP.fullmatch(word)]
    cards = sum(
        parse_card(word) is not None or bool(_JOINED_CARDS.fullmatch(word)) for word in words
    )
    return 2 * cards > len(words) or cards > 2 or all(map(_CARD_LIKE.fullmatch, words))


def _fields(text: str) -> list[str]:
    """The words of a line, with "-" for each empty field before its last card."""
    words: list[str] = []
    for part in _SEPARATOR.split(text.rstrip(" \t,;|")):
        for word in part.split() or ["-"]:
            joined = _JOINED_CARDS.fullmatch(word)
            words += re.findall(f"(?i)(?:{RANK}){SUIT}", word) if joined else [word]
    return words


def _spans(text: str) -> tuple[tuple[int, int], ...]:
    return () if _SEPARATOR.search(text) else tuple(word.span() for word in _WORD.finditer(text))


def _slot(deck: DeckCheck, word: str, where: str) -> Card | None:
    return None if _GAP.fullmatch(word) else deck.add(word, where)


def _without_margin(lines: list[Line]) -> list[Line]:
    """Drop the gaps that start every line, as a table's border or a list's dashes do.

    Rows that fit with them keep them, as their first columns may be empty.
    """
    filled = [line for line in lines if line.cards]
    margin = min((line.slots.index(line.cards[0]) for line in filled), default=0)
    width = max((len(line.slots) for line in filled), default=0)
    if len(filled) != COLUMNS or any(None in line.slots[margin:] for line in filled):
        margin = min(margin, max(width - COLUMNS, 0))
    return [
        replace(line, slots=line.slots[margin:], spans=line.spans[margin:]) if line.cards else line
        for line in lines
    ]
