"""Set the tier limits of each game and cell count to the thirds of a sample of winnable deals."""

import json
import sys
from pathlib import Path

import click
import numpy as np

from toolkit import Effort, Game, Status
from toolkit.game.games import DEFAULT_CELLS, DEFAULT_GAMES, MAX_CELLS
from toolkit.grading import TIER_LIMITS_FILE, measure_deals
from toolkit.grading.signals import LIMITS
from toolkit.solving import solve_deals

FIRST_DEAL = 200_000_000
BATCH = 200
# With few cells, winnable deals are so rare that a smaller sample must do.
STATES_A_WANTED_DEAL = 60_000
USUAL_CELLS_FACTOR = 6


def winnable_deals(game: Game, cells: int, wanted: int) -> list[int]:
    found, states, first = [], 0, FIRST_DEAL
    while len(found) < wanted and (states < wanted * STATES_A_WANTED_DEAL or not found):
        rows = solve_deals(range(first, first + BATCH), game, cells, Effort.QUICK, LIMITS)
        verdicts = zip(rows["deal"], rows["status"], strict=True)
        found += [deal for deal, status in verdicts if status == Status.SOLVED]
        states, first = states + sum(rows["states"]), first + BATCH
    return found[:wanted]


@click.command(help=__doc__)
@click.option("--deals", default=500, show_default=True, help="Six times as many at four cells.")
@click.option("--cells", type=click.IntRange(0, MAX_CELLS), multiple=True, help="Only these.")
@click.option("--out", type=click.Path(path_type=Path), default=TIER_LIMITS_FILE)
def main(deals: int, cells: tuple[int, ...], out: Path) -> None:
    limits = json.loads(TIER_LIMITS_FILE.read_bytes())
    for game in DEFAULT_GAMES:
        for count in cells or range(MAX_CELLS + 1):
            wanted = deals * (USUAL_CELLS_FACTOR if count == DEFAULT_CELLS else 1)
            sample = measure_deals(winnable_deals(game, count, wanted), game, count)
            thirds = np.quantile([signals.difficulty for signals in sample], [1 / 3, 2 / 3])
            limits[game][str(count)] = thirds.round(2).tolist()
            print(f"{game}, {count} cells: {thirds.round(2)} from {len(sample)}", file=sys.stderr)
    out.write_text(json.dumps(limits, indent=1) + "\n")


if __name__ == "__main__":
    main()
