import logging
import re

import pandas as pd
import pyreadstat
import pytest

import mic_core as mc
from mic_core import examples
from mic_core.reports import glossary
from mic_core.ui import faults, show
from mic_core.ui.mic import running
from mic_core.ui.show import markdown
from tests.support import FIRST, FROM_R, SECOND, SIMULATED, workbook
from tests.ui.analysing import STUDY, chosen, csv, estimates, shows


@pytest.fixture
def page(visit):
    return visit("analyse")


@pytest.fixture
def analysed(page):
    return page.upload(csv(STUDY)).set("Which way is better", True)


def every_tab(page):
    for name in [tab.label for tab in page.app.tabs]:
        yield page.tab("result tab", name)


def test_the_example_opens_in_one_click_with_every_view(page, saved_charts):
    page.click("Back pain example")
    assert "minimal important improvement in Disability is a fall of" in page.answer
    assert estimates(page)["adjusted"] == pytest.approx(FROM_R["improvement"]["values"]["adjusted"])
    text = " ".join(view.text for view in every_tab(page))
    assert "Chronic" in text and "Acute" in text
    assert {"estimates", "roc-curve", "cumulative"} <= set(saved_charts)


def test_the_direction_is_never_guessed(page):
    page.upload(csv(STUDY))
    assert not page.answer and "Say whether higher or lower" in page.text
    assert "probably reversed" in page.set("Which way is better", False).errors
    assert shows(page.set("Which way is better", True), STUDY)


def test_the_way_that_a_change_was_taken_is_never_guessed(page):
    page.upload(csv(STUDY.assign(change=STUDY["baseline"] - STUDY["follow_up"])[["change", "improved"]]))
    assert not page.set("Which way is better", True).answer and "or the reverse" in page.text
    page.set("The change score is", True)
    from_totals = mc.estimate_mic(
        STUDY,
        baseline="baseline",
        follow_up="follow_up",
        anchor="improved",
        changed=1,
        unchanged=0,
        higher_is_better=True,
    )
    assert estimates(page)["adjusted"] == from_totals.estimates["adjusted"].estimate
    assert "Baseline minus follow-up,change" in page.tab("result tab", "Methods").text


def test_the_last_result_does_not_pass_for_a_workbook_that_waits_for_its_sheet(analysed):
    rows = [list(STUDY), *STUDY[50:].to_numpy().tolist()]
    assert not analysed.upload(workbook(Notes=[["a", "b"], [1, 2]], Data=rows), "study.xlsx").answer
    assert not analysed.set("Several sheets", "Notes").answer
    assert shows(analysed.set("Sheet", "Data"), STUDY[50:])


def test_a_binary_anchor_is_not_assumed_to_mean_deterioration(analysed):
    assert "Tick the answers" in analysed.set("Find the threshold for", "deterioration").text
    assert shows(analysed.set("Find the threshold for", "improvement"), STUDY)


def test_a_state_is_one_score(analysed):
    analysed.set("Find the threshold for", "state").set("Anchor", "improved")
    state = mc.estimate_threshold(
        STUDY, score="follow_up", anchor="improved", acceptable=[1], unacceptable=[0], higher_is_better=True
    )
    assert "acceptable" in analysed.answer
    assert estimates(analysed)["predictive"] == state.estimates["predictive"].estimate


def test_subgroups_come_in_natural_order_and_a_code_starts_left_out(analysed):
    analysed.upload(csv(STUDY.assign(age=["unknown"] * 10 + ["60 to 69", "100 and over"] * 50 + ["9 to 59"] * 90)))
    analysed.set("Split by subgroup", "age")
    assert analysed.widget("Reference subgroup").options[1:] == ["9 to 59", "60 to 69", "100 and over"]
    spec = chosen(analysed.set("Reference subgroup", "60 to 69"))
    assert (spec.leave_out, spec.reference) == (("unknown",), "60 to 69")


