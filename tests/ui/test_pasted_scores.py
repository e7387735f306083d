"""A block that is pasted into the clinic's table goes by its names and headings, and changes no other cell."""

import random

import pytest

from mic_core.errors import InputError
from mic_core.ui.battery.pasting import ShownTable, with_paste
from mic_core.ui.battery.sheet import Sheet, as_row
from mic_core.ui.forms.editor import Paste

COLUMNS = ["test", "baseline", "retest 1", "better", "mean_1", "sd_1", "reliability"]
HEADINGS = dict(zip(COLUMNS, ["Test", "Baseline", "Retest", "Better", "Mean", "SD", "r"], strict=True))
TESTS = [
    dict(zip(COLUMNS, cells, strict=True))
    for cells in (
        ("Recall", "50", "49", "higher", "48", "10", "0.7"),
        ("Trails B", "60", "61", "lower", "65", "20", "0.8"),
        ("RT SD", "90", "92", "lower", "95", "30", "0.6"),
    )
]
NAMES = [test["test"] for test in TESTS]
SHEET = Sheet([as_row(test) for test in TESTS])
EXAMPLE = Sheet([as_row(test, synthetic=True) for test in TESTS])
TYPED = ShownTable(COLUMNS)
FROM_CONTROLS = ShownTable(COLUMNS[:3], NAMES)


def paste(text, row=0, column="test", sheet=SHEET, grid=TYPED):
    return with_paste(sheet, Paste(text, row, column), grid)


def cells(sheet, column):
    return [row[column] for row in sheet.rows]


@pytest.mark.parametrize("seed", range(30))
def test_only_the_named_cells_change_wherever_the_block_is_pasted(seed):
    rng = random.Random(seed)
    names = rng.sample(NAMES, rng.randint(1, 3))
    columns = ["test", *rng.sample(COLUMNS[1:], rng.randint(1, 6))]
    rng.shuffle(columns)
    block = {name: {column: rng.choice(["", "1", "0,5", "77"]) for column in columns} for name in names}
    lines = [[HEADINGS[column] for column in columns]]
    for name in names:
        del block[name]["test"]
        lines.append([block[name].get(column, rng.choice([name, name.upper()])) for column in columns])
    text = "\r\n".join(map("\t".join, lines))
    sheet, note = paste(text, rng.randrange(3), rng.choice(COLUMNS))
    assert sheet.rows == [as_row(test | block.get(test["test"], {})) for test in TESTS]
    assert note.role == "note"


@pytest.mark.parametrize("grid", [TYPED, FROM_CONTROLS])
@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("RT SD\t90\t200\nrecall\t50\t20\n", "test"),
        ("RT SD\t90\t200\nrecall\t50\t20\n", "baseline"),
        ("RT SD\t200\nrecall\t20\n", "retest 1"),
        ("\tPost\nRT SD\t200\nrecall\t20\n", "test"),
        ("Name\tDomain\tFollow-up\nAda\tRT SD\t200\nAda\trecall\t20\n", "test"),
        ("Retest\n20\n61\n200\n", "test"),
        ("20\n61\n200\n", "retest 1"),
    ],
)
def test_a_decline_lands_on_its_own_test(text, column, grid):
    sheet, _ = paste(text, 0, column, grid=grid)
    assert sheet.rows == [
        as_row(test | {"retest 1": score}) for test, score in zip(TESTS, ["20", "61", "200"], strict=True)
    ]


def test_a_test_or_column_that_the_table_lacks_is_named():
    text = "Test\tRetest\tForm\nTrails A\t30\tB\nRecall\t20\tB"
    sheet, note = paste(text)
    assert cells(sheet, "test") == [*NAMES, "Trails A"] and cells(sheet, "retest 1") == ["20", "61", "92", "30"]
    assert note.role == "warning" and "Trails A" in note.text and "Form" in note.text
    sheet, note = paste(text, grid=FROM_CONTROLS)
    assert cells(sheet, "retest 1") == ["20", "61", "92"] and "Trails A" in note.text


def test_a_column_headed_test_holds_the_names_whatever_another_holds():
    sheet, _ = paste("Domain\tTest\tRetest\nRecall\tWord list\t20")
    assert cells(sheet, "retest 1") == ["49", "61", "92", "20"]


def test_a_sorted_table_takes_rows_only_by_name():
    assert cells(paste("Test\tRetest\nRT SD\t1", row=None)[0], "retest 1") == ["49", "61", "1"]
    with pytest.raises(InputError, match="sorted"):
        paste("Retest\n1", row=None)


def test_a_baseline_is_not_kept_out_of_sight():
    sheet, note = paste("Test\tBaseline\tScore\nRecall\t1\t20", grid=ShownTable(["test", "retest 1", "better"]))
    assert (sheet.rows[0]["baseline"], sheet.rows[0]["retest 1"]) == ("50", "20") and "Baseline" in note.text


def test_punctuation_tells_tests_apart_where_it_must():
    sheet = Sheet([as_row({"test": "Hits +"}), as_row({"test": "Hits -"})])
    assert cells(paste("Hits -\t1\nHits +\t2", sheet=sheet)[0], "baseline") == ["2", "1"]


def test_rows_fill_an_empty_table_from_the_top():
    sheet, note = paste("A\t1\t2\nB\t3\t4", sheet=Sheet([as_row({})] * 5))
    assert cells(sheet, "test") == ["A", "B"] and note.role == "note"


def test_of_several_retests_the_user_chooses_one():
    two, grid = Sheet(SHEET.rows, retests=2), ShownTable([*COLUMNS[:3], "retest 2"])
    with pytest.raises(InputError, match="several retests"):
        paste("Test\tRetest\nRecall\t20", sheet=two, grid=grid)
    row = paste("Test\tRetest\nRecall\t20", column="retest 2", sheet=two, grid=grid)[0].rows[0]
    assert (row["retest 1"], row["retest 2"]) == ("49", "20")
    assert paste("Test\tRetest 3\nRecall\t20")[0].retests == 3


def test_the_example_keeps_its_norms_for_scores_and_gives_way_to_another_battery():
    sheet, _ = paste("Test\tBaseline\tRetest\nRecall\t50\t20", sheet=EXAMPLE)
    assert cells(sheet, "sd_1") == ["10", "20", "30"]
    assert Sheet(sheet.rows[:1]).from_example(["baseline", "retest 1"]) == []
    sheet, _ = paste("Test\tSD\nRecall\t7\nFluency\t5", sheet=EXAMPLE)
    assert sheet.rows == [as_row({"test": "Recall", "sd_1": "7"}), as_row({"test": "Fluency", "sd_1": "5"})]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Recall\t1\nRecall\t2", "more than once"),
        ("Recall\t1\n\t2", "no test's name"),
        ("Recall\tTrails B\n1\t2", "a column for each test"),
        ("Test\tPre\tBaseline\nRecall\t1\t2", "mean the same"),
        ("Test\tRetest", "only headings"),
        ("Retest\n1\n2\n3\n4", "more rows"),
        ("\t\n\t", "empty"),
        ('"Recall\t1\nRT SD\t2', "not a block"),
    ],
)
def test_a_block_whose_place_is_in_doubt_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        paste(text, grid=FROM_CONTROLS)
