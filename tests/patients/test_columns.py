import numpy as np
import pandas as pd
import pytest

import mic_core as mc
from mic_core.patients.codes import check_no_codes, values_apart
from mic_core.patients.numbers import number_columns

ITEM = [0, 1, 2, 3, 4] * 6
TOTAL = list(range(49)) * 2


def suspect_codes(values, **options):
    return values_apart(np.reshape(values, (len(values), -1)), **options)


def score_columns(frame, names, missing=None, real=None):
    values = number_columns(frame, names, missing=missing)
    check_no_codes(frame, names, values, [[place] for place in range(len(names))], missing=missing, real=real)
    return values


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        (ITEM, [9]),
        (ITEM, [8, 9]),
        (ITEM, [-1]),
        ([1, 2, 3, 4, 5, 6, 7] * 9, [9, 9, 9]),
        (TOTAL, [99]),
        (TOTAL, [-9]),
        (TOTAL, [-9, -9, -2]),
        (ITEM, [-2]),
        (TOTAL, [-99, 999]),
        (TOTAL, [997, 998, 999]),
        (TOTAL, [450]),
        (list(range(101)), [999]),
        (TOTAL, [-95, -96, -97, -98, -99]),
        (TOTAL, [123, 123]),
        (list(range(10, 51)) * 3, [0] * 9),
        (list(np.arange(10, 51).repeat(3) / 10), [0] * 9),
        ([-0.2, 0.1, 0.35, 0.69, 0.8, 1], [-9]),
        ([12, 20, 31], [999]),
    ],
)
def test_codes_are_found(values, codes):
    assert suspect_codes(np.array([*values, *codes], float)) == sorted(set(codes))


@pytest.mark.parametrize(
    "values", [ITEM, TOTAL, range(10), range(11), range(100), range(-3, 4), [-1, 0, 1] * 9, [9] * 9, [0, 9]]
)
def test_real_scales_pass(values):
    assert suspect_codes(np.array(values, float)) == []


def test_a_change_score_may_be_negative():
    change = np.array([-9, -1, 0, 2, 5, 8, 12, 20, 25] * 3, float)
    assert suspect_codes(change, signed=True) == []
    assert suspect_codes(np.append(change, [-99, 99]), signed=True) == [-99, 99]


def test_ordinary_samples_rarely_raise_the_question():
    rng = np.random.default_rng(0)
    shapes = [
        lambda size: rng.normal([50, 70], 18, size).clip(0, 100).round(),
        lambda size: rng.normal([0.5, 0.8], 0.2, size).clip(0, 1).round(3),
        lambda size: rng.normal([-20, -5], 10, size).round(),
        lambda size: rng.binomial(10, [0.6, 0.3], size),
        lambda size: rng.negative_binomial(2, 0.25, size),
        lambda size: rng.lognormal(6, 0.4, size).round(),
    ]
    asked = [bool(values_apart(draw((n, 2)).astype(float))) for draw in shapes for n in (30, 100, 500) * 100]
    assert np.mean(asked) < 0.01


def test_a_large_change_is_no_code():
    assert values_apart(np.array([range(70, 100), [*range(10), *range(20)]], float).T) == []


def test_full_health_is_no_code():
    assert suspect_codes(np.array([0.52, 0.59, 0.62, 0.69, 0.73, 0.76, 0.8, 0.85] * 9 + [1] * 30)) == []


def test_the_thin_tail_of_a_bell_curve_may_dip_below_zero():
    assert suspect_codes(np.array([-3, -1, 2, 5, *list(range(10, 70)) * 5], float)) == []


def test_codes_are_settled_column_by_column():
    frame = pd.DataFrame({"item": [*ITEM, 9, 99], "total": range(32)})
    with pytest.raises(mc.InputError, match="“item” holds 9 and 99"):
        score_columns(frame, ["item", "total"])
    with pytest.raises(mc.InputError, match="“item” holds 9 in"):
        score_columns(frame, ["item"], missing={"item": [99]})
    assert list(np.isnan(score_columns(frame, ["item", "total"], missing={"item": [9, 99]})).sum(axis=0)) == [2, 0]
    assert score_columns(frame, ["item"], missing={"item": []}).max() == 99
    assert np.nanmax(score_columns(frame, ["item"], missing={"item": [99]}, real={"item": [9]})) == 9


def test_faults_block_only_the_columns_that_have_them():
    frame = mc.read_file(b"good,text,twice,twice\n1,2,3,4\n2,ca. 3,3,4\n3,4,3,4\n").frame
    assert list(score_columns(frame, ["good"])[:, 0]) == [1, 2, 3]
    with pytest.raises(mc.InputError, match=r"“text” holds “ca\. 3” in row 3"):
        score_columns(frame, ["text"])
    with pytest.raises(mc.InputError, match="Columns 3 and 4 have the duplicate name “twice”"):
        score_columns(frame, ["twice"])
    with pytest.raises(mc.InputError, match="Did you mean “good”"):
        score_columns(frame, ["good"], missing={"GOOD": [1]})
    np.testing.assert_array_equal(score_columns(frame, ["text"], missing={"text": ["CA. 3"]})[:, 0], [2, np.nan, 4])


def test_the_callers_table_is_left_as_it_was():
    frame = pd.DataFrame({"x": [1.0, 2.0, 3.0, 999.0]})
    score_columns(frame, ["x"], missing={"x": [999]})
    assert frame["x"][3] == 999
