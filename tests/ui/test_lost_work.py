"""What the browser is told about the work that a session holds. The browser tests have what it then does."""

import json
import tomllib

import pytest

from tests.support import ROOT, simulated
from tests.ui.analysing import csv
from tests.ui.walks import Typist

pytestmark = pytest.mark.usefixtures("visit")


def warns(page):
    components = page.app.get("bidi_component")
    (watch,) = [found.proto for found in components if found.proto.component_name == "mic_work"]
    return json.loads(watch.json)["hasWork"]


def test_looking_around_is_no_work(visit):
    page = visit("home")
    for name in ("analyse", "responders", "adjust", "reliable_change", "base_rates"):
        assert not warns(page.go(name)), name


def test_a_file_is_work_on_every_page_until_it_is_closed(visit):
    page = visit("analyse").upload(csv(simulated(n=50)))
    assert warns(page)
    assert warns(page.go("home"))
    assert not warns(page.go("analyse").click("Close file"))


def test_a_typed_score_is_work():
    page = Typist("reliable_change").type_in({0: {"baseline": "17"}})
    assert warns(page)
    assert warns(page.go("home"))


def test_a_review_is_work_even_while_it_is_put_aside():
    page = Typist("adjust", papers="A whole review")
    assert not warns(page)
    assert warns(page.type_in({0: {"paper": "Smith"}}))
    assert warns(page.click("Clear the table"))


def test_a_matrix_is_work_once_it_differs_from_the_example(visit):
    page = visit("base_rates").set("Correlations", "typed")
    assert not warns(page)
    assert warns(page.set("Matrix", "1\n0.3 1"))
    assert warns(page.go("home").run())


def test_the_manual_says_how_long_work_is_kept():
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text("utf-8"))
    minutes = config["server"]["disconnectedSessionTTL"] // 60
    assert f"kept for {minutes} minutes" in (ROOT / "docs" / "hosting.md").read_text("utf-8")
