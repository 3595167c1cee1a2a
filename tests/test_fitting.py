"""The fitting of the networks. These need the `fit` extra."""

import numpy as np
import pytest

from tests.test_grading import SCRIPTS
from toolkit import Game
from toolkit.engine.position.layouts import deal_layouts
from toolkit.engine.scores.network import WEIGHTS_FOLDER

torch = pytest.importorskip("torch")


@pytest.fixture(autouse=True)
def _scripts(monkeypatch):
    monkeypatch.syspath_prepend(SCRIPTS)


def test_the_script_fits_every_network(tmp_path):
    from fit_networks import main

    main(["--deals", "12", "--out", str(tmp_path)], standalone_mode=False)
    for stored in WEIGHTS_FOLDER.iterdir():
        fitted, shipped = np.load(tmp_path / stored.name), np.load(stored)
        assert (fitted.shape, fitted.dtype) == (shipped.shape, shipped.dtype)


@pytest.mark.parametrize("purpose", ["distance", "guide", "par"])
def test_the_shipped_weights_mean_the_same_to_pytorch(purpose):
    from fitting.batches import new_batch
    from fitting.coaches import COACHES

    coach, batch = COACHES[purpose](), new_batch()
    shipped = np.load(WEIGHTS_FOLDER / f"colour-{purpose}.npy")
    coach.network.load(shipped)
    assert np.array_equal(coach.network.quantised(), shipped)
    coach.use(shipped)
    [layout] = deal_layouts([1], Game.FREECELL.rules, 4)
    coach.play(layout, 4, 0, batch)
    examples = batch.examples[: batch.sizes[0]]
    guesses = coach.network.guesses(batch).detach().numpy() + examples["given"]
    # A good network is within a few moves of the truth, and one with misplaced weights is not.
    best = examples["regret"] == 0
    assert best.sum() > 10
    assert np.abs(guesses - examples["cost_left"])[best].mean() < 3


def test_bags_have_the_slopes_that_pytorch_finds_by_differences():
    from fitting.batches import Bags
    from fitting.tables import bag_sums

    bags = Bags(np.array([3, 0, 3, 3, 1], np.uint16), np.array([0, 2, 2, 5]), np.array([5, 3]))
    table = torch.arange(10.0, dtype=torch.double).view(5, 2).requires_grad_()
    assert torch.autograd.gradcheck(lambda table: bag_sums(table, bags), table)
