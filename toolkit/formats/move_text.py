"""Reading standard notation as people and fc-solve write it."""

import re

from toolkit.errors import InputError
from toolkit.formats.typed_text import COMMENT, plain_lines
from toolkit.game.moves import CELL_NAMES, COLUMN_NAMES, HOME, Move
from toolkit.wording import quoted

_PLACE = f"[1-8{CELL_NAMES}{HOME}]"
_MOVE = re.compile(f"({HOME}[cdhs](?=[1-8])|{_PLACE})({_PLACE})(?:v([1-9a-f]))?")
_MOVES = re.compile(f"(?:{_MOVE.pattern})++")

_LABEL = re.compile(r"^\W*(?:solution|moves?)\b[a-z ]*:")
_STEP_NUMBER = re.compile(r"(?<!\S)\d+[.):](?=\s+\S|\S\S)")
_DESCRIBED_STEP = re.compile(r"\s*\d+\. +(\S+) .* from ")  # a line of `deals solve`
_ARROW = re.compile(r"(?<=\w) ?(?:-?>|→|-| to ) ?(?=\w)")
_WORD_OR_NUMBER = re.compile(r"[^\W\d]{3}|^\d{3}")
_TOKEN = re.compile(r"""[^\s,;|/.()\[\]"'`-]+""")

_FC_SOLVE_PLACE = r"(?:stack ([0-7])|freecell ([0-7])|the foundations)"
_FC_SOLVE_MOVE = re.compile(
    rf"\s*move (?:a card|(\d\d?) cards) from {_FC_SOLVE_PLACE} to {_FC_SOLVE_PLACE}\s*"
)


def parse_moves(text: str) -> list[Move]:
    """The moves of a text, in any case and spacing; lines of prose around them are left out.

    Raises InputError, naming the line, for anything else.
    """
    lines = [COMMENT.sub("", line).lower() for line in plain_lines(text)]
    if spelled_out := [match for line in lines if (match := _FC_SOLVE_MOVE.fullmatch(line))]:
        return list(map(_fc_solve_move, spelled_out))
    numbered = [
        (number, tokens) for number, line in enumerate(lines, 1) if (tokens := _tokens(line))
    ]
    listing = [index for index, (_, tokens) in enumerate(numbered) if not _is_prose(tokens)]
    if numbered and not listing:
        raise _not_a_move(lines[numbered[0][0] - 1].strip(), "")
    listed = _without_counter(numbered[listing[0] : listing[-1] + 1] if listing else [])
    moves = []
    for number, tokens in listed:
        for token in tokens:
            if not _MOVES.fullmatch(token):
                raise _not_a_move(token, f"line {number}: " if len(lines) > 1 else "")
            for source, target, size in _MOVE.findall(token):
                moves.append(Move(source, target, int(size, 16) if size else None))
    return moves


def _not_a_move(text: str, where: str) -> InputError:
    return InputError(
        f"{where}{quoted(text)} is not a move: write its source, then its destination, "
        "as in 3a, a5, 27 or 6h"
    )


def _without_counter(lines: list[tuple[int, list[str]]]) -> list[tuple[int, list[str]]]:
    """Drop a first column that counts the lines from 1, as a spreadsheet's does."""
    counts = (tokens[1:] and tokens[0] == str(count) for count, (_, tokens) in enumerate(lines, 1))
    if len(lines) > 1 and all(counts):
        return [(number, tokens[1:]) for number, tokens in lines]
    return lines


def _tokens(line: str) -> list[str]:
    line = " ".join(line.split())
    if described := _DESCRIBED_STEP.match(line):
        return [described[1]]
    if not any(map(str.isalnum, line)):
        return []
    tokens = _TOKEN.findall(_ARROW.sub("", _STEP_NUMBER.sub(" ", _LABEL.sub("", line))))
    spaced_out = tokens and all(len(token) == 1 for token in tokens)
    return ["".join(tokens)] if spaced_out else re.sub(r" (?=v\w\b)", "", " ".join(tokens)).split()


def _is_prose(tokens: list[str]) -> bool:
    others = [token for token in tokens if not _MOVES.fullmatch(token)]
    if len(others) * 2 < len(tokens):
        return False
    # A line that starts with a move is a list with a slip in it, unless that move is a word too.
    starts_with_move = _MOVES.fullmatch(tokens[0]) and not tokens[0].isalpha()
    return not starts_with_move and any(map(_WORD_OR_NUMBER.search, others))


def _fc_solve_move(match: re.Match[str]) -> Move:
    size, *places = match.groups()
    source, target = (
        COLUMN_NAMES[int(column)] if column else CELL_NAMES[int(cell)] if cell else HOME
        for column, cell in (places[:2], places[2:])
    )
    return Move(source, target, int(size or 1))
