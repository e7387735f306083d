"""The manuscript of a whole paper."""

import re

import pytest

import mic_core as mc
from mic_core import examples
from mic_core.reports.blocks import APPENDIX, Chart, TableBlock, Text
from mic_core.reports.text import report_of

SPECS = [spec.replace(n_resamples=200) for spec in examples.PAPER.several]
TABLE = mc.read_table(examples.PAPER.data)
STATE = mc.StudySpec(
    score="pain_3m", anchor="success_3m", changed=["Yes"], unchanged=["No"], higher_is_better=False, n_resamples=200
)
PAPERS = {
    "the example": SPECS,
    "no model": [spec.replace(model_based=False) for spec in SPECS],
    "no MIC": SPECS[8:],
    "a state too": [SPECS[0], SPECS[4], STATE],
    "many conclusions": [SPECS[0].replace(label=f"Copy {number}") for number in range(8)],
}


def main_text(specs):
    sections = report_of(mc.run(specs, TABLE)).document()
    return [block for section in sections if section.title not in (APPENDIX, "References") for block in section.blocks]


def prose(blocks):
    return " ".join(block.text for block in blocks if isinstance(block, Text))


@pytest.mark.parametrize("name", PAPERS)
def test_the_main_text_is_short_names_what_it_holds_and_says_nothing_twice(name):
    blocks = main_text(PAPERS[name])
    for kind, word, most in ((TableBlock, "Table", 4), (Chart, "Figure", 2)):
        count = sum(isinstance(block, kind) for block in blocks)
        assert count <= most
        assert set(re.findall(rf"{word} (\d)", prose(blocks))) == {str(number + 1) for number in range(count)}
    sentences = re.split(r"(?<=\.) ", prose(blocks))
    assert [sentence for sentence in sentences if sentences.count(sentence) > 1] == []


def test_without_the_model_there_is_no_word_of_it():
    blocks = main_text(PAPERS["no model"])
    tables = " ".join(block.caption + block.shown.to_string() for block in blocks if isinstance(block, TableBlock))
    assert "model" not in f"{prose(blocks)} {tables}".lower()


def test_a_combined_value_stands_with_its_lowest_and_highest():
    results = mc.run(SPECS[4:8], TABLE)
    abstract = report_of(results).document()[0].blocks[0].text
    for method in ("adjusted", "model_based"):
        values = [result.estimates[method].estimate for result in results]
        assert f"{min(values):.1f} to {max(values):.1f})" in abstract


def test_every_score_has_a_column_of_all_the_estimates():
    (table,) = (block.shown for block in main_text(SPECS) if getattr(block, "sheet", "") == "Side by side")
    assert list(table) == ["Method", "“Pain”", "“Function”", "“Sleep” (no MIC)"]
    rows = TABLE.dropna(subset=["pain_3m", "change_3m"])
    assert table.set_index("Method").at["0.5 SD at baseline", "“Pain”"] == f"{rows['pain_baseline'].std() / 2:.1f}"
