import pytest

from mic_core.ui.simulate import views as simulation_views
from mic_core.ui.simulate.controls import PRESETS


def test_a_link_sets_the_simulation_and_every_view_draws(visit, saved_charts):
    page = visit("simulate", proportion="0.8", gmic="10", n="300")
    assert "The genuine MIC is 10. With 80% improved, the predictive MIC is 2.9 too high" in page.answer
    for name in simulation_views.VIEWS:
        assert not page.tab("simulate view", name).errors
    assert len(saved_charts) == 6


@pytest.mark.parametrize("preset", PRESETS)
def test_presets_say_what_to_look_at(visit, preset):
    page = visit("simulate", proportion="0.33")
    page.app.menu_button[0].click(preset)
    page.run()
    assert PRESETS[preset].advice in page.text
    assert f"With {PRESETS[preset].changes.get('proportion', 0.5):.0%} improved" in page.answer


def test_impossible_simulations_are_explained(visit):
    assert "must be below the ceiling" in visit("simulate", floor="50", ceiling="40").errors
    assert "same change" in visit("simulate", ceiling="-50").errors
    pages = (visit("simulate", n="20", proportion="0.95", sample=str(seed)) for seed in range(12))
    assert any("one group is empty" in page.text for page in pages)


def test_a_simulated_study_goes_to_the_analysis(visit):
    page = visit("simulate", n="500").click("Send to Analyse")
    assert "n = 500 of 500" in page.text
