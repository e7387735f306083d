import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mic_core as mc
from mic_core import examples
from tests.support import BACK_PAIN, FIXTURES, FROM_R, ROOT

SPEC = mc.StudySpec(**BACK_PAIN)
VALUES = st.one_of(st.integers(-9, 999), st.floats(-9, 9), st.text(max_size=5), st.booleans())


def test_a_spec_is_a_value():
    one = SPEC.replace(missing={"a": np.array([9]), "b": 8}, changed=(name for name in SPEC.changed), seed=np.int64(3))
    other = SPEC.replace(missing={"b": [8], "a": [9]}, seed=3, digest="another file")
    assert one == other != SPEC and len({one, other, SPEC}) == 2
    assert eval(repr(one), {"StudySpec": mc.StudySpec}) == one
    with pytest.raises(TypeError):
        one.missing["c"] = [1]


@given(st.dictionaries(st.text(), st.lists(VALUES, max_size=3), max_size=3), st.dictionaries(VALUES, st.text()))
def test_a_spec_comes_back_from_its_file(codes, labels):
    specs = [SPEC.replace(missing=codes, where=codes, labels=labels, reading={"sheet": "Ünï"}), SPEC]
    assert mc.load_specs(mc.save_specs(specs)) == specs == mc.load_specs(mc.save_specs(specs).encode("utf-8-sig"))


def test_a_results_spec_runs_to_the_same_result(back_pain):
    result = mc.estimate_mic(back_pain, **BACK_PAIN, score_reliability=0.9, seed=5, where={"phase": ["Chronic"]})
    (spec,) = mc.load_specs(mc.save_specs([result.spec]))
    for data in (back_pain, examples.BACK_PAIN.data):
        assert mc.run(spec, data).to_frame().equals(result.to_frame())
    assert mc.run(spec, examples.BACK_PAIN.data).spec.digest == mc.read_file(examples.BACK_PAIN.data).digest


def test_a_spec_names_the_columns_that_a_file_lacks(back_pain):
    assert SPEC.replace(subgroup="site").missing_columns(back_pain.columns[:-1]) == [back_pain.columns[-1], "site"]


def saved(**changes):
    content = json.loads(mc.save_specs([SPEC]))
    return json.dumps(content | {"specs": [content["specs"][0] | changes]})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("pre,post\n1,2", "not a file of saved choices"),
        (b"\xff\xfe\x00", "not a file of saved choices"),
        ("[" * 100_000, "not a file of saved choices"),
        ('{"specs": []}', "not a file of saved choices"),
        (" " * 3_000_000, "at most 2 MB"),
        (saved().replace('"version": 2', '"version": 3'), "format version “3”"),
        (saved(kind="other"), "does not know"),
        (saved(colour="red"), "does not know"),
        (saved(reading={"source": "/etc/passwd"}), "does not know"),
        (saved(reshaping={"id": "a"}), "lack one that it needs"),
        (saved(missing=3), "does not know"),
        (saved(n_resamples=10**9), "from 0 to 100,000"),
        (saved(anchor=["a"]), "one name or value"),
        (saved(item_level="no"), "True or False"),
        (saved(subgroup=None, higher_is_better="yes"), "State whether"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_faulty_file_is_refused_with_its_cause(text, message):
    with pytest.raises(mc.InputError, match=message):
        mc.load_specs(text)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda table: mc.estimate_mic("study.csv", **BACK_PAIN), "must be a pandas DataFrame"),
        (lambda table: mc.estimate_mic(table, **BACK_PAIN | {"anchor": table["phase"]}), "one name or value"),
        (lambda table: mc.estimate_mic(table, **BACK_PAIN | {"baseline": [["a"]]}), "flat list"),
        (lambda table: mc.estimate_mic(table, **BACK_PAIN, where="phase == 'Acute'"), "must be a dict"),
        (lambda table: mc.estimate_mic(table, **BACK_PAIN, n_resamples="many"), "must be a number"),
        (lambda table: mc.estimate_mic(table, **BACK_PAIN, progress=True), "must be a function"),
        (lambda table: mc.run("spec", table), "Give a spec"),
        (lambda table: mc.save_specs(SPEC), "list of specs"),
        (lambda table: mc.load_specs({}), "as text or bytes"),
        (lambda table: mc.compare_subgroups(table, table, by="phase"), "must be one that estimate_mic"),
        (lambda table: mc.explain(table), "Give the result"),
        (lambda table: mc.report_text(table), "Give the result"),
    ],
)
def test_a_wrong_type_of_argument_is_named(back_pain, call, message):
    with pytest.raises(mc.InputError, match=message):
        call(back_pain)


def test_a_misspelled_argument_is_named(back_pain):
    with pytest.raises(TypeError, match=r"estimate_mic\(\) got an unexpected keyword argument 'n_resample'"):
        mc.estimate_mic(back_pain, **BACK_PAIN, n_resample=0)


def test_choices_saved_in_format_1_open_and_run():
    """The sample is as a release saved it. Never write it again: a later format gets a sample of its own."""
    totals, items, state, trial = mc.load_specs((FIXTURES / "choices_v1.json").read_bytes())

    result = mc.run(totals, examples.BACK_PAIN.data)
    assert result.headline.estimate == pytest.approx(FROM_R["improvement"]["values"]["adjusted"])
    assert (totals.digest[:11], result.subgroups.differences[0].reference) == ("263ace2890b", "Chronic")
    assert (totals.seed, totals.confidence_level, totals.missing) == (7, 0.9, {"disability_follow_up": (999,)})

    result = mc.run(items, examples.ITEMS.data)
    assert result.latent.latent_mic == pytest.approx(FROM_R["items"]["latent_mic"], abs=5e-4)
    assert "“better”" in mc.report_text(result)

    rows = [
        f"{person};{week};{'South' if person > 6 else 'North'};{person},500;{'yes' if person > 3 else 'no'}"
        for person in range(1, 10)
        for week in (0, 12)
    ]
    result = mc.run(state, "\n".join(["id;week;site;score;fine", *rows]).encode())
    assert (result.n, result.estimates["roc"].estimate) == (6, 4)

    patients = mc.read_table(ROOT / "mic_core" / "examples" / "synthetic_trial.csv")
    responders = (patients["disability_follow_up"] - patients["disability_baseline"] <= -10).sum()
    result = mc.run(trial, patients)
    assert (result.arms["responders"].sum(), result.classes.criterion) == (responders, "c")
