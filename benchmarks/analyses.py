"""The estimators beside R, and their peak memory."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import mic_core as mc
from benchmarks.measure import Figure, in_new_process, seconds, seconds_in_r, speedup
from mic_core.battery.nelson import base_rate_grid
from mic_core.simulation.experiments import DESIGNS, PATIENTS
from scripts.make_examples import item_study

_GROUPS: dict[str, Any] = {"anchor": "improved", "changed": [1], "unchanged": [0], "higher_is_better": True}
_STUDY: dict[str, Any] = _GROUPS | {"baseline": "baseline", "follow_up": "follow_up"}
_KNEE: dict[str, Any] = {
    "baseline": "Knee Replacement Pre-Op Q Score",
    "follow_up": "Knee Replacement Post-Op Q Score",
    "anchor": "Post-Op Q Sucess",
    "changed": [1],
    "unchanged": [2, 3, 4, 5],
    "higher_is_better": True,
}
# Far from zero, since a few negative scores would be queried as codes for a missing answer.
_POPULATION: dict[str, Any] = {"baseline_mean": 200, "proportion": 0.65, "anchor_reliability": 0.5}
_RESAMPLES = 2000


def _r_on_table(job: str, table: pd.DataFrame, *arguments: object) -> float:
    with tempfile.TemporaryDirectory() as folder:
        table.to_csv(path := Path(folder) / "table.csv", index=False)
        return seconds_in_r(job, path, *arguments)


def _patients(n: int, kind: str) -> pd.DataFrame:
    table = mc.simulate(mc.Settings(n=n, **_POPULATION)).to_frame()
    if kind == "continuous":
        table[["baseline", "follow_up"]] += np.random.default_rng(0).uniform(-0.5, 0.5, (n, 2))
    return table


def analysis(_: Path | None) -> Iterator[Figure]:
    """The whole default analysis. R's loop leaves out the model-based MIC, the checks and the findings."""
    for n, kind, least, in_r, repeats in (
        (1000, "integer", 150, _RESAMPLES, 21),
        (1000, "continuous", 150, _RESAMPLES, 21),
        (45_000, "integer", 1000, 100, 9),
        (45_000, "continuous", 1000, 100, 9),
    ):
        table = _patients(n, kind)
        peer = _r_on_table("bootstrap", table, in_r) * _RESAMPLES / in_r
        ours = seconds(partial(mc.estimate_mic, table, **_STUDY, n_resamples=_RESAMPLES), repeats)
        scaled = f" (R's time is scaled up from {in_r} resamples)" * (in_r < _RESAMPLES)
        yield speedup(f"The default analysis of {n:,} {kind} scores{scaled}", peer, ours, least)


def memory(nhs: Path | None) -> Iterator[Figure]:
    """Of the whole process, with its imports and its data."""
    jobs = {
        f"{n:,} patients": f"mc.simulate(mc.Settings(n={n}, **{_POPULATION})).to_frame(), **{_STUDY}"
        for n in (45_000, 1_000_000)
    }
    if nhs:
        jobs["the NHS file, with its reading"] = f"mc.read_table({str(nhs.resolve())!r}), **{_KNEE}"
    for name, arguments in jobs.items():
        elapsed, _before, peak = in_new_process(f"mc.estimate_mic({arguments})")
        yield Figure(f"Peak memory, the default analysis of {name}", peak, " MB", most=1000, detail=f"{elapsed:.2g} s")


def experiments(_: Path | None) -> Iterator[Figure]:
    samples, in_r = sum(len(design()) for design in DESIGNS.values()), 1000
    ours, _before, peak = in_new_process(f"[mc.replicate(name) for name in {list(DESIGNS)}]")
    rng = np.random.default_rng(0)
    drawing = seconds(lambda: rng.standard_normal((5, 50, PATIENTS)), 51) / 50 * samples
    yield speedup("The paper's experiments, per sample", seconds_in_r("experiments", in_r) / in_r, ours / samples, 20)
    yield Figure(
        "  against drawing their random numbers alone", ours / drawing, "x", detail=f"all four take {ours:.2g} s"
    )
    yield Figure("  peak memory", peak, " MB", most=1000)


def base_rates(_: Path | None) -> Iterator[Figure]:
    yield speedup("Nelson's whole grid", seconds_in_r("base_rates"), seconds(base_rate_grid), 300)


def _nhs_items(path: Path) -> pd.DataFrame:
    table = mc.read_table(path)
    names = [
        n
        for visit in ("Pre", "Post")
        for n in table
        if n.startswith(f"Knee Replacement {visit}-Op Q") and "Score" not in n
    ]
    answers = table[[*names, "Post-Op Q Sucess"]]
    answers = answers[(answers != 9).all(axis=1)]
    return answers[names].assign(improved=(answers["Post-Op Q Sucess"] == 1).astype(int))


def items(nhs: Path | None) -> Iterator[Figure]:
    small, large = (item_study(n, seed=0).drop(columns="synthetic_id") for n in (1000, 44_000))
    for name, table in (
        ("1,000 synthetic patients", small),
        ("the NHS file", _nhs_items(nhs)) if nhs else ("44,000 synthetic patients", large),
    ):
        first, second = ([f"{visit}{item}" for item in range(table.shape[1] // 2)] for visit in "ab")
        table = table.set_axis([*first, *second, "improved"], axis=1)
        ours = seconds(partial(mc.estimate_latent_mic, table, baseline=first, follow_up=second, **_GROUPS))
        yield speedup(f"Both item-level models, {name}", _r_on_table("items", table), ours, 10)


def item_intervals(_: Path | None) -> Iterator[Figure]:
    for count in (8, 16, 40):
        table = mc.simulate(mc.Settings(n=800, items=count, anchor_reliability=0.5, proportion=0.6)).to_frame()
        visits: dict[str, Any] = {
            visit: list(table.filter(regex=f"item_.*{visit}")) for visit in ("baseline", "follow_up")
        }
        analyse = partial(mc.estimate_latent_mic, table, **visits, **_GROUPS, scale=(0, 4))
        alone, ours = seconds(partial(analyse, n_resamples=0)), seconds(analyse)
        detail = f"one fit {alone:.2g} s, with intervals {ours:.2g} s"
        yield Figure(f"{count} items with their intervals, against one fit", ours / alone, "x", most=5, detail=detail)
