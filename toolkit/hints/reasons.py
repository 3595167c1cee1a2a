"""Why a hint is what it is, in a player's words."""

from collections.abc import Sequence
from itertools import product, starmap

from toolkit.formats.describing import describe_auto_home, describe_step
from toolkit.game.cards import Card, card_name
from toolkit.game.games import Game
from toolkit.game.moves import FOUNDATION_SUIT, HOME, Move, place_name
from toolkit.game.position import Position
from toolkit.game.rules import GameState, Step
from toolkit.game.turns import Turn
from toolkit.wording import counted, listed

_MOST_COVERS_NAMED = 4


def explain_route(position: Position, game: Game, steps: Sequence[Step]) -> str:
    """What the moves up to the next card home achieve."""
    first = next(index for index, step in enumerate(steps) if step.move.target == HOME)
    state = GameState(position, game)
    for step in steps:
        state.play(step.move)
    sentences = [_aim(position, steps[:first], steps[first])]
    if followers := steps[first + 1 :]:
        sentences.append(f"Then {describe_auto_home(followers)} too.")
    if state.position.is_won:
        sentences.append("That wins the game.")
    elif gains := _gains(position, state):
        sentences.append(f"This {listed(gains)}.")
    return " ".join(sentences)


def explain_loss(state: GameState, losing: Turn | None, has_moved: bool) -> str:
    """`losing` is the turn that lost the game, where it is known."""
    outlook = "Moves remain, but none wins." if state.legal_moves() else no_move_left(state)
    if not has_moved:
        return outlook
    if losing is None:
        return f"{outlook} The search reached its limit before it found when the game was lost."
    if losing.number == 0:
        return f"{outlook} The game could not be won from the start."
    step = losing.steps[0]
    return f"{outlook} Move {losing.number} ({step.move}) lost the game: {describe_step(step)}."


def no_move_left(state: GameState) -> str:
    if any(map(state.allows, starmap(Move, product(FOUNDATION_SUIT, state.column_names)))):
        return "No move is possible, except to take a card back from home, which cannot help."
    return "No move is possible."


def _aim(position: Position, preparation: Sequence[Step], homing: Step) -> str:
    card = homing.cards[0]
    name, source = card_name(card), place_name(homing.move.source)
    if not preparation:
        why = "no other card needs it" if homing.automatic else "the game can be won without it"
        return f"Send {name} home from {source}: {why}."
    for number, column in enumerate(position.columns, 1):
        if card in column[:-1]:
            covers = column[column.index(card) + 1 :]
            return f"Dig {name} out from under {_covers(covers)} in column {number}, to go home."
    based = [step for step in preparation if step.onto == card]
    if based:
        return f"Let {name} hold {card_name(based[0].cards[0])} for a while, then send it home."
    moved = listed(dict.fromkeys(card_name(step.cards[0]) for step in preparation))
    return f"Move {moved} first, and then send {name} home from {source}."


def _covers(cards: Sequence[Card]) -> str:
    if len(cards) > _MOST_COVERS_NAMED:
        return counted(len(cards), "card")
    return listed(map(card_name, reversed(cards)))


def _gains(start: Position, end: GameState) -> list[str]:
    gains = []
    columns = zip(end.column_names, start.columns, end.columns, strict=True)
    if emptied := [name for name, before, now in columns if before and not now]:
        gains.append(f"empties column{'s' if len(emptied) > 1 else ''} {listed(emptied)}")
    if (freed := end.cells.count(None) - start.cells.count(None)) > 0:
        gains.append(f"frees {counted(freed, 'cell')}")
    return gains
