"""Studies unlike the examples go from upload to answer on both pages."""

import pytest

from tests.studies import make_study
from tests.ui.analysing import estimates


def opened(visit, page_name, study):
    page = visit(page_name).upload(study.data)
    if study.is_long:
        page.enter("Baseline visit", ["Baseline"]).set("Follow-up visit", ["Month 3"])
    return page.enter("Which way is better", study.higher_is_better)


@pytest.mark.parametrize("seed", range(42))
def test_a_study_gives_the_independent_result_on_both_pages(visit, seed):
    study = make_study(seed)
    page = opened(visit, "analyse", study)
    for answer in study.improved:
        page.enter(f"**{answer}**", True)
    if "Are these all ratings" in page.run().text:
        page.click("They are all ratings")
    assert f"n = {study.n} of" in page.text
    assert estimates(page)["adjusted"] == pytest.approx(study.adjusted, rel=1e-6)

    page = opened(visit, "responders", study).set("Threshold", f"{study.threshold:g}")
    for arm, (responders, with_result, everyone) in study.responders.items():
        assert f"{responders} of {with_result} in “{arm}”" in page.text
        assert f"{responders} of {everyone}," in page.text
