"""A baseline in a column is noticed whatever word the file has for it."""

import pandas as pd

from mic_core.patients.long_files import columns_with_baseline


def test_a_constant_column_named_after_a_score_may_be_its_baseline():
    frame = pd.DataFrame(
        {
            "sujet": [1, 1, 2, 2, 3, 3],
            "visite": ["J15", "M3"] * 3,
            "age": [40, 40, 51, 51, 62, 62],
            "age_diagnostic": [30, 30, 45, 45, 60, 60],
            "eva_entree": [70, 70, 55, 55, 61, 61],
            "eva": [60, 41, 50, 32, 58, 47],
        }
    )
    assert columns_with_baseline(frame, ["sujet"], "visite") == ["eva_entree"]
