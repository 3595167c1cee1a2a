"""Fit the weights of the difficulty's terms to Keller's hard deals, and cross-validate the fit.

It prints them for `toolkit/grading/signals.py`. His easy deals take no part in the fit.
"""

from pathlib import Path

import click
import numpy as np
from fitting.agreement import auc, keller_deals

from toolkit import Game
from toolkit.game.games import DEFAULT_CELLS
from toolkit.grading import measure_deals
from toolkit.grading.signals import Terms

FOLDS = 5
RIDGE = 1.0
NEWTON_STEPS = 20


def logistic_weights(terms: np.ndarray, listed: np.ndarray) -> np.ndarray:
    inputs = np.c_[terms - terms.mean(axis=0), np.ones(len(terms))]
    weights = np.zeros(inputs.shape[1])
    for _ in range(NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-inputs @ weights))
        curvature = inputs.T * chances * (1 - chances) @ inputs + RIDGE * np.eye(len(weights))
        weights += np.linalg.solve(curvature, inputs.T @ (listed - chances) - RIDGE * weights)
    return weights[:-1]


@click.command(help=__doc__)
@click.argument("reference", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--others", default=1500, show_default=True, help="Unlisted deals to fit against.")
def main(reference: Path, others: int) -> None:
    hard, _, unlisted = keller_deals(reference, others, seed=0)
    measured = measure_deals(hard + unlisted, Game.FREECELL, DEFAULT_CELLS)
    terms = np.array([signals.terms for signals in measured])
    listed = np.arange(len(terms)) < len(hard)
    folds = np.random.default_rng(0).permutation(len(terms)) % FOLDS
    held_out = []
    for fold in range(FOLDS):
        scores = terms @ logistic_weights(terms[folds != fold], listed[folds != fold])
        held_out.append(auc(scores[(folds == fold) & listed], scores[(folds == fold) & ~listed]))
    weights = logistic_weights(terms, listed)
    for name, weight, values in zip(Terms._fields, weights, terms.T, strict=True):
        print(
            f"{name:<20}weight {weight:.2f}, AUC alone {auc(values[listed], values[~listed]):.3f}"
        )
    error = np.std(held_out, ddof=1) / FOLDS**0.5
    print(f"AUC on held-out folds: {np.mean(held_out):.3f} (standard error {error:.3f})")


if __name__ == "__main__":
    main()
