import numpy as np
import pandas as pd
import pytest
from plotly.graph_objects import Figure

from mic_core.examples import BACK_PAIN
from mic_core.reports.simulation import charts
from mic_core.reports.simulation.scale import ScoreScale
from mic_core.simulation.model import Settings, estimate_sample, simulate, simulated_methods
from mic_core.simulation.plan import PLANNED_SIZES, Plan, plan_study
from mic_core.simulation.theory import large_sample, large_sample_curves
from mic_core.ui.files.opened import OpenFile
from mic_core.ui.simulation import views
from mic_core.ui.simulation.controls import FURTHER, MAIN, TABS
from mic_core.ui.simulation.presets import PRESETS
from mic_core.ui.simulation.scene import SHARED_CACHE, Scene
from mic_core.ui.slider.settings import link_text

BACKWARD_ANCHOR = {"present_state_bias": "0.5", "sd_change": "2", "baseline_change_correlation": "-0.5"}


@pytest.fixture
def quick_plan(monkeypatch):
    monkeypatch.setattr(views, "plan_study", lambda settings, **more: plan_study(settings, n_samples=8, **more))


def test_a_link_sets_the_simulation_and_every_view_draws(visit, saved_charts, quick_plan):
    page = visit("simulate", proportion="0.8", gmic="10", n="300")
    assert page.answer.startswith(
        "The genuine MIC is 10. With 80% improved, in a very large study, the adjusted MIC (2017) is"
    )
    assert "the model-based MIC has no bias and the predictive MIC is 2.9 too high" in page.answer
    for name in TABS:
        assert not page.tab("simulate view", name).errors
    assert len(saved_charts) == 6


def test_links_of_the_first_release_still_open(visit):
    page = visit("simulate", view="live", against="Proportion", all_methods="true", floor="-80", ceiling="")
    assert not page.app.warning
    assert page.widget("Horizontal axis").value == "proportion" and page.widget("Show every method").value


@pytest.mark.parametrize(
    ("name", "text", "rule", "used"),
    [
        ("gmic", "99", "a number from 1 to 30", "set to “30”"),
        ("gmic", "nan", "a number from 1 to 30", "set to “15”"),
        ("n", "inf", "a whole number from 20 to 5000", "set to “5000”"),
        ("n", "100.4", "a whole number", "set to “100”"),
        ("ceiling", "![x](y)", "“` ![x](y) `” for Ceiling", "left empty"),
        ("view", "Sweep", "or “Plan a study”", "set to “Live”"),
    ],
)
def test_a_value_that_does_not_fit_is_reported(visit, name, text, rule, used):
    page = visit("simulate", **{name: text})
    (warning,) = page.app.warning
    assert rule in warning.value and used in warning.value and page.answer


@pytest.mark.parametrize("preset", PRESETS)
def test_presets_say_what_to_look_at(visit, preset):
    page = visit("simulate", proportion="0.33", floor="20")
    page.app.menu_button[0].click(preset)
    assert PRESETS[preset].advice in page.run().text
    assert f"With {PRESETS[preset].changes.get('proportion', 0.5):.0%} improved" in page.answer


def test_the_presets_advice_is_true():
    def bias(preset, **changes):
        settings = Settings(**PRESETS[preset].changes | changes)
        found = large_sample(settings.population, settings.proportion).estimates
        return {key: found[key] - settings.true_mic for key in simulated_methods()}

    for preset in list(PRESETS)[:6]:
        assert abs(bias(preset)["model_based"]) < 0.2
    for half in (bias("The paper's example"), bias("Present-state bias", proportion=0.5)):
        assert max(map(abs, half.values())) < 0.05
    most, few, noisy, state = map(bias, list(PRESETS)[1:5])
    assert most["roc"] > most["predictive"] > 3 > -3 > few["predictive"] > few["roc"]
    assert 0 < most["adjusted"] < most["predictive"] / 4
    assert 1 - noisy["adjusted"] / noisy["predictive"] == pytest.approx(0.25, abs=0.05)
    assert min(state["adjusted"], state["reliability_adjusted"]) > 4
    assert max(bias("A ceiling")["adjusted"], bias("A ceiling", proportion=0.5)["adjusted"]) < -1
    assert abs(bias("Skewed change")["model_based"]) < 0.55 < 1 < bias("Skewed change")["adjusted"]


@pytest.mark.parametrize(
    ("link", "said"),
    [
        ({"floor": "50", "ceiling": "40"}, "simulated without it"),
        ({"ceiling": "-50"}, "Nearly every patient has the same change"),
        ({"items": "10", "reliability": "1"}, "its reliability is simulated at 0.95"),
    ],
)
def test_controls_that_contradict_each_other_are_explained_beside_the_results(visit, link, said):
    page = visit("simulate", **link)
    assert said in page.text and page.answer and not page.errors


def test_a_sample_in_which_everyone_improved_stays_on_the_page(visit):
    pages = (visit("simulate", n="20", proportion="0.95", sample=str(seed)) for seed in range(12))
    page = next(page for page in pages if "one group is empty" in page.text).click("Send to Analyse")
    assert "This sample was not sent" in page.text
    assert page.answer.startswith("The genuine MIC is 15") and not page.errors


