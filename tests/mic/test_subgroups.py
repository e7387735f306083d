import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import mic_core as mc
from tests.support import BACK_PAIN, IMPROVED, SIMULATED, simulated


def compare(table, by="group", arguments=SIMULATED, **options):
    return mc.compare_subgroups(table, mc.estimate_mic(table, **arguments, n_resamples=400, **options), by=by)


def two_groups(first, second):
    parts = [
        simulated(seed, **settings).assign(group=name)
        for seed, (name, settings) in enumerate([("a", first), ("b", second)])
    ]
    return pd.concat(parts, ignore_index=True)


def test_each_subgroup_is_its_own_study_and_the_model_matches_statsmodels(back_pain):
    found = compare(back_pain, "phase", BACK_PAIN)
    for name, rows in back_pain.groupby("phase"):
        alone = mc.estimate_mic(rows, **BACK_PAIN, n_resamples=0)
        assert found.results[name].to_frame()["estimate"].equals(alone.to_frame()["estimate"])
    data = back_pain.dropna().eval("x = disability_follow_up - disability_baseline")
    fit = smf.logit("y ~ x * phase", data.assign(y=data["global_rating"].isin(IMPROVED) * 1)).fit(disp=0)
    np.testing.assert_allclose(found.regression.coefficients["estimate"], fit.params.iloc[[0, 2, 1, 3]], rtol=1e-5)
    assert found.regression.p_value == pytest.approx(fit.wald_test(np.eye(4)[[1, 3]], scalar=True).pvalue, rel=1e-3)


def test_unequal_proportions_shift_only_the_unadjusted_difference():
    (gap,) = compare(two_groups({"proportion": 0.4}, {"proportion": 0.75})).differences
    assert gap.predictive.low > 2
    assert gap.adjusted.low < 0 < gap.adjusted.high
    assert (gap.method, gap.headline) == ("adjusted", gap.adjusted)
    assert gap.sensitivity["model_based"].low < 0 < gap.sensitivity["model_based"].high


def test_a_real_difference_is_found():
    (gap,) = compare(two_groups({"gmic": 10}, {"gmic": 15})).differences
    assert 3 < gap.adjusted.low < 5 < gap.adjusted.high
    assert 3 < gap.sensitivity["model_based"].low < 5 < gap.sensitivity["model_based"].high


def test_a_split_on_the_observed_baseline_is_spurious_and_refused():
    table = simulated(n=20_000)  # Neither change nor the individual MIC depends on the baseline.
    table["group"] = table["baseline"] > 40
    low, high = (mc.estimate_mic(rows, **SIMULATED, n_resamples=200).headline for _, rows in table.groupby("group"))
    assert low.low > 16 and high.high < 14
    for by in ("group", "baseline"):
        with pytest.raises(mc.InputError, match="regression to the mean"):
            compare(table, by)
    (gap,) = compare(table.assign(group=table["true_baseline"] > 40)).differences
    assert abs(gap.adjusted.estimate) < 0.5


def test_a_subgroup_without_a_result_and_gaps_are_reported():
    table = two_groups({}, {})
    table.loc[table.index[table["improved"] == 1][:5], "group"] = ["c", "c", "c", None, None]
    found = compare(table)
    assert (list(found.results), found.without_subgroup) == (["a", "b"], 2)
    assert "group is empty" in found.failures["c"]


def test_a_table_in_another_order_is_refused():
    table = simulated(n=2000)
    table["group"] = table["baseline"] > 40
    result = mc.estimate_mic(table, **SIMULATED, n_resamples=0)
    with pytest.raises(mc.InputError, match="their order"):
        mc.compare_subgroups(table.sort_values("follow_up"), result, by="group")


def test_subgroups_come_in_natural_order_and_any_can_be_the_reference():
    bands = ["50 to 59", "100 to 109", "40 to 49"]
    table = simulated(n=900).assign(age=bands * 300)
    result = mc.estimate_mic(table, **SIMULATED, n_resamples=100)
    first, chosen = (mc.compare_subgroups(table, result, by="age", reference=name) for name in (None, bands[0]))
    assert list(first.results) == list(chosen.results) == ["40 to 49", "50 to 59", "100 to 109"]
    assert [(gap.subgroup, gap.reference) for gap in chosen.differences] == [(bands[2], bands[0]), (bands[1], bands[0])]
    assert chosen.differences[0].headline.low == pytest.approx(-first.differences[0].headline.high)
    with pytest.raises(mc.InputError, match="reference “60 to 69” is not a subgroup"):
        mc.compare_subgroups(table, result, by="age", reference="60 to 69")


def test_a_split_that_fails_leaves_the_whole_study_standing():
    result = mc.estimate_mic(simulated(n=200).assign(site=1), **SIMULATED, subgroup="site", n_resamples=0)
    assert result.subgroups is None and "needs 2 to 12 subgroups" in mc.explain(result)[0].text
