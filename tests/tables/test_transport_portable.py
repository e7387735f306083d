"""SAS transport files and SPSS portable files."""

import datetime

import pandas as pd
import pyreadstat
import pytest

import mic_core as mc
from tests.tables.people import STUDY, assert_everyone, question

AGES = pd.DataFrame({"age": [61.0, 70.0, 55.0], "sex": ["F", "M", "F"]})
LIBRARY_HEADER = 240
versions = pytest.mark.parametrize("version", [5, 8])


def transport(folder, frame, name="SCORES", version=5, **options):
    pyreadstat.write_xport(frame, folder / "a.xpt", table_name=name, file_format_version=version, **options)
    return (folder / "a.xpt").read_bytes()


def two_datasets(folder, version=5):
    return transport(folder, STUDY, "SCORES", version) + transport(folder, AGES, "DM", version)[LIBRARY_HEADER:]


@versions
def test_a_dataset_is_chosen_like_a_sheet(tmp_path, version):
    data = two_datasets(tmp_path, version)
    answers = question("Several datasets hold data. Choose “SCORES” or “DM”", mc.read_table, data)
    assert_everyone(mc.read_table(data, **answers["“SCORES”"]["reading"]))
    second = mc.read_file(data, 1)
    assert (second.sheet, second.sheets) == ("DM", ("SCORES", "DM"))
    assert second.frame.to_dict("list") == AGES.to_dict("list")
    question("no dataset “AE”", mc.read_table, data, "AE")


def test_joined_files_with_one_name_are_both_offered(tmp_path):
    data = transport(tmp_path, STUDY) + transport(tmp_path, AGES, version=8)
    assert list(question("Several datasets", mc.read_table, data)) == ["“SCORES”", "“SCORES (2)”"]
    assert list(mc.read_table(data, "SCORES (2)")["age"]) == [61, 70, 55]


@versions
@pytest.mark.parametrize("rows", range(1, 12))
def test_a_whole_file_is_read_whatever_its_padding(tmp_path, version, rows):
    frame = STUDY[:rows].assign(remark="a few words")
    assert list(mc.read_table(transport(tmp_path, frame, version=version))["post"]) == list(frame["post"])


@versions
@pytest.mark.parametrize("kept", [slice(-1), slice(-32), slice(-80), slice(-500), slice(240), slice(800)])
def test_a_file_that_is_cut_off_is_refused(tmp_path, version, kept):
    with pytest.raises(mc.InputError, match="cut off"):
        mc.read_table(transport(tmp_path, STUDY, version=version)[kept])


def test_version_8_shows_a_cut_between_two_rows(tmp_path):
    """Five rows of 32 bytes fill two records."""
    with pytest.raises(mc.InputError, match="cut off"):
        mc.read_table(transport(tmp_path, STUDY, version=8)[:-160])


@pytest.mark.parametrize("shown_as", ["IS8601DA10.", "E8601DA10.", "B8601DA8.", "date9.", "MONYY7."])
def test_sas_dates(tmp_path, shown_as):
    """SAS counts from the start of 1960, which was a leap year."""
    data = transport(tmp_path, pd.DataFrame({"day": [366.0]}), variable_format={"day": shown_as})
    assert list(mc.read_table(data)["day"]) == [datetime.date(1961, 1, 1)]


@pytest.mark.parametrize("shown_as", ["IS8601DT19.", "E8601DT19.", "E8601DN10.", "E8601DZ20.", "datetime20."])
def test_sas_dates_with_times(tmp_path, shown_as):
    data = transport(tmp_path, pd.DataFrame({"time": [90_000.0]}), variable_format={"time": shown_as})
    assert list(mc.read_table(data)["time"]) == [datetime.datetime(1960, 1, 2, 1)]


def portable(folder, remark):
    pyreadstat.write_por(pd.DataFrame({"X": [1.0, 2.0], "REMARK": ["caf#", "fine"]}), folder / "a.por")
    return (folder / "a.por").read_bytes().replace(b"caf#", remark.encode("cp1252"))


def test_a_portable_file_says_that_no_encoding_brings_back_its_accents(tmp_path):
    data = portable(tmp_path, "café")
    (answer,) = question("save the file from SPSS as sav", mc.read_table, data, encoding="cp1252").values()
    table = mc.read_file(data, **answer["reading"])
    assert list(table.frame["X"]) == [1, 2]
    assert "Letters with accents cannot be read" in table.notes[0]


def test_a_portable_file_without_accents_is_the_same_in_any_encoding(tmp_path):
    table = mc.read_file(portable(tmp_path, "cafe"), encoding="cp1252")
    assert (list(table.frame["REMARK"]), table.notes) == (["cafe", "fine"], ())
