import io

import numpy as np
import pandas as pd
import pytest
from docx import Document
from hypothesis import given, settings
from hypothesis import strategies as st

import mic_core as mc
from mic_core import examples
from mic_core.reports.blocks import Chart, TableBlock, Text
from mic_core.reports.mic.answer import rule, why_no_mic, with_sensitivity
from mic_core.reports.mic.manuscript import manuscript, study_report
from mic_core.reports.mic.sections import patients_block, study_sections
from mic_core.reports.render.files import workbook_file
from mic_core.reports.render.script import script
from mic_core.reports.render.word import word_report
from mic_core.reports.render.workbook import workbook
from mic_core.reports.text import report_of
from tests.downloaded_scripts import run_script, run_script_in_new_python
from tests.support import BACK_PAIN, BINARY, FIRST, ITEMS, SECOND, SIMULATED, from_changes, simulated, word_text
from tests.tables.people import question


def sheets_of(sections):
    return pd.read_excel(io.BytesIO(workbook(sections)), sheet_name=None, engine="openpyxl")


def workbook_of(result):
    return pd.read_excel(io.BytesIO(workbook_file(report_of(result))), sheet_name=None, engine="openpyxl")


def blocks_of(sections, kind):
    return [block for section in sections for block in section.blocks if isinstance(block, kind)]


def test_the_report_and_the_workbook_hold_the_sections_and_no_patient():
    table = mc.read_file(examples.BACK_PAIN.data)
    table.frame["synthetic_id"] = "PATIENT-" + table.frame["synthetic_id"].astype(str)
    result = mc.run(mc.StudySpec(**BACK_PAIN, seed=77, subgroup="phase", reference="Chronic"), table)
    sections = manuscript(result)
    document = word_report(study_report(result).title, sections)
    text = word_text(document)
    assert [block.text for block in blocks_of(sections, Text) if block.text not in text] == []
    stated = (
        with_sensitivity(result),
        table.digest,
        "Seed\n77",
        mc.__version__,
        "Lower scores are better",
        "not been peer",
    )
    assert [words for words in (*stated, "jclinepi.2016.12.015", "Chronic") if words not in text] == []
    assert not any(unused in text for unused in ("PATIENT-", "Griffiths P, Terluin", "Cronbach"))
    assert len(Document(io.BytesIO(document)).inline_shapes) == len(blocks_of(sections, Chart))

    sheets = workbook_of(result)
    whole = sheets["Estimates"].query("patients == 'All patients'").set_index("method")
    np.testing.assert_allclose(whole[["estimate", "low", "high"]], result.to_frame())
    assert list(sheets["Covariate model"]["subgroup"].unique()) == ["Chronic", "Acute minus Chronic"]
    assert max(map(len, sheets.values())) < 50


def test_an_item_level_report_names_its_items_and_cites_what_it_uses(items):
    result = mc.estimate_mic(items, **ITEMS, item_level=True, item_resamples=10, n_resamples=50)
    text = mc.report_text(result)
    expected = ("Griffiths", "Cronbach", "root mean square residual", "s11136-023-03577-w", "The latent MIC")
    assert [words for words in expected if words not in text] == []
    assert all(name in text.split("\nAppendix\n")[1] for name in FIRST + SECOND)
    assert "Loadings" in sheets_of(study_sections(result))


def test_the_users_names_replace_codes_and_points():
    names = {"instrument": "Walking test", "unit": "metres", "labels": {"1": "much better", 0: "the same"}}
    result = mc.estimate_mic(simulated(), **SIMULATED, **names, n_resamples=100)
    text = mc.report_text(result)
    assert rule(result).startswith("The minimal important improvement in Walking test is a rise of")
    assert "metres" in rule(result)
    assert "rating was “much better”" in text and "“1”" not in text and " points" not in text
    figures = {block.name: block.figure for block in blocks_of(study_sections(result), Chart)}
    assert [trace.name for trace in figures["cumulative"].data[:2]] == ["much better", "the same"]


def test_at_most_two_findings_are_boxes_and_the_rest_are_listed():
    troubled = simulated(n=60, gmic=-3, proportion=0.8, skew=2, floor=35, ceiling=70, sd_change=4)
    result = mc.estimate_mic(troubled, **SIMULATED, anchor_reliability=0.02)
    texts = blocks_of(study_sections(result), Text)
    assert sum(finding.serious for finding in mc.explain(result)) > 2 == sum(text.role == "warning" for text in texts)
    # The first sentence says that the sign is wrong.
    others = {finding.text for finding in mc.explain(result) if finding.title != "The MIC has the wrong sign"}
    assert others <= {text.text for text in texts}


def test_a_report_survives_separation_and_control_characters():
    result = from_changes([1, 2, 3], [4, 5, 6], labels={1: "$\\x\x00"}, instrument="bell\x07")
    sections = study_sections(result)
    text = word_text(word_report(study_report(result).title, sections))
    assert "gives no MIC" in text
    assert "Regression" not in sheets_of(sections)


