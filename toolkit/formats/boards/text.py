"""Boards in text: fc-solve's format, and the looser ways in which people type and save it."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from itertools import chain

from toolkit.errors import InputError
from toolkit.formats.boards.arrangement import LONGEST_COLUMN, Tableau
from toolkit.formats.boards.deck_check import (
    RANK,
    SUIT,
    SUIT_SYMBOLS,
    DeckCheck,
    fit_cells,
    parse_card,
)
from toolkit.formats.boards.reading import Reading
from toolkit.formats.boards.rows import Line
from toolkit.formats.boards.shapes import Orientation
from toolkit.formats.typed_text import plain_lines
from toolkit.game.cards import DECK_SIZE, Card, Deck
from toolkit.game.games import MAX_COLUMNS, Game
from toolkit.game.position import Position, deal_out
from toolkit.wording import counted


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
    _MARGIN + r"(?:(?P<noun>col|column|pile|stack|cascade|tableau|row|[ct](?=\d\d?:))"
    r"[ _]?(?P<named>\d\d?)\b *[:.)=]?"
    r"|(?P<number>\d\d?) *(?:[:.)]|(?=[\s,;|]|$))|(?P<colon>[a-j]?:))"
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
_ANY_CARD = _pattern(f"(?:{RANK}) ?{SUIT}|{SUIT}(?:{RANK})")
_SYMBOL_CARD = _pattern(rf"(?<!\w)(?:{RANK}) ?[{SUIT_SYMBOLS}]|[{SUIT_SYMBOLS}]")
_SPACED_RANK_FIRST = _pattern(rf"(?<![\w{SUIT_SYMBOLS}])({RANK}) ([{SUIT_SYMBOLS}])(?!\w)")
_SPACED_SUIT_FIRST = _pattern(rf"(?<!\w)([{SUIT_SYMBOLS}]) ({RANK})(?![\w{SUIT_SYMBOLS}])")
_DECK_LABEL = _pattern(r"^\s*deck\b *[:=]?")
_GROUP_MARKS = (r"\\n", ";", r"\|", "/", ",", r"\t", r"\s(?=\d*:)", r"\s-\s", r"\s{2,}")
_FEWEST_COLUMNS = min(game.rules.columns for game in Game)
_WRAPPERS = str.maketrans(dict.fromkeys("\"'`()[]“”>", " "))


class LineKind(Enum):
    BLANK = auto()
    REMARK = auto()  # a comment or a bare number, which is a title only between boards
    TITLE = auto()
    FOUNDATIONS = auto()
    CELLS = auto()
    CELL_COUNT = auto()
    HEADING = auto()
    TABLEAU = auto()


@dataclass
class _Board:
    deck: DeckCheck
    lines: list[Line] = field(default_factory=list)
    has_begun: bool = False  # whether any of those lines is more than blank
    heading: Line | None = None
    cells: list[Card | None] = field(default_factory=list)
    cells_at: str = ""
    cell_count: int | None = None


def parse_text(
    lines: list[str],
    first_line: int,
    game: Game,
    cells: int | None,
    orientation: Orientation | None,
) -> Reading:
    """`lines` have their comments cut down to a final `#`."""
    notes: list[str] = []
    board = _Board(DeckCheck(notes))
    for number, text in enumerate(lines, first_line):
        if text.strip() != "#":
            for part in _parts(text.removesuffix("#")):
                _read_line(board, number, part)
    foundations = board.deck.foundations()
    cells = board.cell_count if cells is None else cells
    tableau = _without_margin(_without_numbers(board.lines), game.rules.columns)
    filled = [line.cards for line in tableau if line.cards]
    if len(deck := bytes(chain(*filled))) == DECK_SIZE and len(filled) in (1, DECK_SIZE):
        if not any(map(_DECK_LABEL.match, lines)):
            notes.append("the 52 cards are read as a deck, and dealt left to right")
        cells = len(_fitted_cells(board, cells, game, notes))
        return Reading(deal_out(deck, game.rules, cells), notes, is_deck=True)
    columns = Tableau(tableau, board.heading, game, notes).columns(orientation, any(foundations))
    return Reading(Position(columns, _fitted_cells(board, cells, game, notes), foundations), notes)


def parse_deck(text: str) -> Deck:
    """52 cards in dealing order, however they are parted."""
    check = DeckCheck([])
    words = [word for line in plain_lines(text) for word in _fields(_tidied(_bare(line)))]
    words = [word for word in words if not _GAP.fullmatch(word)]
    if len(words) > 2 * DECK_SIZE:
        raise InputError(f"the deck has {len(words)} cards, not {DECK_SIZE}")
    deck = bytes(check.add(word, f"card {number}") for number, word in enumerate(words, 1))
    check.check_whole()
    return deck


def classify(text: str) -> tuple[LineKind, int]:
    """What a line is, and how many cards in play it names. It may hold mistakes."""
    if text.strip() == "#" or text.strip().isdigit():
        return LineKind.REMARK, 0
    parts = _parts(text.removesuffix("#"))
    kinds = [_kind(part) for part in parts]
    cards = sum(
        parse_card(word) is not None
        for part, kind in zip(parts, kinds, strict=True)
        if kind in (LineKind.CELLS, LineKind.TABLEAU)
        for word in _fields(part.replace(":", " "))
    )
    return kinds[-1] if cards > LONGEST_COLUMN else kinds[0], cards


def _fitted_cells(
    board: _Board, cells: int | None, game: Game, notes: list[str]
) -> tuple[Card | None, ...]:
    drawn = board.cells
    used = tuple(cell for cell, card in enumerate(drawn) if card is not None)
    ends_with_deal = used == game.rules.dealt_cells and drawn[-1:] != [None]
    if cells is None and None in drawn and len(drawn) < game.rules.cells and not ends_with_deal:
        notes.append(
            f"{board.cells_at} draws {counted(len(drawn), 'cell')}, but the game's "
            f"{game.rules.cells} are used; if it has no more, pass --cells {len(drawn)}"
        )
    return fit_cells(drawn, cells, game.rules, board.cells_at)


def _parts(text: str) -> list[str]:
    """A line, tidied. It is several where it holds two headers, or a whole board."""
    pieces = _groups(_bare(text))
    return [_tidied(part) for piece in pieces for part in _headers_apart(piece)]


def _bare(text: str) -> str:
    """A line without its brackets. Each card keeps its place, which tells its column in a row."""
    return re.sub(r"^(\W{0,9}\d\d?)\)", r"\1:", _DECK_LABEL.sub("", text)).translate(_WRAPPERS)


def _groups(text: str) -> list[str]:
    """The columns or rows of a board on one line, which a mark of their own sets apart."""
    if len(_ANY_CARD.findall(text)) > LONGEST_COLUMN:
        for mark in _GROUP_MARKS:
            groups = re.split(mark, text.strip(" \t,;|/"))
            if 2 < len(groups) <= LONGEST_COLUMN:
                return groups
    return [text]


def _tidied(text: str) -> str:
    """With a space between cards, and none within one."""
    text = _BETWEEN_CARDS.sub(" ", text)
    first = _SYMBOL_CARD.search(text)
    is_suit_first = first and first[0][0] in SUIT_SYMBOLS
    return (_SPACED_SUIT_FIRST if is_suit_first else _SPACED_RANK_FIRST).sub(r"\1\2 ", text)


def _headers_apart(text: str) -> list[str]:
    """The cells and the foundations may share a line, as they do on the table."""
    first = _FOUNDATIONS.match(text) or _CELLS.match(text)
    second = first and _SECOND_HEADER.search(text, first.end())
    return [text[: second.start()], text[second.start() :]] if second else [text]


def _kind(text: str) -> LineKind:
    if not _WORD.search(text):
        return LineKind.BLANK
    if _CELL_COUNT.match(text):
        return LineKind.CELL_COUNT
    if (match := _FOUNDATIONS.match(text)) and _is_header(match, _foundation_words):
        return LineKind.FOUNDATIONS
    if (match := _CELLS.match(text)) and _is_header(match, _cell_words):
        return LineKind.CELLS
    if _numbers_columns(text):
        return LineKind.HEADING
    label = _LABEL.match(text)
    rest = text[label.end() :] if label else text
    words = _WORD.findall(rest)
    if all(map(_GAP.fullmatch, words)):
        # Like a blank line, a rule may stand for an empty column.
        is_rule = not label and any(len(word) > 2 and not word.isalpha() for word in words)
        return LineKind.BLANK if is_rule else LineKind.TABLEAU
    is_marked = label and (label["noun"] or label["colon"])
    return LineKind.TABLEAU if is_marked or _holds_cards(rest) else LineKind.TITLE


def _read_line(board: _Board, number: int, text: str) -> None:
    where = f"line {number}"
    match _kind(text):
        case LineKind.BLANK:
            board.lines.append(Line(number))
        case LineKind.CELL_COUNT:
            board.cell_count = int(re.findall("[0-9]+", text)[0])
        case LineKind.FOUNDATIONS:
            board.deck.add_foundations(_foundation_words(_FOUNDATIONS.sub("", text, 1)), where)
        case LineKind.CELLS:
            _read_cells(board, _CELLS.sub("", text, 1), where)
        case LineKind.HEADING:
            board.heading = Line(number, spans=_heading_spans(text))
        case LineKind.TABLEAU:
            board.lines.append(_tableau_line(board.deck, number, text))
            board.has_begun = True
        case LineKind.TITLE if not board.has_begun:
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
    numbers = re.split(r"(?i)(?:column|col|pile|stack|[\W_])+", f" {text} ")[1:-1]
    counts = [list(map(str, range(first, first + len(numbers)))) for first in (0, 1)]
    return _FEWEST_COLUMNS <= len(numbers) <= MAX_COLUMNS and numbers in counts


def _tableau_line(deck: DeckCheck, number: int, text: str) -> Line:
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
        return Line(number, (None,) * len(words), (), label, orientation)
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


def _heading_spans(text: str) -> tuple[tuple[int, int], ...]:
    return tuple(name.span() for name in re.finditer(r"(?i)(?:[a-z]+[ _]?)?\d+", text))


def _slot(deck: DeckCheck, word: str, where: str) -> Card | None:
    return None if _GAP.fullmatch(word) else deck.add(word, where)


def _without_numbers(lines: list[Line]) -> list[Line]:
    """Drop a number that stands alone above or below the board, unless it labels a column."""
    filled = [line for line in lines if not line.is_blank]
    labels = [line.label for line in filled]
    are_labelled = all(line.label is not None for line in filled if line.cards)

    def is_stray(line: Line) -> bool:
        if line.label is None or line.slots or line.orientation:
            return False
        is_free = labels.count(line.label) == 1 and 1 <= line.label <= len(filled)
        return not (are_labelled and is_free)

    if filled and is_stray(filled[0]):
        return lines[lines.index(filled[0]) + 1 :]
    return lines[: lines.index(filled[-1])] if filled and is_stray(filled[-1]) else lines


def _without_margin(lines: list[Line], columns: int) -> list[Line]:
    """Drop the gaps that start every line, as a table's border or a list's dashes do.

    Rows that fit with them keep them, as their first columns may be empty.
    """
    filled = [line for line in lines if line.cards]
    margin = min((line.slots.index(line.cards[0]) for line in filled), default=0)
    width = max((len(line.slots) for line in filled), default=0)
    if len(filled) != columns or any(None in line.slots[margin:] for line in filled):
        margin = min(margin, max(width - columns, 0))
    return [
        replace(line, slots=line.slots[margin:], spans=line.spans[margin:]) if line.cards else line
        for line in lines
    ]
