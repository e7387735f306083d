"""Each score and each anchor is described once. The example's own twelve specs are the expected values."""

from itertools import permutations

import pytest

import mic_core as mc
from mic_core import examples
from mic_core.several.editing import with_added, with_correction

SPECS, COLUMNS = list(examples.PAPER.several), list(mc.read_table(examples.PAPER.data).columns)


def without_visit_names(specs):
    return {spec.replace(visit_names={}) for spec in specs}


def spec_of(follow_up, anchor):
    return next(spec for spec in SPECS if (spec.follow_up[0], spec.anchor) == (follow_up, anchor))


@pytest.mark.parametrize("order", list(permutations(["function", "sleep", "success", "12m"])), ids="-".join)
def test_any_order_of_additions_gives_every_combination(order):
    score, anchor, visit, specs = "pain", "change", "3m", SPECS[:1]
    for step in order:
        score = step if step in ("function", "sleep") else score
        anchor, visit = step if step == "success" else anchor, step if step == "12m" else visit
        specs = with_added(specs, spec_of(f"{score}_{visit}", f"{anchor}_{visit}"), COLUMNS)
    assert len(specs) == 12 and without_visit_names(specs) == without_visit_names(SPECS)


def test_a_long_files_visits_are_followed_by_their_values():
    def spec(score, visit):
        reshaping = {"id": "id", "visit": "week", "baseline": 0, "follow_up": visit}
        columns = {"baseline": f"{score} (0)", "follow_up": f"{score} ({visit})", "anchor": f"rating ({visit})"}
        return mc.StudySpec(**columns, reshaping=reshaping, changed=[1], unchanged=[0], higher_is_better=True)

    specs = with_added(with_added([spec("a", 6)], spec("a", 12), []), spec("b", 12), [])
    assert set(specs) == {spec(score, visit) for score in "ab" for visit in (6, 12)}


def test_the_other_direction_is_added_for_every_score_and_visit():
    worse = {"direction": "deterioration", "changed": ["Much worse", "A little worse"], "unchanged": ["No change"]}
    added = set(with_added(SPECS, SPECS[0].replace(**worse), COLUMNS)).difference(SPECS)
    expected = [spec.replace(**worse) for spec in SPECS if spec.anchor.startswith("change")]
    assert without_visit_names(added) == without_visit_names(expected)


def test_a_dropped_combination_stays_dropped():
    dropped = spec_of("pain_3m", "success_3m")
    specs = [spec for spec in SPECS[:8] if spec != dropped]
    assert dropped not in (added := with_added(specs, SPECS[8], COLUMNS)) and len(added) == 11


@pytest.mark.parametrize(
    ("changes", "reaches"),
    [
        ({"score_reliability": 0.8}, lambda spec: spec.instrument == "Pain"),
        ({"changed": ["Much better"]}, lambda spec: spec.anchor.startswith("change")),
        ({"missing": {"pain_baseline": [99]}}, lambda spec: spec.instrument == "Pain"),
        ({"time_between": "13 weeks"}, lambda spec: spec.anchor.endswith("3m")),
        ({"n_resamples": 500}, lambda spec: True),
    ],
)
def test_a_correction_reaches_the_results_that_share_it_and_no_others(changes, reaches):
    corrected = with_correction(SPECS, SPECS[0], SPECS[0].replace(**changes), COLUMNS)
    assert corrected == [spec.replace(**changes) if reaches(spec) else spec for spec in SPECS]


def test_a_chosen_threshold_stays_with_its_score():
    pain, _, _, _, function, *_ = examples.PAPER.several
    by_success = function.replace(anchor="success_3m", changed=["Yes"], unchanged=["No"])
    specs = with_added([pain.replace(threshold=-15)], by_success, [])
    assert [spec.threshold for spec in specs] == [-15, -15, None, None]
