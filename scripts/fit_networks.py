"""Fit the networks that order the searches, from their own play.

A narrow beam search runs on one fresh deal after another, and the network learns from each to rank
positions by the moves that they lose. The distance networks learn the fewest moves, the guides the
fewest steps of the search for any win. All four take about an hour.
"""

import sys
from collections import deque
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from fitting.descent import first_weights, learn, new_learner, quantised
from fitting.lessons import read_lesson
from tqdm import tqdm

from toolkit.engine.beam import MAX_COST, Beam, find_short_win
from toolkit.engine.board import set_up
from toolkit.engine.bounds import DIGS, starting_bound
from toolkit.engine.jit import Array
from toolkit.engine.layouts import deal_layouts
from toolkit.engine.network import WEIGHTS_FOLDER, new_network
from toolkit.engine.tree import new_tree

FIRST_DEAL = 100_000_000
ALIKE = 2
RATE = 8e-4
REMEMBERED, REPLAYS = 4000, 1
DEALS_BETWEEN_UPDATES = 8


class Course(NamedTuple):
    by_suit: bool
    unparks: bool
    deals: int
    width: int
    cells: tuple[int, ...]  # deals take these in turn


COURSES = {
    "freecell-distance": Course(False, False, 150_000, 24, (4, 4, 4, 3, 4, 4, 4, 2, 4, 4, 4, 6)),
    "bakers-distance": Course(True, False, 90_000, 24, (4, 4, 4, 3, 4, 4, 4, 5, 4, 4, 4, 7)),
    "freecell-guide": Course(False, True, 30_000, 24, (4, 2, 3, 1, 4, 2, 3, 4, 2, 3, 1, 5)),
    "bakers-guide": Course(True, True, 40_000, 24, (4, 3, 4, 2, 4, 3, 4, 4, 3, 5, 4, 7)),
}


def fit(course: Course) -> Array:
    learner = new_learner(first_weights(count_disorder=course.unparks))
    tree, digs = new_tree(1 << 22), np.zeros(1, DIGS)
    tree.counters["max_expanded"] = sys.maxsize
    beam = Beam(course.width, ALIKE, not course.by_suit, course.unparks)
    lessons, random = deque(maxlen=REMEMBERED), np.random.default_rng(0)
    layouts = deal_layouts(range(FIRST_DEAL, FIRST_DEAL + course.deals))
    for done, layout in enumerate(tqdm(layouts, disable=None)):
        if done % DEALS_BETWEEN_UPDATES == 0:
            network = new_network(quantised(learner.weights, course.unparks))
        cells = course.cells[done % len(course.cells)]
        set_up(tree.puzzle, layout, course.by_suit, cells)
        starting_bound(digs, tree.puzzle)
        goal = find_short_win(tree, network, digs, beam, MAX_COST)
        if goal < 0:
            continue
        lessons.append((layout, cells, read_lesson(tree, digs, goal)))
        rate = RATE * min(1, 1.5 * (1 - done / course.deals))
        for index in [-1, *random.integers(len(lessons), size=REPLAYS)]:
            layout, cells, lesson = lessons[index]
            set_up(tree.puzzle, layout, course.by_suit, cells)
            learn(learner, tree.puzzle, lesson, rate)
    return quantised(learner.weights, course.unparks)


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(COURSES)))
@click.option("--deals", type=int, help="Deals for each network, in place of its usual number.")
@click.option("--out", type=click.Path(path_type=Path), default=WEIGHTS_FOLDER, help="A folder.")
def main(names: tuple[str, ...], deals: int | None, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for name in names or COURSES:
        course = COURSES[name]
        np.save(out / f"{name}.npy", fit(course._replace(deals=deals or course.deals)))


if __name__ == "__main__":
    main()
