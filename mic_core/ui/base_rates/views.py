"""Battery base rates: what each tab shows."""

import streamlit as st

from mic_core.battery import nelson
from mic_core.battery.base_rates import USUAL_CUTOFFS, decision_rules
from mic_core.battery.correlation import MAX_INDICES
from mic_core.charts import battery as charts
from mic_core.checks import check_between
from mic_core.tables.export import to_csv
from mic_core.tables.typed import required_number
from mic_core.types import Array
from mic_core.ui import show, state
from mic_core.ui.base_rates.controls import Battery
from mic_core.ui.inputs import number_field
from mic_core.words import battery as words
from mic_core.words.numbers import percent


def picture(battery: Battery, rates: Array) -> None:
    people = charts.people_plot(rates[battery.required], battery.required)
    declines = charts.declines_plot(rates, battery.required)
    show.charts({"100-healthy-people": people, "number-of-declines": declines}, [2, 3])


def figures(battery: Battery, rates: Array) -> None:
    most, now = max(15, battery.n_indices), (battery.n_indices, rates[battery.required])
    rho = battery.correlation if isinstance(battery.correlation, float) else 0.0
    cutoffs = sorted({*USUAL_CUTOFFS.values(), round(battery.z, 6)})
    first = nelson.base_rate_grid(most, [rho], cutoffs, sorted({1, 2, 3, battery.required}))
    second = nelson.base_rate_grid(most, cutoffs=[battery.z], required=[battery.required])
    show.charts(
        {"nelson-figure-1": charts.cutoffs_plot(first, now), "nelson-figure-2": charts.correlations_plot(second, now)}
    )
    help = f"Exact rates for up to {MAX_INDICES} indices, ten correlations, the cutoffs and 1 to 3 declines."
    show.download(
        "Download the whole table",
        lambda: to_csv(nelson.base_rate_grid(MAX_INDICES, cutoffs=cutoffs)),
        "base-rates.csv",
        help=help,
    )


def rules(battery: Battery, _: Array) -> None:
    left, middle, right = st.columns(3)
    help = "The share of healthy people whom the whole battery may flag."
    with left:
        target_text = number_field("Target false-positive rate, %", 10, help, **state.linked("target"))
    help = "How far an injury truly lowers an affected index. The standard error is that of the change."
    with middle:
        decline_text = number_field("True decline, in standard errors", 1.5, help, **state.linked("decline"))
    help = "How many indices the injury lowers. With a matrix, these are the first ones."
    affected = right.number_input(
        "Indices affected", 1, MAX_INDICES, None, placeholder="All", help=help, **state.linked("affected")
    )
    target = check_between(required_number(target_text, "The target"), "target, in percent,", 0.1, 50)
    decline = required_number(decline_text, "The true decline")
    with st.spinner("Calculating…"):
        found = decision_rules(
            battery.n_indices, target=target / 100, correlation=battery.correlation, decline=decline, affected=affected
        )
    show.text(
        f"Each of these rules flags {target:g}% of healthy people. Sensitivity is the share of injured people that it "
        "flags."
    )
    show.table(words.rules_table(found))
    show.caption(
        "Requiring more declines usually catches more of a broad injury, and less of one that touches a single index."
    )


def simulation(battery: Battery, rates: Array) -> None:
    run = st.session_state.setdefault("monte carlo run", 0)
    found = nelson.monte_carlo(battery.n_indices, battery.required, battery.z, battery.correlation, seed=run)
    show.text(
        f"Nelson counted declines among {nelson.PEOPLE:,} simulated healthy people. This run ends at "
        f"{percent(found['rate'].iloc[-1], 2)}, and the calculated rate is {percent(rates[battery.required], 2)}."
    )
    show.chart(charts.monte_carlo_plot(found), "monte-carlo")
    st.button(
        "Simulate again", help="Draws new people.", on_click=state.set_values, args=({"monte carlo run": run + 1},)
    )


VIEWS = {"Picture": picture, "Nelson's figures": figures, "Choose a cutoff": rules, "Nelson's simulation": simulation}
