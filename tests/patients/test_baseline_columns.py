"""A baseline in a column is noticed whatever word the file has for it."""

import pandas as pd
import pytest

import mic_core as mc
from mic_core.patients.baseline_columns import columns_with_baseline
from mic_core.patients.suggest import suggest_columns

FOLLOW_UPS = pd.DataFrame(
    {
        "sujet": [1, 1, 2, 2, 3, 3, 4, 4, 5, 5],
        "visite": ["J15", "M3"] * 5,
        "eva": [60, 41, 50, 32, 58, 47, 44, 40, 66, 51],
    }
)
AT_ENTRY = [70, 70, 55, 55, 61, 61, 48, 48, 73, 73]
AGES = [40, 40, 51, 51, 62, 62, 35, 35, 58, 58]


def asked_about(**columns):
    return columns_with_baseline(FOLLOW_UPS.assign(**columns), ["sujet"], "visite")


def suggested(**columns):
    wide = mc.to_wide(FOLLOW_UPS.assign(**columns), id="sujet", visit="visite", baseline=None, follow_up="M3")
    return suggest_columns(mc.Table(wide))


def test_a_constant_column_named_after_a_score_may_be_its_baseline():
    assert asked_about(age=AGES, age_diagnostic=AGES, eva_entree=AT_ENTRY) == ["eva_entree"]


def test_a_constant_column_on_the_scale_of_a_score_may_be_its_baseline():
    assert asked_about(depart=AT_ENTRY) == ["depart"]
    assert asked_about(depart=pd.Series(AT_ENTRY).where(FOLLOW_UPS["visite"] == "J15")) == ["depart"]


def test_other_constant_columns_raise_no_question():
    at_the_end = pd.Series(AT_ENTRY).where(FOLLOW_UPS["visite"] == "M3")
    assert asked_about(annee=[2020 + age for age in AGES], dose=[40] * 4 + [60] * 6, avis=at_the_end) == []


@pytest.mark.parametrize("name", ["eva_entree", "depart", "age_baseline"])
def test_the_column_that_was_asked_about_is_offered_and_not_filled_in(name):
    assert asked_about(**{name: AT_ENTRY}) == [name]
    likely = suggested(**{name: AT_ENTRY})
    assert (likely.totals.options, likely.totals.sole) == ([[name]], None)
    assert likely.follow_ups_of([name]).sole == ["eva (M3)"]


@pytest.mark.parametrize("name", ["baseline", "eva_baseline"])
def test_a_column_that_is_named_as_the_baseline_is_filled_in(name):
    assert suggested(age=AGES, **{name: AT_ENTRY}).totals.sole == [name]
