"""Start a dashboard on this computer, and use it in Chromium. The benchmarks share this."""

import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager

from playwright.sync_api import expect, sync_playwright

CHROMIUM = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
STREAMLIT = (sys.executable, "-m", "streamlit", "run")

expect.set_options(timeout=60_000)


@contextmanager
def serving(command, folder, log, env=None):
    """Yields the address and the process. What the server prints goes to the file `log`."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with open(log, "wb") as output:
        flags = ["--server.port", str(port), "--server.headless", "true"]
        process = subprocess.Popen([*command, *flags], cwd=folder, stdout=output, stderr=output, env=env)
    try:
        for _ in range(600):
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            if process.poll() is not None:
                raise RuntimeError(f"The server stopped: {log.read_text()}")
            time.sleep(0.1)
        yield f"http://127.0.0.1:{port}", process
    finally:
        process.kill()
        process.wait()


@contextmanager
def browsing():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=["--disable-background-networking"])
        yield browser
        browser.close()


def open_page(browser, url, requests=None):
    """A new visitor. A request to any other address is noted in `requests`, and stopped before it leaves."""
    context = browser.new_context(viewport={"width": 1366, "height": 768})
    context.set_default_timeout(60_000)
    if requests is not None:
        home = "/".join(url.split("/")[:3]) + "/"
        context.route(
            lambda address: not address.startswith(home),
            lambda route: (requests.append(route.request.url), route.abort()),
        )
    page = context.new_page()
    page.goto(url)
    expect(page.locator("h1")).to_be_visible()
    settle(page)
    return page


def settle(page):
    page.wait_for_timeout(300)
    page.wait_for_selector("[data-testid=stApp][data-test-script-state=notRunning]")


def answer(page):
    return page.locator("h3").first


def choose(page, option, group):
    page.get_by_role("radiogroup", name=group).get_by_text(option, exact=True).click()
    settle(page)


def tick(page, answer):
    """An anchor answer, by the start of its name."""
    page.get_by_test_id("stCheckbox").filter(has_text=re.compile(rf"^\s*{re.escape(answer)}")).locator("label").click()
    settle(page)


def pick(page, label, option):
    box = page.get_by_role("combobox", name=label).first
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option, exact=True).click()
    box.blur()
    settle(page)


def load_choices(page, data):
    page.get_by_role("button", name="Load choices").first.click()
    file = {"name": "choices.json", "mimeType": "application/json", "buffer": data}
    page.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(file)
    expect(page.get_by_text("Your choices are loaded")).to_be_visible()
    settle(page)


def upload(page, name, data):
    page.locator("input[type=file]").first.set_input_files({"name": name, "mimeType": "text/csv", "buffer": data})


def download(page, button, kind=""):
    """Click a button without finishing any edit first, and save the file that its dialog offers."""
    page.get_by_role("button", name=button).first.click()
    save = page.get_by_role("dialog").get_by_role("button", name=f"Save the .{kind}").first
    expect(save).to_be_visible()
    settle(page)
    with page.expect_download() as started:
        save.click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    settle(page)
    return started.value.path().read_bytes()
