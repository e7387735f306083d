"""Promises about the project as a whole."""

import ast
import dataclasses
import doctest
import inspect
import re
import subprocess
import sys
import tomllib

import pytest

import mic_core as mc
from scripts import make_examples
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


LAYERS = ("", "tables", "specs", "mic", "trial", "simulation", "battery", "examples", "runner", "words", "charts")
LAYERS += ("documents", "ui")


def layer_of(module):
    name = module.partition(".")[2].partition(".")[0]
    return name if name in LAYERS else ""


def test_imports_run_one_way():
    package, wrong = ROOT / "mic_core", []
    assert {path.parent.name for path in package.glob("*/__init__.py")} <= set(LAYERS)
    for path in set(package.rglob("*.py")) - {package / "__init__.py"}:
        own = layer_of(".".join(path.relative_to(ROOT).with_suffix("").parts))
        allowed = set(LAYERS[: LAYERS.index(own) + 1]) - ({"mic", "trial", "simulation"} if own == "battery" else set())
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                for name in (prefix + alias.name for alias in node.names):
                    # The package's own top level gathers everything, so only a submodule may be taken from it.
                    gathered = name == "mic_core" or name.removeprefix("mic_core.") in mc.__all__
                    if name.startswith("mic_core") and (gathered or layer_of(name) not in allowed):
                        wrong.append((path.relative_to(package).as_posix(), name))
    assert wrong == []


@pytest.mark.parametrize("name", sorted(set(mc.__all__) - {"__version__"}))
def test_a_public_name_explains_itself_and_its_example_runs(name):
    public = getattr(mc, name)
    assert public.__doc__ and not public.__doc__.startswith(f"{name}(")
    if inspect.isfunction(public):
        assert "Parameters\n" in public.__doc__ and "Returns\n" in public.__doc__
        arguments = [found.name for found in inspect.signature(public).parameters.values() if found.name != "choices"]
        assert [argument for argument in arguments if argument not in public.__doc__] == []
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    for example in doctest.DocTestFinder().find(public, name):
        assert runner.run(example).failed == 0


@pytest.mark.parametrize("kind", [mc.StudySpec, mc.TrialSpec])
def test_every_saved_field_is_in_the_manual(kind):
    page = (ROOT / "docs" / "saved-choices.md").read_text("utf-8")
    assert [found.name for found in dataclasses.fields(kind) if f"`{found.name}`" not in page] == []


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


def test_the_citation_names_this_version():
    assert f"version: {mc.__version__}\n" in (ROOT / "CITATION.cff").read_text("utf-8")


def test_the_examples_in_the_api_page_run(monkeypatch):
    monkeypatch.chdir(ROOT)
    page, names = (ROOT / "docs" / "api.md").read_text("utf-8"), {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.S)), names)
    assert names["rate"] == pytest.approx(0.40925, abs=1e-5)
    assert [name for name in mc.__all__ if name not in page] == []
