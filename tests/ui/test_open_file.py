"""The states of an upload, and which work goes with which file."""

import pytest

import mic_core as mc
from mic_core import examples
from mic_core.ui.files.opened import Upload
from tests.support import SIMULATED, workbook
from tests.ui.analysing import STUDY, chosen, csv, shows

SPEC = mc.StudySpec(**SIMULATED)
OTHER = STUDY.set_axis(["a", "b", "c"], axis=1)


def read(upload):
    upload.read_pending()
    return upload.work


def opened(upload, data):
    upload.receive("study.csv", data, {})
    return read(upload)


def sheet(upload, name):
    upload.read_again(upload.source or upload.pending, {"sheet": name})
    return read(upload)


def book(**tables):
    return workbook(**{name: [list(table), *table.to_numpy().tolist()] for name, table in tables.items()})


@pytest.fixture
def upload():
    return Upload("study")


def test_a_work_lasts_through_a_corrected_file_a_closed_file_and_an_example(upload):
    work = opened(upload, csv(STUDY))
    assert opened(upload, csv(STUDY[1:])) is work
    upload.open_example(examples.BACK_PAIN)
    assert read(upload).loaded.specs == (examples.BACK_PAIN.spec,)
    upload.go_back()
    assert read(upload) is work and len(upload.table.frame) == len(STUDY) - 1
    upload.close()
    assert upload.table is None and opened(upload, csv(STUDY)) is work


def test_only_a_sheet_with_other_columns_starts_a_new_work(upload):
    opened(upload, book(Hips=STUDY, Knees=STUDY[::-1][:50], Other=OTHER))
    work = sheet(upload, "Hips")
    work.paper = "the paper"
    assert sheet(upload, "Knees") is work
    assert (sheet(upload, "Other").paper, upload.work.earlier_paper) == (None, "the paper")
    assert opened(upload, examples.BACK_PAIN.data).earlier_paper is None


def test_loading_makes_a_new_work_and_undo_brings_back_the_old_one_with_its_sheet(upload):
    opened(upload, book(Hips=STUDY, Other=OTHER))
    before = sheet(upload, "Other")
    before.paper = "the paper"
    upload.load([SPEC.replace(reading={"sheet": "Hips"})], {"scores": []})
    after = read(upload)
    assert (after.paper, after.loaded.parts, upload.table.sheet) == (None, {"scores": []}, "Hips")
    upload.undo_loading()
    assert read(upload) is before and upload.table.sheet == "Other"


def test_choices_for_other_columns_leave_the_work_and_its_reading_alone(upload):
    opened(upload, csv(OTHER))
    upload.read_again(upload.source, {"last_row": 51})
    work = read(upload)
    upload.load([SPEC])
    assert read(upload) is work and len(upload.table.frame) == 50
    assert opened(upload, csv(OTHER)) is work and len(upload.table.frame) == 50
    assert opened(upload, csv(STUDY)).loaded.specs == (SPEC,) and upload.waiting is None


def test_choices_that_are_loaded_on_an_example_reach_the_file_behind_it(upload):
    opened(upload, csv(STUDY))
    upload.open_example(examples.BACK_PAIN)
    example = read(upload)
    upload.load([SPEC])
    assert read(upload) is example
    upload.go_back()
    assert read(upload).loaded.specs == (SPEC,)


def test_loaded_choices_can_be_used_on_a_file_with_a_renamed_column(visit):
    page = visit("analyse").load(mc.save_specs([SPEC.replace(score_reliability=0.8)]))
    page.upload(csv(STUDY.rename(columns={"improved": "rating"})))
    assert "wait for their own file" in page.text and "It lacks “improved”" in page.text
    page.click("Use them for this file").set("Anchor", "rating")
    assert shows(page, STUDY, score_reliability=0.8) and "wait for" not in page.text


def test_waiting_choices_can_be_forgotten(visit):
    page = visit("analyse").upload(csv(OTHER)).load(mc.save_specs([SPEC])).click("Forget them")
    assert not page.upload(csv(STUDY)).answer and "loaded" not in page.text


@pytest.mark.parametrize("is_own", [True, False])
def test_back_to_my_study_passes_over_the_simulated_sample(visit, is_own):
    page = visit("analyse").upload(csv(STUDY)).set("Which way is better", True)
    if not is_own:
        page.click("Back pain example")
    spec = chosen(page.set("Score reliability", "0.77"))
    page.click("What if").go("simulate").click("Send to Analyse a study")
    assert chosen(page.go("analyse")) != spec
    assert chosen(page.go("simulate").click("Back to my study")) == spec
