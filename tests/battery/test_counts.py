import numpy as np

import mic_core as mc
from mic_core.reports.battery.sentences import completeness


def test_a_count_of_one_agrees_with_its_verb():
    battery = [mc.Measure(name, True, mc.Norms(100, 15, 0.8)) for name in "AB"]
    retests = [[98, 101], [98, np.nan], [np.nan, np.nan]]
    assessment = mc.assess_battery([[[100, 100], retest] for retest in retests], battery)
    expected = "1 has every test twice, 1 is judged on a shorter battery and 1 has no test twice."
    assert expected in completeness(assessment)
