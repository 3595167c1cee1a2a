import re
from html import unescape

import pytest

from tests.analysis.stores import ODD_ROWS, joined, study_of
from tests.batch.rows import fill, proved, solved
from toolkit.analysis import report
from toolkit.analysis.charts.chart import Chart
from toolkit.analysis.notable import NotableDeals
from toolkit.analysis.report import render_report
from toolkit.analysis.reproduce import reproducing_commands
from toolkit.analysis.selection import Selection
from toolkit.game.games import DEFAULT_GAMES, Game


@pytest.fixture(scope="module")
def page(study):
    return render_report(study)


@pytest.fixture
def without_drawing(monkeypatch):
    monkeypatch.setattr(Chart, "render", lambda *_, **__: b"")


def words(page):
    return " ".join(unescape(re.sub(r"(?s)<style.*?</style>|<.*?>", " ", page)).split())


def test_the_page_needs_no_other_file(page):
    links = re.findall(r'(?:src|href)="([^"]*)"', page)
    assert sum(link.startswith("data:image/svg+xml") for link in links) == 12
    assert all(link.startswith("data:") or f'id="{link[1:]}"' in page for link in links)
    assert not re.search(r"<script|url\(|@import", page)


def test_the_page_has_every_part_and_no_local_path(page, path):
    parts = ["Findings", "Verdicts", "Hardest", "Easiest", "Longest", "Unsolvable", "Method"]
    for part in [*parts, "Blake and Gent", "75.053%", "deals solve-range 9751 10350 --game bakers"]:
        assert part in words(page)
    assert str(path) not in page


def test_text_stays_text(study, monkeypatch, without_drawing):
    monkeypatch.setattr(report, "reproducing_commands", lambda *_, **__: ["<b>&"])
    assert "&lt;b&gt;&amp;" in render_report(study)


def test_the_notable_deals(study, path):
    notable = NotableDeals.of(study)
    for game in DEFAULT_GAMES:
        won = joined(path, game=game, cells=4, status="solved")
        for deals, order in [
            (notable.hardest, lambda row: -row["difficulty"]),
            (notable.easiest, lambda row: row["difficulty"]),
            (notable.longest, lambda row: -row["moves"]),
        ]:
            expected = [row["deal"] for row in sorted(won, key=order)[:5]]
            assert deals.filter(game=game.value)["deal"].to_list() == expected
        lost = joined(path, game=game, cells=4, status="unsolvable")
        assert notable.unsolvable[game] == [row["deal"] for row in lost[:40]]


@pytest.mark.parametrize(
    ("kind", "phrase"),
    {
        "one game": "Baker's Game in figures",
        "one deal": "Deal 617 in Microsoft's numbering",
        "no winnable deal": "no deal is known to be winnable",
        "no verdict": "No verdicts",
        "only quick": "Quick solutions are the first found",
        "mixed efforts": "mixed effort",
        "separate ranges": "The rows do not all cover the same deals",
    }.items(),
)
def test_an_odd_store_gets_a_sensible_page(tmp_path, without_drawing, kind, phrase):
    text = words(render_report(study_of(tmp_path, ODD_ROWS[kind])))
    assert phrase in text
    assert not re.search(r"\b(nan|None|inf)\b", text)


def test_the_commands_repeat_the_ranges_efforts_and_limits(tmp_path):
    rows = [solved(1), solved(2), solved(3), proved(7, max_states=900), proved(9, game="bakers")]
    selection = Selection(fill(tmp_path, *rows), [Game.FREECELL], deals=range(2, 11))
    assert reproducing_commands(selection, graded=False) == [
        "deals solve-range 2 3 --game freecell --effort quick --cells 4",
        "deals solve-range 7 7 --game freecell --effort optimal --cells 4 --max-states 900",
        "deals report --game freecell --range 2 10 --no-grade",
        "deals stats --game freecell --range 2 10",
    ]