def test_only_some_patients(analysed):
    analysed.upload(csv(STUDY.assign(sex=["F", "M"] * 100))).set("Only patients where", ["sex"])
    assert not analysed.answer and "choose the values of “sex”" in analysed.text
    assert shows(analysed.set("“sex” is", ["F"]), STUDY[::2])
    assert f"(n={STUDY['improved'][::2].sum()}," in analysed.widget("**1").label


def test_a_refused_file_and_a_change_of_page_keep_the_table_and_choices(analysed):
    assert "is empty" in analysed.upload(b"\n", "empty.csv").errors
    assert shows(analysed, STUDY)
    assert shows(analysed.go("home").go("analyse"), STUDY)
    assert not analysed.click("Close file").answer


@pytest.mark.parametrize(("typed", "message"), [("83", "enter 0.83"), ("high", "not a number")])
def test_a_bad_reliability_is_a_message_and_hides_no_field(analysed, typed, message):
    assert message in analysed.set("Score reliability", typed).errors
    assert analysed.widget("Seed")
    assert shows(analysed.set("Score reliability", "0,83"), STUDY, score_reliability=0.83)


@pytest.mark.parametrize(("cell", "button"), [(999, "Treat as missing"), ("unknown", "Treat this text as missing")])
def test_one_click_settles_a_code(analysed, cell, button):
    coded = STUDY.astype(object)
    coded.loc[:9, "follow_up"] = cell
    analysed.upload(csv(coded))
    assert not analysed.answer and str(cell) in analysed.text
    assert shows(analysed.click(button), STUDY[10:])
    assert "10 with a missing score" in analysed.text
    assert not analysed.click("Undo").answer


def test_one_click_settles_a_thousands_mark(analysed):
    large = STUDY.assign(baseline=STUDY["baseline"] + 960, follow_up=STUDY["follow_up"] + 960)
    analysed.upload(large.map("{:,}".format).to_csv(index=False, sep=";").encode())
    assert not analysed.click("It is the same study").answer
    assert shows(analysed.click("Decimal point"), large)
    assert not analysed.click("Undo").answer


def test_value_labels_are_shown_and_a_code_starts_left_out(page, tmp_path):
    coded = STUDY.assign(improved=[9, *(2 - STUDY["improved"][1:])])
    pyreadstat.write_sav(coded, tmp_path / "a.sav", variable_value_labels={"improved": {1: "Better", 2: "Same"}})
    page.upload((tmp_path / "a.sav").read_bytes(), "a.sav").set("Which way is better", True)
    assert shows(page.tick("1 Better"), STUDY[1:])
    assert "n=1, missing" in page.widget("**9").label


def test_the_users_names_reach_the_sentences(analysed):
    analysed.set("Name of the instrument", "Walking test").set("Unit", "metres")
    analysed.set("Name for the answer “1”", "much better")
    assert "metres" in analysed.answer and "much better" in analysed.text
    assert list(analysed.files("Word report")) == ["walking-test-mic-report.docx"]


def test_a_lead_method_lapses_with_its_input(analysed):
    analysed.set("Anchor reliability", "0.7").set("Primary method", "reliability_adjusted")
    assert shows(analysed, STUDY, anchor_reliability=0.7, lead="reliability_adjusted")
    assert shows(analysed.set("Anchor reliability", ""), STUDY)


def test_items_get_the_item_level_analysis_and_a_typed_reliability_outlasts_its_failure(page, items):
    page.upload(csv(items)).set("Which way is better", True).set("Item-level draws", 0)
    assert "latent" in estimates(page)
    assert "SRMR is 0.017" in page.tab("result tab", "Appendix").text

    page.upload(csv(items.assign(**{name: 4 - items[name] for name in (FIRST[0], SECOND[0])})))
    page.click("It is the same study").set("Anchor reliability", "0.6")
    assert "latent" not in (found := estimates(page)) and "reliability_adjusted" in found
    assert "latent" in estimates(page.set("Reverse-keyed items", [FIRST[0]]))


