"""Saved choices give the analysis that they gave in the release that saved them."""

import json

import numpy as np
import pytest

import mic_core as mc
from mic_core import examples
from tests.specs.studies_of_version_1 import TABLES
from tests.support import BACK_PAIN, FIXTURES, FROM_R

RELEASED = json.loads((FIXTURES / "leads_v1.json").read_text())


def loaded(name):
    (spec,) = mc.load_specs(json.dumps(RELEASED[name]["file"]))
    return spec, TABLES[RELEASED[name]["table"]]()


def assert_equal(found, expected):
    np.testing.assert_allclose([found.estimate, found.low, found.high], np.array(expected, float), rtol=1e-4)


@pytest.mark.parametrize("name", RELEASED)
def test_version_1_keeps_the_method_and_the_estimate_that_led_then(name):
    result, then = mc.run(*loaded(name)), RELEASED[name]
    assert result.headline_method == then["method"]
    assert_equal(result.headline, then["estimate"])
    if then["difference"]:
        assert_equal(result.subgroups.differences[0].headline, then["difference"])


@pytest.mark.parametrize("name", ["the model", "49 patients with a reliability", "a named model with no estimate"])
@pytest.mark.parametrize("was_run", [False, True])
def test_saving_them_again_names_a_method_and_changes_nothing(name, was_run):
    spec, table = loaded(name)
    text = mc.save_specs([mc.run(spec, table).spec if was_run else spec])
    saved = json.loads(text)
    assert saved["version"] == 2 and isinstance(saved["specs"][0]["lead"], str)
    assert not was_run or saved["specs"][0]["lead"] == RELEASED[name]["method"]
    assert_equal(mc.run(*mc.load_specs(text), table).headline, RELEASED[name]["estimate"])


def test_a_method_that_is_chosen_after_loading_stands():
    spec, table = loaded("the model")
    assert mc.run(spec.replace(lead="adjusted"), table).headline_method == "adjusted"


def test_version_2_names_even_the_default_method():
    saved = json.loads(mc.save_specs([mc.StudySpec(**BACK_PAIN, lead=None)]))
    assert saved["specs"][0]["lead"] == "adjusted"


def test_choices_saved_in_format_2_open_and_run():
    """Never write the sample again: a later format gets a sample of its own."""
    specs = mc.load_specs((FIXTURES / "choices_v2.json").read_bytes())
    own_threshold, led_by_roc = (mc.run(spec, examples.BACK_PAIN.data) for spec in specs)
    from_r = FROM_R["improvement"]["values"]
    assert own_threshold.headline.estimate == pytest.approx(from_r["adjusted"])
    assert own_threshold.threshold == -14 and "model_based" not in own_threshold.estimates
    assert led_by_roc.headline.estimate == pytest.approx(from_r["roc"])


@pytest.mark.parametrize("name", ["items that hold", "items that do not hold"])
def test_the_same_method_led_a_scale_on_which_lower_is_better(name):
    spec, table = loaded(name)
    mirrored = table.assign(**(4 - table[spec.columns]))
    result = mc.run(spec.replace(higher_is_better=False), mirrored)
    assert result.headline_method == RELEASED[name]["method"]
    assert result.headline.estimate == pytest.approx(-RELEASED[name]["estimate"][0], rel=1e-4)
