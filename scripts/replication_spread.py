"""Measure how each replicated figure of Terluin 2017 varies from seed to seed. That sets its allowed gap.

Run from the project's root: python -m scripts.replication_spread
With --check it stores nothing, and lists what differs from the paper at seeds 0 to 10, which were not measured.
"""

import argparse
from itertools import chain

import pandas as pd

from mic_core.agreement import Check
from mic_core.simulation import published
from mic_core.simulation.experiments import replicate_all
from mic_core.simulation.model import Settings, simulate


def checks(seed: int) -> list[Check]:
    groups = published.all_checks(replicate_all(seed=seed)).values()
    return [*chain(*groups), *published.figure_2(simulate(Settings(), seed))]


def measure() -> None:
    runs = pd.DataFrame({check.name: check.ours for check in checks(seed)} for seed in published.SPREAD_SEEDS)
    table = runs.loc[:, runs.nunique() > 1].agg(["mean", "std"]).T.rename(columns={"std": "sd"})
    table.to_csv(str(published.SPREADS), index_label="figure", float_format="%.5g")
    print(table.to_string())


def list_differences() -> None:
    for seed in range(11):
        print(f"Seed {seed}:", [check for check in checks(seed) if not check.agrees] or "all agree", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true")
    (list_differences if parser.parse_args().check else measure)()
