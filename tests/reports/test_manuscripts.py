"""What a manuscript prints, against the workbook and against counts made by hand."""

import io

import numpy as np
import pandas as pd

import mic_core as mc
from mic_core import examples
from mic_core.reports.several.side_by_side import side_by_side_block
from mic_core.reports.text import plain_text, report_of


def test_only_the_page_and_the_workbook_have_anchor_based_figures_for_a_score_without_a_mic():
    results = mc.run(list(examples.PAPER.several), examples.PAPER.data)
    on_page, in_manuscript = side_by_side_block(results), side_by_side_block(results, for_page=False)
    printed = in_manuscript.shown.set_index("Method").iloc[:, -1]
    assert "no MIC" in printed.name
    assert set(printed[:"Threshold between groups"]) == {"–"}
    assert "–" not in set(on_page.shown.iloc[:, -1])
    assert in_manuscript.values.equals(on_page.values)


def test_a_trial_counts_its_responders_without_a_reliable_change_and_each_arms_losses():
    spec, data = examples.TRIAL.spec, pd.read_csv(io.BytesIO(examples.TRIAL.data))
    fall = data["disability_baseline"] - data["disability_follow_up"]
    reliable = 1.96 * data["disability_baseline"][fall.notna()].std() * np.sqrt(2 * (1 - spec.score_reliability))
    responders, lost = fall[fall >= 10], fall.isna().groupby(data["arm"]).sum()
    text = plain_text(report_of(mc.run(spec, data)).document())
    assert f"Of the {len(responders)} patients who reached the threshold, {(responders <= reliable).sum()} had" in text
    assert f"({lost['Exercise']} in “Exercise” and {lost['Usual care']} in “Usual care”)" in text
