import os
import subprocess
import sys

from playwright.sync_api import expect

from tests.browser.driver import open_page
from tests.browser.menu import open_every_page
from tests.support import ROOT


def test_every_page_opens_on_a_tablet_from_the_installed_command_in_an_empty_folder(browser, own_server, tmp_path):
    site, empty = tmp_path / "site", tmp_path / "empty"
    empty.mkdir()
    subprocess.run(
        [sys.executable, "-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT], check=True, capture_output=True
    )
    install = ["install", "--no-deps", "--no-index", "--target", site, *tmp_path.glob("*.whl")]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True, capture_output=True)
    command = next((site / "bin").glob("mic-dashboard*"))

    with own_server([command], empty, os.environ | {"PYTHONPATH": str(site)}) as url:
        page = open_page(browser, url)
        open_every_page(page, width=768)
        # Both come from the packaged configuration.
        expect(page.get_by_role("button", name="Deploy")).to_have_count(0)
        assert f"URL: {url.target}" in (tmp_path / "log").read_text()
    assert list(empty.iterdir()) == []
