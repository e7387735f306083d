"""A field is filled in only if it has one candidate, and a name says so."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

import mic_core as mc
from mic_core.battery.pairing import retests_among, visit_pairs
from mic_core.examples import BACK_PAIN, ITEMS
from mic_core.patients.baseline_columns import columns_with_baseline
from mic_core.patients.long_files import likely_layout
from mic_core.patients.suggest import likely_anchors, suggest_columns
from mic_core.patients.visit_names import higher_number, pair_by_name
from tests.support import FIRST, SECOND

RNG = np.random.default_rng(5)


def suggested(names, highest=100):
    return suggest_columns(mc.Table(pd.DataFrame(RNG.integers(0, highest, (80, len(names))), columns=names)))


@pytest.mark.parametrize(
    "pair",
    [
        ("pre", "post"),
        ("Pre-Op Q Score", "Post-Op Q Score"),
        ("painBaseline", "painFollowUp"),
        ("T1_calm", "T2_calm"),
        ("odi_w0", "odi_w12"),
        ("score (0)", "score (12)"),
        ("vas1", "vas2"),
        ("pain_0", "pain_12"),
        ("Baseline", "fits12m"),
        ("recall_baseline", "recall_retest1"),
    ],
)
def test_one_pair_is_filled_in(pair):
    names = ["pressure", pair[1], "posture", pair[0]]
    likely = suggested(names)
    assert (likely.totals.sole, likely.follow_ups_of(pair[:1]).sole) == ([pair[0]], [pair[1]])
    assert visit_pairs(names) == [pair]


@pytest.mark.parametrize(
    ("names", "later"),
    [
        ([f"pain.{visit}" for visit in range(11)], [f"pain.{visit}" for visit in range(1, 11)]),
        (["pain_bl", "pain_6m", "pain_12w", "pain_2y"], ["pain_12w", "pain_6m", "pain_2y"]),
        (["Baseline", "fits12m", "fits3m"], ["fits3m", "fits12m"]),
        (["pre", "post", "post2"], ["post", "post2"]),
        (["odi_pre", "fu1_odi", "fu2_odi"], ["fu1_odi", "fu2_odi"]),
    ],
)
def test_several_follow_ups_are_offered_in_order_of_time(names, later):
    likely = suggested(names)
    follow_ups = likely.follow_ups_of(likely.totals.sole)
    assert (likely.totals.sole, follow_ups.sole, follow_ups.options) == (names[:1], None, [[name] for name in later])


@pytest.mark.parametrize(
    ("names", "offered"),
    [
        (["weight_pre", "weight_post", "total_score_pre", "total_score_post"], ["weight_pre", "total_score_pre"]),
        (["fits", "fits3m", "fits12m"], ["fits"]),
        (["pain", "pain.1", "pain.2"], ["pain", "pain.1"]),
        (["baseline", "pain1", "pain2"], ["baseline", "pain1"]),
        (["pain_screening", "pain_t1", "pain_t2"], ["pain_screening", "pain_t1"]),
        (["pain_week1", "pain_week6"], ["pain_week1"]),
        (["x1", "x2", "x3"], ["x1"]),
        (["fits3m", "fits12m"], []),
    ],
)
def test_a_baseline_in_doubt_is_only_offered(names, offered):
    totals = suggested(names).totals
    assert (totals.sole, totals.options) == (None, [[name] for name in offered])


def test_a_change_or_a_rating_is_no_visit_of_the_score():
    likely = suggested(["pain_t1", "pain_t2", "pain_change", "baseline_age"])
    assert (likely.totals.sole, likely.changes.sole) == (["pain_t1"], ["pain_change"])
    assert suggested(["baseline", "count12m", "gpe12m"]).follow_ups_of(["baseline"]).sole == ["count12m"]


def test_only_numbered_items_are_added_up_unasked():
    def items(*names):
        return suggested([f"{name}_{visit}" for name in names for visit in ("pre", "post")], highest=5).items

    assert items("q1", "q2", "q3").sole == ["q1_pre", "q2_pre", "q3_pre"]
    assert items("pain", "pain_night", "pain_worst").sole is None
    assert len(items("a1", "a2", "a3", "b1", "b2", "b3").options) == 2


@pytest.mark.parametrize("kept", [slice(None), slice(None, None, 3)])
def test_row_numbers_are_no_score(kept):
    long = pd.DataFrame({"id": np.repeat(range(120), 2), "week": [0, 6] * 120, "odi": RNG.integers(0, 100, 240)})
    long = long[long["id"].isin(range(120)[kept])].reset_index(names="X")
    wide = mc.to_wide(long, id="id", visit="week", baseline=0, follow_up=6)
    assert suggest_columns(mc.Table(wide)).totals.sole == ["odi (0)"]


def test_a_long_file_is_known_by_its_rows_in_any_language():
    long = pd.DataFrame({"Kennung": np.repeat(range(30), 3), "Termin": ["A", "B", "C"] * 30, "Wert": range(90)})
    layout = likely_layout(long)
    assert (layout.id, layout.visit, layout.is_long) == ("Kennung", "Termin", True)
    assert not likely_layout(long.drop_duplicates("Kennung")).is_long


def numbered_at_each_site(site):
    rows = list(product(["Nord", "Sud", "Est"], range(1, 21), [0, 4, 8]))
    return pd.DataFrame(rows, columns=[site, "Numero", "Settimana"]).assign(Dolore=RNG.integers(0, 100, 180))


def test_a_long_file_is_known_although_its_ids_start_again_at_each_site():
    layout = likely_layout(numbered_at_each_site("Centro").reset_index())
    assert (layout.id, layout.visit, layout.is_long) == ("Numero", "Settimana", True)
    layout = likely_layout(numbered_at_each_site("Ospedale"))
    assert (layout.visit, layout.visits, layout.is_long) == (None, ["Ospedale", "Settimana"], True)


def test_a_large_file_that_is_sorted_by_visit_is_known_as_long():
    long = pd.DataFrame({"id": np.tile(range(25_000), 2), "week": np.repeat([0, 6], 25_000)})
    assert likely_layout(long).is_long


def test_a_score_after_the_arm_is_no_id():
    scores = {name: RNG.integers(0, 20, 80) for name in ("entry", "week6", "week12")}
    assert not likely_layout(pd.DataFrame({"arm": ["A", "B"] * 40} | scores)).is_long


def test_scores_that_happen_to_repeat_in_a_small_study_are_seldom_taken_for_ids():
    rng = np.random.default_rng(30)
    ranges = {"prima": 25, "dopo": 25, "braccio": 2, "giudizio": 7}
    studies = [pd.DataFrame({name: rng.integers(0, top, 30) for name, top in ranges.items()}) for _ in range(40)]
    assert np.mean([likely_layout(study).is_long for study in studies]) <= 0.05


@pytest.mark.parametrize("reviews", [1, 3])
def test_a_baseline_is_offered_for_follow_ups_whose_names_have_a_further_word(reviews):
    likely = suggested(["fatigue_start", *(f"fatigue_review{number + 1}" for number in range(reviews))])
    assert likely.totals.options[0] == ["fatigue_start"] and likely.totals.sole is None


def test_a_baseline_column_is_asked_about_unless_a_visit_is_the_baseline():
    long = pd.DataFrame({"id": np.repeat(range(30), 2), "week": [2, 6] * 30, "bl": np.repeat(range(30), 2)})
    assert columns_with_baseline(long, ["id"], "week") == ["bl"]
    at_two_sites = pd.concat([long.assign(place="A"), long.assign(place="B", bl=long["bl"] + 7)])
    assert columns_with_baseline(at_two_sites, ["id"], "week") == ["bl"]
    assert columns_with_baseline(long.assign(week=[0, 6] * 30), ["id"], "week") == []
    assert columns_with_baseline(long.assign(bl=range(60)), ["id"], "week") == []


@pytest.mark.parametrize(
    "names", [["recall_1", "recall_2", "recall_3"], ["recall_baseline", "recall_retest", "recall_retest2"]]
)
def test_a_further_retest_is_a_choice(names):
    assert list(retests_among(names).values()) == [[names[1]], [names[2]]]
    assert retests_among([*names[:2], "span2_pre", "span2_post", "span_pre", "span_post"]) == {}


@pytest.mark.parametrize(
    ("other", "number"),
    [("s3_recall", "3"), ("s2_recall 2", "2"), ("s1_recall", None), ("s3_span", None), ("s2_recall", None)],
)
def test_a_name_that_differs_only_in_a_higher_number(other, number):
    assert higher_number("s2_recall", other) == number


def test_items_pair_by_name_or_else_by_position():
    assert pair_by_name(FIRST, SECOND[::-1]) == SECOND
    assert pair_by_name(["a", "b"], ["y", "x"]) == ["y", "x"]


@pytest.mark.parametrize(
    ("score", "expected"), [("odi_12m", ["gpe_52w"]), ("odi_3m", ["gpe_3m", "success_3m"]), ("odi_6m", [])]
)
def test_the_likely_anchors_are_from_the_follow_up_visit(score, expected):
    assert likely_anchors(["severity_baseline", "gpe_3m", "success_3m", "gpe_52w"], [score]) == expected


def test_likely_columns():
    totals, items = (suggest_columns(mc.read_file(example.data)) for example in (BACK_PAIN, ITEMS))
    assert (totals.totals.sole, totals.anchors) == (["disability_baseline"], ["global_rating"])
    assert (items.totals.options, items.items.sole, items.anchors) == ([], FIRST, ["improved"])
    assert items.follow_ups_of(FIRST).sole == SECOND
