"""Replicate the papers: what each tab shows."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st
from plotly.graph_objects import Figure

from mic_core.battery import nelson
from mic_core.battery.base_rates import USUAL_CUTOFFS, base_rate
from mic_core.charts import battery as battery_charts
from mic_core.charts import replication as charts
from mic_core.mic.bootstrap import part_of
from mic_core.simulation import comparison, published
from mic_core.simulation.experiments import DESIGNS, PATIENTS, present_state_experiment, replicate
from mic_core.simulation.samples import SIMULATED_METHODS
from mic_core.tables.export import to_csv
from mic_core.types import Progress
from mic_core.ui import show, state
from mic_core.words import simulation as words
from mic_core.words.names import MODEL_BASED_CAUTION
from mic_core.words.numbers import percent


def _samples(seed: int) -> dict[str, pd.DataFrame]:
    def run(progress: Progress) -> dict[str, pd.DataFrame]:
        return {
            name: replicate(name, seed=seed, progress=part_of(progress, step, len(DESIGNS)))
            for step, name in enumerate(DESIGNS)
        }

    return state.remember("experiments", seed, run, "Running the paper's four experiments at full size…")


def _side_by_side(figures: Sequence[Figure], name: str) -> None:
    show.charts({f"{name}-{place}": figure for place, figure in enumerate(figures, 1)})


def numbers(seed: int) -> None:
    samples = _samples(seed)
    groups = {
        "Main results": published.headline_checks(samples),
        "Table 3: genuine minus adjusted MIC": published.table_3(samples),
        "Equation 3, fitted again": published.equation_3(samples["exploration"]),
        "Table 5: the back pain adjustment": published.table_5(),
    }
    count = sum(len(design()) for design in DESIGNS.values())
    show.answer(
        words.checks_sentence(check for checks in groups.values() for check in checks),
        f"Ours come from {count:,} samples of {PATIENTS:,} patients, simulated just now. The allowed gap is for "
        "chance and rounding.",
    )
    for title, checks in groups.items():
        st.markdown(f"#### {title}")
        show.table(words.checks_table(checks))
        if title.startswith("Equation"):
            show.caption(
                "The two terms are almost collinear, so their coefficients trade off while the slope they imply holds."
            )


def figures(seed: int) -> None:
    samples = _samples(seed)
    pairs = {
        "Figure 3: when half improve": (
            "balanced",
            3,
            ("predictive", "roc"),
            "Both MICs equal the genuine one. The ROC MIC scatters more.",
        ),
        "Figure 5: exploration set": (
            "exploration",
            5,
            ("predictive", "adjusted"),
            "Adjusting pulls the samples onto the diagonal.",
        ),
        "Figure 6: validation set": (
            "validation",
            6,
            ("predictive", "adjusted"),
            "The formula also works on samples that it was not fitted to.",
        ),
    }
    names = sorted([*pairs, "Figure 4: by proportion improved"])
    chosen = st.radio(
        "Figure", names, horizontal=True, help="Each dot is one simulated study.", **state.kept("paper figure")
    )
    if chosen in pairs:
        experiment, number, methods, lesson = pairs[chosen]
        show.answer(lesson)
        _side_by_side(
            [charts.against_gmic(samples[experiment], method, number) for method in methods], f"figure-{number}"
        )
        return
    show.answer("The genuine MIC is always 15, yet the estimates rise with the proportion improved.")
    for method in ("predictive", "roc"):
        _side_by_side(
            [charts.against_proportion(samples["proportion"], method, x) for x in ("proportion", "log_odds")],
            f"figure-4-{method}",
        )


def present_state(seed: int) -> None:
    bias = state.remember(
        "present state", seed, lambda progress: present_state_experiment(seed=seed, progress=progress), "Simulating…"
    )
    claims = published.present_state_claims(bias)
    show.answer(
        f"Of the paper's {len(claims)} claims on present-state bias, {sum(claims.values())} hold in our model.",
        "The paper keeps this simulation in a supplement that we have not seen, so its model may differ from ours, "
        "in which perceived change gains a share of the true baseline. Each point is the mean of 100 samples of the "
        "worked example.",
    )
    show.table(words.claims_table(claims))
    _side_by_side([charts.present_state_plot(bias, proportion) for proportion in bias.index.levels[0]], "present-state")


def base_rates(_: int) -> None:
    checks, grid, z = nelson.published_checks(), nelson.base_rate_grid(), USUAL_CUTOFFS[80]
    show.answer(words.checks_sentence(checks), "Nelson simulated 100,000 people for each rate. Ours are exact.")
    show.table(words.checks_table(checks))
    show.caption(
        f"At a correlation of 0.4, 13 indices give {percent(base_rate(13, 1, z, 0.4), 3)}: a hair under half, and "
        "closer than a simulation of that size can tell."
    )
    second = grid[(grid["z"] == z) & (grid["at_least"] == 1)]
    _side_by_side(
        [battery_charts.cutoffs_plot(grid[grid["correlation"] == 0]), battery_charts.correlations_plot(second)],
        "nelson-figure",
    )


def estimators(seed: int) -> None:
    table = comparison.stored_comparison()
    show.answer(
        "No estimator wins everywhere.",
        f"Each row is {comparison.SAMPLES} samples of the paper's worked example with "
        f"{percent(comparison.PROPORTION)} improved. A cell reads bias / RMSE / coverage of the 95% interval in "
        "percent, and the row's smallest RMSE is bold. Methods that need a reliability are given the true one. "
        f"{MODEL_BASED_CAUTION}",
    )
    help = "Skewed change has a skewness of 1.5. The ceiling holds 40% to 55% of follow-up scores."
    shape = st.radio("Scores", comparison.SHAPES, horizontal=True, help=help, **state.kept("comparison shape"))
    show.table(words.comparison_table(table[table["shape"] == shape], SIMULATED_METHODS))
    show.download(
        "Download the whole table",
        lambda: to_csv(table),
        "estimator-comparison.csv",
        help="All three shapes, unrounded.",
    )

    st.markdown("#### Check a row")
    cell = st.selectbox(
        "The table is stored, because it takes minutes. Run any row again now",
        [cell for cell in comparison.CELLS if cell["shape"] == shape],
        None,
        lambda cell: (
            f"Anchor reliability {cell['anchor_reliability']:g}, bias {cell['present_state_bias']:g}, n = {cell['n']:,}"
        ),
        help="It uses fresh samples, so the figures differ a little.",
    )
    if cell:
        settings = comparison.cell_settings(**cell)
        found = state.remember(
            "cell",
            (cell, seed),
            lambda progress: comparison.compare_estimators(settings, seed=1000 + seed, progress=progress),
            "Simulating and resampling…",
        )
        show.table(words.accuracy_table(found))


VIEWS = {
    "Terluin's numbers": numbers,
    "Terluin's figures": figures,
    "Present-state bias": present_state,
    "Nelson 2015": base_rates,
    "Which estimator to trust": estimators,
}
