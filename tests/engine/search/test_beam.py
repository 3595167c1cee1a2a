"""Later passes of a beam, which take the moves that earlier ones left."""

import pytest

from toolkit import Effort, Game, Limits
from toolkit.api.solving import new_solver, solve_deals
from toolkit.engine.drivers import shortening
from toolkit.engine.position.layouts import deal_layouts
from toolkit.engine.search.beam import Beam
from toolkit.engine.search.beam_queue import LAST_FIRST, MAX_CANDIDATES

NARROW = Beam(8, 4, streamlined=True)
ALWAYS = -100


def solved(monkeypatch, *later):
    monkeypatch.setattr(shortening, "FIRST_BEAM", NARROW)
    monkeypatch.setattr(shortening, "LATER_BEAMS", later)
    return solve_deals(range(1, 21), Game.FREECELL, 4, Effort.SHORT, Limits())


def test_a_later_pass_finds_wins_that_the_same_beam_again_does_not(monkeypatch):
    once = solved(monkeypatch)["moves"]
    again = solved(monkeypatch, (ALWAYS, NARROW))["moves"]
    passed = solved(monkeypatch, (ALWAYS, NARROW._replace(is_later_pass=True)))["moves"]
    assert all(later <= first for later, first in zip(passed, once, strict=True))
    assert sum(passed) < sum(again)


def test_no_pass_follows_a_win_that_is_near_the_estimates(monkeypatch):
    later = Beam(200, 8, streamlined=True, is_later_pass=True)
    once, chosen = solved(monkeypatch)["states"], solved(monkeypatch, (4, later))["states"]
    assert 0 < sum(first == both for first, both in zip(once, chosen, strict=True)) < len(once)


@pytest.mark.parametrize("states", [60, 700, 1500, 2500])
def test_a_limit_within_any_pass_keeps_the_best_win(states):
    rows = solve_deals([1], Game.FREECELL, 4, Effort.SHORT, Limits(max_states=states))
    assert (rows["status"], rows["states"], rows["at_limit"]) == (["solved"], [states], [True])


def test_a_beam_is_the_same_when_its_candidates_numbers_start_again():
    solver = new_solver(Game.FREECELL, Limits())
    layouts = deal_layouts(range(1, 7), Game.FREECELL.rules, 4)
    first = solver.solve_all(layouts, 4, Effort.SHORT)
    queue = solver._shortener._beam_tables[0]
    queue["pushed"] = LAST_FIRST - 2 * MAX_CANDIDATES
    assert solver.solve_all(layouts, 4, Effort.SHORT) == first
    assert queue["pushed"][0] < LAST_FIRST // 2


def test_a_low_limit_still_leaves_the_proof_states_to_raise_its_bound():
    [short, stopped] = (
        solve_deals([1], Game.FREECELL, 4, effort, Limits(max_states=60_000))
        for effort in (Effort.SHORT, Effort.OPTIMAL)
    )
    for_the_probe = Limits(max_states=short["states"][0] + shortening.PROBE_STATES)
    probe_only = solve_deals([1], Game.FREECELL, 4, Effort.OPTIMAL, for_the_probe)
    assert stopped["at_limit"] == [True]
    assert stopped["lower_bound"] > probe_only["lower_bound"] > short["lower_bound"]


@pytest.mark.parametrize("left", [0, 50, 5000])
def test_a_proof_with_too_few_states_for_a_wide_beam_keeps_the_short_win(left):
    short = solve_deals([1], Game.FREECELL, 4, Effort.SHORT, Limits())
    limits = Limits(max_states=short["states"][0] + shortening.PROBE_STATES + left)
    stopped = solve_deals([1], Game.FREECELL, 4, Effort.OPTIMAL, limits)
    assert (stopped["moves"], stopped["at_limit"]) == (short["moves"], [True])