def test_the_scale_of_eq_5d_has_results_in_every_tab(visit, quick_plan):
    page = visit("simulate", repeats="100").tab("further controls", True)
    for label, text in (("Lowest score", "-0.594"), ("Highest score", "1"), ("Step", "0.01")):
        page.widget(label).set_value(text)
    page.app.session_state["further controls"] = True
    # 15% of the scale's 1.594 points.
    assert page.click("Change the scale").answer.startswith("The genuine MIC is 0.2391.")
    for name in TABS:
        assert not page.tab("simulate view", name).errors


@pytest.mark.slow
@pytest.mark.parametrize("name", MAIN | FURTHER)
def test_each_control_gives_results_at_its_ends(visit, quick_plan, name):
    slider = (MAIN | FURTHER)[name]
    for end in {slider.low, slider.high, *(slider.track or ())} - {slider.empty_at}:
        page = visit("simulate", repeats="100", **{"n": "100", name: str(end)})
        for tab in TABS:
            page.tab("simulate view", tab)
            assert page.answer and not page.errors and not page.app.warning, (end, tab)


def random_link(seed):
    """Half of the sliders are moved, mostly to an end, where things break."""
    rng, link = np.random.default_rng(seed), {}
    for name, slider in (MAIN | FURTHER).items():
        low, high = slider.track or (slider.low, slider.high)
        value = rng.choice([low, high, rng.uniform(low, high)])
        if rng.random() < 0.5 and value != slider.empty_at:
            link[name] = str(slider.nearest(value))
    return link


@pytest.mark.parametrize("link", [BACKWARD_ANCHOR, *map(random_link, range(8))])
def test_no_setting_breaks_any_tab(visit, quick_plan, link):
    page = visit("simulate", repeats="100", **{"n": "100"} | link)
    for name in TABS:
        page.tab("simulate view", name)
        assert page.answer and not page.errors
        assert not page.app.warning and not {"nan", "inf"} & set(page.text.replace(",", " ").split())


def test_a_plan_without_an_estimate_says_so(visit, quick_plan):
    page = visit("simulate", view="Plan a study", gmic="30", baseline_sd="2", sd_change="2", reliability="1")
    assert "The model-based MIC has no estimate" in page.text and "20,000" not in page.text


def checked(live_figure):
    """A chart that follows a slider is plain data. Plotly refuses any option in it that it does not know."""
    return Figure({"data": live_figure.data, "layout": live_figure.layout})


def named(chart):
    return {name.text for name in checked(chart).layout.annotations}


def test_every_line_has_its_name_and_a_draft_lacks_only_the_model():
    scene = Scene(Settings(proportion=0.8, anchor_reliability=0.6), 0, methods=("adjusted", "model_based"))
    for key, complete in scene.frame.charts.items():
        draft = scene.draft.frame.charts[key]
        lines, drafted = (
            {trace["name"]: trace for trace in chart.data if trace["name"]} for chart in (complete, draft)
        )
        assert named(complete) == set(lines) >= {"Genuine MIC", "Adjusted (2017)", "Model-based"}
        assert named(draft) ^ named(complete) == {"Model-based", "Model-based: pending…"}
        for name, trace in drafted.items():
            assert np.allclose([trace["x"], trace["y"]], [lines[name]["x"], lines[name]["y"]])


def test_a_touch_shows_a_share_as_a_percentage():
    chart = checked(Scene(Settings(), 0).frame.charts["simulated-densities"])
    assert "%{y}" in chart.data[0].hovertemplate and chart.layout.yaxis.hoverformat.endswith("p")


def test_axes_hold_still_while_the_proportion_moves():
    ranges = set()
    for proportion in (0.05, 0.3, 0.5, 0.8, 0.95):
        scene = Scene(settings := Settings(proportion=proportion), 0)
        figures = (
            charts.density_plot(settings.true_mic, scene.large, scene.patients, {}),
            charts.curve_plot(settings, large_sample_curves(settings.population), {}, "log_odds"),
        )
        ranges.add(tuple((figure.layout.xaxis.range, figure.layout.yaxis.range) for figure in map(checked, figures)))
    assert len(ranges) == 1


@pytest.mark.parametrize(
    "changes", [{"n": 60, "proportion": 0.95}, {"n": 20, "anchor_reliability": 0.2, "sd_change": 25}]
)
def test_a_samples_dots_stay_on_the_chart(changes):
    settings, outside = Settings(**changes), 0
    curves = large_sample_curves(settings.population)
    for seed in range(25):
        if 0 < (patients := simulate(settings, seed)).improved.mean() < 1:
            sample = estimate_sample(patients, settings)
            chart = checked(charts.curve_plot(settings, curves, sample, "log_odds"))
            dots = chart.data[-1]
            for values, (low, high) in ((dots.x, chart.layout.xaxis.range), (dots.y, chart.layout.yaxis.range)):
                assert not (values < low).any() and not (values > high).any()
            outside += abs(sample["log_odds"]) > 3.5 or set(dots.marker.symbol) != {"circle"}
    assert outside


