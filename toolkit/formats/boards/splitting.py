"""Where one board of a text ends, and the next begins."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from toolkit.errors import InputError
from toolkit.formats.boards import uncommented_lines
from toolkit.formats.boards.arrangement import LONGEST_COLUMN
from toolkit.formats.boards.templates import outlines, plain_bytes
from toolkit.formats.boards.text import LineKind, classify
from toolkit.game.cards import DECK_SIZE

_MOST_LINES = 1000  # of one board, beyond which a text without cards is not kept
_MOST_OUTLINES = 100_000
_CARD = r"(?:10|[2-9ATJQK])[CDHS♣♦♥♠]"
_NAMED_BOARD = re.compile(rf"(?i)\s*(?!\W*{_CARD})(\S.*?)[\s:=,;|]+(?=\W*(?:{_CARD}\W*){{4}})")
_NO_NAME = re.compile(r"(?i)(?:board|deck)s?:?")
_COMMENT_MARK = re.compile(r"^(?:#+|//|```\w*) *")


@dataclass(slots=True)
class BoardText:
    """`place` is the number of its first line below the title."""

    title: str = ""
    place: int = 0
    lines: list[str] = field(default_factory=list)


class Splitter:
    """A board ends at a title, at a header that it already has, or when it has all its cards."""

    def __init__(self) -> None:
        self._kinds: dict[bytes, tuple[LineKind, int]] = {}
        self._board = BoardText()
        self._cards = 0
        self._headers: set[LineKind] = set()
        self._has_tableau = False
        self._held: tuple[int, list[str]] = (1, [])

    def split(self, lines: Sequence[str]) -> list[BoardText]:
        """The boards that these further lines complete."""
        first, held = self._held
        lines = [*held, *lines]
        # The last paragraph may go on in the next lines.
        last = range(len(lines) - 1, max(len(lines) - _MOST_LINES, 0), -1)
        end = next((at for at in last if not lines[at].strip()), len(lines))
        self._held = first + end, lines[end:]
        return list(self._boards(first, lines[:end]))

    def finish(self) -> list[BoardText]:
        boards = list(self._boards(*self._held))
        return [*boards, self._board] if self._cards or self._headers else boards

    def _boards(self, first: int, lines: list[str]) -> Iterator[BoardText]:
        kinds = self._classified(lines)
        for at, (line, (kind, cards)) in enumerate(zip(lines, kinds, strict=True)):
            board = self._board
            is_apart = at > 0 and kinds[at - 1][0] is LineKind.BLANK
            if kind is LineKind.BLANK:
                if board.lines and len(board.lines) < _MOST_LINES:
                    board.lines.append(line)
                continue
            if self._has_tableau and self._ends_at(kinds, at, is_apart):
                yield board
                self._board = board = BoardText()
                self._cards, self._headers, self._has_tableau = 0, set(), False
            if kind is LineKind.TABLEAU:
                self._has_tableau = self._has_tableau or cards > 0
            elif kind is not LineKind.TITLE and kind is not LineKind.REMARK:
                self._headers.add(kind)
            elif not self._cards and not self._headers:
                if kind is LineKind.TITLE or is_apart or not board.title:
                    board.title = _title(line) or board.title
                board.lines = []
                continue
            if not board.lines:
                board.place = first + at
                if cards > LONGEST_COLUMN and (named := _NAMED_BOARD.match(line)):
                    board.title, line = _title(named[1]) or board.title, line[named.end() :]
            self._cards += cards
            board.lines.append(line)

    def _ends_at(self, kinds: list[tuple[LineKind, int]], at: int, is_apart: bool) -> bool:
        kind, cards = kinds[at]
        is_whole = self._cards >= DECK_SIZE
        if kind is LineKind.TABLEAU:
            if is_whole or not is_apart:
                return (is_whole and cards > 0) or cards > LONGEST_COLUMN
            return self._cards + _cards_in_paragraph(kinds, at) > DECK_SIZE
        if kind is LineKind.REMARK:
            return is_whole or is_apart
        if kind is LineKind.TITLE or kind in self._headers:
            return True
        return is_apart and (is_whole or bool(self._headers))

    def _classified(self, lines: list[str]) -> list[tuple[LineKind, int]]:
        """Lines with the same outline are of the same kind, so few need a close look."""
        if len(self._kinds) > _MOST_OUTLINES:
            self._kinds.clear()
        known = self._kinds
        return [
            known.get(outline) or known.setdefault(outline, _classify(line))
            for line, outline in zip(lines, outlines(plain_bytes(lines)), strict=True)
        ]


def _classify(line: str) -> tuple[LineKind, int]:
    try:
        return classify(" ".join(uncommented_lines(line)))
    except InputError:  # too long; its board will be told so
        return LineKind.TABLEAU, DECK_SIZE


def _cards_in_paragraph(kinds: list[tuple[LineKind, int]], start: int) -> int:
    total = 0
    for kind, cards in kinds[start : start + DECK_SIZE]:
        if kind is not LineKind.TABLEAU:
            break
        total += cards
    return total


def _title(line: str) -> str:
    title = _COMMENT_MARK.sub("", line.strip())
    return "" if _NO_NAME.fullmatch(title) else title
