"""The words with which `solve-range` and `grade` end."""

from collections.abc import Iterator, Sequence

from toolkit import grading
from toolkit.analysis.number_text import MISSING, number, percent
from toolkit.analysis.text_tables import TextTable
from toolkit.batch.blocks import deal_name, variant_name
from toolkit.batch.summary import Summary
from toolkit.game.games import DEFAULT_CELLS, Game
from toolkit.results import DEFAULT_MAX_MEMORY, DEFAULT_MAX_STATES, Effort, Tier
from toolkit.wording import counted


def describe_solutions(summaries: Sequence[Summary], deals: range) -> str:
    header = ["solved", "unsolvable", "unknown", "winnable", "mean moves", "optimal", "at limit"]
    rows = [_solutions_row(summary) for summary in summaries]
    notes = [*_comparisons(summaries), *_rare_deals(summaries)]
    return TextTable(_heading(deals), ["game", *header], rows, ["game"], notes).plain()


def after_solving(summaries: Sequence[Summary], deals: range, store_words: str) -> str:
    lines = [""]
    if limited := [summary for summary in summaries if summary.retries]:
        count = sum(summary.sums["at_limit"] for summary in limited)
        lines += [
            f"{counted(count, 'deal')} reached a limit. To try again with more room:",
            f"  {_retry_command(limited, deals)}{store_words}",
        ]
    lines += [
        "Next:",
        f"  deals stats{store_words}    # rates with intervals, and moves",
        f"  deals tiers{store_words}    # easy, medium and hard deals",
        f"  deals report{store_words}   # one page with figures",
    ]
    return "\n".join(lines)


def describe_grades(summaries: Sequence[Summary], deals: range) -> str:
    rows = []
    for summary in summaries:
        sums = summary.sums
        counts = [f"{sums[name]:,}" for name in ("graded", *Tier)]
        mean = _mean(sums["millidifficulty"] / 1000, sums["graded"])
        rows.append([variant_name(summary.game, summary.cells), *counts, mean])
    header = ["game", "graded", *Tier, "mean difficulty"]
    return TextTable(_heading(deals), header, rows, ["game"]).plain()


def explain_deal(deal: int, game: Game, cells: int) -> str:
    grade = grading.grade(deal, game, cells=cells)
    if grade is None:
        return f"{deal_name(game, cells, deal)} is not winnable, so it has no grade."
    return grading.explain(grade)


def _retry_command(limited: Sequence[Summary], deals: range) -> str:
    efforts, limits = zip(*(retry for summary in limited for retry in summary.retries), strict=True)
    words = [f"deals solve-range {deals[0]} {deals[-1]}"]
    words += dict.fromkeys(f"--game {summary.game}" for summary in limited)
    if any(summary.cells != DEFAULT_CELLS for summary in limited):
        words += dict.fromkeys(f"--cells {summary.cells}" for summary in limited)
    words.append(f"--effort {max(efforts, key=list(Effort).index)}")
    if (states := max(limit.max_states for limit in limits)) != DEFAULT_MAX_STATES:
        words.append(f"--max-states {states}")
    if (memory := max(limit.max_memory for limit in limits)) != DEFAULT_MAX_MEMORY:
        words.append(f"--max-memory {memory}")
    return " ".join(words)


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
    return number(total / count, 1) if count else MISSING


def _percent(part: int, whole: int) -> str:
    return percent(part / whole) if whole else MISSING
