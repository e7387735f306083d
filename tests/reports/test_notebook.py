"""A result in a notebook shows its answer and main table, and gives its main chart."""

import html

import pytest
from plotly.graph_objects import Figure

import mic_core as mc
from mic_core import examples
from mic_core.reports.text import report_of

NORMS = mc.Norms(mean_1=100, sd_1=15, reliability=0.6)
RESULTS = {
    "study": lambda: mc.run(examples.BACK_PAIN.spec, examples.BACK_PAIN.data),
    "trial": lambda: mc.run(examples.TRIAL.spec, examples.TRIAL.data),
    "paper": lambda: mc.adjust_published(9, sd_change=16, correlation=0.36, proportion=0.54, higher_is_better=True),
    "review": lambda: mc.adjust_review(mc.read_table(examples.REVIEW.data), higher_is_better=True),
    "battery": lambda: mc.assess_battery([[[100], [70]]], [mc.Measure("Recall", True, NORMS)]),
}


@pytest.mark.parametrize("kind", RESULTS)
def test_a_result_shows_its_answer_a_table_and_a_chart(kind):
    result = RESULTS[kind]()
    answer = next(block.text for block in report_of(result).sections[0].blocks if block.role == "answer")
    shown = result._repr_html_()
    assert answer in html.unescape(shown) and shown.count("<table") == 1
    assert isinstance(result.figure(), Figure) and result.figure().data


def test_the_users_text_stays_text():
    name = "<img src=x onerror=alert(1)>"
    table = mc.read_table(examples.TRIAL.data).replace("Exercise", name)
    shown = mc.run(examples.TRIAL.spec.replace(instrument=name), table)._repr_html_()
    assert "<img" not in shown and html.escape(name) in shown
