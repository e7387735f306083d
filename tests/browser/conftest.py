import os
import sys

import pytest

from tests.browser.driver import CHROMIUM, browsing, lending, new_tab, serving
from tests.browser.proxy import delayed
from tests.support import ROOT

# It reports each temporary file, and draws small figures, since no test here looks at their pixels.
WATCHED_STREAMLIT = """
import gc, sys

gc.set_threshold(50_000)
from streamlit.web.cli import main
from mic_core.reports.render import figures

figures._DOTS_PER_INCH = 30
sys.addaudithook(lambda event, _: event.startswith("tempfile") and print("TEMPORARY FILE", flush=True))
main()
"""


@pytest.fixture(scope="session")
def chromium():
    if CHROMIUM is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("There is no Chromium on PATH.")
    # A page does not live long enough here to repay the optimising compilers, except in its busiest functions.
    with browsing("--js-flags=--no-turbofan --invocation-count-for-maglev=5000") as browser:
        yield browser


@pytest.fixture(scope="session")
def lasting_tab(chromium):
    return new_tab(chromium)


@pytest.fixture
def browser(chromium, lasting_tab):
    """One tab lasts from test to test. Any window that a test opens ends with it."""
    before = list(chromium.contexts)
    with lending(lasting_tab):
        yield chromium
    for context in chromium.contexts:
        if context not in before:
            context.close()


@pytest.fixture(scope="session")
def server_log(tmp_path_factory):
    """All that the shared server prints, and a line for each temporary file that it makes."""
    return tmp_path_factory.mktemp("server") / "log"


@pytest.fixture(scope="session")
def server(server_log):
    # Collecting garbage as often as usual, and all of it after each run, would take a fifth of this server's time.
    command = [sys.executable, "-c", WATCHED_STREAMLIT, "run", "app.py", "--runner.postScriptGC", "false"]
    with serving(command, ROOT, server_log) as (url, _):
        yield url


@pytest.fixture(scope="session")
def proxy(server):
    """It keeps its address from test to test, so the browser fetches and compiles the page's scripts only once."""
    with delayed(server, 0) as address:
        yield address


@pytest.fixture
def slow_network(proxy, server):
    """Gives an address of the shared server, or of another local one, where a round trip takes so much longer."""

    def address(seconds, target=server):
        proxy.seconds = seconds
        proxy.target = target
        return proxy

    return address
