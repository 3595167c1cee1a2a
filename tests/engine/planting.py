from toolkit import Limits
from toolkit.engine.position.layouts import pack_position
from toolkit.engine.workspace import Workspace


def planted(position, game):
    """A workspace that has taken up the position, and the cards that are not home."""
    space = Workspace(Limits())
    homeward, _ = space.start(pack_position(position, game.rules), len(position.cells))
    return space, homeward
