"""A count of one agrees with its noun and its verb."""

import pytest

import mic_core as mc
from mic_core.agreement import Check
from mic_core.reports.simulation import replication_sentences


def test_one_item_at_baseline():
    with pytest.raises(mc.InputError, match="Baseline has 1 item and follow-up has 2"):
        mc.StudySpec(baseline=["a"], follow_up=["b", "c"], anchor="d", changed=[1], higher_is_better=True)


def test_one_figure_agrees():
    checks = [Check("near", 5.0, 1, 5.01), Check("far", 5.0, 1, 9.0)]
    assert replication_sentences.checks_sentence(checks) == "Of 2 published numbers, 1 agrees with ours."