def test_items_pair_by_name_and_can_be_paired_by_hand(page, items):
    page.upload(csv(items)).set("Item-level analysis", False).set("Which way is better", True)
    assert chosen(page.set("Follow-up items", SECOND[::-1])).follow_up == tuple(SECOND)
    page.tab(page.app.session_state["upload study"].draft.key("pairs"), True)
    page.widget(markdown(f"“{FIRST[0]}” goes with")).set_value(SECOND[1])
    page.tab(page.app.session_state["upload study"].draft.key("pairs"), True)
    assert chosen(page).follow_up == (SECOND[1], SECOND[0], *SECOND[2:])


def test_answers_in_words_get_their_points_once(page, items):
    words = dict(enumerate(["Never", "Rarely", "Sometimes", "Often", "Always"]))
    worded = items.assign(**{name: items[name].map(words) for name in FIRST + SECOND})
    page.upload(csv(worded)).set("Which way is better", True)
    for points, word in words.items():
        assert not page.answer
        page.set(word, str(points))
    result = mc.run(chosen(page).replace(points=None, item_level=False), items)
    assert estimates(page)["adjusted"] == result.estimates["adjusted"].estimate


def test_separation_leaves_every_view_working(page):
    page.upload(csv(pd.DataFrame({"change": range(8), "improved": [0] * 4 + [1] * 4})))
    page.set("The change score is", False).set("Which way is better", True)
    assert all(view.answer and not view.errors for view in every_tab(page))
    assert estimates(page)["roc"] == 3.5


def test_an_unexpected_error_shows_and_logs_no_data(page, monkeypatch, caplog):
    def fail(spec, table, *_):
        raise KeyError(table.frame.to_csv())

    monkeypatch.setattr(running, "run", fail)
    with caplog.at_level(logging.ERROR):
        page.widget(examples.BACK_PAIN.title).click().run()
    assert page.errors == faults.UNEXPECTED
    assert "KeyError" in caplog.text and "Much improved" not in caplog.text


def test_the_users_text_goes_into_code_spans():
    assert markdown("In “![a](b)”, “x `y`” and “Much better”") == "In “` ![a](b) `”, “`` x `y` ``” and “Much better”"


def test_a_total_among_the_items_is_taken_out_in_one_click(page, items):
    totals = {"all_baseline": items[FIRST].sum(axis=1), "all_follow_up": items[SECOND].sum(axis=1)}
    page.upload(csv(items.assign(**totals))).set("The file holds", "items").set("Item-level analysis", False)
    page.set("Baseline items", [*FIRST, "all_baseline"]).set("Follow-up items", [*SECOND, "all_follow_up"])
    assert not page.set("Which way is better", True).answer
    assert chosen(page.click("Take it out")).columns == FIRST + SECOND


def test_the_threshold_goes_on_to_count_responders(analysed):
    mic = mc.estimate_mic(STUDY, **SIMULATED).headline.estimate
    assert f"a rise of {int(mic) + 1} points or more" in analysed.click("Count responders").text


@pytest.mark.parametrize(
    ("rest", "second"),
    [("2.8 (2.1 to 3.5) after", "2.8"), ("2 to 3 after", "2 to 3"), ("anywhere from 1.6 to 8.2 after", "1.6 to 8.2")],
)
def test_the_first_sentence_stresses_both_estimates_and_no_limit(rest, second, monkeypatch):
    shown = []
    monkeypatch.setattr(show.st, "header", lambda text, **_: shown.append(text))
    show.answer(f"It is a rise of 8.0 points (95% CI 7.8 to 8.2) by the adjusted method, or {rest} allowing for error.")
    assert re.findall(r"background\[(.*?)\]", shown[0]) == ["8.0 points", second]


def test_each_term_is_explained_once_beside_its_first_use(visit):
    page = visit("analyse").click("Back pain example")
    texts = [*page.app.header, *page.app.markdown, *page.app.caption]
    for term, first_use in ((glossary.ANCHOR, "The minimal"), (glossary.MODEL_BASED_MIC, "The model-based")):
        (explained,) = [text.value for text in texts if term.definition in text.proto.help]
        assert explained.startswith(first_use)