def test_a_simulated_study_goes_to_the_analysis_with_both_reliabilities(visit):
    page = visit("simulate", n="500", gmic="12").click("Send to Analyse")
    assert "500 of 500" in page.text
    assert [page.widget(label).value for label in ("Anchor reliability", "Score reliability")] == ["1", "0.799"]
    page.app.query_params.clear()
    assert page.go("simulate").answer.startswith("The genuine MIC is 12.")


@pytest.mark.parametrize("preset", ["Pain from 0 to 10", "A utility from 0 to 1"])
def test_another_scale_draws_every_view_and_its_link_gives_the_same_page(visit, quick_plan, preset):
    page = visit("simulate")
    page.app.menu_button[0].click(preset)
    answer, link = page.run().answer, {name: link_text(value) for name, value in PRESETS[preset].changes.items()}
    assert ("a fall of 2" if preset.startswith("Pain") else "is 0.1") in answer
    for name in TABS:
        assert not page.tab("simulate view", name).errors
    linked = visit("simulate", **link)
    assert linked.answer == answer and not linked.app.warning


def test_a_warning_about_the_link_ends_with_a_preset(visit):
    page = visit("simulate", gmic="99")
    page.app.menu_button[0].click("Skewed change")
    assert not page.run().app.warning and "Set in there: skew of change 1.5." in page.text


def test_a_change_of_scale_carries_the_study_along(visit):
    page = visit("simulate").tab("further controls", True)
    page.widget("Highest score").set_value("10")
    page.widget("Higher is better").set_value(False)
    page.app.session_state["further controls"] = True
    assert page.click("Change the scale").answer.startswith("The genuine MIC is a fall of 1.5")


def test_nothing_from_a_users_study_is_shared_between_visitors(visit):
    page, before = visit("analyse").click("Back pain example"), SHARED_CACHE.cache_info()
    assert page.click("What if").answer.startswith("The genuine MIC is a fall of") and not page.app.query_params
    assert SHARED_CACHE.cache_info() == before


@pytest.mark.parametrize("name", MAIN | FURTHER)
def test_frames_are_sent_for_every_position_of_a_thumb(name):
    slider = (MAIN | FURTHER)[name]
    positions, (low, high) = slider.positions_from(slider.start), slider.track or (slider.low, slider.high)
    assert len(set(positions)) == len(positions) == (len(slider.stops) or round((high - low) / slider.step) + 1)
    assert slider.start in positions


@pytest.mark.parametrize(("highest", "step"), [(1, 0.01), (10, 1), (100, 1)])
def test_scores_at_both_visits_counts_everyone_at_the_top_score(highest, step):
    sizes = {"baseline_mean": 0.6, "baseline_sd": 0.2, "sd_change": 0.2, "gmic": 0.1, "sd_imic": 0.02}
    sizes = {name: share * highest for name, share in sizes.items()}
    patients = simulate(Settings(**sizes, floor=0, ceiling=highest, step=step, proportion=0.7))
    assert (patients.follow_up == highest).mean() > 0.15
    chart = charts.scores_plot(patients, ScoreScale(0, highest, step))
    follow_up = chart.data[-1]
    assert np.sum(follow_up.y[:-1] * np.diff(follow_up.x) / step) == pytest.approx(1)
    assert chart.layout.xaxis.range[1] > highest


def test_a_plan_keeps_widths_of_zero():
    widths = pd.DataFrame({"roc": [2, 1, 1, 1, 0, 0, 0]}, PLANNED_SIZES, dtype=float)
    plan = Plan(widths, pd.Series({"roc": 0.0}))
    assert [plan.size_for(width)["roc"] for width in (0.4, 1.5, 2)] == [800, 100, 50]
    assert [plan.width_at(n)["roc"] for n in (200, 1000)] == [1, 0]


def test_a_scale_from_1_to_5_works_and_keeps_the_open_tab(visit):
    page = visit("simulate", view="Behind the scores").tab("further controls", True)
    page.widget("Lowest score").set_value("1")
    page.widget("Highest score").set_value("5")
    page.app.session_state["further controls"] = True
    assert page.click("Change the scale").answer.startswith("The genuine MIC is 0.6") and not page.errors
    assert "Each patient has a true change" in page.text


def test_what_if_on_deterioration_keeps_the_scores_direction_and_leads_back(visit):
    worse = ["Slightly worse", "Much worse", "Worse than ever"]
    others = ["No change", "Slightly improved", "Much improved", "Completely recovered"]
    spec = BACK_PAIN.spec.replace(direction="deterioration", changed=worse, unchanged=others, subgroup=None)
    page = visit("analyse")
    page.app.session_state["upload study"].open_sample(
        OpenFile("pain.csv", BACK_PAIN.data, about="Synthetic.", specs=[spec])
    )
    answer = page.run().answer
    assert "% deteriorated" in page.click("What if").answer and "lower is better" in page.text
    assert page.go("simulate").click("Back to my study").answer == answer
