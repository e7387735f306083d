"""Files of controls and groups: a row per visit, ids of several columns, and codes among few people."""

import numpy as np
import pandas as pd
import pytest

import mic_core as mc

TYPED = {"Recall": {"better": "higher", "mean_1": 85, "sd_1": 9, "reliability": 0.6}}
WIDE = {"columns": {"Recall": ["pre", "post"]}}
LONG = {
    "columns": {"Recall": ["Recall (1)", "Recall (2)"]},
    "reshaping": {"id": ["site", "id"], "visit": "visit", "baseline": 1, "follow_up": 2},
}
FIRST = np.arange(40, 60)
SECOND = FIRST + np.resize([-3, 5], 20)


def two_sites():
    """Twenty people in a row per visit. Each site numbers its own from 1 to 10."""
    people = pd.DataFrame({"site": np.repeat(["East", "West"], 10), "id": np.tile(np.arange(1, 11), 2)})
    return pd.concat([people.assign(visit=1, Recall=FIRST), people.assign(visit=2, Recall=SECOND)], ignore_index=True)


def test_controls_with_a_row_per_visit_give_the_norms_of_their_two_visits():
    spec = mc.BatterySpec(tests={"Recall": {"better": "higher"}}, controls=LONG)
    person = pd.DataFrame({"Recall baseline": [50], "Recall retest": [35]})
    result = mc.run(spec, person, controls=two_sites().sample(frac=1, random_state=0))
    norms = result.assessment.battery[0].norms
    assert (norms.mean_1, norms.mean_2, norms.n) == (49.5, 50.5, 20)
    assert norms.reliability == pytest.approx(np.corrcoef(FIRST, SECOND)[0, 1])
    assert "40 rows to 20 people" in result.rows_notes["Controls"]


@pytest.mark.parametrize("id", [{}, {"id": "id"}, {"id": ["site", "id"]}])
def test_a_reshaped_group_is_labelled_by_its_whole_id(id):
    tests = {"Recall": TYPED["Recall"] | {"mean_1": 50}}
    who = mc.run(mc.BatterySpec(tests=tests, group=LONG | id), two_sites()).who
    assert len(set(who)) == 20
    assert (who[0], who[10]) == ("site East, id 1", "site West, id 1")


def test_only_a_whole_id_counts_as_repeated_and_part_of_one_is_no_name():
    frame = pd.DataFrame(
        {"site": ["East", "West", "West", None], "id": [1, 1, 1, 2], "pre": 85, "post": [84, 80, 86, 88]}
    )
    group = WIDE | {"id": ["site", "id"]}
    with pytest.raises(mc.InputError, match="site West, id 1"):
        mc.run(mc.BatterySpec(tests=TYPED, group=group), frame)
    result = mc.run(mc.BatterySpec(tests=TYPED, group=group | {"repeated_ids": "first"}), frame)
    assert result.who == ["site East, id 1", "site West, id 1", "row 4"]
    assert result.repeats == {"Group": 1}


def test_a_real_decline_among_two_people_is_no_code():
    frame = pd.DataFrame({"pre": [85, 86], "post": [60, 84]})
    result = mc.run(mc.BatterySpec(tests=TYPED, group=WIDE), frame)
    assert list(result.assessment.people["declined"]) == [1, 0]


@pytest.mark.parametrize("mean", [85, ""])
@pytest.mark.parametrize("visit", ["pre", "post"])
def test_a_code_among_two_people_still_stops_the_assessment(visit, mean):
    frame = pd.DataFrame({"pre": [85, 86], "post": [83, 84]})
    frame.loc[0, visit] = 999
    tests = {"Recall": TYPED["Recall"] | {"mean_1": mean}}
    with pytest.raises(mc.InputError, match="a code for a missing score"):
        mc.run(mc.BatterySpec(tests=tests, group=WIDE), frame)
