import io
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from docx import Document

import mic_core as mc
from mic_core import examples
from mic_core.battery.norms import battery_from_frame
from mic_core.documents.battery import battery_document, battery_workbook
from mic_core.documents.script import reproducing_script
from mic_core.documents.study import study_document, study_workbook
from mic_core.tables.reshape import widen
from mic_core.tables.table import Table
from mic_core.words import battery as battery_words
from mic_core.words import mic as mic_words
from mic_core.words.findings import explain
from mic_core.words.mic_tables import Analysis
from mic_core.words.numbers import Scale, fixed, percent
from tests.support import BACK_PAIN, FIRST, ITEMS, ROOT, SECOND, SIMULATED, from_changes, simulated, word_text


def sheets_of(workbook):
    return pd.read_excel(io.BytesIO(workbook), sheet_name=None, engine="openpyxl")


def test_rounding_suits_the_scale():
    assert [Scale.of(sd)(-0.13401 * sd / 0.33) for sd in (0.33, 9.8, 19, 250)] == ["−0.134", "−3.98", "−7.7", "−102"]
    assert [fixed(-0.001), fixed(np.nan)] == ["0.00", "–"]
    assert [percent(share) for share in (0, 0.0001, 0.00854, 0.40925, 0.9999)] == [
        "0%",
        "under 0.1%",
        "0.9%",
        "41%",
        "over 99.9%",
    ]


@pytest.mark.parametrize(
    ("mic", "higher", "direction", "sentence"),
    [
        (2.3, True, "improvement", "improvement is a rise of 2.30 points or more"),
        (-2.3, False, "improvement", "improvement is a fall of 2.30 points or more"),
        (-2.3, True, "deterioration", "deterioration is a fall of 2.30 points or more"),
        (2.3, False, "deterioration", "deterioration is a rise of 2.30 points or more"),
        (2.3, False, "improvement", "no usable threshold"),
    ],
)
def test_the_rule_is_in_the_users_direction(mic, higher, direction, sentence):
    result = mc.adjust_published(
        mic, sd_change=5, correlation=0.4, proportion=0.5, higher_is_better=higher, direction=direction
    )
    assert sentence in mic_words.rule(result, direction)


def test_every_finding_has_words():
    troubled = simulated(
        n=60, gmic=-3, proportion=0.9, skew=2, floor=35, ceiling=70, present_state_bias=0.6, sd_change=4
    )
    result = mc.estimate_mic(troubled, **SIMULATED, anchor_reliability=0.05, score_reliability=0.5)
    assert len(result.findings) >= 6
    assert len({found.title for found in explain(result)}) == len(result.findings)


def test_the_study_report_follows_the_choices_and_holds_no_patient():
    table = mc.read_file(examples.BACK_PAIN.data)
    table.frame["synthetic_id"] = "PATIENT-" + table.frame["synthetic_id"].astype(str)
    result = mc.estimate_mic(table.frame, **BACK_PAIN, seed=77)
    analysis = Analysis(table, result, mc.compare_subgroups(table.frame, result, by="phase"))
    document = study_document(analysis)
    text = word_text(document)
    for expected in (
        mic_words.rule(result, "improvement"),
        table.digest,
        "seed 77",
        mc.__version__,
        "Lower scores are better",
        "Acute",
    ):
        assert expected in text
    assert "jclinepi.2016.12.015" in text
    assert not any(unused in text for unused in ("PATIENT-", "Griffiths", "Cronbach", "model-based MIC, which"))
    assert len(Document(io.BytesIO(document)).inline_shapes) == 6

    sheets = sheets_of(study_workbook(analysis))
    whole = sheets["Estimates"].query("patients == 'All patients'").set_index("method")
    np.testing.assert_allclose(whole[["estimate", "low", "high"]], result.to_frame())
    assert max(map(len, sheets.values())) < 30


def test_an_item_level_report_cites_what_it_uses(items):
    latent = mc.estimate_latent_mic(items, **ITEMS, n_resamples=10)
    analysis = Analysis(Table(items), mc.estimate_mic(items, **ITEMS, anchor_reliability=latent, n_resamples=50))
    text = word_text(study_document(analysis))
    assert all(
        expected in text for expected in ("Griffiths", "Cronbach", "SRMR", "not peer reviewed", "s11136-023-03577-w")
    )
    assert "Loadings" in sheets_of(study_workbook(analysis))


def test_a_report_survives_separation_and_control_characters():
    result = from_changes([1, 2, 3], [4, 5, 6])
    analysis = Analysis(Table(pd.DataFrame(), name="bell\x07.csv", value_labels={"improved": {1: "$\\x\x00"}}), result)
    text = word_text(study_document(analysis))
    assert "perfectly separated" in text and "jclinepi" not in text
    assert "Regression" not in sheets_of(study_workbook(analysis))


