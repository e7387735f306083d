"""Battery base rates: what each tab shows."""

from functools import lru_cache
from typing import Any

import pandas as pd
import streamlit as st

from mic_core.battery import nelson
from mic_core.battery.base_rates import USUAL_CUTOFFS, base_rates, decision_rules
from mic_core.battery.correlation import MAX_INDICES
from mic_core.errors import InputError, quoted
from mic_core.reports.battery import rate_charts as charts
from mic_core.reports.battery import rate_sentences as words
from mic_core.reports.style import LiveFigure
from mic_core.tables.export import to_csv
from mic_core.tables.typed import small_number
from mic_core.ui import show, state
from mic_core.ui.battery.rate_controls import LINK, TABS, Battery, with_common_correlation
from mic_core.ui.forms.fields import number_field
from mic_core.ui.slider import Frame, live_charts

_PAPERS_INDICES = 15


def _picture_charts(battery: Battery) -> dict[str, LiveFigure]:
    return {
        "100-healthy-people": charts.people_plot(battery.rate, battery.required),
        "number-of-declines": charts.declines_plot(battery.rates, battery.required),
    }


@lru_cache(maxsize=400)
def shared_frame(**sliders: Any) -> Frame:
    """The picture and the sentences above it. Kept for all visitors, since a class drags through the same settings."""
    battery = with_common_correlation(**sliders)
    return Frame(_picture_charts(battery), {name: [text] for name, text in sentences(battery).items()})


def sentences(battery: Battery) -> dict[str, str]:
    exact = isinstance(battery.correlation, float)
    precision = words.precision_sentence(battery.rates, battery.required, battery.z, exact=exact)
    details = f"{words.cutoff_sentence(battery.z)} {precision}"
    return {"headline": words.base_rate_sentence(battery.rates, battery.required), "details": details}


def picture(battery: Battery) -> None:
    live_charts(_picture_charts(battery), [4, 5])


def figures(battery: Battery) -> None:
    if battery.required > battery.n_indices:
        return
    most = _PAPERS_INDICES if battery.n_indices <= _PAPERS_INDICES else MAX_INDICES
    rho = battery.correlation if isinstance(battery.correlation, float) else 0.0
    cutoffs, now = sorted({*USUAL_CUTOFFS.values(), round(battery.z, 6)}), (battery.n_indices, battery.rate)
    first = _grid("first", most, [rho], cutoffs, sorted({1, 2, 3, battery.required}))
    second = _grid("second", most, nelson.CORRELATIONS, [battery.z], [battery.required])
    live_charts(
        {"nelson-figure-1": charts.cutoffs_plot(first, now), "nelson-figure-2": charts.correlations_plot(second, now)}
    )
    help = f"Exact rates for up to {MAX_INDICES} indices, ten correlations, the cutoffs and 1 to 3 declines."
    show.download(
        "Download the whole table",
        lambda: to_csv(nelson.base_rate_grid(MAX_INDICES, cutoffs=cutoffs)),
        "base-rates.csv",
        help=help,
    )


def _grid(name: str, *arguments: object) -> pd.DataFrame:
    return state.remember(f"{name} grid", arguments, lambda _: nelson.base_rate_grid(*arguments))  # type: ignore[arg-type]


def rules(battery: Battery) -> None:
    left, middle, right = st.columns(3)
    with left:
        help = "The proportion of healthy people whom the whole battery may flag."
        number_field("Target false-positive rate, %", None, help, **LINK.widget("target"))
    with middle:
        help = "How far an injury truly lowers an affected index. The standard error is that of the change."
        number_field("True decline, in standard errors", None, help, **LINK.widget("decline"))
    help = "How many indices the injury lowers. With a matrix, these are the first ones."
    right.number_input(
        "Indices affected", 1, MAX_INDICES, None, placeholder="All", help=help, **LINK.widget("affected")
    )
    target = small_number(LINK["target"].strip().removesuffix("%"), "The target")
    if not 0.1 <= target <= 50:
        raise InputError(
            f"The target is {quoted(LINK['target'])}. Enter a percentage from 0.1 to 50, such as 5 for 5%."
        )
    options = {"target": target / 100, "decline": small_number(LINK["decline"], "The true decline")}
    options["affected"] = LINK["affected"]

    def compute(_: object) -> tuple[pd.DataFrame, str]:
        cutoffs = decision_rules(battery.n_indices, correlation=battery.correlation, **options)  # type: ignore[arg-type]
        loosest = base_rates(battery.n_indices, z=0, correlation=battery.correlation)
        return words.rules_table(cutoffs), words.out_of_reach(cutoffs, loosest)

    with st.spinner("Calculating…"):
        table, unreached = state.remember("rules", (battery.shape, options), compute)
    show.text(
        f"Each cutoff makes its rule flag {target:g}% of healthy people. Sensitivity is the proportion of injured "
        "people that the rule flags."
    )
    show.table(table)
    show.text(unreached)
    show.caption(
        "Requiring more declines usually catches more of a broad injury, and less of one that touches a single index."
    )


def simulation(battery: Battery) -> None:
    run = st.session_state.setdefault("monte carlo run", 0)
    setting = (battery.n_indices, battery.required, battery.z, battery.correlation)
    inputs = (battery.shape, battery.required, battery.z, run)
    simulated = state.remember("monte carlo", inputs, lambda _: nelson.monte_carlo(*setting, seed=run))
    show.text(words.monte_carlo_sentence(simulated, battery.rate))
    show.chart(charts.monte_carlo_plot(simulated), "monte-carlo")
    st.button(
        "Simulate again", help="Draws new people.", on_click=state.set_values, args=({"monte carlo run": run + 1},)
    )


VIEWS = dict(zip(TABS, (picture, figures, rules, simulation), strict=True))
