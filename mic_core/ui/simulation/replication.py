"""Replicate the papers: what each tab shows."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st
from plotly.graph_objects import Figure

from mic_core.agreement import Check
from mic_core.battery import nelson
from mic_core.battery.base_rates import USUAL_CUTOFFS, base_rate
from mic_core.errors import count_of
from mic_core.reports.battery.rate_charts import monte_carlo_plot
from mic_core.reports.battery.rate_sentences import monte_carlo_sentence
from mic_core.reports.numbers import percent
from mic_core.reports.simulation import replication_charts as charts
from mic_core.reports.simulation import replication_sentences as words
from mic_core.simulation import published
from mic_core.simulation.experiments import DESIGNS, PATIENTS, present_state_experiment, replicate_all
from mic_core.simulation.model import estimate_sample, simulate
from mic_core.simulation.settings import Settings
from mic_core.ui import show, state
from mic_core.ui.simulation.comparison import estimators
from mic_core.ui.simulation.replication_parts import FIGURES, LINK, TABS, offer_checks, offer_table

_LESSONS = {
    2: "Half of the patients change by more than their own MIC, and the two groups' curves cross at the genuine MIC.",
    3: "When half improve, both MICs equal the genuine one. The ROC MIC scatters more.",
    4: "The genuine MIC is always 15, yet the estimates rise with the proportion improved.",
    5: "Adjusting pulls the samples onto the diagonal.",
    6: "The formula also works on samples that it was not fitted to.",
}
_AGAINST_GMIC = {
    3: ("balanced", ("predictive", "roc"), published.figure_3),
    5: ("exploration", ("predictive", "adjusted"), published.figure_5),
    6: ("validation", ("predictive", "adjusted"), published.figure_6),
}


def _samples(seed: int) -> dict[str, pd.DataFrame]:
    doing = "Running the paper's four experiments at full size…"
    return state.remember("experiments", seed, lambda progress: replicate_all(seed=seed, progress=progress), doing)


def _side_by_side(figures: Sequence[Figure], name: str) -> None:
    show.charts({f"{name}-{place}": figure for place, figure in enumerate(figures, 1)})


def numbers(seed: int) -> None:
    samples = _samples(seed)
    groups = published.all_checks(samples)
    count = sum(len(design()) for design in DESIGNS.values())
    show.answer(
        words.checks_sentence(check for checks in groups.values() for check in checks),
        f"Ours come from {count:,} samples of {PATIENTS:,} patients, simulated just now. {words.TERLUIN_GAP}",
    )
    for title, checks in groups.items():
        show.heading(title)
        if title.startswith("Equation"):
            show.caption(words.slopes_sentence(*published.mean_slopes(samples["exploration"])))
        if title.startswith("Table 5"):
            show.caption("The paper's own inputs, which our formula is given:")
            inputs = words.table_5_inputs()
            offer_table(inputs, inputs, "terluin Table 5 inputs")
        offer_checks(checks, f"terluin {title.partition(':')[0]}")


def _draw_figure(number: int, seed: int) -> list[Check]:
    """Returns what the paper prints for the figure, beside ours."""
    if number == 2:
        patients = simulate(Settings(), seed)
        _side_by_side(charts.example_plots(patients, estimate_sample(patients, Settings())["predictive"]), "figure-2")
        return published.figure_2(patients)
    if number == 4:
        samples = _samples(seed)["proportion"]
        for method in ("predictive", "roc"):
            panels = [charts.against_proportion(samples, method, x) for x in ("proportion", "log_odds")]
            _side_by_side(panels, f"figure-4-{method}")
        return published.figure_4(samples)
    experiment, methods, checks = _AGAINST_GMIC[number]
    samples = _samples(seed)[experiment]
    _side_by_side(charts.against_gmic(samples, methods, number), f"figure-{number}")
    return checks(samples)


def figures(seed: int) -> None:
    number = st.radio(
        "Figure",
        FIGURES,
        format_func=lambda number: f"{number}: {FIGURES[number]}",
        horizontal=True,
        help="Figure 2 is one simulated study. In the others, each dot is a study.",
        **LINK.widget("figure"),
    )
    show.answer(_LESSONS[number])
    checks = _draw_figure(number, seed)
    show.heading(f"The paper's values for Figure {number}")
    show.caption(words.TERLUIN_GAP)
    offer_checks(checks, f"terluin figure {number}")


def present_state(seed: int) -> None:
    bias = state.remember(
        "present state", seed, lambda progress: present_state_experiment(seed=seed, progress=progress), "Simulating…"
    )
    claims = published.present_state_claims(bias)
    holding = count_of(sum(claims.values()), "holds", "hold")
    show.answer(
        f"Of the paper's {len(claims)} claims on present-state bias, {holding} in our model.",
        "The paper keeps this simulation in a supplement that we have not seen, so its model may differ from ours, "
        "in which perceived change gains a share of the true baseline. Each point is the mean of 100 samples of the "
        "worked example.",
    )
    show.charts(
        {
            f"present-state-{100 * p:.0f}-percent-improved": charts.present_state_plot(bias, p)
            for p in bias.index.levels[0]
        }
    )
    table = words.claims_table(claims)
    offer_table(table, table, "present-state claims")
    with st.expander("The mean bias behind these charts"):
        offer_table(words.bias_table(bias), bias.reset_index(), "present-state bias")


def base_rates(seed: int) -> None:
    rates, majorities = nelson.rate_checks(), nelson.majority_checks()
    show.answer(
        words.checks_sentence(rates + majorities),
        f"Nelson simulated {nelson.PEOPLE:,} people for each rate. Ours are exact. {words.NELSON_GAP}",
    )
    first, second = st.columns(2, gap="medium")
    with first:
        show.chart(charts.nelson_figure_1(), "nelson-figure-1")
        offer_checks(rates, "nelson figure 1")
    with second:
        show.chart(charts.nelson_figure_2(), "nelson-figure-2")
        offer_checks(majorities, "nelson figure 2")
        show.caption(
            f"At a correlation of 0.4, 13 indices give {percent(base_rate(13, 1, USUAL_CUTOFFS[80], 0.4), 3)}: a hair "
            "under half, and closer than a simulation of that size can tell. So 13 and 14 both fit."
        )
    show.heading("Nelson's simulation")
    setting = (5, 1, USUAL_CUTOFFS[80], 0.0)
    simulated = state.remember("nelson's simulation", seed, lambda _: nelson.monte_carlo(*setting, seed=seed))
    show.text(
        f"Five uncorrelated indices, with the 80% interval. {monte_carlo_sentence(simulated, base_rate(*setting))}"
    )
    show.chart(monte_carlo_plot(simulated), "nelson-simulation")


VIEWS = dict(zip(TABS, (numbers, figures, present_state, base_rates, estimators), strict=True))
