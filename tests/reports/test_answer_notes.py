import numpy as np
import pandas as pd

import mic_core as mc
from mic_core.mic.details.curves import Shares
from mic_core.reports.mic import answer as mic_answer
from mic_core.reports.mic import sentences as mic_study

GROUPS = {"anchor": "a", "changed": [1], "unchanged": [0], "higher_is_better": True, "n_resamples": 100}


def test_a_range_whose_ends_print_alike_is_one_figure():
    change = np.r_[np.linspace(0, 10, 100), np.linspace(9.99, 20, 100)]
    result = mc.estimate_mic(pd.DataFrame({"d": change, "a": np.repeat([0, 1], 100)}), change="d", **GROUPS)
    assert mic_answer.rule(result).endswith("or 10.00 after allowing for error in the anchor.")


def test_notes_captions_and_the_summary_say_each_thing_once():
    rng = np.random.default_rng(0)
    pre, change, noise = rng.normal([50, 8, 0], [10, 8, 6], (300, 3)).T
    table = pd.DataFrame({"pre": pre, "post": pre + change, "a": (change + noise > 6) * 1, "site": [1, 1, 2] * 100})
    result = mc.estimate_mic(table, baseline="pre", follow_up="post", where={"site": [1]}, **GROUPS)
    assert "100 outside the selection" in mic_study.flow(result)
    assert "The score's reliability was unknown" in mc.report_text(result)
    for shares, said in (([0.6, 0.9], ["falls"]), ([0.1, 0.4], ["rises"]), ([0.4, 0.6], [])):
        caption = mic_study.shares(result, Shares(pd.DataFrame({"n": 50, "share": shares}), None))
        assert [word for word in ("falls", "rises") if f"No band {word}" in caption] == said
