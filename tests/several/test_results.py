"""Several results as one type: what may differ, and how a score's results are combined."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest

import mic_core as mc
from mic_core import examples
from mic_core.reports.render.workbook import workbook
from mic_core.reports.text import report_of
from tests.support import ROOT

SPECS, TABLE = list(examples.PAPER.several), mc.read_table(examples.PAPER.data)
KNEE = ROOT.parent / "shared" / "data" / "nhs_knee_2018_19.csv"
TRIAL = mc.TrialSpec(baseline="pain_baseline", follow_up="pain_3m", higher_is_better=False, threshold=-10)


@pytest.fixture(scope="module")
def paper():
    return mc.run(SPECS, TABLE)


def test_each_result_is_that_of_its_own_analysis(paper):
    assert len(paper) == len(paper.to_frame()) == 12
    assert paper[7].headline == mc.run(SPECS[7], TABLE).headline
    assert mc.report_text(list(paper)) == mc.report_text(pickle.loads(pickle.dumps(paper)))


def test_the_mean_and_its_limits_are_weighted_by_each_anchors_correlation(paper):
    pain = paper.combined.set_index("score").loc["Pain"]
    weights = []
    for spec in SPECS[:4]:
        rows = TABLE.dropna(subset=[*spec.follow_up, spec.anchor])
        weights.append((rows["pain_baseline"] - rows[spec.follow_up[0]]).corr(rows[spec.anchor].isin(spec.changed)))
    own = paper.to_frame()[:4]
    for column in ("estimate", "low", "high", "adjusted", "adjusted_low"):
        assert pain[column] == pytest.approx(np.average(own[column], weights=weights))
    assert (pain["least"], pain["most"], pain["used"]) == (own["estimate"].min(), own["estimate"].max(), 4)
    # Only the first anchor has an answer that means no change.
    assert pain["between_groups"] == pytest.approx(np.average(own["between_groups"][::2], weights=weights[::2]))
    assert pain["responders"] == np.floor(np.average(own["responders"], weights=weights))


def test_a_weak_anchor_does_not_count(paper):
    assert paper.combined["used"].tolist() == [4, 4, 0]
    assert paper.combined.iloc[2][["estimate", "adjusted", "responders", "between_groups"]].isna().all()
    noise = np.random.default_rng(0).choice(["Yes", "No"], len(TABLE))
    with_noise = mc.run(SPECS[:2], TABLE.assign(success_3m=noise)).combined.iloc[0]
    assert (with_noise["estimate"], with_noise["left_out"]) == (pytest.approx(paper[0].headline.estimate), 1)


def test_mirroring_the_scale_mirrors_the_conclusion(paper):
    mirrored = TABLE.assign(**{name: 100 - TABLE[name] for name in TABLE.filter(like="pain")})
    found = mc.run([spec.replace(higher_is_better=True) for spec in SPECS[:4]], mirrored).combined.iloc[0]
    expected = paper.combined.iloc[0][["estimate", "high", "low", "most", "least", "responders"]]
    assert list(found[["estimate", "low", "high", "least", "most", "responders"]]) == pytest.approx(list(-expected))


@pytest.mark.parametrize(
    ("changes", "label"),
    [
        ({"where": {"success_12m": ["Yes"]}}, "success_12m Yes"),
        ({"score_reliability": 0.8}, "score reliability 0.8"),
        ({"changed": ["Much better"]}, "counting Much better"),
        ({"n_resamples": 100}, "other choices"),
        ({"n_resamples": 100, "label": "Quick"}, "Quick"),
        ({"missing": {"pain_3m": [50]}}, "analysis no. 2"),
    ],
)
def test_a_result_that_differs_in_another_way_is_labelled_and_never_combined(changes, label):
    combined = mc.run([SPECS[0], SPECS[1], SPECS[0].replace(**changes)], TABLE).combined
    assert combined[["label", "used"]].to_numpy().tolist() == [["", 2], [label, 1]]


def test_no_finding_is_lost_from_the_report(paper):
    text = mc.report_text(paper)
    titles = {note.title for result in paper[:8] for note in mc.explain(result) if "cutoffs" not in note.title}
    assert titles and [title for title in (*titles, "Weak anchor") if title not in text] == []
    sheet = pd.read_excel(io.BytesIO(workbook(report_of(paper).document())), "Findings", engine="openpyxl")
    assert sheet["finding"].tolist() == [note.title for result in paper for note in mc.explain(result)]


def test_a_trial_may_differ_in_its_visit_and_its_threshold_alone():
    later = TRIAL.replace(follow_up="pain_12m")
    results = mc.run([TRIAL, later, TRIAL.replace(threshold=-20), later.replace(threshold=-20)], TABLE)
    falls = [TABLE["pain_baseline"] - TABLE[visit] for visit in ("pain_3m", "pain_12m")]
    assert results.to_frame()["responders"].tolist() == [(fall >= size).sum() for size in (10, 20) for fall in falls]
    for other in ({"where": {"success_3m": ["Yes"]}}, {"arm": "success_3m"}, {"scale": (0, 100)}):
        with pytest.raises(mc.InputError, match=f"differ in more than .* in {next(iter(other))}"):
            mc.run([TRIAL, later.replace(**other)], TABLE)
    with pytest.raises(mc.InputError, match="each threshold is counted at each visit"):
        mc.run([TRIAL, later.replace(threshold=-20)], TABLE)


@pytest.mark.parametrize("specs", [[], [TRIAL, SPECS[0]], ["a"], [SPECS[0]] * 101])
def test_a_list_that_is_no_set_of_results_is_refused(specs):
    with pytest.raises(mc.InputError):
        mc.run(specs, TABLE)


def test_an_error_names_its_result_and_progress_reaches_the_end():
    shares = []
    mc.run(SPECS[:3], examples.PAPER.data, shares.append)
    assert shares == sorted(shares) and shares[-1] == 1
    with pytest.raises(mc.InputError, match="by “absent”: "):
        mc.run([SPECS[0], SPECS[1].replace(anchor="absent")], TABLE)


@pytest.mark.skipif(not KNEE.exists(), reason="the outside data are absent")
def test_the_knee_against_the_prototype():
    baseline, follow_up = (f"Knee Replacement {visit}-Op Q Score" for visit in ("Pre", "Post"))
    score = {"baseline": baseline, "follow_up": follow_up, "higher_is_better": True, "score_reliability": 0.885}
    specs = [
        mc.StudySpec(**score, anchor="Post-Op Q Sucess", changed=[1, 2], unchanged=[3, 4, 5]),
        mc.StudySpec(**score, anchor="Post-Op Q Satisfaction", changed=[1, 2, 3], unchanged=[4, 5]),
    ]
    combined = mc.run(specs, pd.read_csv(KNEE, low_memory=False)).combined
    assert combined["estimate"].tolist() == pytest.approx([3.65], abs=0.15)
