import pytest

from mic_core import examples
from mic_core.ui.base_rates import views as base_rate_views
from mic_core.ui.replicate import views as replication_views
from mic_core.ui.simulate import views as simulation_views
from mic_core.ui.simulate.controls import PRESETS


def test_a_published_mic_is_adjusted(visit):
    page = visit("adjust")
    assert "a rise of 11.8 points" in page.answer
    assert "runs against the direction" in page.set("Which way is better", "lower").errors
    assert "a fall of 11.8 points" in page.click("Change its sign").answer
    assert "enter 0.83" in page.set("Proportion changed", "83").errors
    assert "a fall of 15.6 points" in page.set("Proportion changed", "0,5").answer


def test_a_link_sets_the_simulation_and_every_view_draws(visit, saved_charts):
    page = visit("simulate", proportion="0.8", gmic="10", n="300")
    assert "The genuine MIC is 10. With 80% improved, the predictive MIC is 2.9 too high" in page.answer
    for name in simulation_views.VIEWS:
        assert not page.tab("view", name).errors
    assert len(saved_charts) == 7


@pytest.mark.parametrize("preset", PRESETS)
def test_presets_say_what_to_look_at(visit, preset):
    page = visit("simulate").set("Proportion improved", 0.33).set("Preset", preset)
    assert PRESETS[preset].advice in page.text
    assert page.widget("Proportion improved").value == PRESETS[preset].changes.get("proportion", 0.5)


def test_impossible_simulations_are_explained(visit):
    assert "must be below the ceiling" in visit("simulate", floor="50", ceiling="40").errors
    assert "same change" in visit("simulate", ceiling="-50").errors
    pages = (visit("simulate", n="20", proportion="0.95", sample=str(seed)) for seed in range(12))
    assert any("one group is empty" in page.text for page in pages)


def test_a_simulated_study_goes_to_the_analysis(visit):
    page = visit("simulate", n="500").click("Send to Analyse")
    assert "n = 500 of 500" in page.text


def test_the_papers_are_replicated(visit, saved_charts):
    page = visit("replicate")
    assert "18,588 samples of 2,000" in page.text and "0.994,0.994,agrees" in page.text
    for name in replication_views.VIEWS:
        assert page.tab("part", name).answer
    page.tab("part", "Terluin's figures")
    for name in page.widget("Figure").options:
        page.widget("Figure").set_value(name)
        page.tab("part", "Terluin's figures")
    assert len(saved_charts) == 15


def test_base_rates(visit, saved_charts):
    page = visit("base_rates")
    assert page.answer.startswith("41% of healthy people show at least one decline")
    assert page.click("90%").answer.startswith("23%")
    for name in base_rate_views.VIEWS:
        assert not page.tab("show", name).errors
    assert len(saved_charts) == 5
    assert "Nobody can show 6" in page.set("Declines required", 6).errors


def test_a_matrix_is_used_or_refused(visit):
    page = visit("base_rates").set("Correlations", "Typed matrix")
    assert "is 24.6" in page.set("Matrix", "1\n.61 1\n.64 .62 1\n.45 .52 .51 1").text
    assert "not symmetric" in page.set("Matrix", "1 .2\n.3 1").errors
    assert "on 2 indices" in page.set("Correlations", "Matrix from a file").upload(b"1,0.2\n0.2,1\n").answer


def test_one_athlete(visit, saved_charts):
    page = visit("reliable_change").set("Interval", 1.282)
    assert page.answer == "2 of 5 declined; 8% to 11% of healthy people show at least that many."
    assert "not medical clearance" in page.text and "synthetic" in page.text
    assert list(saved_charts) == ["reliable-change"]


def test_loaded_norms_replace_the_example_and_its_scores(visit):
    page = visit("reliable_change").upload(b"test,better,sd_1,reliability\nRecall,higher,10,83\n")
    assert "Test “Recall”" in page.errors and "enter 0.83" in page.errors
    page.upload(b"test,better,sd_1,reliability\nRecall,higher,10,0.83\n")
    assert not page.answer and "Enter a baseline" in page.text


def test_a_squad_against_controls(visit, saved_charts):
    page = visit("reliable_change").set("Norms", "From controls").upload(examples.CONTROLS.data)
    assert "say which way is better" in page.text
    page.set("Better on “Reaction time", "lower").set("Better on “Balance", "lower").click(
        "Higher is better on the rest"
    )
    page.set("Assess", "A group").click("Example squad")
    assert "of 24 people" in page.answer and "Observed in the controls" in page.text
    assert "group-declines" in saved_charts
