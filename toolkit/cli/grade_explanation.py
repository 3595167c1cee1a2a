"""`grade` on one deal or board."""

from dataclasses import asdict, fields, replace
from typing import Any

from toolkit import grading
from toolkit.cli.start import Start
from toolkit.game.games import Game
from toolkit.results import Grade, Status


def explain_grade(start: Start, game: Game, output_format: str) -> str | dict[str, Any]:
    """In words, or for `json` as a record, whose measures are null if the deal cannot be won."""
    position = start.position(game)
    grade = grading.grade(position, game)
    key = {"game": game, "cells": len(position.cells), "deal": start.number(game)}
    if output_format == "json":
        row = asdict(grade) if grade else dict.fromkeys(field.name for field in fields(Grade))
        named = {} if start.id is None else {"id": start.id}
        return row | key | named | {"status": Status.SOLVED if grade else Status.UNSOLVABLE}
    if grade is None:
        return f"{start.title(game, position)} is not winnable, so it has no grade."
    return grading.explain(replace(grade, deal=start.number(game)))
