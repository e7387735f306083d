"""A draft's values and their owners, without a page."""

import random

import pytest

from mic_core.ui.forms.draft import Draft
from mic_core.ui.forms.filling import form_values


def filled(fields, open_fields=()):
    draft = Draft()
    draft.fill(fields, open_fields)
    return draft


def test_a_filled_value_goes_to_its_first_owner_and_returns_with_it():
    draft = filled({"score_reliability": 0.8})
    assert draft.current("score_reliability").get() == 0.8
    values = [draft.choice("score_reliability", owner).get() for owner in ("pain", "mood", "pain")]
    assert values == [0.8, None, 0.8]


@pytest.mark.parametrize("seed", range(5))
def test_the_order_of_drawing_does_not_matter(seed):
    draft = filled({"change": "delta", "change_reversed": False, "direction": "deterioration", "reshaping": {}})
    expected = {"change": "delta", "change_reversed": False, "goal": "deterioration", "mode": "change", "long": False}
    names = 2 * list(expected)
    random.Random(seed).shuffle(names)
    for name in names:
        assert draft.choice(name, "owner", start="a suggestion").get() == expected[name]
        assert {other: draft.current(other).get() for other in expected} == expected


def test_filling_forgets_what_the_form_held():
    draft = filled({"instrument": "Gait"})
    before = draft.choice("instrument", "pain")
    draft.fill({})
    after = draft.choice("instrument", "pain")
    assert after.get() is None and after.key != before.key


def test_an_open_field_takes_no_candidate_under_any_owner():
    draft = filled({"baseline": ["a1", "b1"], "follow_up": ["a2", "b2"]}, ["baseline", "follow_up", "anchor"])
    assert draft.current("mode").get() == "items"
    assert [draft.choice("baseline", mode, ["pre"]).get() for mode in ("items", "totals")] == [None, None]
    assert draft.suggested("anchor", None, "rating").get() is None
    assert draft.suggested("follow_up", None, ["post"]).get() == ["post"]
    assert filled({"baseline": ["pre"]}, ["follow_up"]).suggested("follow_up", None, ["post"]).get() is None


def test_an_empty_field_gives_a_value_only_where_that_is_an_answer():
    empty = {"change": None, "change_reversed": False, "item_level": False, "reference": None, "leave_out": []}
    values = form_values(empty | {"baseline": ["pre"], "scale": [], "arm": None})
    assert not set(empty) & set(values)
    assert (values["scale"], values["arm"]) == ([], None)
    assert form_values({"subgroup": "site", "leave_out": []})["leave_out"] == []


def test_the_groups_are_filled_together_or_not_at_all():
    values = form_values({"changed": [], "unchanged": [1, 2], "left out": [], "digest": "abc"})
    assert (values["changed"], values["unchanged"], values["left out"]) == ([], [1, 2], [])
    assert "file of the groups" not in values
    assert not {"changed", "unchanged", "left out"} & set(form_values({"anchor": "rating"}))
