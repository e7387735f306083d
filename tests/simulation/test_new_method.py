"""A method that is added as docs/design.md describes appears in the simulator."""

from dataclasses import replace

import pytest

import mic_core as mc
from mic_core.mic.fitting.method import Method
from mic_core.mic.methods import METHODS
from mic_core.reports.mic.presentation import PRESENTATION
from mic_core.reports.simulation import charts
from mic_core.reports.simulation import sentences as words
from mic_core.reports.simulation.scale import PAPERS_SCALE
from mic_core.simulation.repeat import accuracy
from mic_core.ui.simulation.scene import Scene, new_cache

SETTINGS = mc.Settings(n=100, proportion=0.7, step=0.5)


@pytest.fixture(autouse=True)
def doubled(monkeypatch):
    """A made-up method, which gives twice the predictive MIC."""
    method = Method(key="doubled", rank=90, formula=lambda _, batch: 2 * batch["predictive"])
    monkeypatch.setitem(METHODS, "doubled", method)
    monkeypatch.setitem(PRESENTATION, "doubled", replace(PRESENTATION["predictive"], name="Doubled"))


def test_it_is_in_the_live_view_in_points():
    scene = Scene(SETTINGS, 0, cache=new_cache())
    cells = [float(cell) for cell in scene.frame.texts["estimates"]]
    for row in (cells[: len(scene.methods)], cells[len(scene.methods) :]):
        shown = dict(zip(scene.methods, row, strict=True))
        assert shown["doubled"] == pytest.approx(2 * shown["predictive"], abs=0.16)
    assert all("Doubled" in str(figure.data) for figure in scene.frame.charts.values())


def test_it_is_in_repeated_studies_and_in_a_plan():
    estimates = mc.repeat_study(SETTINGS, n_samples=20)
    assert estimates["doubled"].to_numpy() == pytest.approx(2 * estimates["predictive"].to_numpy())
    assert "Doubled" in list(words.accuracy_table(accuracy(estimates, SETTINGS.true_mic))["Method"])
    assert "Doubled" in charts.repeat_plot(estimates, SETTINGS.true_mic, PAPERS_SCALE).layout.yaxis.ticktext
    plan = mc.plan_study(SETTINGS, n_samples=5)
    assert plan.widths["doubled"].to_numpy() == pytest.approx(2 * plan.widths["predictive"].to_numpy())
    assert "Doubled" in list(words.plan_table(plan, 3)["Method"])
