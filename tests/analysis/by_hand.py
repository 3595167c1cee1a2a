"""The report's headlines, worked out again from a CSV file with no code of the analysis."""

import csv
import re
import statistics
from itertools import pairwise

import numpy as np
import pytest

from toolkit import layout

Z = 1.959964
FEATURES = {
    "cards_on_aces": "cards on the aces",
    "cards_on_twos_and_threes": "cards on twos and threes",
    "blockers": "blockers",
    "kings_on_floor": "kings on the floor",
    "ordered_pairs": "pairs in order",
}
LABELS = {"freecell": "FreeCell", "bakers": "Baker's Game"}


def counted_features(position, game):
    columns = [[(card // 4 + 1, card % 4) for card in column] for column in position.columns]
    counts = dict.fromkeys(FEATURES, 0)
    for column in columns:
        lowest = [14] * 4
        for place, (rank, suit) in enumerate(column):
            if rank <= 3:
                name = "cards_on_aces" if rank == 1 else "cards_on_twos_and_threes"
                counts[name] += len(column) - place - 1
            counts["blockers"] += rank > lowest[suit]
            counts["kings_on_floor"] += (place, rank) == (0, 13)
            lowest[suit] = min(lowest[suit], rank)
        for (high, under), (low, over) in pairwise(column):
            alternate = (under in (1, 2)) != (over in (1, 2))
            fits = under == over if game == "bakers" else alternate
            counts["ordered_pairs"] += high == low + 1 and fits
    return counts


def read_games(path):
    """The rows of FreeCell and of Baker's Game, by deal."""
    games = {game: {} for game in LABELS}
    with path.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            games[row["game"]][int(row["deal"])] = row
    return games


def numbers(text, pattern):
    """Those that stand where the pattern has `#`, each as exact as it is printed."""
    found = re.search(pattern.replace("#", r"([-+]?\d[\d,]*(?:\.\d+)?)"), text)
    assert found, pattern
    words = [word.replace(",", "") for word in found.groups() if word]
    return [
        pytest.approx(float(word), abs=0.51 * 10 ** -len(word.partition(".")[2])) for word in words
    ]


def wilson(wins, trials):
    k, seen = Z**2 / trials, wins / trials
    return sorted(100 * np.roots([1 + k, -2 * seen - k, seen**2]).real)


def margin(values):
    """Student's t by Cornish and Fisher's series, which will do from some tens of values on."""
    degrees = len(values) - 1
    t = Z + (Z**3 + Z) / (4 * degrees) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * degrees**2)
    return t * statistics.stdev(values) / len(values) ** 0.5


def check_winnable(text, games):
    wins = [sum(row["status"] == "solved" for row in rows.values()) for rows in games.values()]
    counts = list(zip(wins, map(len, games.values()), strict=True))
    claim = "#% of FreeCell deals and #% of Baker's Game deals can be won"
    assert numbers(text, claim) == [100 * won / deals for won, deals in counts]
    ends = [end for count in counts for end in wilson(*count)]
    assert numbers(text, "can be won.*?intervals # to #% and # to #%") == ends


def check_lengths(text, games, opening, length, bound):
    """On the range that the headline names."""
    text = text[text.index(opening) :]
    scope = re.search(r"Of deals ([\d,]+) to ([\d,]+), those .*? n = ([\d,]+)", text)
    first, last, size = (int(word.replace(",", "")) for word in scope.groups())
    pairs = [[rows[deal] for rows in games.values()] for deal in range(first, last + 1)]
    pairs = [(one, other) for one, other in pairs if one[length] and other[length]]
    assert len(pairs) == size
    proved = [
        statistics.fmean(r[length] == r[bound] for r in side) for side in zip(*pairs, strict=True)
    ]
    assert numbers(text, "effort, #% proved; .*? effort, #% proved") == [100 * p for p in proved]
    least, most, found = (
        [int(other[upper]) - int(one[lower]) for one, other in pairs]
        for upper, lower in [(bound, length), (length, bound), (length, length)]
    )
    low, high = statistics.fmean(least), statistics.fmean(most)
    interval = [low - margin(least), high + margin(most)]
    if least == most:
        assert numbers(text, "95% interval # to #") == interval
    else:
        assert numbers(text, "The bounds allow # to #, or # to #") == [low, high, *interval]
    if low > 0 or high < 0:
        claim = f"^[^.]* average #(?: to #)? {'more' if low > 0 else 'fewer'} moves than FreeCell"
        sizes = numbers(text, claim)
        assert [sizes[0], sizes[-1]] == sorted([abs(low), abs(high)])
    else:
        mean = statistics.fmean(found)
        claim = f"average # moves {'longer' if mean > 0 else 'shorter'} .*? not proved"
        assert numbers(text, claim) == [abs(mean)]


def check_layout(text, games):
    """Each outcome's headline is its strongest correlation in either game."""
    links = {"wins": [], "difficulty": []}
    layouts = {deal: layout(deal) for deal in games["freecell"]}
    for game, rows in games.items():
        features = np.array([list(counted_features(layouts[n], game).values()) for n in rows])
        won = np.array([row["status"] == "solved" for row in rows.values()])
        hard = [float(row["difficulty"]) for row in rows.values() if row["difficulty"]]
        for name, values in zip(FEATURES.values(), features.T, strict=True):
            links["difficulty"].append((np.corrcoef(values[won], hard)[0, 1], name, game))
            if (~won).sum() >= 10:
                links["wins"].append((np.corrcoef(values, won)[0, 1], name, game))
    for outcome, trends in ("wins", ["fewer", "more"]), ("difficulty", ["lower", "higher"]):
        r, name, game = max(links[outcome], key=lambda link: abs(link[0]))
        claim = rf"more {name} go with {trends[int(r > 0)]} {outcome} in {LABELS[game]} \(r = #\)"
        assert numbers(text, claim) == [r]
