import json

from tests.batch.command import assert_refused, deals
from tests.cli.piping import deals_reading, errors_into_closed_pipe
from toolkit.cli.one_deal import hint_command


def test_text_gives_the_verdict_the_reason_and_the_moves():
    board = "Foundations: H-K C-K D-K S-J\n: QS KS\n"
    assert deals_reading(board, "hint", "--board", "-", "--cells", 0).stdout.splitlines() == [
        "The game can be won. Dig QS out from under KS in column 1, to go home. "
        "Then KS goes home too. That wins the game.",
        "  1. 12    KS from column 1 into empty column 2; QS and KS go home",
        "Moves: 12 1h 2h",
    ]


def test_json_of_a_winnable_game():
    record = json.loads(deals("hint", 1, "--after", "6a 6b", "--format", "json").stdout)
    assert record["status"] == "solved"
    assert record["moves"].split()[0] == record["move"]
    assert record["moves"].endswith("h")
    assert "home" in record["reason"]


def test_json_of_a_lost_game():
    ran = deals("hint", 10, "--game", "bakers", "--format", "json")
    record = json.loads(ran.stdout)
    assert (ran.returncode, record["status"]) == (0, "unsolvable")
    assert (record["move"], record["moves"]) == (None, "")


def test_bad_moves_so_far():
    assert_refused(deals("hint", 1, "--after", "6a 6a"), 2, "--after: step 2 (6a) is illegal")
    assert_refused(deals("hint", 1, "--after", "6a 0x"), 2, "'0x' is not a move")


def test_a_closed_pipe_ends_quietly():
    deals("hint", 1)  # compiles first, if need be
    errors = errors_into_closed_pipe("hint", 1).splitlines()
    assert [line for line in errors if "taking long" not in line] == []


def test_a_slow_hint_says_so_and_gives_the_same_answer(monkeypatch):
    plain = deals("hint", 1)
    monkeypatch.setattr(hint_command, "_PATIENT_SECONDS", 0)
    slow = deals("hint", 1)
    assert slow.stdout == plain.stdout
    assert "taking long" in slow.stderr
