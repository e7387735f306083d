"""A quick part of scripts/compare_estimators.py, and the stored results of the whole."""

from dataclasses import asdict

import pandas as pd
import pytest

from mic_core.simulation.comparison import UNINFORMED_MODEL, stored_comparison
from mic_core.simulation.conditions import CONDITIONS
from scripts.compare_estimators import high_bias, low_coverage, run_condition


@pytest.mark.parametrize("number", [9, 22, 38, 48], ids=lambda number: str(CONDITIONS[number]))
def test_the_model_covers_the_truth_where_the_2017_formula_does_not(number):
    table = run_condition(number, n_samples=60)
    assert low_coverage(table).empty
    assert high_bias(table).empty
    assert len(low_coverage(table.query("method == 'adjusted'").assign(method=UNINFORMED_MODEL))) == 1

    stored = stored_comparison().merge(pd.DataFrame([asdict(CONDITIONS[number])]))
    assert list(stored["method"]) == list(table["method"])
    assert (abs(stored["bias"] - table["bias"]) < 3 * stored["rmse"] / 60**0.5).all()


def test_no_stored_model_is_clearly_short_of_its_coverage():
    stored, conditions = stored_comparison(), list(map(asdict, CONDITIONS))
    assert stored.query("method == @UNINFORMED_MODEL")[list(conditions[0])].to_dict("records") == conditions
    assert low_coverage(stored).empty


def test_the_stored_bias_is_small_in_every_large_study():
    assert high_bias(stored_comparison()).empty
