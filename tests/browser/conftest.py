import os

import pytest

from tests.browser.driver import CHROMIUM, STREAMLIT, browsing, serving
from tests.support import ROOT


@pytest.fixture(scope="package")
def chromium():
    if CHROMIUM is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no Chromium on PATH.")
    with browsing() as browser:
        yield browser


@pytest.fixture
def browser(chromium):
    yield chromium
    for context in chromium.contexts:
        context.close()


@pytest.fixture(scope="package")
def server(chromium, tmp_path_factory):
    with serving([*STREAMLIT, "app.py"], ROOT, tmp_path_factory.mktemp("server") / "log") as (url, _):
        yield url
