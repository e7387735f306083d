"""Promises about the project as a whole."""

import ast
import dataclasses
import doctest
import graphlib
import inspect
import pickle
import re
import subprocess
import sys
import tomllib
import typing
from functools import cache

import pandas as pd
import pytest

import mic_core as mc
from mic_core import examples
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


FEATURES = ("mic", "review", "trial", "simulation", "battery")
LAYERS = ("", "tables", "specs", "patients", *FEATURES, "several", "examples", "runner", "reports", "ui")


@cache
def sources():
    """Each module's syntax tree, by its name."""
    trees = {}
    for path in (ROOT / "mic_core").rglob("*.py"):
        name = ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")
        trees[name] = ast.parse(path.read_text("utf-8"))
    return trees


def imports_of(module):
    """The package's own modules that it imports anywhere, also inside a function or only for type checking."""
    for node in ast.walk(sources()[module]):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name in sources())
        elif isinstance(node, ast.ImportFrom) and node.module in sources():
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in sources() else node.module for name in names)


def layer_of(module):
    name = module.partition(".")[2].partition(".")[0]
    return LAYERS.index(name) if name in LAYERS else 0


def test_imports_run_one_way():
    assert {path.parent.name for path in (ROOT / "mic_core").glob("*/__init__.py")} <= set(LAYERS)
    pairs = [(module, other) for module in set(sources()) - {"mic_core"} for other in imports_of(module)]
    assert [pair for pair in pairs if pair[1] == "mic_core" or layer_of(pair[1]) > layer_of(pair[0])] == []


def test_no_files_import_each_other_in_a_circle():
    imports = {module: set(imports_of(module)) for module in sources()}
    # The list of methods finds its files without naming them.
    imports["mic_core.mic.methods"] |= {module for module in sources() if module.startswith("mic_core.mic.methods.")}
    assert len(list(graphlib.TopologicalSorter(imports).static_order())) == len(sources())


def test_no_two_public_classes_share_a_name():
    names = [node.name for tree in sources().values() for node in tree.body if isinstance(node, ast.ClassDef)]
    assert [name for name in names if names.count(name) > 1 and not name.startswith("_")] == []


@pytest.mark.parametrize(("function", "kind"), [(mc.estimate_mic, mc.StudySpec), (mc.count_responders, mc.TrialSpec)])
def test_a_function_spells_out_the_fields_of_its_spec(function, kind):
    arguments = inspect.signature(function).parameters
    unused = {"digest", "reading", "lead_is_unsettled", "lead_may_give_way", "score" if kind is mc.StudySpec else ""}
    for field in (field for field in dataclasses.fields(kind) if field.name not in unused):
        default = arguments[field.name].default
        assert default in (inspect.Parameter.empty, None) or (default or None) == (field.default or None), field.name


def classes_in(annotation):
    inner = [found for argument in typing.get_args(annotation) for found in classes_in(argument)]
    return [annotation, *inner] if inspect.isclass(annotation) else inner


def test_the_types_that_public_functions_return_are_public():
    functions = filter(inspect.isfunction, (getattr(mc, name) for name in mc.__all__))
    returned = {kind for function in functions for kind in classes_in(typing.get_type_hints(function)["return"])}
    own = {kind.__name__ for kind in returned if kind.__module__.startswith("mic_core")}
    assert own - set(mc.__all__) == set() and {"MicResult", "PilotPlan", "Patients"} <= own


def test_the_files_that_the_manual_and_the_configuration_name_exist():
    texts = [path.read_text("utf-8") for path in (*ROOT.glob("docs/*.md"), ROOT / ".streamlit" / "config.toml")]
    named = {name for text in texts for name in re.findall(r"[\w/]+/\w+\.(?:py|js|R|csv|json)\b", text)}
    folders = (ROOT, ROOT / "mic_core")
    absent = [name for name in named if not any((folder / name.lstrip("/")).exists() for folder in folders)]
    assert absent == ["DASHBOARD/run.py"] * len(absent) and len(named) > 10


def test_results_and_errors_can_be_pickled():
    items = examples.ITEMS.spec.replace(item_resamples=0)
    for spec, data in [(items, examples.ITEMS.data), *((e.spec, e.data) for e in (examples.BACK_PAIN, examples.TRIAL))]:
        result = mc.run(spec, data, progress=lambda share: None)
        assert mc.report_text(result) == mc.report_text(pickle.loads(pickle.dumps(result)))
    with pytest.raises(mc.InputError) as raised:
        mc.count_responders(
            pd.DataFrame({"delta": [*range(30), 999]}), change="delta", threshold=1, higher_is_better=True
        )
    copy = pickle.loads(pickle.dumps(raised.value))
    assert (str(copy), copy.remedies, copy.codes) == (str(raised.value), raised.value.remedies, {"delta": [999]})


def test_a_finding_is_found_by_its_name_and_a_correlation_is_judged_as_it_is_printed():
    weak, adequate = (
        mc.adjust_published(5, sd_change=10, correlation=correlation, proportion=0.5, higher_is_better=True)
        for correlation in (0.294, 0.297)
    )
    assert weak.finding("weak_anchor").values == {"correlation": 0.294}
    assert "a correlation of 0.29," in mc.explain(weak)[0].text
    assert adequate.finding("weak_anchor") is None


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


@pytest.mark.parametrize("kind", [mc.StudySpec, mc.TrialSpec, mc.BatterySpec])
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
