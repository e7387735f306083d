"""What an abstract must admit, and the reasons that a report gives for a disagreement."""

import pytest

import mic_core as mc
from mic_core import examples
from mic_core.mic.fitting.method import Kind, Method
from mic_core.mic.methods import METHODS
from mic_core.reports.mic.disagreement import disagreement
from mic_core.reports.mic.presentation import PRESENTATION, Distortion, Presentation
from mic_core.reports.mic.sections import patients_block
from mic_core.reports.text import report_of
from tests.samples.cases import CASES
from tests.support import SIMULATED, simulated


def abstract(result):
    return mc.report_text(result).partition("\nMethods\n")[0]


def test_the_abstract_admits_a_disagreement_an_extreme_proportion_and_the_adaptation():
    result = CASES["study_whose_methods_disagree"]()
    assert result.proportion > 0.8 and result.estimates["model_based"].estimate < result.headline.low
    for words in ("outside the CI of the first", "outside the 20% to 80%", "the software's own adaptation"):
        assert words in abstract(result)


def test_the_abstract_has_no_caution_that_does_not_apply():
    text = abstract(mc.estimate_mic(simulated(), **SIMULATED, model_based=False))
    assert "outside" not in text and "adaptation" not in text


def test_a_mean_names_its_own_count_if_some_of_its_group_lack_the_score():
    table = simulated(n=200)
    table.loc[:9, "baseline"] = None
    table.loc[10:14, "follow_up"] = None
    count, baseline, follow_up = patients_block(mc.estimate_mic(table, **SIMULATED)).shown["Left out"]
    assert count == "15" and baseline.endswith("n = 5") and follow_up.endswith("n = 10")


def test_scores_that_share_their_cuts_name_them_once():
    results = mc.run(list(examples.PAPER.several), examples.PAPER.data)
    cuts = "a rating of “A little better” or “Much better” on “Global change” and a rating of “Yes” on"
    page = " ".join(getattr(block, "text", "") for block in report_of(results).sections[0].blocks)
    assert abstract(results).count(cuts) == page.count(cuts) == 1


def test_a_labelled_conclusion_names_its_own_cuts():
    assert "“counting Much better”, we counted as improved a rating of “Much better” on" in abstract(
        CASES["several_results"]()
    )


@pytest.mark.parametrize(
    ("allows_for", "reason"),
    [
        (None, ""),
        (
            frozenset(Distortion) - {Distortion.UNEQUAL_GROUPS},
            " The gap may arise because the anchor's two groups are unequal.",
        ),
        (frozenset(Distortion), " The difference may come from chance, or from the shape of the scores."),
    ],
)
def test_a_new_primary_method_is_said_to_overlook_only_what_its_presentation_says(monkeypatch, allows_for, reason):
    add_method(monkeypatch, Kind.CUTOFF, allows_for)
    result = mc.run(*lopsided(lead="made_up"))
    start = "The model-based MIC lies outside the interval of the made-up MIC."
    assert disagreement(result, "model_based") == start + reason


def test_a_new_sensitivity_analysis_borrows_no_figure_from_the_model(monkeypatch):
    add_method(monkeypatch, Kind.ANCHOR_ERROR, frozenset({Distortion.NOISY_ANCHOR}))
    result = mc.run(*lopsided())
    assert "by the model" in disagreement(result, "model_based")
    assert "reliability" not in disagreement(result, "made_up")


def add_method(monkeypatch, kind, allows_for):
    method = Method(key="made_up", rank=99, kind=kind, formula=lambda _, batch: batch["predictive"] + 5)
    words = "Made-up", "made-up {mic}", "the made-up method", "#000000", "solid", "A test.", "It is made up."
    monkeypatch.setitem(METHODS, "made_up", method)
    monkeypatch.setitem(PRESENTATION, "made_up", Presentation(*words, allows_for=allows_for))


def lopsided(**choices):
    """The choices and the data of a study in which most improve, and the anchor is noisy."""
    result = CASES["study_whose_methods_disagree"]()
    return result.spec.replace(**choices), result.study.selection.table
