"""The whole text of each kind of report, against its stored sample. docs/design.md says how to renew them."""

from functools import cache

import pytest

import mic_core as mc
from mic_core.mic.methods import METHODS
from mic_core.reports.text import plain_text, report_of
from tests.samples.cases import CASES
from tests.samples.comparing import FOLDER, check_sample, lines_agree
from tests.ui.conftest import visit  # noqa: F401

PAGES = {
    "page_home": ("home", []),
    "page_one_published_mic": ("adjust", []),
    "page_simulator": ("simulate", []),
    "page_base_rates": ("base_rates", []),
    "page_replication": ("replicate", []),
    "page_plan": ("analyse", ["Back pain example", "Plan a larger study"]),
}


@cache
def result_of(name):
    return CASES[name]()


@pytest.mark.parametrize("name", CASES)
def test_a_report(name, renew):
    result = result_of(name)
    report = report_of(result)
    text = plain_text(report.sections[:1] if report.document else report.sections)
    if report.document:
        text = f"ON THE PAGE\n\n{text}\nIN THE WORD REPORT: {report.title}\n\n{plain_text(report.document())}"
    check_sample(name, text, renew=renew)


def text_in_order(element):
    if element.type == "table":
        yield element.value.to_string(index=False)
    elif element.type in ("title", "header", "subheader", "markdown", "caption", "info", "warning", "success", "code"):
        yield element.value
    for child in getattr(element, "children", {}).values():
        yield from text_in_order(child)


@pytest.mark.parametrize("name", PAGES)
def test_a_page_that_has_no_report(visit, name, renew):  # noqa: F811
    page_name, buttons = PAGES[name]
    page = visit(page_name)
    for button in buttons:
        page.click(button)
    check_sample(name, "\n\n".join(text_in_order(page.app.main)), renew=renew)


def test_the_samples_cover_every_leading_method_and_every_doubt():
    studies = [result_of(name) for name in CASES if name.startswith(("study", "doubt"))]
    assert {study.headline_method for study in studies} == {key for key, method in METHODS.items() if method.is_mic}
    assert {study.doubt for study in studies} == {None, *mc.Doubt}


def test_no_sample_is_left_over():
    assert {path.stem for path in FOLDER.glob("*.txt")} == {*CASES, *PAGES}


@pytest.mark.parametrize(
    ("new", "agrees"),
    [
        ("A rise of  7.26 in 41% of 1,200", True),
        ("A rise of 7.28 in 40% of 1,200", False),
        ("A rise of 7.25 in 40% of 1,201", False),
        ("A fall of 7.25 in 40% of 1,200", False),
        ("A rise of −7.25 in 40% of 1,200", False),
    ],
)
def test_only_a_last_digit_may_differ(new, agrees):
    assert lines_agree("A rise of 7.25 in 40% of 1,200", new) == agrees