@settings(max_examples=40)
@given(
    st.lists(
        st.tuples(st.integers(0, 4), st.integers(0, 4), st.integers(1, 4), st.booleans()), min_size=4, max_size=70
    ),
    st.sampled_from([{}, {"change_as": "percent"}, {"score_reliability": 1}, {"lead": "model_based"}, {"score": "b"}]),
)
def test_any_small_study_gives_its_sections_or_a_message(rows, options):
    table = pd.DataFrame(rows, columns=["a", "b", "rating", "site"])
    table["b"] += table["rating"]
    scores = {} if "score" in options else {"baseline": "a", "follow_up": "b"}
    groups = BINARY | {"anchor": "rating", "changed": [3, 4], "unchanged": [1, 2], "subgroup": "site"}
    try:
        result = mc.run(mc.StudySpec(**scores, **groups, **options, n_resamples=30, missing={"a": [], "b": []}), table)
    except mc.InputError:
        return
    text = mc.report_text(result)
    assert "nan" not in text.lower().split() + rule(result).lower().split()
    assert (with_sensitivity(result) if result.has_mic else why_no_mic(result)) in text


def test_several_results_make_one_report_with_the_methods_said_once():
    table = simulated(n=400).eval("scaled_1 = baseline / 100").eval("scaled_2 = follow_up / 100")
    groups = {"anchor": "improved", "higher_is_better": True, "n_resamples": 100}
    results = [
        mc.estimate_mic(table, **SIMULATED, n_resamples=100, instrument="Function"),
        mc.estimate_mic(table, **SIMULATED, n_resamples=100, instrument="Function", lead="roc"),
        mc.estimate_mic(table, baseline="scaled_1", follow_up="scaled_2", changed=[1], unchanged=[0], **groups),
        mc.estimate_threshold(table, score="follow_up", acceptable=[1], unacceptable=[0], **groups),
    ]
    sections = report_of(results).document()
    assert list(sheets_of(sections)["Results"]["estimate"]) == pytest.approx([r.headline.estimate for r in results])
    forest = blocks_of(report_of(results).sections, Chart)[0].figure
    assert [len(forest.layout[axis].tickvals) for axis in ("yaxis", "yaxis2", "yaxis3")] == [2, 1, 1]
    diamonds = [trace for trace in forest.data if trace.marker.symbol == "diamond"]
    assert [trace.xaxis for trace in diamonds] == ["x", "x", "x2", "x3"]
    assert [trace.x[0] for trace in diamonds] == pytest.approx([result.headline.estimate for result in results])
    text = " ".join(block.text for block in blocks_of(sections, Text))
    assert [text.count(words) for words in ("The ROC MIC is the cutoff", "bootstrap resamples", "Youden WJ")] == [1] * 3
    assert list(workbook_of(results)["Estimates"]["result"].unique()) == [1, 2, 3, 4]
    assert len({block.name for block in blocks_of(sections, Chart)}) == len(blocks_of(sections, Chart))


def assert_script_prints_the_page(spec, path, run=run_script):
    printed = run({"mic_analysis.py": script(spec, path.name)}, path.parent)
    assert printed == mc.report_text(mc.run(spec, mc.read_file(path, **spec.reading))) + "\n"
    return printed


def test_the_script_gives_the_same_numbers_with_awkward_names(items, tmp_path):
    awkward = ['it\'s "q" {1}', "back\\slash", "größe'); x=('", "=besser?"]
    names = dict(zip([*FIRST[:3], "improved"], awkward, strict=True))
    frame = items.rename(columns=names).assign(**{"site #": items.index % 2})
    frame.loc[3, SECOND[0]] = 99
    frame.to_csv(tmp_path / "my 'study'.csv", index=False, sep=";")
    arguments = ITEMS | {"baseline": [names.get(name, name) for name in FIRST], "anchor": "=besser?", "seed": 4}
    arguments |= {"missing": {SECOND[0]: [np.float64(99)]}, "prorate": 0.75, "combine": "mean", "confidence_level": 0.9}
    spec = mc.StudySpec(**arguments, item_level=True, item_resamples=8, n_resamples=100, subgroup="site #")
    printed = assert_script_prints_the_page(spec, tmp_path / "my 'study'.csv", run_script_in_new_python)
    assert "put the anchor's reliability at" in printed


def test_the_script_repeats_the_choice_of_sheet_and_the_reshaping(tmp_path):
    wide = simulated(n=80)
    long = wide.melt(["synthetic_patient", "improved"], ["baseline", "follow_up"], "visit", "score")
    with pd.ExcelWriter(tmp_path / "a.xlsx", engine="openpyxl") as book:
        long.head().to_excel(book, sheet_name="Other")
        long.to_excel(book, sheet_name="Long", index=False)
    reshaping = {"id": "synthetic_patient", "visit": "visit", "baseline": "baseline", "follow_up": "follow_up"}
    columns = {"baseline": "score (baseline)", "follow_up": "score (follow_up)", "anchor": "improved (follow_up)"}
    spec = mc.StudySpec(**BINARY | columns, reading={"sheet": "Long"}, reshaping=reshaping)
    printed = assert_script_prints_the_page(spec, tmp_path / "a.xlsx")
    assert with_sensitivity(mc.estimate_mic(wide, **SIMULATED)) in printed


