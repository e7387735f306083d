"""Start a dashboard on this computer, and use it in Chromium. The benchmarks share this.

These helpers use `wait_for` where they can. Each time that `expect` looks in vain, it describes the whole page.
"""

import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

# The headless shell is the same browser without its window, and starts new tabs sooner.
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
CHROMIUM = next(filter(None, map(shutil.which, _NAMES)), None)
STREAMLIT = (sys.executable, "-m", "streamlit", "run")
ACTIVITY = Path(__file__).with_name("activity.js")
TIME_LIMIT_MS = 60_000
WINDOW = {"width": 1366, "height": 768}
# Without these, each new window draws through an emulated graphics card, and loads pages for its own address bar.
FLAGS = [
    "--disable-background-networking",
    "--disable-gpu",
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup",
]

MENUS = {
    "More downloads": (
        "Workbook",
        "Results as CSV",
        "List of patients",
        "Save choices",
        "Python script",
    ),
    "Next steps": (
        "Keep this result",
        "Add a score",
        "Add a follow-up",
        "Count responders",
        "Plan a larger study",
        "What if",
    ),
    "More for the table": ("Start empty", "Download these norms"),
}
"""The buttons that the tests use, by the menu that holds them."""

_spare_tabs = []

expect.set_options(timeout=TIME_LIMIT_MS)


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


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
        deadline = time.monotonic() + TIME_LIMIT_MS / 1000
        while not _is_listening(port):
            with suppress(subprocess.TimeoutExpired):
                process.wait(timeout=0.1)
            if process.returncode is not None or time.monotonic() > deadline:
                raise RuntimeError(f"The server did not start: {log.read_text()}")
        yield f"http://127.0.0.1:{port}", process
    finally:
        process.kill()
        process.wait()


@contextmanager
def browsing(*more_flags):
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=[*FLAGS, *more_flags])
        yield browser
        browser.close()


def new_tab(browser):
    """In a window of its own, which has never loaded anything."""
    context = browser.new_context(viewport=WINDOW)
    context.set_default_timeout(TIME_LIMIT_MS)
    context.add_init_script(path=ACTIVITY)
    return context.new_page()


@contextmanager
def lending(tab):
    """The next visitor gets this tab, where the scripts are already compiled. It keeps nothing else of the visit."""
    _spare_tabs.append(tab)
    yield
    _spare_tabs.clear()
    if tab.is_closed():
        return
    if tab.url.startswith("http"):
        tab.evaluate("localStorage.clear(); sessionStorage.clear()")
    tab.goto("about:blank")
    tab.mouse.up()
    tab.mouse.move(0, 0)
    tab.set_viewport_size(WINDOW)
    tab.emulate_media(color_scheme="light")
    tab.context.clear_cookies()
    tab.context.clear_permissions()
    tools = tab.context.new_cdp_session(tab)
    tools.send("Page.resetNavigationHistory")
    tools.detach()


def open_page(browser, url, requests=None, window=None):
    """A new visitor. A request to any other address is noted in `requests`, and stopped before it leaves."""
    page = _spare_tabs.pop() if _spare_tabs and requests is None else new_tab(browser)
    if requests is not None:
        home = "/".join(url.split("/")[:3]) + "/"
        page.context.route(
            re.compile(f"^(?!{re.escape(home)})"),
            lambda route: (requests.append(route.request.url), route.abort()),
        )
    if window:
        page.set_viewport_size(window)
    return visit(page, url)


def visit(page, url):
    page.goto(url)
    page.locator("h1").wait_for()
    settle(page)
    return page


def settle(page):
    """Wait until the page has sent every edit, the server has answered, and the answer is drawn."""
    page.evaluate("limit => untilAtRest(limit)", TIME_LIMIT_MS)


def answer(page):
    return page.locator("h2").first


def see(page, text):
    """Fails unless this text comes to be shown, in one place."""
    page.get_by_text(text).wait_for()


def see_address(page, address):
    """Fails unless the address bar comes to hold this address, or one in which this pattern is found."""
    page.wait_for_url(address if isinstance(address, re.Pattern) else lambda url: url == address)


def press_button(page, name):
    """Through its menu, if it has one. This waits for nothing, so an edit may still be on its way."""
    button = page.get_by_role("button", name=name).first
    for menu, names in MENUS.items():
        if name in names and not button.is_visible():
            page.get_by_role("button", name=menu).first.click()
    button.click()


def click(page, name):
    press_button(page, name)
    settle(page)


def choose(page, option, group):
    page.get_by_role("radiogroup", name=group).get_by_text(option, exact=True).click()
    settle(page)


def tick(page, answer):
    """An anchor answer, by the start of its name."""
    page.get_by_test_id("stCheckbox").filter(has_text=re.compile(rf"^\s*{re.escape(answer)}")).locator("label").click()
    settle(page)


def pick(page, label, option):
    box = page.get_by_role("combobox", name=label).first
    # A list closes when the page scrolls, so the scrolling has to end first.
    box.evaluate("box => box.scrollIntoView({block: 'nearest'})")
    settle(page)
    box.click()
    box.fill(option)
    page.get_by_role("option", name=option, exact=True).click()
    box.blur()
    settle(page)


def load_choices(page, data):
    page.get_by_role("button", name="Load choices").first.click()
    file = {"name": "choices.json", "mimeType": "application/json", "buffer": data}
    page.get_by_test_id("stPopoverBody").locator("input[type=file]").set_input_files(file)
    see(page, "Your choices are loaded")
    settle(page)


def type_in_cell(page, text):
    """Into the table's selected cell, which is left open, as by someone who reaches for the mouse next."""
    page.keyboard.type(text)
    expect(page.locator("#portal textarea")).to_have_value(text)


def upload(page, name, data):
    page.locator("input[type=file]").first.set_input_files({"name": name, "mimeType": "text/csv", "buffer": data})


def download(page, button, kind=""):
    """Click a button without finishing any edit first, and save the file that its dialog offers."""
    press_button(page, button)
    save = page.get_by_role("dialog").get_by_role("button", name=f"Save the .{kind}").first
    save.wait_for()
    settle(page)
    with page.expect_download() as started:
        save.click()
    expect(page.get_by_role("dialog")).to_have_count(0)
    settle(page)
    return started.value.path().read_bytes()
