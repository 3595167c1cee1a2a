import json

from tests.batch.command import deals
from toolkit.game.games import Game


def test_each_game_is_listed_with_its_rules():
    rows = {line.split()[0]: " ".join(line.split()) for line in deals("games").stdout.splitlines()}
    assert rows["seahaven"] == "seahaven 10 4 in suit a king b c"
    records = {
        record["game"]: record for record in json.loads(deals("games", "--format", "json").stdout)
    }
    assert list(records) == list(Game) == list(rows)[2:]
    assert records["eight-off"]["dealt_cells"] == ["a", "c", "e", "g"]