@pytest.mark.parametrize("lead", ["adjusted", "model_based", "roc"])
def test_the_report_is_a_manuscript(back_pain, lead):
    facts = {"anchor_wording": "How is your back now?", "anchor_respondent": "the patient", "time_between": "12 weeks"}
    table = back_pain.assign(age=np.arange(len(back_pain)) % 50 + 20.0)
    table.loc[:9, "disability_follow_up"] = np.nan
    result = mc.estimate_mic(table, **BACK_PAIN, **facts, characteristics=["phase", "age"], lead=lead)
    parts = manuscript(result)
    assert [part.title for part in parts] == ["Abstract", "Methods", "Results", "Limitations", "References", "Appendix"]
    assert len(blocks_of(parts[:-1], TableBlock)) <= 4 and len(blocks_of(parts[:-1], Chart)) <= 2
    patients, credibility = blocks_of(parts, TableBlock)[0].shown, blocks_of(parts[-1:], TableBlock)[0].shown
    left_out = table[table[list(table.columns[:-1])].drop(columns="phase").isna().any(axis=1)]
    assert patients["Left out"].iloc[[0, -1]].tolist() == [
        str(len(left_out)),
        f"{left_out['age'].mean():.1f} ({left_out['age'].std():.1f})",
    ]
    assert [mc.report_text(result).count(fact) for fact in ("How is your back now?", "12 weeks")] == [1, 1]
    assert "Area under the ROC curve" in credibility["Criterion"].tolist()


@pytest.mark.parametrize("change", [{}, {"score_reliability": 0.8, "subgroup": "phase"}, {"entry_rule": True}])
def test_a_manuscript_by_published_methods_has_no_word_of_the_model(back_pain, change):
    text = mc.report_text(mc.estimate_mic(back_pain, **BACK_PAIN, **change, model_based=False, n_resamples=200))
    assert [words for words in ("model-based", "peer review", "own adaptation") if words in text.lower()] == []


def test_a_manuscript_says_where_its_threshold_came_from(back_pain):
    derived, chosen = (
        mc.report_text(mc.estimate_mic(back_pain, **BACK_PAIN, threshold=threshold, n_resamples=200))
        for threshold in (None, -20)
    )
    assert "responders was the primary estimate" in derived and "our own choice" not in derived
    assert "a fall of 20 points or more, was our own choice" in chosen
    assert "We propose" not in derived + chosen


def test_a_column_of_names_cannot_describe_the_patients(back_pain):
    named = back_pain.assign(name=[f"Name {n}" for n in back_pain.index])
    with pytest.raises(mc.InputError, match="has text, and more than 12"):
        mc.estimate_mic(named, **BACK_PAIN, characteristics="name")


def table_one(result):
    return patients_block(result).shown.set_index("Characteristic")


def test_a_code_in_a_characteristic_is_asked_about_and_never_averaged(back_pain):
    ages = 30.0 + back_pain.index % 40
    table = back_pain.assign(age=np.where(back_pain.index < 9, 999, ages))
    choices = BACK_PAIN | {"characteristics": "age", "n_resamples": 0}
    answers = question("“age” holds 999 in 9 of its rows", mc.estimate_mic, table, **choices)
    result = mc.estimate_mic(table, **choices, **answers["Treat as missing"])
    known = ages[9:][np.isin(back_pain.index[9:], result.study.rows)].to_numpy()
    expected = f"{known.mean():.1f} ({known.std(ddof=1):.1f}), n = {len(known)}"
    assert table_one(result).at["“age”, mean (SD)", "Analysed"] == expected
    trial = {name: BACK_PAIN[name] for name in ("baseline", "follow_up", "higher_is_better")}
    question("“age” holds 999", mc.count_responders, table, **trial, threshold=-10, characteristics="age")


@pytest.mark.parametrize("left_out", [1, 2, 3])
def test_a_small_group_gives_away_nobody(back_pain, left_out):
    table = back_pain.dropna().reset_index(drop=True)
    table["diagnosis"] = np.where(table.index < left_out, "Rare", "Common")
    table.loc[: left_out - 1, "global_rating"] = None
    shown = table_one(mc.estimate_mic(table, **BACK_PAIN, characteristics="diagnosis", n_resamples=0))
    assert ("“diagnosis”: “Rare”" in shown.index) == (left_out == 3)
    assert (set(shown["Left out"][1:]) == {"–"}) == (left_out < 3)
