"""Each feature at a usual size and at ten times that, and the report of many kept results."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import mic_core as mc
from benchmarks.measure import Figure, in_new_process, seconds
from mic_core.examples import PAPER
from mic_core.reports.render.word import word_report
from mic_core.reports.text import report_of

Job = Callable[[], object]

_SCORES: dict[str, Any] = {"baseline": "baseline", "follow_up": "follow_up", "higher_is_better": True}
_STUDY: dict[str, Any] = _SCORES | {"anchor": "improved", "changed": [1], "unchanged": [0]}


def _patients(n: int, seed: int = 0) -> pd.DataFrame:
    settings = mc.Settings(n=n, proportion=0.6, anchor_reliability=0.6, floor=0, ceiling=100)
    return mc.simulate(settings, seed).to_frame()


def _entry_rule(n: int) -> Job:
    return partial(mc.estimate_mic, _patients(2 * n).query("baseline <= 40"), **_STUDY, entry_limit=40)


def _plan(n: int) -> Job:
    result = mc.estimate_mic(_patients(n), **_STUDY)
    return lambda: mc.plan_study(result).size_for(6)


def _what_if(n: int) -> Job:
    return partial(mc.Settings.like, mc.estimate_mic(_patients(n), **_STUDY))


def _visits(n: int) -> Job:
    wide = _patients(n).assign(arm=np.resize(["Placebo", "Low", "High"], n), id=range(n))
    wide = wide.assign(**{f"week {week}": wide["follow_up"] + week % 5 for week in (4, 8, 12)})
    long = wide.melt(["id", "arm"], ["baseline", "week 4", "week 8", "week 12"], "visit", "score")
    specs = [
        mc.TrialSpec(
            baseline="score (baseline)",
            follow_up=f"score ({visit})",
            arm="arm (baseline)",
            threshold=10,
            higher_is_better=True,
            reshaping={"id": "id", "visit": "visit", "baseline": "baseline", "follow_up": visit},
        )
        for visit in ("week 4", "week 8", "week 12")
    ]
    return lambda: mc.report_text([mc.run(spec, long) for spec in specs])


def _no_baseline(n: int) -> Job:
    scores = np.random.default_rng(0).multivariate_normal(np.full(8, 50), 40 + 60 * np.eye(8), n)
    controls = mc.estimate_norms(scores, list("ABCDEFGH"), [True] * 8, no_baseline=True)
    return lambda: mc.report_text(mc.assess_battery(scores, controls, no_baseline=True))


def growth(_: Path | None) -> Iterator[Figure]:
    jobs = {
        "An entry rule": _entry_rule,
        "A plan from a pilot": _plan,
        "What if": _what_if,
        "A trial of three visits, with its text": _visits,
        "A group with no baseline, with its text": _no_baseline,
    }
    for name, job in jobs.items():
        usual, large = (seconds(job(n), 3) for n in (500, 5000))
        detail = f"500 people {usual:.2g} s, 5,000 people {large:.2g} s"
        yield Figure(f"{name}, ten times the people", large / usual, "x", most=10, detail=detail)


def word_file(count: int) -> bytes:
    """The report of this many kept results, or of one study."""
    results = [mc.estimate_mic(_patients(400, seed), **_STUDY, instrument=f"Scale {seed}") for seed in range(count)]
    report = report_of(results if count > 1 else results[0])
    return word_report(report.title, report.document() if report.document else report.sections)


def kept(_: Path | None) -> Iterator[Figure]:
    """Each side runs in a new process, and includes its analyses and the loading of the libraries."""
    code = "from benchmarks.features import word_file; word_file({})"
    (one, one_peak), (many, many_peak) = (in_new_process(code.format(count))[::2] for count in (1, 100))
    name = "The Word report of 100 kept results, against one study's"
    yield Figure(name, many / one, "x", most=6, detail=f"one {one:.2g} s, 100 {many:.2g} s")
    yield Figure(
        "  peak memory", many_peak / one_peak, "x", most=1.5, detail=f"{one_peak:.0f} MB and {many_peak:.0f} MB"
    )


def report(_: Path | None) -> Iterator[Figure]:
    """Once the libraries are loaded. Most of the time goes into drawing the figures."""
    word_file(1)
    yield Figure("One study's analysis and its Word report", seconds(partial(word_file, 1)), " s")


def several(_: Path | None) -> Iterator[Figure]:
    """The twelve results of the whole-paper example with their conclusions, against the same analyses one by one."""
    table, specs = mc.read_file(PAPER.data), list(PAPER.several)
    together = seconds(lambda: mc.run(specs, table).combined, 9)
    alone = seconds(lambda: [mc.run(spec, table).uses for spec in specs], 9)
    detail = f"together {together:.2g} s, one by one {alone:.2g} s"
    yield Figure("Twelve results together, against one by one", together / alone, "x", most=1.1, detail=detail)
