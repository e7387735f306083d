import io

import pandas as pd

from mic_core.simulation import comparison
from mic_core.ui.simulation import comparison as estimators
from mic_core.ui.simulation.replication_parts import FIGURES, TABS

PRINTED = {2: 'SD",10,', 3: "Highest genuine MIC,23.4,", 4: "log-odds 0,15,", 5: ",0.994,0.99", 6: '"8,215"'}


def test_every_tab_and_figure_draws_and_every_table_can_be_downloaded(visit, saved_charts):
    page = visit("replicate")
    assert "18,588 samples of 2,000" in page.text and page.answer == "All 32 published numbers agree with ours."
    for name in TABS:
        assert page.tab("replicate part", name).answer
        files = {
            file: build for builds in page.offered.values() for file, build in builds.items() if file.endswith(".csv")
        }
        saved = [pd.read_csv(io.BytesIO(build())) for build in files.values()]
        assert len(saved) == len(page.app.table)
        assert all(len(file) >= len(table.value) for file, table in zip(saved, page.app.table, strict=True))
    for number in FIGURES:
        page.app.session_state["replicate figure"] = number
        assert PRINTED[number] in page.tab("replicate part", "Terluin's figures").text
    assert len(saved_charts) == 19


def test_a_link_opens_a_figure(visit):
    page = visit("replicate", part="Terluin's figures", figure="2", seed="3")
    assert "The paper's values for Figure 2" in page.text and page.widget("Random seed").value == 3


def test_nelsons_figures_are_shown_as_they_are_printed(visit):
    page = visit("replicate", part="Nelson 2015")
    assert '80% interval",41,40.9,agrees' in page.text and '0.4",13,14,agrees,1' in page.text


def test_a_checked_row_belongs_to_the_scores_that_are_shown(visit, monkeypatch):
    monkeypatch.setattr(estimators, "_CHECK_SAMPLES", 3)
    run, compare = [], comparison.compare_estimators
    monkeypatch.setattr(comparison, "compare_estimators", lambda one, **more: run.append(one) or compare(one, **more))

    def choose(label, value=None):
        page.widget(label).set_value(value or page.widget(label).options[0])
        page.tab("replicate part", TABS[-1])

    page = visit("replicate", part=TABS[-1])
    choose("The table is stored")
    assert len(page.app.table) == 2
    choose("Scores", "ceiling")
    assert len(page.app.table) == 1
    choose("The table is stored")
    assert [condition.settings.ceiling for condition in run] == [None, 65]
