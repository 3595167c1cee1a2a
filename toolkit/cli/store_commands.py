"""Commands that look after a store."""

from collections.abc import Collection
from pathlib import Path

from toolkit.game.variants import Game


def verify_store(store: Path, games: Collection[Game], cells: Collection[int]) -> None:
    """Replay the store with the plain rules and print the outcome. No games or cells means all."""
    raise NotImplementedError
