import os

import pytest

from tests.browser.driver import CHROMIUM, STREAMLIT, browsing, lending, new_tab, serving
from tests.support import ROOT


@pytest.fixture(scope="session")
def chromium():
    if CHROMIUM is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no Chromium on PATH.")
    with browsing() as browser:
        yield browser


@pytest.fixture
def browser(chromium):
    """One tab lasts from test to test. Any other window ends with its test."""
    tab = chromium.contexts[0].pages[0] if chromium.contexts else new_tab(chromium)
    with lending(tab):
        yield chromium
    for context in chromium.contexts:
        if context is not tab.context:
            context.close()


@pytest.fixture(scope="session")
def server(chromium, tmp_path_factory):
    with serving([*STREAMLIT, "app.py"], ROOT, tmp_path_factory.mktemp("server") / "log") as (url, _):
        yield url
