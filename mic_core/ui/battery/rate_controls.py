"""Battery base rates: the settings in its link, and their controls."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import streamlit as st

from mic_core.battery.base_rates import USUAL_CUTOFFS, base_rates
from mic_core.battery.correlation import MAX_INDICES, check_correlation
from mic_core.battery.matrix import matrix_from_frame, typed_matrix
from mic_core.errors import InputError, plain
from mic_core.reports.battery.rate_charts import MOST_REQUIRED
from mic_core.reports.battery.rate_sentences import WHY_TWO_INTERVALS
from mic_core.reports.numbers import count_of
from mic_core.types import Array
from mic_core.ui import state
from mic_core.ui.files.upload import pick_file
from mic_core.ui.lessons.panel import lesson_settings, show_step, step_sliders
from mic_core.ui.lessons.steps import BATTERY_LESSON
from mic_core.ui.slider import FreeText, Link, Number, OneOf, Slider

TABS = ("Picture", "Nelson's figures", "Choose a cutoff", "Nelson's simulation")

_SOURCES = {"common": "One for all pairs", "typed": "Typed matrix", "file": "Matrix from a file"}
_EXAMPLE_MATRIX = "1\n0.3 1\n0.2 0.4 1\n0.1 0.2 0.3 1"
_CELL_WIDTH = 47
"""In pixels, so that five tests fit the side panel of a projector."""
_NOT_IN_LINK = "A matrix is not kept in the link, so it has to be given again after a reload."

SLIDERS = {
    "indices": Slider("Number of scores", 1, MAX_INDICES, 5, 1, "How many reliable change indices the battery has."),
    "correlation": Slider(
        "Correlation", 0.0, 0.95, 0.0, 0.01, "Between the changes on any two indices. It is mostly under 0.3."
    ),
    "at_least": Slider(
        "Declines required", 1, MOST_REQUIRED, 1, 1, "How many indices must decline before someone is flagged."
    ),
    "z": Slider(
        "Cutoff z",
        0.5,
        3.5,
        USUAL_CUTOFFS[80],
        0.01,
        "An index counts as a decline when it is this many standard errors worse than predicted.",
    ),
}
LINK = Link(
    "base_rates",
    {
        **SLIDERS,
        **lesson_settings(BATTERY_LESSON),
        "correlations": OneOf("the kind of correlations", tuple(_SOURCES)),
        "target": FreeText("the target", "10"),
        "decline": FreeText("the true decline", "1.5"),
        "affected": Number("Indices affected", 1, MAX_INDICES, None),
        "show": OneOf("the tab", TABS),
    },
    lambda values: step_sliders(BATTERY_LESSON, SLIDERS, values),
)


class NoMatrix(InputError):
    """The page waits for a matrix. It shows no rate meanwhile, because any other would pass for the matrix's."""


@dataclass(frozen=True, eq=False)
class Battery:
    required: int
    z: float
    correlation: float | Array
    rates: Array
    """Of at least 0, 1, ... declines, up to the number of indices."""

    @property
    def n_indices(self) -> int:
        return len(self.rates) - 1

    @property
    def rate(self) -> float:
        return float(self.rates[self.required]) if self.required < len(self.rates) else 0.0

    @property
    def shape(self) -> tuple[object, ...]:
        """The indices and their correlations, for `state.remember`."""
        return self.n_indices, self.correlation if isinstance(self.correlation, float) else self.correlation.tolist()


def base_rate_controls() -> Battery | InputError:
    """The setting, or why there is none. All controls are drawn either way."""
    if LINK["lesson"]:
        show_step(BATTERY_LESSON, LINK)
        return _battery("common")
    st.title("Battery base rates", anchor=False)
    source, z = LINK["correlations"], LINK["z"]
    LINK.sliders(*(("indices", "correlation") if source == "common" else ()), "at_least", "z")
    with st.container(horizontal=True, gap="xsmall"):
        for level, cutoff in USUAL_CUTOFFS.items():
            help = f"The {level}% interval: z = {cutoff:.3f}."
            look = "primary" if abs(z - cutoff) < 1e-9 else "secondary"
            st.button(f"{level}%", key=f"level {level}", help=help, on_click=LINK.set, args=({"z": cutoff},), type=look)  # type: ignore[arg-type]
    st.caption(WHY_TWO_INTERVALS)
    help = "Between the changes, signed so that decline points the same way. A matrix also sets the number of indices."
    st.radio("Correlations", _SOURCES, format_func=_SOURCES.__getitem__, help=help, **LINK.widget("correlations"))
    # A visitor who arrives by a link to a typed matrix must not get the example in its place.
    st.session_state.setdefault("first matrix", "" if source == "typed" else _EXAMPLE_MATRIX)
    return _battery(source)


def _battery(source: str) -> Battery | InputError:
    if source == "common":
        return with_common_correlation(**LINK.values(SLIDERS))
    try:
        n_indices, correlation = _matrix(source)
    except InputError as error:
        return error
    _show_matrix(n_indices, correlation)
    z = LINK["z"]
    return Battery(LINK["at_least"], z, correlation, base_rates(n_indices, z=z, correlation=correlation))


def _show_matrix(size: int, correlation: float | Array) -> None:
    matrix = np.where(np.eye(size), 1, correlation)
    numbers = [str(number) for number in range(1, size + 1)]
    st.caption(f"The matrix as it was read, with {count_of(size, 'test')}:")
    narrow = {number: st.column_config.NumberColumn(width=_CELL_WIDTH) for number in numbers}
    st.dataframe(pd.DataFrame(matrix, columns=numbers), column_config=narrow, hide_index=True)

    def correct() -> None:
        lines = (" ".join(map(plain, row[: place + 1])) for place, row in enumerate(matrix))
        st.session_state["matrix"] = "\n".join(lines)
        LINK.set({"correlations": "typed"})

    st.button("Correct this matrix", help="Puts these numbers alone in a box to type in.", on_click=correct)


def _matrix(source: str) -> tuple[int, float | Array]:
    if source == "typed":
        help = "Type or paste a row on each line. The lower triangle is enough. Any starting values are invented."
        text = st.text_area("Matrix", st.session_state["first matrix"], 130, 50_000, help=help, **state.kept("matrix"))
        if not text.strip():
            raise NoMatrix(f"Type or paste the correlations, a row on each line. {_NOT_IN_LINK}")
        return state.remember("matrix", text, lambda _: _prepared(typed_matrix(text)))
    upload = pick_file("matrix", "Matrix file", header=False)
    if (table := upload.table) is None:
        raise NoMatrix(f"Upload a square table of correlations, with or without names. {_NOT_IN_LINK}")
    return state.remember("matrix", upload.identity, lambda _: _prepared(matrix_from_frame(table.frame)))


def _prepared(matrix: Array) -> tuple[int, float | Array]:
    """A matrix's first rate takes a while. Its sample then serves every cutoff."""
    with st.spinner("Calculating…"):
        base_rates(correlation=matrix)
    return check_correlation(matrix, None)


def with_common_correlation(indices: int, correlation: float, at_least: int, z: float) -> Battery:
    """From the values of the `SLIDERS`."""
    n_indices, checked = check_correlation(correlation, indices)
    return Battery(at_least, z, checked, base_rates(n_indices, z=z, correlation=checked))