def run_script(analysis, folder):
    script = reproducing_script(analysis) + "result.to_frame().to_pickle('out.pkl')\n"
    (folder / "script.py").write_text(f"import sys; sys.path.insert(0, {str(ROOT)!r})\n{script}", encoding="utf-8")
    subprocess.run([sys.executable, "-X", "utf8", "script.py"], cwd=folder, check=True, capture_output=True)
    return pd.read_pickle(folder / "out.pkl")


def test_the_script_gives_the_same_numbers_with_awkward_names(items, tmp_path):
    names = dict(
        zip([*FIRST[:3], "improved"], ['it\'s "q" {1}', "back\\slash", "größe'); x=('", "=besser?"], strict=True)
    )
    frame = items.rename(columns=names).assign(**{"site #": items.index % 2})
    frame.loc[3, SECOND[0]] = 99
    frame.to_csv(tmp_path / "my 'study'.csv", index=False, sep=";")
    table = mc.read_file(tmp_path / "my 'study'.csv")
    arguments = ITEMS | {"baseline": [names.get(name, name) for name in FIRST], "anchor": "=besser?", "seed": 4}
    arguments |= {"missing": {SECOND[0]: [np.float64(99)]}, "prorate": 0.75, "combine": "mean", "confidence_level": 0.9}
    latent = mc.estimate_latent_mic(table.frame, **arguments, n_resamples=8)
    result = mc.estimate_mic(table.frame, **arguments, anchor_reliability=latent, n_resamples=100)
    analysis = Analysis(table, result, mc.compare_subgroups(table.frame, result, by="site #"))
    pd.testing.assert_frame_equal(run_script(analysis, tmp_path), result.to_frame())


def test_the_script_repeats_the_choice_of_sheet_and_the_reshaping(tmp_path):
    long = simulated(n=80).melt(["synthetic_patient", "improved"], ["baseline", "follow_up"], "visit", "score")
    with pd.ExcelWriter(tmp_path / "a.xlsx") as book:
        long.head().to_excel(book, sheet_name="Other")
        long.to_excel(book, sheet_name="Long", index=False)
    reshaping = {"id": "synthetic_patient", "visit": "visit", "baseline": "baseline", "follow_up": "follow_up"}
    table = widen(mc.read_file(tmp_path / "a.xlsx", "Long"), **reshaping)
    columns = {
        "baseline": "score (baseline)",
        "follow_up": "score (follow_up)",
        "anchor": "improved (follow_up)",
        "missing": None,
    }
    result = mc.estimate_mic(table.frame, **SIMULATED | columns, score_reliability=0.8)
    analysis = replace(Analysis(table, result), reading={"sheet": "Long"}, reshaping=reshaping)
    pd.testing.assert_frame_equal(run_script(analysis, tmp_path), result.to_frame())


def test_one_persons_report():
    frame = mc.read_table(examples.ATHLETE.data)
    assessment = mc.assess_battery(frame[["baseline", "retest"]].to_numpy().T[None], battery_from_frame(frame), z=1.282)
    sentence = "2 of 5 declined; 8% to 11% of healthy people show at least that many."
    assert battery_words.person_sentence(assessment) == sentence
    text = word_text(battery_document(assessment, None, {}, "A note"))
    assert all(
        expected in text for expected in (sentence, "not medical clearance", "Crawford JR", "Nelson LD", "A note")
    )
    assert "Chelune" not in text
    tests = sheets_of(battery_workbook(assessment, None, {}))["Tests"]
    assert list(tests["verdict"] == "declined") == [True, False, False, True, False]


def test_a_groups_report():
    controls, squad = (mc.read_file(example.data) for example in (examples.CONTROLS, examples.SQUAD))
    columns = controls.frame.columns[1::2], controls.frame.columns[2::2]
    norms = mc.estimate_norms(mc.paired_scores(controls.frame, *columns), list("abcde"), [True] * 3 + [False] * 2)
    assessment, ids = mc.assess_battery(mc.paired_scores(squad.frame, *columns), norms), [f"=P{i}" for i in range(24)]
    files = {"Controls": controls, "Group": squad}
    text = word_text(battery_document(assessment, ids, files))
    assert all(
        expected in text for expected in (controls.digest, squad.digest, "=P23", "2 are judged on a shorter battery")
    )
    assert list(sheets_of(battery_workbook(assessment, ids, files))["People"]["person"]) == ids
