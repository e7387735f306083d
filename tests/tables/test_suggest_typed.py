import pytest

import mic_core as mc
from mic_core.examples import BACK_PAIN, ITEMS
from mic_core.patients.suggest import likely_anchor, pair_by_name, suggest_columns, visit_pairs
from mic_core.tables.typed import typed_number
from tests.support import FIRST, SECOND


@pytest.mark.parametrize(
    "pair",
    [
        ("pre", "post"),
        ("Pre-Op Q Score", "Post-Op Q Score"),
        ("painBaseline", "painFollowUp"),
        ("T1_calm", "T2_calm"),
        ("odi_w0", "odi_w12"),
        ("score (Week 2)", "score (Week 10)"),
        ("score (0)", "score (12)"),
        ("vas1", "vas2"),
        ("pain_12w", "pain_6m"),
        ("pain_18m", "pain_2y"),
        ("pain_day_30", "pain_week_6"),
        ("odi_post_3m", "odi_post_12m"),
        ("q1_w6", "q1_m3"),
    ],
)
def test_visits_pair_up_in_time_order(pair):
    assert visit_pairs(["pressure", pair[1], "posture", pair[0]]) == [pair]


def test_week_52_is_month_12():
    assert likely_anchor(["gpe_26w", "gpe_52w"], ["odi_12m"]) == "gpe_52w"


def test_items_pair_by_name_or_else_by_position():
    assert pair_by_name(FIRST, SECOND[::-1]) == SECOND
    assert pair_by_name(["a", "b"], ["y", "x"]) == ["y", "x"]


def test_the_suggested_anchor_is_from_the_follow_up_visit():
    assert [likely_anchor(["gpe_3m", "gpe_12m"], [name]) for name in ("odi_12m", "odi_3m", "odi_6m")] == [
        "gpe_12m",
        "gpe_3m",
        None,
    ]


@pytest.mark.parametrize(
    ("text", "number"), [(".55", 0.55), ("15,6", 15.6), ("0,435", 0.435), ("1.234", 1.234), (" −2 ", -2), ("n/a", None)]
)
def test_typed_numbers(text, number):
    assert typed_number(text, "It") == number


@pytest.mark.parametrize(("text", "message"), [("1,234", "Enter 1.234 or 1234"), ("0.9 s", "not a number")])
def test_typed_text_that_is_no_clear_number(text, message):
    with pytest.raises(mc.InputError, match=message):
        typed_number(text, "It")


def test_likely_columns():
    totals, items = (suggest_columns(mc.read_file(example.data)) for example in (BACK_PAIN, ITEMS))
    assert (totals.totals, totals.anchors[0]) == (("disability_baseline", "disability_follow_up"), "global_rating")
    assert (items.totals, items.items, items.anchors[0]) == (None, list(zip(FIRST, SECOND, strict=True)), "improved")
