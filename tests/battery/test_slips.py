"""Slips that would change a verdict, each beside the value that the right input gives."""

import numpy as np
import pandas as pd
import pytest

import mic_core as mc
from mic_core.battery.matrix import typed_matrix
from mic_core.battery.norms_file import battery_from_frame
from mic_core.battery.outliers import OutlierError

MEMORY = {"mean_1": 85, "sd_1": 9, "reliability": 0.6, "mean_2": 86.5, "sd_2": 9}


def assess(scores, better=True, **norms):
    return mc.assess_battery([[[scores[0]], [scores[1]]]], [mc.Measure("Test", better, mc.Norms(**norms))])


@pytest.mark.parametrize(
    ("slip", "named"),
    [
        ({"sd_2": 90}, "retest SD of 90"),
        ({"sd_1": 0.9}, "baseline SD of 0.9"),
        ({"mean_2": 8.65}, "retest mean of 8.65"),
        ({"mean_1": 9, "sd_1": 85, "mean_2": 9, "sd_2": 86.5}, "changed places"),
    ],
)
def test_a_slip_in_the_norms_is_named_and_not_blamed_on_the_score(slip, named):
    assert assess((90, 72), **MEMORY).tests[0].at[0, "index"] == pytest.approx((72 - 89.5) / 7.2)
    with pytest.raises(mc.InputError, match=f"(?s)check these norms.*{named}") as error:
        assess((90, 72), **MEMORY | slip)
    assert "72" not in error.value.message


@pytest.mark.parametrize(("mean", "sd", "named"), [(0.59, 70, "different units"), (0.07, 0.59, "changed places")])
def test_reaction_time_norms_in_two_units_or_swapped(mean, sd, named):
    assert assess((0.56, 0.67), False, mean_1=0.59, sd_1=0.07, reliability=0.7).people.at[0, "declined"] == 1
    with pytest.raises(mc.InputError, match=named):
        assess((0.56, 0.67), False, mean_1=mean, sd_1=sd, reliability=0.7)


@pytest.mark.parametrize(
    ("mean", "sd", "scores"),
    [
        (0, 1, (0.4, -1.9)),
        (0.02, 0.98, (1.0, 0.9)),
        (-0.1, 1.1, (0, 1)),
        (3.2, 7.5, (6, 9)),
        (0.3, 1.6, (1, 2)),
        (1.5, 6, (0, 12)),
    ],
)
def test_z_scores_and_symptom_counts_pass(mean, sd, scores):
    assert not assess(scores, mean_1=mean, sd_1=sd, reliability=0.5, mean_2=mean + 0.1, sd_2=sd * 0.8).doubts


def test_two_units_without_a_mean():
    assert assess((410, 520), False, mean_1=None, sd_1=90, reliability=0.8).people.at[0, "declined"] == 1
    with pytest.raises(mc.InputError, match=r"0\.52 .*another unit"):
        assess((410, 0.52), False, mean_1=None, sd_1=90, reliability=0.8)


def healthy():
    return np.random.default_rng(0).multivariate_normal([50, 51], [[100, 70], [70, 100]], (80, 2)).transpose(0, 2, 1)


def test_a_wild_score_is_questioned_in_a_row_with_a_gap():
    scores = healthy()
    scores[3] = [[50, np.nan], [510, 48]]
    controls = mc.estimate_norms(scores, ["A", "B"], [True, True])
    with pytest.raises(mc.InputError, match="510 on “A”"):
        mc.assess_battery(scores, controls)


def test_doubtful_controls_are_answered_one_at_a_time():
    scores = healthy()
    scores[[3, 9], 1, 0] = 510, 160
    with pytest.raises(OutlierError) as both:
        mc.estimate_norms(scores, ["A", "B"], [True, True])
    assert {"drop": {"A": (3,)}} in [
        {k: {t: tuple(r) for t, r in v.items()} for k, v in r.changes.items()} for r in both.value.remedies
    ]
    with pytest.raises(OutlierError, match="one control"):
        mc.estimate_norms(scores, ["A", "B"], [True, True], drop={"A": [3]})
    controls = mc.estimate_norms(scores, ["A", "B"], [True, True], drop={"A": [3]}, keep={"A": [9]})
    assert controls.battery[0].norms.mean_2 == pytest.approx(np.delete(scores[:, 1, 0], 3).mean())


@pytest.mark.parametrize("name", ["Stroop CI", "DF span", "Signal detection"])
def test_a_test_that_is_named_like_a_statistic_keeps_its_row(name):
    matrix = typed_matrix(f"Recall\t1\nNaming\t.3\t1\n{name}\t.2\t.4\t1")
    assert matrix.tolist() == [[1, 0.3, 0.2], [0.3, 1, 0.4], [0.2, 0.4, 1]]


def test_a_reliability_in_percent_in_a_file():
    battery = battery_from_frame(mc.read_table(b"test,better,sd_1,reliability\nA,higher,9,62%\nB,lower,4,0.7\n"))
    assert [measure.norms.reliability for measure in battery] == [0.62, 0.7]


@pytest.mark.parametrize(
    ("baseline", "retest", "is_asked"),
    [
        ("2026-09-03", "2026-03-09", True),
        ("14 Aug 2026", "2/10/25", True),
        ("03/04/2026", "01/05/2026", False),
        ("20 Dec", "5 Jan", False),
        ("pre-season", "day 3", False),
    ],
)
def test_a_retest_before_its_baseline(baseline, retest, is_asked):
    spec = mc.BatterySpec(tests={"A": {"better": "higher", **MEMORY}})
    person = pd.DataFrame({"A baseline": [90], "A retest": [72], "baseline date": [baseline], "retest date": [retest]})
    if is_asked:
        with pytest.raises(mc.InputError, match="before the baseline") as error:
            mc.run(spec, person)
        spec = spec.replace(**error.value.remedies[0].changes)
    assert mc.run(spec, person).assessment.people.at[0, "declined"] == 1
