"""The built zip, and a clone with Windows' line ends, under Wine. The usual tests leave this file out.

python3 run.py test -n 0 tests/windows/check_under_wine.py
"""

import socket
import subprocess
import sys
import time
import zipfile
from contextlib import ExitStack, suppress

import pytest
from playwright.sync_api import expect

import mic_core as mc
from scripts.windows.build import ARCHIVE, PYTHON_VERSION, START_FILE, WINDOWS_WHEELS
from scripts.windows.start import HOST, USUAL_PORT
from tests.browser.analysing import analysed
from tests.browser.driver import answer, browsing, choose, download, open_page, upload
from tests.browser.menu import open_every_page
from tests.support import ROOT, SIMULATED, word_text
from tests.ui.analysing import STUDY, csv
from tests.windows.wine import new_windows


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    with new_windows(tmp_path_factory.mktemp("wine")) as windows:
        yield windows


@pytest.fixture(scope="module")
def unpacked(wine):
    assert ARCHIVE.exists(), "Build the zip first: python3 -m scripts.windows.build"
    folder = wine.drive / "José Müller" / "R&D (knees)" / ARCHIVE.stem
    with zipfile.ZipFile(ARCHIVE) as archive:
        archive.extractall(folder)
    return folder


def double_click(wine, folder):
    """The process, and the address that it opens in the browser."""
    before = len(wine.opened_addresses())
    # The settings of another Python on the computer must not matter.
    process = wine.start("cmd", "/c", START_FILE, folder=folder, PYTHONHOME=r"C:\another", PYTHONPATH=r"C:\another")
    deadline = time.monotonic() + 300
    while len(wine.opened_addresses()) == before:
        if process.poll() not in (None, 0) or time.monotonic() > deadline:
            wine.end_programs()
            pytest.fail(f"No browser was opened: {process.stdout.read()}")
        time.sleep(0.2)
    return process, wine.opened_addresses()[-1]


@pytest.fixture(scope="module")
def address(wine, unpacked):
    """Of a dashboard that found its usual port busy."""
    with ExitStack() as stack:
        with suppress(OSError):
            stack.enter_context(socket.create_server((HOST, USUAL_PORT)))
        _, opened = double_click(wine, unpacked)
    return opened


@pytest.fixture(scope="module")
def browser():
    with browsing() as chromium:
        yield chromium


def test_the_zip_takes_another_port_if_its_own_is_busy(address):
    assert address.startswith(f"http://{HOST}:") and not address.endswith(f":{USUAL_PORT}")


def test_the_zip_takes_an_upload_to_its_word_report_and_its_script(wine, unpacked, address, browser):
    mic = mc.estimate_mic(STUDY, **SIMULATED, n_resamples=0).estimates["adjusted"].estimate
    page = analysed(browser, address, csv(STUDY))
    expect(answer(page)).to_contain_text(f"a rise of {mic:.1f}")
    assert f"a rise of {mic:.1f}" in word_text(download(page, "Word report"))

    data = wine.drive / "Données"
    data.mkdir()
    (data / "study.csv").write_bytes(csv(STUDY))
    (data / "mic_analysis.py").write_bytes(download(page, "Python script"))
    status, printed = wine.run(unpacked / "python" / "python.exe", "mic_analysis.py", folder=data)
    assert status == 0 and f"a rise of {mic:.1f}" in printed, printed


def test_the_zip_reads_a_workbook_and_opens_every_page_without_asking_another_host(address, browser, tmp_path):
    mic = mc.estimate_mic(STUDY, **SIMULATED, n_resamples=0).estimates["adjusted"].estimate
    STUDY.to_excel(tmp_path / "study.xlsx", index=False)
    requests = []
    page = open_page(browser, f"{address}/analyse", requests)
    upload(page, "Étude.xlsx", (tmp_path / "study.xlsx").read_bytes())
    choose(page, "Higher is better", "Which way is better?")
    expect(answer(page)).to_contain_text(f"a rise of {mic:.1f}")
    open_every_page(page, 1366)
    assert requests == []


def test_the_zip_opens_the_same_dashboard_at_a_second_click(wine, unpacked, address):
    process, opened = double_click(wine, unpacked)
    printed, _ = process.communicate(timeout=60)
    assert (opened, process.returncode) == (address, 0) and "already running" in printed


def test_the_zip_starts_again_after_its_window_was_closed(wine, unpacked, address, browser):
    wine.end_programs()
    _, opened = double_click(wine, unpacked)
    expect(open_page(browser, f"{opened}/analyse").locator("h1")).to_contain_text("Analyse a study")
    wine.end_programs()


def test_the_zip_asks_to_be_unpacked_if_only_its_start_file_was(wine):
    folder = wine.drive / "Temp1_zip"
    with zipfile.ZipFile(ARCHIVE) as archive:
        archive.extract(START_FILE, folder)
    status, printed = wine.run("cmd", "/c", START_FILE, folder=folder)
    assert status == 1 and "Extract All" in printed


def download_wheels(lock, folder):
    """pip would read the lock's markers as on Linux, so uv says what Windows needs."""
    needed = subprocess.check_output(["uv", "pip", "compile", "--quiet", "--no-annotate", lock, *WINDOWS_WHEELS])
    folder.mkdir()
    (folder / "needed.txt").write_bytes(needed)
    windows = ["--platform", "win_amd64", "--python-version", PYTHON_VERSION, "--only-binary", ":all:"]
    command = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", *windows, "-r", "needed.txt"]
    subprocess.run(command, cwd=folder, check=True)


def test_a_clone_with_windows_line_ends_passes_the_quick_tests(wine, unpacked):
    """Of the last commit. The zip's Python stands in for an installed one."""
    clone = wine.drive / "José Müller" / "clone"
    subprocess.run(["git", "clone", "--quiet", "--config", "core.autocrlf=true", ROOT, clone], check=True)
    wheels = wine.drive / "wheels"
    download_wheels(clone / "requirements-dev.lock", wheels)
    python = unpacked / "python"
    variables = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": wine.path(wheels), "WINEPATH": wine.path(python)}
    status, printed = wine.run(python / "python.exe", "run.py", "test", "-m", "not slow", folder=clone, **variables)
    print(printed)
    assert status == 0
