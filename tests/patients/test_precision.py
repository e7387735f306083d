"""A score gives the same result however precisely its file stores it, and in every format."""

import datetime

import numpy as np
import pandas as pd
import pyreadstat
import pytest

import mic_core as mc
from tests.support import workbook

RNG = np.random.default_rng(3)
BEFORE, STEPS = RNG.integers(2, 24, 300), RNG.integers(-2, 10, 300)
EXACT = pd.DataFrame({"PRE": BEFORE * 100 / 36, "POST": (BEFORE + STEPS) * 100 / 36})
EXACT["BETTER"] = (STEPS + RNG.normal(0, 3, 300) > 4).astype(int)
VISITS = {"baseline": "PRE", "follow_up": "POST", "higher_is_better": True}
STORED = {
    "single": EXACT.astype("float32"),
    "widened": EXACT.astype("float32").astype(float),
    "printed in full": mc.read_table(EXACT.astype("float32").to_csv(index=False).encode()),
    "seven digits": mc.read_table(EXACT.to_csv(index=False, float_format="%.7g").encode()),
}


@pytest.mark.parametrize("name", STORED)
def test_single_precision_splits_no_equal_changes(name):
    groups = {"anchor": "BETTER", "changed": [1], "unchanged": [0], "n_resamples": 0, "entry_rule": False}
    exact, stored = (mc.estimate_mic(table, **VISITS, **groups) for table in (EXACT, STORED[name]))
    assert len(np.unique(stored.study.scores.value)) == 12
    assert stored.estimates["roc"].estimate == pytest.approx(exact.estimates["roc"].estimate, abs=1e-4)
    for steps in range(1, 10):
        result = mc.count_responders(STORED[name], **VISITS, threshold=steps * 100 / 36)
        assert result.arms["responders"].sum() == (steps <= STEPS).sum()
    half = mc.count_responders(STORED[name], **VISITS, threshold=50, change_as="percent")
    assert half.arms["responders"].sum() == (2 * STEPS >= BEFORE).sum()


@pytest.mark.parametrize(("writer", "options"), [("xport", {"file_format_version": 5}), ("xport", {}), ("por", {})])
def test_transport_and_portable_files(tmp_path, writer, options):
    getattr(pyreadstat, f"write_{writer}")(EXACT, tmp_path / "study", **options)
    np.testing.assert_allclose(mc.read_table(tmp_path / "study"), EXACT)


def test_a_cport_file_is_named():
    with pytest.raises(mc.InputError, match="PROC CPORT"):
        mc.read_table(b"**COMPRESSED** " * 20)


@pytest.mark.parametrize("time", [lambda s: datetime.time(0, 1, s), lambda s: datetime.timedelta(seconds=60 + s)])
def test_excels_times_are_named_and_never_scored(time):
    table = mc.read_table(workbook(Walk=[["id", "PRE", "POST"], *([n, time(n), time(n + 5)] for n in range(1, 20))]))
    with pytest.raises(mc.InputError, match="is a time and not a number"):
        mc.count_responders(table, **VISITS, threshold=5)
