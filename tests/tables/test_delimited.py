import csv
import io

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mic_core as mc
from mic_core.patients.numbers import number_column
from mic_core.tables.columns import category_column

CLEAN = "pre,post,rating\n10,12.5,better\n-3,0.435,None\n8,,same\n"


def read(text, encoding="utf-8", **options):
    return mc.read_table(text.encode(encoding), **options)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.rstrip(),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ";").replace(".", ","),
        "Knee study, wave 2\nWard 3, east\n" + CLEAN.replace(",", ";").replace(".", ","),
        "Study,Knee,2024\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("12.5", '"12,5"').replace("0.435", '"0,435"'),
        "Knee study, wave 2\n\n" + CLEAN,
        "Knee study,,\nExported:,2024,\n,,\n" + CLEAN,
        CLEAN.replace("\n", "\n\n,,\n"),
        "".join(f",{line},,\n" for line in CLEAN.splitlines()),
        CLEAN.replace(",", " , ").replace("10", "\u00a010"),
        CLEAN.replace("-3", "\u22123"),
        CLEAN.replace("12.5", "１２．５"),
        CLEAN.replace("10,", '"10",').replace("-3", "-3.0e0"),
        CLEAN + "\nExported by the ward\n",
        CLEAN + "Source: the ward, 2024\n",
        CLEAN + "\nMean,6.4675,\nMin,0.435,\nMax,12.5,\n",
        CLEAN.replace("-3", "pre,post,rating\n-3"),
        CLEAN.replace("rating\n", "rating\nScore before,Score after,How are you?\n"),
        *(CLEAN.replace("8,,", f"8,{gap},") for gap in ("NA", "N/A", "n/a", ".", "#N/A", "#NULL!", "#REF!", " ")),
    ],
)
def test_ordinary_mess_gives_the_clean_table(text):
    expected = pd.DataFrame({"pre": [10, -3, 8], "post": [12.5, 0.435, np.nan], "rating": ["better", "None", "same"]})
    pd.testing.assert_frame_equal(read(text), expected)


@pytest.mark.parametrize(
    ("encoding", "answer"),
    [
        *((name, "très amélioré") for name in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le")),
        ("cp1252", "viel besser als früher, größte Besserung"),
        ("cp1251", "значительно лучше чем раньше"),
        ("cp1250", "dużo lepiej niż wcześniej"),
        ("cp932", "手術の前と比べて、膝の痛みはとても良くなりました"),
    ],
)
def test_encodings(encoding, answer):
    table = read("pre;rating\n" + f"1;{answer}\n" * 5, encoding)
    assert list(table.columns) == ["pre", "rating"]
    assert set(table["rating"]) == {answer}


@pytest.mark.parametrize("rows", [5, 60, 2000])
@pytest.mark.parametrize("separator", [",", ";", "\t"])
@pytest.mark.parametrize(
    ("encoding", "answers"),
    [
        ("cp1252", ["Très amélioré", "Amélioré", "Inchangé", "Dégradé", "Très dégradé"]),
        ("cp1252", ["Très amélioré", "Amélioré", "Inchangé", "Aggravé", "Très aggravé"]),
        ("cp1252", ["Très amélioré", "Légèrement amélioré", "Stable", "Détérioré"]),
        ("cp1252", ["Viel besser", "Unverändert", "Größere Schmerzen"]),
        ("cp1252", ["Mucho mejor", "Mejoría leve", "Sin cambios", "Muchísimo peor"]),
        ("cp1252", ["Don’t know", "Better – a lot", "Worse"]),
        ("cp1250", ["Dużo lepiej", "Trochę lepiej", "Bez zmian", "Trochę gorzej"]),
        ("cp1251", ["Намного лучше", "Лучше", "Без изменений", "Хуже"]),
        ("cp932", ["とても良くなった", "少し良くなった", "変わらない", "悪化"]),
    ],
)
def test_a_few_answers_among_many_numbers_keep_their_letters(encoding, answers, separator, rows):
    ratings = [answers[row % len(answers)] for row in range(rows)]
    study = pd.DataFrame({"id": range(rows), "pre": 41, "post": 48, "rating": ratings})
    text = study.to_csv(index=False, sep=separator, lineterminator="\r\n")
    assert list(read(text, encoding)["rating"]) == ratings


def test_a_stated_encoding_wins():
    assert mc.read_table("a;b\n1;è\n".encode("cp1252"), encoding="cp1250")["b"][0] == "č"


@given(
    numbers=st.lists(st.none() | st.integers(-99_999, 99_999).map(lambda n: n / 100), min_size=2, max_size=15),
    word=st.text('abcé ,;"\n', max_size=8).map(lambda text: f"w{text}w"),
    delimiter=st.sampled_from(",;\t"),
    decimal=st.sampled_from(".,"),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_tables_survive_every_dialect(numbers, word, delimiter, decimal, ending, encoding, quoting):
    text, word = io.StringIO(), word.replace("\n", ending)
    rows = [
        (row, "" if number is None else str(number).replace(".", decimal), word) for row, number in enumerate(numbers)
    ]
    csv.writer(text, delimiter=delimiter, lineterminator=ending, quoting=quoting).writerows(
        [("id", "x", "note"), *rows]
    )
    table = read(text.getvalue(), encoding)
    assert list(table["id"]) == list(range(len(numbers)))
    np.testing.assert_array_equal(table["x"], np.array(numbers, float))
    assert set(table["note"]) == {word}


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["0,435", "1,234"], [0.435, 1.234]),
        (["1,234.5", "2,345"], [1234.5, 2345]),
        (["1.234,5", "2.345"], [1234.5, 2345]),
        (["1 234,5", "1'000"], [1234.5, 1000]),
        (["2,5", "3.5"], [2.5, 3.5]),
    ],
)
def test_a_column_settles_its_own_decimal_mark(cells, expected):
    assert list(read("id;x\n" + "".join(f"1;{cell}\n" for cell in cells))["x"]) == expected


