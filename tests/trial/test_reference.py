import pandas as pd
import pytest

import mic_core as mc
from tests.tables.people import question


def trial(control, treated, **choices):
    table = pd.DataFrame({"arm": [control, treated] * 20, "change": [0, 9, 0, 9, 9, 9, 0, 0] * 5})
    choices = {"threshold": 5, "higher_is_better": True, "scale": (0, 10), **choices}
    return mc.count_responders(table, change="change", arm="arm", **choices)


@pytest.mark.parametrize(
    ("control", "treated"),
    [
        ("Usual care", "Exercise + usual care"),
        ("Placebo", "Active plus placebo patch"),
        ("Waiting list", "CBT"),
        ("Treatment as usual", "Pain control programme"),
        ("Standard of care", "Drug on top of standard of care"),
        (0, 1),
    ],
)
def test_an_evident_control_is_the_reference(control, treated):
    result = trial(control, treated)
    assert result.differences["difference"].to_dict() == {treated: 0.5}
    assert f"“{treated}”. Table 2" in mc.report_text(result)
    assert "2.0 for benefit" in mc.report_text(result)


@pytest.mark.parametrize(
    ("control", "treated"),
    [("B", "A"), (2, 1), ("Standard dose", "High dose"), ("Placebo", "Control"), ("PBO", "Drug")],
)
def test_any_other_reference_is_a_question(control, treated):
    answers = question("Which arm", trial, control, treated)
    assert trial(control, treated, **answers[f"“{control}”"]).differences["difference"].to_dict() == {treated: 0.5}


def test_the_sentence_names_the_arm_that_does_better():
    for choices, better in (
        ({"reference": "Old"}, "New"),
        ({"reference": "New"}, "New"),
        ({"reference": "Old", "higher_is_better": False, "direction": "deterioration"}, "Old"),
    ):
        assert f"in favour of “{better}”" in mc.report_text(trial("Old", "New", **choices))
