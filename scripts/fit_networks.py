"""Fit the networks that order the searches, from their own play.

A narrow beam search runs on one fresh deal after another, and the network learns from each to rank
positions by the moves that they lose. The distance networks learn the fewest moves, the par
networks a player's fewest, and the guides the fewest steps of the search for any win. All take
about an hour and a half.
"""

from collections import deque
from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from fitting.descent import first_weights, learn, new_learner, quantised, unquantised
from fitting.lessons import read_lesson
from tqdm import tqdm

from toolkit import Game, Limits
from toolkit.engine.bounds.digs import DIGS, starting_bound
from toolkit.engine.bounds.stuck_runs import STUCK_RUNS, lay_out_stuck_runs
from toolkit.engine.jit import Array
from toolkit.engine.position.layouts import deal_layouts
from toolkit.engine.scores.network import WEIGHTS_FOLDER, new_network
from toolkit.engine.searches.beam import MAX_COST, Beam, find_short_win
from toolkit.engine.searches.fewest_turns import find_few_turns
from toolkit.engine.searches.tree import ROOT
from toolkit.engine.workspace import Workspace

FIRST_DEAL = 100_000_000
WIDTH, ALIKE = 24, 2
# A player's idle moves let a narrow beam wander. Learning from such wins makes it wander more,
# until the network collapses. So par learns slowly, and only from wins this near to the bound.
PAR_RATE, PAR_MOST_OVER_BOUND = 4e-4, 30
RATE = 8e-4
REMEMBERED, REPLAYS = 4000, 1
DEALS_BETWEEN_UPDATES = 8


class Course(NamedTuple):
    deals: int
    variants: list[tuple[Game, int]]  # deals take these games and cells in turn
    after: str | None = None  # the network whose weights it starts from
    rate: float = RATE


def _each(game: Game, *cells: int) -> list[tuple[Game, int]]:
    return [(game, count) for count in cells]


_SUIT_KINGS = [*_each(Game.SEAHAVEN, 4, 4), *_each(Game.EIGHT_OFF, 8, 7, 8), (Game.BAKERS_KINGS, 4)]
_COLOUR_KINGS = _each(Game.FORECELL, 4, 4, 4, 5)
COURSES = {
    "colour-distance": Course(150_000, _each(Game.FREECELL, 4, 4, 4, 3, 4, 4, 4, 2, 4, 4, 4, 6)),
    "suit-distance": Course(90_000, _each(Game.BAKERS, 4, 4, 4, 3, 4, 4, 4, 5, 4, 4, 4, 7)),
    "colour-guide": Course(30_000, _each(Game.FREECELL, 4, 2, 3, 1, 4, 2, 3, 4, 2, 3, 1, 5)),
    "suit-guide": Course(40_000, _each(Game.BAKERS, 4, 3, 4, 2, 4, 3, 4, 4, 3, 5, 4, 7)),
    "colour-par": Course(12_000, _each(Game.FREECELL, 4, 4, 4, 3, 4, 4, 4, 5), rate=PAR_RATE),
    "suit-par": Course(
        10_000, _each(Game.BAKERS, 4, 4, 4, 3, 4, 4, 4, 5, 4, 4, 4, 7), rate=PAR_RATE
    ),
    **{
        f"{building}-kings-{purpose}": Course(
            deals, variants, f"{building}-{purpose}", PAR_RATE if purpose == "par" else RATE
        )
        for building, variants in {"colour": _COLOUR_KINGS, "suit": _SUIT_KINGS}.items()
        for purpose, deals in {"guide": 8000, "distance": 4000, "par": 4000}.items()
    },
}


def fit(course: Course, purpose: str, weights: Array) -> Array:
    is_guide, is_par = purpose == "guide", purpose == "par"
    learner, space = new_learner(weights), Workspace(Limits())
    digs, stuck = np.zeros(1, DIGS), np.zeros(1, STUCK_RUNS)
    space.tree.puzzle["unparks"] = is_guide
    lessons, random = deque(maxlen=REMEMBERED), np.random.default_rng(0)
    for done in tqdm(range(course.deals), disable=None):
        if done % DEALS_BETWEEN_UPDATES == 0:
            network = new_network(quantised(learner.weights, is_guide))
        game, cells = course.variants[done % len(course.variants)]
        [layout] = deal_layouts([FIRST_DEAL + done], game.rules, cells)
        space.start(layout, cells)
        if is_par:
            lay_out_stuck_runs(stuck, space.tree.puzzle)
            goal = space.run(find_few_turns, network, stuck, WIDTH, ALIKE, MAX_COST)
        else:
            starting_bound(digs, space.tree.puzzle)
            beam = Beam(WIDTH, ALIKE, not game.rules.builds_in_suit, is_guide)
            goal = space.run(find_short_win, network, digs, beam, MAX_COST)
        nodes = space.tree.nodes
        if goal <= 0 or (
            is_par and nodes[goal]["cost"] > nodes[ROOT]["bound"] + PAR_MOST_OVER_BOUND
        ):
            continue
        lessons.append((layout, cells, read_lesson(space.tree, digs, goal, is_par)))
        rate = course.rate * min(1, 1.5 * (1 - done / course.deals))
        for index in [-1, *random.integers(len(lessons), size=REPLAYS)]:
            layout, cells, lesson = lessons[index]
            space.start(layout, cells)
            learn(learner, space.tree.puzzle, lesson, rate)
    return quantised(learner.weights, is_guide)


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(COURSES)))
@click.option("--deals", type=int, help="Deals for each network, in place of its usual number.")
@click.option("--out", type=click.Path(path_type=Path), default=WEIGHTS_FOLDER, help="A folder.")
def main(names: tuple[str, ...], deals: int | None, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    for name in names or COURSES:
        course, purpose = COURSES[name], name.rpartition("-")[2]
        if course.after:
            weights = unquantised(np.load(out / f"{course.after}.npy"))
        else:
            weights = first_weights(count_disorder=purpose == "guide")
        course = course._replace(deals=deals or course.deals)
        np.save(out / f"{name}.npy", fit(course, purpose, weights))


if __name__ == "__main__":
    main()