@pytest.mark.parametrize(
    ("text", "decimal", "expected"),
    [
        ("id;x\n1;987\n2;1.234\n", ",", 1234),
        ("id;x\n1;2\n2;1,234\n", ",", 1.234),
        ('id,x\n1,987\n2,"1,234"\n', ".", 1234),
        ("id\tx\n1\t987\n2\t1.234\n", ".", 1.234),
    ],
)
def test_a_number_that_reads_two_ways_is_a_question(text, decimal, expected):
    with pytest.raises(mc.InputError, match=r"“x” holds “1.234” in data row 2.*decimal mark"):
        number_column(read(text), "x")
    assert read(text, decimal=decimal)["x"][1] == expected


def test_semicolons_inside_remarks_do_not_split_a_comma_separated_file():
    assert list(read("id,x,note\n1,2,a; b; c; d\n3,4,e; f; g; h\n")["x"]) == [2, 4]
    assert list(read("id,x,ticked\n" + "1,2,1;2;3;4\n1,2,1;3\n" * 40)["x"]) == [2] * 80


def test_a_nul_character_in_a_remark_leaves_the_scores_as_they_are():
    data = b"id;remark;score\n" + b"".join(b"%d;left knee;%d\n" % (n, 2 * n) for n in range(1, 30))
    table = mc.read_table(data.replace(b" ", b"\0", 1))
    assert list(table["score"]) == list(range(2, 60, 2))


def test_a_space_in_every_row_does_not_split_a_comma_separated_file():
    table = read("First author,MIC\nSmith 2010,8\nJones 2011,9\n")
    assert table.to_dict("list") == {"First author": ["Smith 2010", "Jones 2011"], "MIC": [8, 9]}


def test_spaces_inside_an_age_band_do_not_split_a_comma_separated_file():
    table = read("pre,post,age\n" + "41,48,60 to 69\n" * 5)
    assert table.to_dict("list") == {"pre": [41] * 5, "post": [48] * 5, "age": ["60 to 69"] * 5}


@pytest.mark.parametrize("separator", [";", "\t", "|"])
@pytest.mark.parametrize("title", ["", "Knee study, wave 2\n"])
def test_commas_in_every_row_do_not_make_a_comma_separated_file(title, separator):
    rows = ['"Pain, week 0"~name', *(f'{n},5~"Smith, J."' for n in range(6))]
    table = read(title + "\n".join(rows).replace("~", separator))
    assert table.to_dict("list") == {"Pain, week 0": [0.5, 1.5, 2.5, 3.5, 4.5, 5.5], "name": ["Smith, J."] * 6}


@pytest.mark.parametrize("separator", [";", "\t", "|"])
def test_lists_of_ticked_answers_stay_in_their_cell(separator):
    table = read(("score~ticked\n" + "41~1,2,3,4\n" * 30).replace("~", separator))
    assert table.to_dict("list") == {"score": [41] * 30, "ticked": ["1,2,3,4"] * 30}


def test_three_decimals_are_plain_in_a_comma_separated_file():
    assert list(read("id,x\n1,1.234\n2,2.345\n")["x"]) == [1.234, 2.345]


def test_skipped_rows_are_counted_and_rows_keep_their_numbers():
    table = mc.read_file(("A title\n\n" + CLEAN + "A remark here\n").encode())
    assert list(table.frame.index) == [4, 5, 6]
    assert [note[-2:] for note in table.notes] == ["1."] * 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("0.435", "0,435"), "Row 3 has 4 cells, but the header has 3"),
        (CLEAN.replace("0.435,", ""), "Row 3 has 2 of the header's 3 cells"),
        (CLEAN + "9", "Row 5 has 1 of"),
        (CLEAN.replace("None", '"None'), "Row 3 opens a quotation mark"),
        ("1,2,3\n4,5,6\n", "no column names"),
        ("pre,post\n", "no rows of data"),
    ],
)
def test_broken_files_say_where(text, message):
    with pytest.raises(mc.InputError, match=message):
        read(text)


def test_a_row_of_units_without_an_id_is_wording():
    assert read("id,pre,post\n,0-100,0-100\n1,2,3\n2,4,5\n").to_numpy().tolist() == [[1, 2, 3], [2, 4, 5]]


def test_short_rows_can_be_accepted():
    assert list(read("a,b,c\n1,2,3\n4,5\n", pad_short_rows=True).loc[1].fillna(0)) == [4, 5, 0]


def test_names_may_be_numbers_and_ids_keep_their_zeros():
    table = read("id,0,12,rating\n007,1,2,same\n07,3,4,better\n")
    assert list(table.columns) == ["id", "0", "12", "rating"]
    assert list(table["id"]) == ["007", "07"]


def test_answers_that_differ_in_case_or_spacing_are_one():
    answers = category_column(read("id,a\n1,Much better \n2,much  better\n3,Much better\n4,None\n5,NA\n"), "a")
    assert answers.values == ["Much better", "None"]
    assert list(answers.codes) == [0, 0, 0, 1, -1]
