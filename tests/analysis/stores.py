"""Stores of made-up rows, so that no test depends on what the solver or the grader finds."""

import random

from toolkit import grading
from toolkit.batch.schema import Table
from toolkit.batch.store import Store
from toolkit.results import DEFAULT_MAX_MEMORY, DEFAULT_MAX_STATES


def row(game, deal, status="solved", *, cells=4, effort="short", moves=80, gap=2, **grade):
    """A deal's solution, and its grade too if `difficulty` is given."""
    solution = dict.fromkeys(["solution", "moves", "player_moves", "lower_bound"])
    if status == "solved":
        solution = {
            "solution": " ".join(["1h"] * moves),
            "moves": moves,
            "player_moves": moves // 2,
            "lower_bound": moves - gap,
        }
    if "difficulty" in grade:
        low, high = grading.tier_limits(game, cells)
        tier = ["easy", "medium", "hard"][
            (grade["difficulty"] >= low) + (grade["difficulty"] >= high)
        ]
        win_rate = 1 - grade["difficulty"] / 100
        grade = {"min_cells": 2, "win_rate": win_rate, "tier": tier, "model": grading.MODEL} | grade
    return {
        "game": game,
        "cells": cells,
        "deal": deal,
        "status": status,
        **solution,
        "optimal": status == "solved" and gap == 0,
        "effort": effort,
        "states": 100,
        "max_states": DEFAULT_MAX_STATES,
        "max_memory": DEFAULT_MAX_MEMORY,
        **grade,
    }


def fill(path, rows):
    store = Store(path)
    graded = [one for one in rows if "difficulty" in one]
    for table, held in (Table.SOLUTIONS, rows), (Table.GRADES, graded):
        store.write(table, {name: [one[name] for one in held] for name in table.schema})
    return store


def random_rows(game, deals, *, lost=0.25, unknown=0.0, cells=4, effort="short", graded=True):
    rows = []
    for deal in deals:
        chance = random.Random(f"{game} {cells} {deal}")
        weights = [1 - lost - unknown, lost, unknown]
        [status] = chance.choices(["solved", "unsolvable", "unknown"], weights)
        harder = game == "bakers"
        grade = {}
        if graded and status == "solved":
            shared = random.Random(deal).betavariate(2, 2)
            grade["difficulty"] = round(50 * shared + 35 * chance.random() + 15 * harder, 2)
            grade["min_cells"] = chance.randint(0, cells)
        moves = round(chance.gauss(110 if effort == "quick" else 81 + 4 * harder, 5))
        gap = 0 if effort == "optimal" else chance.randint(0, 6)
        rows.append(
            row(game, deal, status, cells=cells, effort=effort, moves=moves, gap=gap, **grade)
        )
    return rows


def both_games(deals, **options):
    return random_rows("freecell", deals, **options) + random_rows("bakers", deals, **options)


def usual_rows():
    """Both games across the edge of a block, with every verdict, and a second cell count."""
    deals = range(9701, 10301)
    return [
        *random_rows("freecell", deals, lost=0.03),
        *random_rows("bakers", deals, unknown=0.02, effort="optimal"),
        *random_rows("freecell", deals[:100], lost=0.4, cells=2),
    ]


ODD_STORES = {
    "one game": lambda: random_rows("bakers", range(1, 60)),
    "one deal": lambda: [row("freecell", 617, difficulty=40.0)],
    "no winnable deal": lambda: both_games(range(1, 20), lost=1, cells=0),
    "no verdict": lambda: both_games(range(1, 5), lost=0, unknown=1),
    "only quick": lambda: both_games(range(1, 60), effort="quick"),
    "mixed efforts": lambda: both_games(range(1, 60), effort="quick") + both_games(range(60, 99)),
    "overlapping ranges": lambda: (
        random_rows("freecell", range(1, 60)) + random_rows("bakers", range(40, 120))
    ),
    "separate ranges": lambda: (
        random_rows("freecell", range(1, 30)) + random_rows("bakers", range(2**33 - 30, 2**33))
    ),
}
