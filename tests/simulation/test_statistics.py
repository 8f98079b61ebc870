from fractions import Fraction as F

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from bounds.simulation.statistics import Validation, clopper_pearson, fewest_runs, runs_for


@given(st.integers(0, 500), st.integers(0, 10**5), st.sampled_from([0.95, 0.999]))
def test_the_interval_is_the_exact_one(failures, successes, confidence):
    runs = max(failures + successes, 1)
    expected = binomtest(failures, runs).proportion_ci(confidence, "exact")
    assert clopper_pearson(failures, runs, confidence) == pytest.approx(tuple(expected), abs=1e-10)


@pytest.mark.parametrize(
    ("claimed", "failures", "runs", "verdict"),
    [
        (F(1, 10), 50, 1000, "consistent"),
        (F(1, 10), 110, 1000, "inconclusive"),
        (F(1, 10), 0, 10, "inconclusive"),
        (F(1, 10), 150, 1000, "violated"),
        (F(1, 10), 0, 0, "skipped"),
        (F(0), 0, 10, "consistent"),
        (F(0), 1, 10**6, "violated"),
    ],
)
def test_verdicts(claimed, failures, runs, verdict):
    assert Validation(name="", setting="", claimed=claimed, failures=failures, runs=runs).verdict == verdict


@pytest.mark.parametrize("claimed", [F(9, 10), F(1, 10), F(1, 10**6)])
def test_the_chosen_run_counts_can_tell(claimed):
    def verdict(rate, runs):
        return Validation(name="", setting="", claimed=claimed, failures=round(rate * runs), runs=runs).verdict

    assert verdict(0, fewest_runs(claimed)) == "consistent"
    assert verdict(0.8 * claimed, runs_for(claimed)) == "consistent"
    assert verdict(min(1.2 * claimed, 1), runs_for(claimed)) == "violated"
