import contextlib
import json
import re
from itertools import zip_longest

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.game.positions import endgame, reachable_positions
from toolkit.errors import InputError
from toolkit.formats.boards import BoardFormat, parse_board, read_board, write_board
from toolkit.formats.readings import follow
from toolkit.game.cards import card_names
from toolkit.game.games import Game
from toolkit.game.numbering import layout

FRESH = layout(617)
MIDGAME = follow(layout(1), Game.FREECELL, "6a 6b 6b 67")[-1].position
HEADERS = "Foundations: H-0 C-2 D-0 S-A\nFreecells: 3D QC - -\n"


def columns(position, empty=""):
    return [card_names(column).split() or [empty] for column in position.columns]


def rows(position, gap=""):
    names = [card_names(column).split() for column in position.columns]
    return list(zip_longest(*names, fillvalue=gap))


def typed(lines, separator=" ", form="{cards}"):
    return "".join(
        form.format(cards=separator.join(line), number=number, letter="ABCDEFGH"[number - 1]) + "\n"
        for number, line in enumerate(lines, 1)
    )


COLUMNS = typed(columns(FRESH))
ROWS = typed(rows(FRESH))
MIDGAME_COLUMNS = typed(columns(MIDGAME))

RETYPINGS = {
    "clean": lambda text: text,
    "lower case": str.lower,
    "tens": lambda text: re.sub(r"T(?=[CDHS])", "10", text),
    "symbols": lambda text: re.sub(r"\b(\w)S\b", r"\1♠️", re.sub(r"\b(\w)H\b", r"\1♥", text)),
    "suit first": lambda text: re.sub(r"\b(\w)([CDHS])\b", r"\2\1", text),
    "commas": lambda text: text.replace(" ", ","),
    "semicolons": lambda text: text.replace(" ", "; "),
    "tabs": lambda text: text.replace(" ", "\t"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "no final newline": str.rstrip,
    "blank lines around": lambda text: f"\n\n{text}\n\n",
    "code fence": lambda text: f"```text\n{text}```\n",
    "quoted mail": lambda text: re.sub(r"(?m)^(?=.)", "> ", text),
    "footer": lambda text: f"{text}\nThanks for any help\n",
}


@pytest.mark.parametrize("retype", RETYPINGS.values(), ids=RETYPINGS)
def test_ways_of_typing(retype):
    assert parse_board(retype(COLUMNS)) == FRESH
    assert parse_board(retype(ROWS)) == FRESH
    assert parse_board(retype(HEADERS + MIDGAME_COLUMNS)) == MIDGAME


@pytest.mark.parametrize(
    "title",
    [
        "Game #617",
        "617",
        "MS 617",
        "FC 617",
        "FreeCell",
        "FreeCell: 617",
        "Home game, Tuesday",
        "Found this online",
        "Stuck on 4H, help",
        "Baker's Game\n------------\n",
    ],
)
def test_titles(title):
    for board in COLUMNS, ROWS, write_board(FRESH, BoardFormat.JSON):
        assert parse_board(f"{title}\n{board}") == FRESH


@pytest.mark.parametrize(
    "label",
    [": ", "{number}: ", "{number}) ", "Column #{number}: ", "C{number}: ", "{letter}: "],
)
def test_labelled_columns(label):
    assert parse_board(typed(columns(FRESH), form=label + "{cards}")) == FRESH
    assert parse_board(HEADERS + typed(columns(MIDGAME), form=label + "{cards}")) == MIDGAME


@pytest.mark.parametrize(
    "text",
    [
        COLUMNS.replace("\n", "\n\n"),
        typed(columns(FRESH), ""),
        typed(columns(FRESH), "-"),
        typed(columns(FRESH), ", ", "- {cards}."),
        "|1|2|3|4|5|6|7|8|\n" + "|---" * 8 + "|\n" + typed(rows(FRESH), " | ", "| {cards} |"),
        json.dumps({"Tableau Piles": columns(FRESH)}, indent=2),
    ],
    ids=["double-spaced", "joined", "hyphens", "list", "markdown", "indented JSON"],
)
def test_other_forms_of_a_deal(text):
    assert parse_board(text) == FRESH


@pytest.mark.parametrize(
    "headers",
    [
        "Founds: C-2 S-A\nFC: 3D QC\n",
        "Foundations: 2C AS\nFreecells:  3D  QC        \n",
        "Free cells: 3D QC   Foundations: AC 2C AS\n",
        "Home: ♣2 ♠A ♥- ♦-\nFree: 3♦ Q♣\n\n",
    ],
)
def test_headers(headers):
    assert parse_board(headers + MIDGAME_COLUMNS) == MIDGAME


@pytest.mark.parametrize("empty", ["", ":", "-", "---", "(empty)"])
def test_ways_to_write_an_empty_column(empty):
    assert parse_board(HEADERS + typed(columns(MIDGAME, empty))) == MIDGAME


@pytest.mark.parametrize(("gap", "separator"), [("--", " "), ("  ", " "), ("", ","), ("", "\t")])
def test_rows_with_gaps(gap, separator):
    assert parse_board(HEADERS + typed(rows(MIDGAME, gap), separator)) == MIDGAME


def test_absent_foundations_are_inferred_with_a_note(caplog):
    assert parse_board("Freecells: 3D QC\n" + MIDGAME_COLUMNS) == MIDGAME
    assert "2C and AS" in caplog.text


def test_rows_or_columns_are_never_guessed():
    text = "Home: JC JD KH KS\nKC KD\nQD QC\n"
    with pytest.raises(InputError, match=r"either rows or columns.*--orientation"):
        parse_board(text)
    assert parse_board(text, orientation="columns") == endgame("KC KD", "QD QC")
    assert parse_board(text, orientation="rows") == endgame("KC QD", "KD QC")


def test_the_number_of_cells_comes_from_the_option_or_the_board():
    assert parse_board(COLUMNS, cells=2) == layout(617, 2)
    assert parse_board("Cells: 2\n" + COLUMNS) == layout(617, 2)
    assert parse_board("Freecells: - - - - - -\n" + COLUMNS) == layout(617, 6)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n \n", "empty"),
        (COLUMNS.replace(" JD", ""), "missing JD"),
        (COLUMNS.replace("QH", "7D"), r"duplicate 7D \(line 1 and line 8\); missing QH"),
        (COLUMNS.replace("5H", "5X"), "line 2: unknown card '5X'"),
        (ROWS.replace("JD", "14D"), "line 7: unknown card '14D'"),
        (COLUMNS.replace(" QH", "\nQH"), "9.*9 columns.*--game freecell-9col"),
        (COLUMNS.replace("\n", " ", 6), "line 1 has 46 cards"),
        ("Foundations: H-A\n" + COLUMNS, r"foundations \(line 1\) already hold AH \(line 9\)"),
        ("FC: 7D TD TH KD 4C\n" + COLUMNS[15:], "line 1.*5 cells.*--cells 5"),
        (HEADERS + MIDGAME_COLUMNS.replace("\n", "\n\n"), "do not tell which are empty"),
        ('{"tableau piles": [["7D"', "not valid JSON"),
        ('{"piles": []}', 'no "tableau piles"'),
        ('{"tableau piles": [[1], [], [], [], [], [], [], []]}', "pile 1: unknown card '1'"),
        ("[" * 30_000, "nested too deeply"),
        (COLUMNS + " " * 65_536, "64 KB"),
    ],
    ids=range(15),
)
def test_an_error_names_the_line_and_the_cards(text, message):
    with pytest.raises(InputError, match=message):
        parse_board(text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings(tmp_path, encoding):
    path = tmp_path / "board.txt"
    path.write_text("Partie gagnée\n" + ROWS, encoding=encoding)
    assert read_board(path) == FRESH


@pytest.mark.parametrize(
    ("data", "message"),
    [(bytes(range(256)), "not a text file"), (b" " * 65_537, "64 KB")],
    ids="ab",
)
def test_files_that_are_no_board(tmp_path, data, message):
    (tmp_path / "board").write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_board(tmp_path / "board")


@settings(max_examples=200)
@given(reachable_positions())
def test_every_position_survives_each_format(position):
    for board_format in BoardFormat:
        assert parse_board(write_board(position, board_format)) == position


PIECES = [
    *' \n\t,;:|-#.[]{}"148',
    "   ",
    "AS",
    "10h",
    "K♠",
    "FC:",
    "Founds:",
    "row ",
    "C-2",
    "null",
]
scraps = st.text() | st.lists(st.sampled_from(PIECES)).map("".join)


@settings(max_examples=500)
@given(
    st.sampled_from(["", COLUMNS, ROWS, *(write_board(MIDGAME, each) for each in BoardFormat)]),
    st.integers(0, 330),
    st.integers(0, 4),
    scraps,
)
def test_any_text_gives_a_whole_deck_or_our_error(board, at, cut, scrap):
    with contextlib.suppress(InputError):
        position = parse_board(board[:at] + scrap + board[at + cut :])
        in_play = {*sum(position.columns, ()), *position.cells} - {None}
        assert len(in_play) + sum(position.foundations) == 52
        assert len(position.columns) == 8
