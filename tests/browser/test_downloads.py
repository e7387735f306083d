"""The download dialog, on a page of its own."""

import os

import pytest
from playwright.sync_api import expect

from mic_core.ui import faults
from tests.browser.driver import STREAMLIT, download, open_page, serving, settle
from tests.support import ROOT

PAGE = """
import time
import pandas as pd
import streamlit as st
from mic_core.errors import InputError
from mic_core.ui import downloads, show

def fail(error):
    raise error

st.title("Downloads")
typed = st.text_input("Typed")
cell = st.data_editor(pd.DataFrame({"cell": ["old"]}), hide_index=True)["cell"][0]
# A slow page, whose run is still under way when the click comes.
time.sleep(float(st.query_params.get("wait", 0)))
show.download("Both", lambda: f"{typed} {cell}", "both.csv", help="Both.")
show.download("Broken", lambda: fail(KeyError(typed)), "broken.csv", help="Broken.")
show.download("Refused", lambda: fail(InputError("It has too many rows.")), "refused.csv", help="Refused.")
downloads.end_run()
"""


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    folder = tmp_path_factory.mktemp("downloads")
    (folder / "page.py").write_text(PAGE)
    command = [*STREAMLIT, str(folder / "page.py")]
    with serving(command, ROOT, folder / "log", os.environ | {"PYTHONPATH": str(ROOT)}) as (url, _):
        yield url, folder / "log"


@pytest.mark.parametrize("wait", [0, 1])
def test_a_field_and_a_cell_arrive_without_enter(browser, served, slow_network, wait):
    page = open_page(browser, f"{slow_network(0, served[0])}/?wait={wait}")
    page.get_by_role("textbox", name="Typed").fill("first")
    assert download(page, "Both") == b"first old"
    for text in ("new", "newer"):
        grid = page.locator(".dvn-scroller")
        place = {"x": 30, "y": 50}
        grid.hover(position=place)
        settle(page)
        grid.dblclick(position=place)
        page.locator("#portal textarea").fill(text)
        assert download(page, "Both") == f"first {text}".encode()


def test_a_failure_is_explained_and_its_message_is_not_logged(browser, served, slow_network):
    page = open_page(browser, slow_network(0, served[0]))
    page.get_by_role("textbox", name="Typed").fill("Secret name")
    for button, words in (("Broken", faults.NO_FILE), ("Refused", "It has too many rows.")):
        page.get_by_role("button", name=button).first.click()
        expect(page.get_by_role("dialog")).to_contain_text(words)
        settle(page)
        page.keyboard.press("Escape")
        expect(page.get_by_role("dialog")).to_have_count(0)
        settle(page)
    assert "KeyError" in (log := served[1].read_text()) and "Secret" not in log
    assert download(page, "Both") == b"Secret name old"
