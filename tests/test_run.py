"""run.py, in a copy of the project that requires no packages, so that nothing is fetched."""

import ast
import os
import shutil
import subprocess
import sys

import pytest

from tests.support import ROOT

pytestmark = pytest.mark.skipif(os.name == "nt", reason="these environments are made of symbolic links")

SCRIPT = "import sys, mic_core; print(mic_core.NAME, open('data.csv').read(), sys.prefix.endswith('.venv'))"
PRINTED = "copy 1,2 True\n"


def python(*arguments, folder, program=sys.executable):
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"} | {"PIP_NO_INDEX": "1"}
    return subprocess.run([program, *arguments], cwd=folder, env=variables, capture_output=True, text=True)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    (folder / "data.csv").write_text("1,2")
    (folder / "mic_analysis.py").write_text(SCRIPT)
    return folder


@pytest.fixture(scope="module")
def project(tmp_path_factory, data):
    folder = tmp_path_factory.mktemp("copy") / "José's dashboard"
    (folder / "mic_core").mkdir(parents=True)
    (folder / "mic_core" / "__init__.py").write_text("NAME = 'copy'")
    (folder / "requirements.lock").touch()
    shutil.copy(ROOT / "run.py", folder)
    assert "Installing" in python(folder / "run.py", "mic_analysis.py", folder=data).stderr
    return folder


def test_a_script_runs_in_the_folder_of_its_data_without_a_second_installation(project, data):
    done = python(project / "run.py", "mic_analysis.py", folder=data)
    assert (done.stdout, done.stderr, done.returncode) == (PRINTED, "", 0)


def test_the_environments_own_python_imports_the_package_anywhere(project, data):
    assert python("mic_analysis.py", folder=data, program=project / ".venv/bin/python").stdout == PRINTED


def test_a_project_that_has_moved_is_still_found(project, data):
    moved = project.rename(project.with_name("moved"))
    try:
        assert python(moved / "run.py", "mic_analysis.py", folder=data).stdout == PRINTED
    finally:
        moved.rename(project)


def test_a_script_that_is_not_there_is_named(project, data):
    done = python(project / "run.py", "other.py", folder=data)
    assert done.returncode == 1 and f"no other.py in {data}" in done.stderr


def test_an_environment_counts_as_broken_once_its_python_is_upgraded(project):
    def packages_folder():
        return python("-c", "import run; print(run.packages_folder())", folder=project).stdout.strip()

    (packages,) = (project / ".venv/lib").iterdir()
    assert packages_folder() == str(packages / "site-packages")
    renamed = packages.rename(packages.with_name("python3.0"))
    try:
        assert packages_folder() == "None"
    finally:
        renamed.rename(packages)


def test_the_environment_is_made_again_when_its_python_has_gone(project, data):
    for link in (project / ".venv/bin").glob("python*"):
        link.unlink()
        link.symlink_to(project / "gone")
    done = python(project / "run.py", "mic_analysis.py", folder=data)
    assert done.stdout == PRINTED and "Installing" in done.stderr


def test_a_changed_lock_is_installed_and_a_package_that_cannot_be_had_is_named(project, data):
    lock = project / "requirements.lock"
    lock.write_text("absent-package==1.0")
    try:
        done = python(project / "run.py", "mic_analysis.py", folder=data)
    finally:
        lock.write_text("")
    assert (done.stdout, done.returncode) == ("", 1)
    assert "no ready-made absent-package==1.0" in done.stderr and "network" not in done.stderr


def test_an_old_python_gets_as_far_as_the_message():
    """Python 3.9 has to parse the file, and cannot evaluate an annotation such as `Path | None`."""
    tree = ast.parse((ROOT / "run.py").read_text("utf-8"), feature_version=(3, 9))
    assert ast.unparse(tree.body[1]) == "from __future__ import annotations"
