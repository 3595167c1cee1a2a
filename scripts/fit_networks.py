"""Fit the networks that order the searches, from their own play.

A narrow beam search runs on one fresh deal after another, and the network learns from each to rank
positions by the moves that they lose. The distance networks learn the fewest moves, the par
networks a player's fewest, and the guides the fewest steps of the search for any win. All take
about an hour and a quarter on one core, and need PyTorch: pip install -e '.[fit]'.
"""

from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
import torch
from fitting.batches import clear, new_batch
from fitting.trainers import TRAINERS, Trainer
from tqdm import tqdm

from toolkit import Game
from toolkit.engine.eval.network import WEIGHTS_FOLDER
from toolkit.engine.position.layouts import deal_layouts

FIRST_DEAL = 100_000_000
DEALS_A_STEP = 6
STEPS_A_REFRESH = 4  # training steps between copies of the weights to the searches
WARMUP_STEPS = 20
# The weights that every example uses learn more slowly than the tables.
DENSE_RATE = 0.4
DECAY = 0.02


class Recipe(NamedTuple):
    deals: int
    variants: list[tuple[Game, int]]  # steps take these games and cells in turn
    after: str | None = None  # the network whose weights it starts from


def _each(game: Game, *cells: int) -> list[tuple[Game, int]]:
    return [(game, count) for count in cells]


_SUIT_KINGS = [*_each(Game.SEAHAVEN, 4, 4), *_each(Game.EIGHT_OFF, 8, 7, 8), (Game.BAKERS_KINGS, 4)]
_COLOUR_KINGS = _each(Game.FORECELL, 4, 4, 4, 5)
RECIPES = {
    "colour-distance": Recipe(300_000, _each(Game.FREECELL, *[4] * 15, 3, 6, 3, 5, 2)),
    "colour-kings-distance": Recipe(4000, _COLOUR_KINGS, "colour-distance"),
    "colour-guide": Recipe(30_000, _each(Game.FREECELL, 4, 2, 3, 1, 4, 2, 3, 4, 2, 3, 1, 5)),
    "suit-guide": Recipe(40_000, _each(Game.BAKERS, 4, 3, 4, 2, 4, 3, 4, 4, 3, 5, 4, 7)),
    "colour-par": Recipe(12_000, _each(Game.FREECELL, 4, 4, 4, 3, 4, 4, 4, 5)),
    "suit-par": Recipe(10_000, _each(Game.BAKERS, 4, 4, 4, 3, 4, 4, 4, 5, 4, 4, 4, 7)),
    **{
        f"{building}-kings-{purpose}": Recipe(deals, variants, f"{building}-{purpose}")
        for building, variants in {"colour": _COLOUR_KINGS, "suit": _SUIT_KINGS}.items()
        for purpose, deals in {"guide": 8000, "par": 4000}.items()
    },
}


def fit(recipe: Recipe, trainer: Trainer) -> None:
    network, batch, steps = trainer.network, new_batch(), -(-recipe.deals // DEALS_A_STEP)
    groups = [
        {"params": [table.parts for table in network.tables()]},
        {"params": network.parameters(recurse=False), "lr": trainer.rate * DENSE_RATE},
    ]
    optimizer = torch.optim.AdamW(groups, trainer.rate, (0.9, 0.998), 1e-3, DECAY, fused=True)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimizer, lambda step: min((step + 1) / WARMUP_STEPS, 1, 1.25 * (1 - step / steps))
    )
    for step in tqdm(range(steps), disable=None):
        if step % STEPS_A_REFRESH == 0:
            trainer.use(network.quantised())
        game, cells = recipe.variants[step % len(recipe.variants)]
        first = FIRST_DEAL + step * DEALS_A_STEP
        clear(batch)
        for layout in deal_layouts(range(first, first + DEALS_A_STEP), game.rules, cells):
            trainer.play(layout, cells, step / steps, batch)
        optimizer.zero_grad()
        if batch.sizes[0]:
            network(batch).backward()
        optimizer.step()
        schedule.step()


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(RECIPES)))
@click.option(
    "--deals", type=click.IntRange(1), help="Deals for each network, in place of its usual number."
)
@click.option("--out", type=click.Path(path_type=Path), default=WEIGHTS_FOLDER, help="A folder.")
def main(names: tuple[str, ...], deals: int | None, out: Path) -> None:
    out.mkdir(parents=True, exist_ok=True)
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)  # the moments of unused weights would slow every step
    for name in names or RECIPES:
        torch.manual_seed(0)
        recipe, trainer = RECIPES[name], TRAINERS[name.rpartition("-")[2]]()
        if recipe.after:
            if not (start := out / f"{recipe.after}.npy").exists():
                raise click.ClickException(f"{name} starts from {start}: fit {recipe.after} first")
            trainer.network.load(np.load(start))
        fit(recipe._replace(deals=deals or recipe.deals), trainer)
        np.save(out / f"{name}.npy", trainer.network.quantised())


if __name__ == "__main__":
    main()
