"""No patient is lost or invented."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import mic_core as mc
from tests.tables.people import CODES, NAMES, SCORES, STUDY, assert_everyone, question, rows_of, sheet_of, text_of

IDS = {"numbers": range(1, 61), "codes": CODES, "names": NAMES, "groups": ["Y", "N", "N"] * 20}


def summary(label, statistic, frame=STUDY, decimals=2):
    return [label, *frame[["pre", "post"]].agg(statistic).round(decimals), None]


@pytest.mark.parametrize("ids", IDS)
@pytest.mark.parametrize(
    "labels",
    [
        {"Mean": "mean", "Standard deviation": "std"},
        {"Keskiarvo": "mean", "Keskihajonta": "std", "Pienin": "min", "Suurin": "max"},
        {"合計": "sum"},
        {None: "mean"},
    ],
)
@pytest.mark.parametrize("write", [text_of, sheet_of])
def test_summaries_are_skipped_in_any_language(ids, labels, write):
    table = mc.read_file(write([*rows_of(STUDY.assign(id=IDS[ids])), *(summary(*row) for row in labels.items())]))
    assert_everyone(table.frame)
    assert table.notes[0].endswith(f"skipped: {len(labels)}.")


def test_a_summary_does_not_change_how_the_numbers_above_it_are_read():
    rows = [*rows_of(STUDY), [str(cell).replace(".", ",") for cell in summary("Mittel", "mean", decimals=3)[:3]] + [""]]
    assert mc.read_table(text_of(rows, ";")).equals(STUDY)


def test_subtotals_and_a_mean_above_the_data():
    header, *people = rows_of(STUDY)
    first, second = summary("Ward 1", "mean", STUDY[:25]), summary("Ward 2", "mean", STUDY[25:])
    assert_everyone(mc.read_table(text_of([header, *people[:25], first, *people[25:], second, summary("All", "mean")])))
    assert_everyone(mc.read_table(text_of([header, summary("Mean", "mean"), *people])))


def test_patients_who_were_added_below_a_summary_stay():
    header, *people = rows_of(STUDY)
    assert_everyone(mc.read_table(text_of([header, *people[:58], summary("Mean", "mean", STUDY[:58]), *people[58:]])))


def test_a_row_of_counts_under_a_column_of_y_and_n():
    rows = [*rows_of(STUDY.assign(id=IDS["groups"])), summary("N", "count"), summary("Mean", "mean")]
    remedies = question("Row 62", mc.read_table, text_of(rows))
    assert_everyone(mc.read_table(text_of(rows), **remedies["It is a summary"]["reading"]))


@pytest.mark.parametrize("ids", [[*CODES[:-1], "Max"], [*NAMES[:-2], "Min", "Total"], ["Y"] * 57 + ["N"] * 3])
def test_people_with_a_summarys_name_stay(ids):
    assert_everyone(mc.read_table(text_of(rows_of(STUDY.assign(id=ids)))))


def test_a_patient_whose_gaps_were_filled_with_the_means_stays():
    assert len(mc.read_table(text_of([*rows_of(STUDY), summary(61, "mean")]))) == 61


@pytest.mark.parametrize(
    "row", [summary("Max", "max"), summary("Mean", "mean", STUDY[:40]), summary("Mean", "mean", decimals=0)]
)
def test_thin_evidence_is_a_question(row):
    data = text_of([*rows_of(STUDY), row])
    remedies = question("Row 62, “M...?”, .* may be a summary", mc.read_table, data)
    assert_everyone(mc.read_table(data, **remedies["It is a summary"]["reading"]))
    assert len(mc.read_table(data, **remedies["It is a person"]["reading"])) == 61
    assert [len(mc.read_table(data, last_row=last)) for last in (61, 62)] == [60, 61]


def test_a_control_group_gives_the_same_norms_with_its_summary_rows():
    frame = mc.read_table(text_of([*rows_of(STUDY), summary("Mean", "mean"), summary("Standard deviation", "std")]))
    np.testing.assert_array_equal(mc.paired_scores(frame, ["pre"], ["post"])[:, :, 0], STUDY[SCORES[:2]])


STATISTICS = {"Mean": np.mean, "SD": np.std, "Total": np.sum, "Min": np.min, "Max": np.max, "Median": np.median}


@settings(max_examples=150)
@given(
    scores=st.integers(2, 5).flatmap(
        lambda width: st.lists(st.lists(st.integers(0, 100), min_size=width, max_size=width), min_size=4, max_size=30)
    ),
    ids=st.sampled_from(list(IDS)),
    statistics=st.lists(st.sampled_from(list(STATISTICS)), unique=True, max_size=4),
    scale=st.sampled_from([1, 10]),
)
def test_every_person_comes_back_or_a_question_is_asked(scores, ids, statistics, scale):
    values = np.array(scores) / scale
    rows = [["who", *(f"test {j}" for j in range(values.shape[1]))]]
    rows += [[who, *row] for who, row in zip(IDS[ids], values, strict=False)]
    rows += [[name, *STATISTICS[name](values, axis=0).round(3)] for name in statistics]
    try:
        frame = mc.read_table(text_of(rows))
    except mc.InputError as error:
        assert error.remedies
        assert statistics or ids in ("names", "groups")
    else:
        np.testing.assert_array_equal(frame.iloc[: len(values), 1:], values)
        assert len(frame) == len(values)


def test_a_summary_in_words_is_a_question():
    data = text_of([*rows_of(STUDY), ["Mean (SD)", "45.1 (14.0)", "53.2 (16.1)", None]])
    assert_everyone(mc.read_table(data, **question("Row 62", mc.read_table, data)["It is a summary"]["reading"]))


@given(
    first=st.sampled_from([["Yes", "No", "No"] * 20, NAMES, [f"2024-03-{day % 28 + 1:02}" for day in range(60)]]),
    dropouts=st.sets(st.integers(1, 58), min_size=1, max_size=12),
    at_the_ends=st.sets(st.sampled_from([0, 59])),
)
def test_dropouts_under_a_first_column_of_text_are_people(first, dropouts, at_the_ends):
    header, *people = rows_of(STUDY.assign(id=first).rename(columns={"id": "at follow-up"}))
    people[30][0] = None
    for row in (dropouts | at_the_ends) - {31}:
        people[row] = [None, people[row][1], None, None]
    assert len(mc.read_table(text_of([header, *people]))) == 60


@pytest.mark.parametrize("ids", IDS)
def test_an_outdated_mean_is_a_question(ids):
    rows = [*rows_of(STUDY.assign(id=IDS[ids])), summary("Keskiarvo", "mean", STUDY[:41])]
    question("Row 62", mc.read_table, text_of(rows))


def test_a_last_patient_with_the_median_scores_is_no_part_of_the_summary():
    study = STUDY.assign(id=NAMES)[:59]
    study.loc[59] = ["Zora", *study[SCORES].median().astype(int)]
    rows = [*rows_of(study), summary("Mean", "mean", study), summary("SD", "std", study)]
    assert list(mc.read_table(text_of(rows))["id"]) == list(study["id"])
