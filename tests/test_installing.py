"""The lock files, the line ends of a clone, and what a failed installation says."""

import shutil
import subprocess
from importlib import metadata

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import run
from tests.support import ROOT


def requirements(name):
    lines = (line.strip() for line in (ROOT / name).read_text("utf-8").splitlines())
    return [Requirement(line) for line in lines if line and not line.startswith(("#", "-r"))]


def locked_versions(name, lock):
    pins = [pin for pin in requirements(lock) if pin.name == canonicalize_name(name)]
    return [str(pin.specifier).removeprefix("==") for pin in pins]


@pytest.mark.parametrize("name", ["requirements", "requirements-dev"])
def test_the_lock_meets_every_requirement(name):
    for wanted in requirements(f"{name}.txt"):
        versions = locked_versions(wanted.name, f"{name}.lock")
        assert versions and all(version in wanted.specifier for version in versions), f"Renew the lock for {wanted}."


def test_the_tests_run_on_the_versions_that_users_get():
    tested = {(pin.name, pin.specifier) for pin in requirements("requirements-dev.lock")}
    assert {(pin.name, pin.specifier) for pin in requirements("requirements.lock")} <= tested


@pytest.mark.parametrize("lock", ["requirements.lock", "requirements-dev.lock", "scripts/windows/python.lock"])
def test_a_lock_names_no_server_and_no_folder(lock):
    assert "/" not in (ROOT / lock).read_text("utf-8")


def test_only_the_tested_minor_version_of_streamlit_is_allowed():
    (allowed,) = (wanted.specifier for wanted in requirements("requirements.txt") if wanted.name == "streamlit")
    major, minor = map(int, metadata.version("streamlit").split(".")[:2])
    assert [f"{major}.{minor + step}.0" in allowed for step in (-1, 0, 1)] == [False, True, False]


@pytest.mark.skipif(not (shutil.which("git") and (ROOT / ".git").exists()), reason="this needs Git and a clone")
def test_git_for_windows_changes_no_byte_of_the_data(tmp_path):
    names = [path.relative_to(ROOT).as_posix() for path in (ROOT / "mic_core").rglob("*.csv")]
    names.append("tests/fixtures/norms_version_1.csv")
    checkout = ["git", "-c", "core.autocrlf=true", "checkout-index", f"--prefix={tmp_path.as_posix()}/", *names]
    subprocess.run(checkout, cwd=ROOT, check=True)
    assert len(names) > 3
    assert [name for name in names if b"\r\n" in (tmp_path / name).read_bytes()] == names[-1:]


NOT_FOUND = "ERROR: No matching distribution found for pyarrow==26.0.1\n"
NO_PAGE = "Could not fetch URL http://127.0.0.1/simple/pyarrow/: "
OS_ERROR = "ERROR: Could not install packages due to an OSError: "


@pytest.mark.parametrize(
    ("log", "platform", "version", "words"),
    [
        (NOT_FOUND, "win-arm64", (3, 13), "pyarrow==26.0.1 for Python 3.13 on win-arm64. Install the Python for x64"),
        (NOT_FOUND, "win32", (3, 13), "Install the 64-bit Python"),
        (NOT_FOUND, "win-amd64", (3, 99), "for Python 3.99 on win-amd64. Install Python 3."),
        (NOT_FOUND, "macosx-10.9-x86_64", (3, 12), "may be too old"),
        (f"{NO_PAGE}404 Client Error: Not Found\n{NOT_FOUND}", "win-amd64", (3, 12), "may not offer it"),
        (f"{NO_PAGE}403 Client Error: Forbidden\n{NOT_FOUND}", "win-amd64", (3, 12), "network"),
        (f"{NO_PAGE}connection error: Max retries exceeded\n{NOT_FOUND}", "win-arm64", (3, 12), "network"),
        ("urllib3.exceptions.ReadTimeoutError: Read timed out.", "win-amd64", (3, 12), "network"),
        (f"{OS_ERROR}[Errno 28] No space left on device", "linux-x86_64", (3, 12), "disk is full"),
        (f"{OS_ERROR}[WinError 5] Access is denied", "win-amd64", (3, 12), "in use or protected"),
        ("HINT: this system does not have Windows Long Path support enabled.", "win-amd64", (3, 12), "shorter path"),
        ("ERROR: Something new", "win-amd64", (3, 12), "pip's own message"),
    ],
)
def test_a_failed_installation_names_its_cause(log, platform, version, words):
    cause = run.cause_of_failure(log, platform, version)
    assert words in cause
    assert ("network" in cause) == (words == "network")
