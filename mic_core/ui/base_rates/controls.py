"""Battery base rates: the controls."""

from dataclasses import dataclass

import streamlit as st

from mic_core.battery.base_rates import USUAL_CUTOFFS
from mic_core.battery.correlation import MAX_INDICES, check_correlation
from mic_core.errors import InputError
from mic_core.tables.matrix import matrix_from_frame, typed_matrix
from mic_core.types import Array
from mic_core.ui import state
from mic_core.ui.upload import pick_file

_Z_RANGE = (0.5, 3.5)
_SOURCES = ("One for all pairs", "Typed matrix", "Matrix from a file")
_EXAMPLE_MATRIX = "1\n0.3 1\n0.2 0.4 1\n0.1 0.2 0.3 1"


@dataclass(frozen=True, eq=False)
class Battery:
    n_indices: int
    required: int
    z: float
    correlation: float | Array


def cutoff_control() -> float:
    z = st.slider(
        "Cutoff z",
        *_Z_RANGE,
        USUAL_CUTOFFS[80],
        0.001,
        "%.3f",
        help="An index counts as a decline when it is this many standard errors worse than predicted.",
        **state.linked("z"),
    )
    with st.container(horizontal=True, gap="xsmall", vertical_alignment="center"):
        for level, cutoff in USUAL_CUTOFFS.items():
            help = f"The {level}% interval: z = {cutoff:.3f}."
            kind = "primary" if abs(z - cutoff) < 1e-9 else "secondary"
            st.button(f"{level}%", help=help, on_click=state.set_values, args=({"z": cutoff},), type=kind)  # type: ignore[arg-type]
        st.session_state["typed z"] = z
        st.number_input(
            "Any z",
            *_Z_RANGE,
            step=0.001,
            format="%.3f",
            key="typed z",
            on_change=lambda: state.set_values({"z": st.session_state["typed z"]}),
            label_visibility="collapsed",
            width=85,
        )
    return z


def base_rate_controls() -> Battery | InputError:
    """The setting, or why there is none. All controls are drawn either way."""
    top = st.container()
    z = cutoff_control()
    help = "The number of indices that must decline before someone is flagged."
    required = st.slider("Declines required", 1, 10, 1, help=help, **state.linked("at_least"))
    help = "Between the changes, signed so that decline points the same way. A matrix is not kept in the link."
    source = st.radio("Correlations", _SOURCES, help=help, **state.kept("correlation source"))
    common = source == _SOURCES[0]
    help = "How many reliable change indices the battery reports. A matrix sets this by its size."
    n_indices = top.slider(
        "Number of RCIs", 1, MAX_INDICES, 5, help=help, disabled=not common, **state.linked("indices")
    )
    help = "Between the changes on any two indices. In real batteries it is mostly under 0.3."
    rho = top.slider("Correlation", 0.0, 0.95, 0.0, 0.01, help=help, disabled=not common, **state.linked("correlation"))
    try:
        n_indices, correlation = (
            check_correlation(rho, n_indices) if common else check_correlation(_matrix(source), None)
        )
    except InputError as error:
        return error
    if required > n_indices:
        return InputError(
            f"Nobody can show {required} declines on a battery of {n_indices}. Require fewer, or add indices."
        )
    return Battery(n_indices, required, z, correlation)


def _matrix(source: str) -> Array:
    if source == _SOURCES[1]:
        help = "Type or paste a row on each line. The lower triangle is enough. The starting values are invented."
        return typed_matrix(st.text_area("Matrix", _EXAMPLE_MATRIX, 130, 50_000, help=help, **state.kept("matrix")))
    upload = pick_file("matrix", "Matrix file", header=False)
    if upload.table is None:
        raise InputError("Upload a square table of correlations. It may have names in its first row and column.")
    return matrix_from_frame(upload.table.frame)
