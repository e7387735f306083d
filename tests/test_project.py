"""Promises about the project as a whole."""

import re
import subprocess
import sys
import tomllib

import pytest

import mic_core as mc
from scripts import compare_estimators, make_examples
from tests.support import ROOT


def test_the_statistics_load_no_display_library():
    code = "import sys, mic_core; print({'streamlit', 'plotly', 'matplotlib', 'statsmodels'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "set()"


def test_only_the_ui_package_imports_streamlit():
    sources = (
        path
        for path in (ROOT / "mic_core").rglob("*.py")
        if re.search(r"^\s*\w+ streamlit", path.read_text("utf-8"), re.M)
    )
    assert {path.relative_to(ROOT).parts[1] for path in sources} == {"ui"}


def test_the_configuration_is_private():
    config = tomllib.loads((ROOT / ".streamlit" / "config.toml").read_text())
    assert (config["server"]["address"], config["server"]["allowedHosts"]) == ("127.0.0.1", ["localhost", "127.0.0.1"])
    assert not any(
        [config["browser"]["gatherUsageStats"], config["server"]["showEmailPrompt"], config["client"]["showErrorLinks"]]
    )
    assert (config["client"]["showErrorDetails"], config["client"]["toolbarMode"]) == ("type", "minimal")


def test_the_examples_are_what_their_script_makes():
    for name, frame in make_examples.examples().items():
        made = frame.to_csv(index=False, float_format="%g").splitlines()
        assert (make_examples.FOLDER / name).read_text().splitlines() == made


def test_the_comparison_in_the_docs_is_the_stored_one():
    assert compare_estimators.markdown_tables() in compare_estimators.DOCS.read_text("utf-8")


def test_the_citation_names_this_version():
    assert f"version: {mc.__version__}\n" in (ROOT / "CITATION.cff").read_text("utf-8")


def test_the_examples_in_the_api_page_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    page, names = (ROOT / "docs" / "api.md").read_text("utf-8"), {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.S)), names)
    assert names["rate"] == pytest.approx(0.40925, abs=1e-5)
    assert [name for name in mc.__all__ if name not in page] == []
