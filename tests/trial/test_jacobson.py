import numpy as np
import pandas as pd
import pytest

import mic_core as mc
from mic_core.examples import TRIAL
from mic_core.trial.jacobson import classify_change
from mic_core.trial.pipeline import run_trial
from tests.trial.support import FROM_R, SCORES

# Lower is better. The baselines have mean 30 and SD 10, so at a reliability of 0.875 a change's standard error is
# 10 sqrt(2 x 0.125) = 5, and a reliable change exceeds 9.8. A healthy 15 (SD 5) puts the cutoff at 300 / 15 = 20.
WORKED = [
    (40, 19, "recovered"),
    (40, 20, "improved"),  # Ends on the cutoff.
    (40, 30.2, "unchanged"),  # Exactly 1.96 standard errors.
    (40, 30.1, "improved"),
    (40, 50, "deteriorated"),
    (22, 15, "unchanged"),  # Crosses, but not reliably.
    (18, 3, "improved"),  # Began in the healthy range.
    (18, 28, "harmed"),
    (18, 25, "unchanged"),
    (30, 39.8, "unchanged"),
]
# Two more bring the sum of deviations from 30 to 0, and the sum of their squares to 1,100.
_GAP = (2 * 104 - 6**2) ** 0.5 / 2
WORKED += [(27 + _GAP, 27 + _GAP, "unchanged"), (27 - _GAP, 27 - _GAP, "unchanged")]


def worked(sign=1):
    frame = pd.DataFrame(WORKED, columns=["pre", "post", "expected"])
    return frame.assign(pre=sign * frame["pre"], post=sign * frame["post"])


def classify(frame, **options):
    return classify_change(frame, **{**SCORES, "higher_is_better": False, "reliability": 0.875, **options})


@pytest.mark.parametrize("sign", [1, -1], ids=["lower is better", "higher is better"])
def test_each_category_on_worked_cases(sign):
    frame = worked(sign)
    classes = classify(frame, higher_is_better=sign < 0, healthy=(sign * 15, 5))
    assert (classes.cutoff, classes.reliable_change, classes.criterion) == pytest.approx((sign * 20, 9.8, "c"))
    assert list(classes.people["category"]) == list(frame["expected"])


@pytest.mark.parametrize("sign", [1, -1])
def test_without_a_healthy_group_the_cutoff_is_two_sds_towards_health(sign):
    classes = classify(worked(sign), higher_is_better=sign < 0)
    assert (classes.cutoff, classes.criterion) == pytest.approx((sign * 10, "a"))
    assert list(classes.people.index[classes.people["category"] == "recovered"]) == [6]


def test_the_example_is_classified_as_in_r():
    classes = run_trial(TRIAL.spec, mc.read_table(TRIAL.data)).classes
    assert classes.cutoff == pytest.approx(FROM_R["cutoff"])
    assert {arm: row[row > 0].to_dict() for arm, row in classes.counts.iterrows()} == FROM_R["categories"]


def test_people_keep_their_index_and_a_dropout_has_no_category():
    frame = pd.concat([pd.DataFrame({"pre": [70.0], "post": np.nan}, ["x"]), worked()])
    classes = classify(frame)
    assert classes.people.index.equals(frame.index)
    assert list(classes.people["category"].isna()) == [True] + [False] * 12
    assert classes.baseline_sd == pytest.approx(10)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"healthy": (45, 5)}, "no better than the patients'"),
        ({"healthy": 15}, "both the mean and the SD"),
        ({"healthy": (15, 0)}, "SD must be above 0"),
        ({"reliability": 1}, "below 1"),
        ({"reliability": 80}, "enter 0.8"),
        ({"reliability": None}, "must be a number"),
        ({"baseline": "same"}, "began at 25"),
    ],
)
def test_bad_input_names_its_cause(options, message):
    with pytest.raises(mc.InputError, match=message):
        classify(worked().assign(same=25), **options)
