"""A threshold that is moved gives what a fresh analysis would, and what a count by hand gives."""

import numpy as np
import pandas as pd
import pytest

import mic_core as mc
from mic_core.mic.details.moved_threshold import accuracies, threshold_positions, with_threshold
from mic_core.mic.fitting import data
from tests.support import BACK_PAIN, BINARY, codes, from_changes


@pytest.mark.parametrize("threshold", [-1, -20])
def test_a_moved_threshold_gives_the_report_of_a_fresh_run_and_fits_nothing(back_pain, threshold, monkeypatch):
    options = BACK_PAIN | {"subgroup": "phase", "n_resamples": 200}
    fresh = mc.estimate_mic(back_pain, **options, threshold=threshold)
    start = mc.estimate_mic(back_pain, **options, threshold=-2)
    with monkeypatch.context() as patched:
        patched.delattr(data, "fit_totals")
        moved = with_threshold(start, threshold)
    assert mc.report_text(moved) == mc.report_text(fresh)
    assert ("reached_by_unchanged" in codes(moved)) == (threshold == -1)
    assert (start.threshold, moved.threshold) == (-2, threshold)


@pytest.mark.parametrize("sign", [1, -1])
def test_a_change_has_a_position_at_each_step_in_its_direction(sign):
    unchanged, changed = np.tile([-2, -1, 0, 1, 2], 8), np.tile([1, 2, 3, 4, 5], 8)
    study = from_changes(sign * unchanged, sign * changed, higher_is_better=sign > 0).study
    assert threshold_positions(study) == sorted(sign * step for step in (1, 2, 3, 4, 5))
    sensitivity, specificity = accuracies(study, [sign * 1, sign * 2, sign * 3])
    assert sensitivity == pytest.approx([1, 0.8, 0.6])
    assert specificity == pytest.approx([0.6, 0.8, 1])


def test_a_printed_step_is_reached_by_those_who_lie_on_it():
    step = 100 / 6
    study = from_changes(step * np.tile([-1, 0, 1], 12), step * np.tile([1, 2, 3], 12)).study
    assert threshold_positions(study) == [16.67, 33.33, 50]
    assert accuracies(study, threshold_positions(study))[0] == pytest.approx([1, 2 / 3, 1 / 3])


def test_a_continuous_state_has_a_few_hundred_positions_on_both_sides_of_zero():
    rng = np.random.default_rng(0)
    improved = np.repeat([0, 1], 200)
    score = rng.normal(8 * improved - 4, 6)
    spec = mc.StudySpec(score="score", **BINARY, n_resamples=0)
    study = mc.run(spec, pd.DataFrame({"score": score, "improved": improved})).study
    positions = threshold_positions(study)
    assert 100 < len(positions) <= 301 and positions[0] < -10 and positions[-1] > 10
    assert accuracies(study, positions)[0] == pytest.approx([np.mean(score[200:] >= at) for at in positions])
