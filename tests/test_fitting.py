"""The fitting of the networks. These need the `fit` extra."""

import numpy as np
import pytest

from tests.api.test_grading import SCRIPTS
from toolkit import Game
from toolkit.engine.eval.network import WEIGHTS_FOLDER
from toolkit.engine.position.layouts import deal_layouts

torch = pytest.importorskip("torch")


@pytest.fixture(autouse=True)
def _scripts(monkeypatch):
    monkeypatch.syspath_prepend(SCRIPTS)


def test_the_script_fits_every_network(tmp_path):
    from fit_networks import main

    main(["--deals", "12", "--out", str(tmp_path)], standalone_mode=False)
    for stored in set(WEIGHTS_FOLDER.iterdir()) - set(WEIGHTS_FOLDER.glob("*-ratings.npy")):
        fitted, shipped = np.load(tmp_path / stored.name), np.load(stored)
        assert (fitted.shape, fitted.dtype) == (shipped.shape, shipped.dtype)


# The engine rounds the distance network to eight bits.
@pytest.mark.parametrize(
    ("purpose", "mean_rounding", "most_rounding"),
    [("distance", 0.2, 1), ("guide", 0.05, 0.1), ("par", 0.05, 0.1)],
)
def test_pytorch_scores_positions_as_the_engine_does(purpose, mean_rounding, most_rounding):
    from fitting.batches import new_batch
    from fitting.trainers import TRAINERS

    trainer, batch = TRAINERS[purpose](), new_batch()
    shipped = np.load(WEIGHTS_FOLDER / f"colour-{purpose}.npy")
    trainer.network.load(shipped)
    assert np.array_equal(trainer.network.quantised(), shipped)
    trainer.use(shipped)
    [layout] = deal_layouts([1], Game.FREECELL.rules, 4)
    trainer.play(layout, 4, 0, batch)
    examples = batch.examples[: batch.sizes[0]]
    errors = (
        trainer.network.guesses(batch).detach().numpy() + examples["given"] - examples["estimate"]
    )
    assert len(errors) > 100
    errors = np.abs(errors[:-1])  # the last is the root, which may have no score
    assert errors.mean() < mean_rounding
    assert errors.max() < most_rounding


def test_bags_have_the_slopes_that_pytorch_finds_by_differences():
    from fitting.batches import Bags
    from fitting.tables import bag_sums

    bags = Bags(np.array([3, 0, 3, 3, 1], np.uint16), np.array([0, 2, 2, 5]), np.array([5, 3]))
    table = torch.arange(10.0, dtype=torch.double).view(5, 2).requires_grad_()
    assert torch.autograd.gradcheck(lambda table: bag_sums(table, bags), table)
