import re
from dataclasses import replace

import pytest
from scipy.integrate import quad
from scipy.stats import binom, norm

import mic_core as mc
from mic_core.simulation.theory import large_sample
from mic_core.ui.lessons.panel import what_changed
from mic_core.ui.lessons.steps import BATTERY_LESSON, LESSONS, MIC_LESSON
from mic_core.ui.simulation.controls import MAIN


def figures(text):
    return re.findall(r"\d+(?:\.\d+)?", text)


def large_mean_change(settings):
    large = large_sample(settings.population, settings.proportion)
    return large.change @ (large.improved + large.not_improved)


def test_every_figure_of_the_mic_lesson():
    ends = [mc.Settings(**step.start | {step.slider: step.to}) for step in MIC_LESSON.steps]
    large = [{key: f"{v:.1f}" for key, v in large_sample(s.population, s.proportion).estimates.items()} for s in ends]
    small = mc.repeat_study(ends[4], n_samples=4000)
    spread = small[["model_based", "adjusted"]].quantile([0.025, 0.975]).T.to_numpy().ravel()
    answers = [figures(step.answer) for step in MIC_LESSON.steps]
    assert {large[0][key] for key in ("predictive", "adjusted", "model_based")} == set(answers[0])
    assert answers[1] == [large[1]["predictive"]]
    assert answers[2] == [large[2]["predictive"], large[2]["adjusted"]]
    assert answers[3] == [f"{large_mean_change(ends[3]):.0f}", large[3]["adjusted"], large[3]["model_based"]]
    assert answers[4][0] == "95" and [*map(float, answers[4][1:])] == pytest.approx(spread, abs=0.8)
    assert (small["adjusted"] > 15).mean() > 0.99 and small["model_based"].std() > small["adjusted"].std()
    assert answers[5] == [large[5]["adjusted"]] == [large[5]["model_based"]]
    assert {n for step in MIC_LESSON.steps for n in figures(step.scene + step.question)} == {
        f"{ends[2].gmic:g}",
        f"{ends[3].anchor_reliability:g}",
    }
    assert large_mean_change(ends[5]) == pytest.approx(15, abs=0.01)


@pytest.mark.parametrize(
    ("page", "number", "said"),
    [
        ("simulate", 2, "**Genuine MIC** was reset from 20 to 15."),
        ("simulate", 5, "The settings are as the last step left them."),
        ("simulate", 6, "**Sample size** was reset from 100 to 2000."),
        ("base_rates", 4, "**Correlation** was reset from 0.3 to 0."),
    ],
)
def test_a_step_says_what_has_changed_since_the_last(visit, page, number, said):
    assert said in [caption.value for caption in visit(page, lesson=str(number)).app.caption]


def test_a_setting_that_a_step_adds_is_named():
    first = MIC_LESSON.steps[0]
    second = replace(first, start={"gmic": first.to, "present_state_bias": 0.5})
    lesson = replace(MIC_LESSON, steps=(first, second))
    assert what_changed(lesson, 2, MAIN) == "**Present-state bias** was moved from 0 to 0.5."


def percent(indices=5, at_least=1, z=norm.isf(0.1), correlation=0):  # noqa: B008
    def given(u):
        return norm.pdf(u) * binom.sf(
            at_least - 1, indices, norm.cdf((-z - correlation**0.5 * u) / (1 - correlation) ** 0.5)
        )

    return f"{100 * quad(given, -8, 8)[0]:.0f}"


def test_every_figure_of_the_battery_lesson():
    expected = [[percent(**step.start | {step.slider: step.to})] for step in BATTERY_LESSON.steps]
    expected[0] += ["0.9", "0.9", f"{100 * 0.9**5:.0f}"]
    expected[1].append(percent(7))
    expected[2].append(percent(5))
    expected[5] += [*expected[5], "100"]
    assert [figures(step.answer) for step in BATTERY_LESSON.steps] == expected
    assert figures(BATTERY_LESSON.steps[0].scene) == [percent(1), "80"]
    cutoffs = [f"{norm.isf(0.1):.3f}", "80", f"{norm.isf(0.025):.2f}", "95", "2.5"]
    assert figures(BATTERY_LESSON.steps[3].scene) == cutoffs


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.page)
def test_next_leads_through_the_steps_that_links_open(visit, lesson):
    page = visit(lesson.page, lesson="1")
    for number, step in enumerate(lesson.steps, 1):
        assert step.question in page.text and not page.app.success
        before = page.answer
        assert visit(lesson.page, lesson=str(number)).answer == before
        assert page.click("Show the answer").app.success[0].value == step.answer
        assert page.answer != before or step.slider == "n"
        page.click("Next" if number < len(lesson.steps) else "Leave the lesson")
    assert page.answer == visit(lesson.page).answer


@pytest.mark.parametrize("lesson", LESSONS, ids=lambda lesson: lesson.page)
def test_an_answer_shows_only_at_the_position_that_it_is_about(visit, lesson):
    step = lesson.steps[0]
    page = visit(lesson.page, lesson="1", answer="true", **{step.slider: str(step.to + 2)})
    assert not page.app.success
    assert page.click("Show the answer").app.success[0].value == step.answer
