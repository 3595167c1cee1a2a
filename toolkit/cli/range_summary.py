"""The words with which `solve-range` and `grade` end."""

from collections.abc import Iterator, Sequence

from toolkit import grading
from toolkit.batch.blocks import deal_name, variant_name
from toolkit.batch.summary import Summary
from toolkit.cli.text_table import text_table
from toolkit.game.variants import DEFAULT_CELLS, Game
from toolkit.results import Effort, Limits, Tier

_LIMIT_STEP = 4


def describe_solutions(summaries: Sequence[Summary], deals: range) -> str:
    header = ["solved", "unsolvable", "unknown", "winnable", "mean moves", "optimal", "at limit"]
    rows = [[_heading(deals), *header], *map(_solutions_row, summaries)]
    notes = [*_comparisons(summaries), *_rare_deals(summaries)]
    return "\n\n".join(filter(None, [text_table(rows), "\n".join(notes)]))


def after_solving(
    summaries: Sequence[Summary], deals: range, effort: Effort, limits: Limits, store_words: str
) -> str:
    lines = [""]
    if limited := [summary for summary in summaries if summary.sums["at_limit"]]:
        words = [f"deals solve-range {deals[0]} {deals[-1]}"]
        words += dict.fromkeys(f"--game {summary.game}" for summary in limited)
        if any(summary.cells != DEFAULT_CELLS for summary in limited):
            words += dict.fromkeys(f"--cells {summary.cells}" for summary in limited)
        words.append(f"--effort {effort} --max-states {limits.max_states * _LIMIT_STEP}")
        count = sum(summary.sums["at_limit"] for summary in limited)
        lines += [
            f"{count:,} {'deal' if count == 1 else 'deals'} reached a limit. "
            f"To try again, raise --max-states or --max-memory (now {limits.max_memory} MB):",
            f"  {' '.join(words)}{store_words}",
        ]
    steps = [
        [f"  deals stats{store_words}", "rates with intervals, and moves"],
        [f"  deals tiers{store_words}", "easy, medium and hard deals"],
        [f"  deals report{store_words}", "one page with figures"],
    ]
    return "\n".join([*lines, "Next:", text_table(steps, labels=2)])


def describe_grades(summaries: Sequence[Summary], deals: range) -> str:
    rows = [[_heading(deals), "graded", *Tier, "mean difficulty"]]
    for summary in summaries:
        sums = summary.sums
        counts = [f"{sums[name]:,}" for name in ("graded", *Tier)]
        mean = _mean(sums["millidifficulty"] / 1000, sums["graded"])
        rows.append([variant_name(summary.game, summary.cells), *counts, mean])
    return text_table(rows)


def explain_deal(deal: int, game: Game, cells: int) -> str:
    grade = grading.grade(deal, game, cells=cells)
    if grade is None:
        return f"{deal_name(game, cells, deal)} is not winnable, so it has no grade."
    return grading.explain(grade)


def _heading(deals: range) -> str:
    return f"Deal {deals[0]}" if len(deals) == 1 else f"Deals {deals[0]} to {deals[-1]}"


def _solutions_row(summary: Summary) -> list[str]:
    sums = summary.sums
    # An unknown deal is never counted as lost.
    winnable = _percent(sums["solved"], sums["deals"])
    if sums["unknown"]:
        winnable += f" to {_percent(sums['solved'] + sums['unknown'], sums['deals'])}"
    return [
        variant_name(summary.game, summary.cells),
        *(f"{sums[name]:,}" for name in ("solved", "unsolvable", "unknown")),
        winnable,
        _mean(sums["moves"], sums["solved"]),
        *(f"{sums[name]:,}" for name in ("optimal", "at_limit")),
    ]


def _comparisons(summaries: Sequence[Summary]) -> Iterator[str]:
    bakers = {summary.cells: summary for summary in summaries if summary.game is Game.BAKERS}
    for one in summaries:
        other = bakers.get(one.cells)
        if other is None or other is one or one.sums["unknown"] or other.sums["unknown"]:
            continue
        more, fewer = sorted((one, other), key=lambda summary: -summary.sums["solved"])
        names = [variant_name(summary.game, summary.cells) for summary in (more, fewer)]
        if lead := more.sums["solved"] - fewer.sums["solved"]:
            yield f"{names[0]} can be won in {lead:,} more of these deals than {names[1]}."
        else:
            yield f"{names[0]} and {names[1]} can be won in equally many of these deals."


def _rare_deals(summaries: Sequence[Summary]) -> Iterator[str]:
    for summary in summaries:
        for status, listed in ("unsolvable", summary.unsolvable), ("unknown", summary.unknown):
            if listed and len(listed) == summary.sums[status]:
                name = variant_name(summary.game, summary.cells)
                yield f"{status.capitalize()} in {name}: {', '.join(map(str, listed))}."


def _mean(total: float, count: int) -> str:
    return f"{total / count:.1f}" if count else "-"


def _percent(part: int, whole: int) -> str:
    """With enough decimals that one deal in a million is not rounded away."""
    if not whole:
        return "-"
    rarer = min(part, whole - part)
    decimals = max(1, len(str(whole // rarer)) - 2) if rarer else 0
    return f"{part / whole:.{decimals}%}"
