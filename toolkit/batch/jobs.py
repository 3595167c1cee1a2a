"""Solving and grading ranges of deals into a store."""

from collections.abc import Collection

from toolkit.batch.store import Store
from toolkit.game.variants import Game


def grade_missing(
    store: Store,
    games: Collection[Game] = (),
    cells: Collection[int] = (),
    deals: range | None = None,
    jobs: int | None = None,
) -> None:
    """Grade the store's solved deals that lack a current grade, with a progress bar."""
    raise NotImplementedError
