"""Replicate the papers: the stored comparison of the estimators, and a way to check any row of it."""

import streamlit as st

from mic_core.reports.mic.presentation import MODEL_BASED_CAUTION
from mic_core.reports.simulation import replication_sentences as words
from mic_core.reports.simulation.sentences import accuracy_table
from mic_core.simulation import comparison
from mic_core.tables.export import to_csv
from mic_core.ui import show, state
from mic_core.ui.simulation.replication_parts import LINK, offer_table

_CHECK_SAMPLES = 100
_SHAPES = {
    "normal": "Normal scores, as in the paper.",
    "skewed": "Change has a skewness of {skew:g}, which the model-based MIC does not allow for.",
    "ceiling": "Scores stop at {ceiling}. The truth is the genuine MIC as it would be recorded.",
    "items": "Each score is a sum of {items} five-answer items. The latent MIC is slow, so it has fewer samples and no "
    "interval here.",
    "entry_75": "An entry rule admits the 75% with the lowest baselines. The truth is the mean threshold of those.",
    "entry_50": "An entry rule admits the 50% with the lowest baselines. The truth is the mean threshold of those.",
}


def estimators(seed: int) -> None:
    table = comparison.stored_comparison()
    show.answer(*words.comparison_sentences(table))
    help = "How the simulated scores are distributed."
    shape = st.radio(
        "Scores", comparison.SHAPES, format_func=_name, horizontal=True, help=help, **LINK.widget("scores")
    )
    show.text(
        f"{_SHAPES[shape].format(**comparison.SHAPES[shape])} Each row is {comparison.SAMPLES} samples. A cell reads "
        "bias / RMSE / coverage of the 95% interval in percent, and the row's smallest RMSE is bold. The default "
        "answer is what *Analyse a study* leads with when no reliability is given. The others are given the true ones."
    )
    rows = table[table["shape"] == shape]
    show.table(words.comparison_table(rows))
    show.caption(
        "“None” is the share of samples without an estimate. Coverage is among the samples that are given an interval, "
        f"and a dash means that none is. {MODEL_BASED_CAUTION}"
    )
    help = "Every kind of score, unrounded."
    show.download("Download the whole table", lambda: to_csv(table), "estimator-comparison.csv", help=help)
    _check_a_row(shape, seed)


def _name(shape: str) -> str:
    return f"{comparison.ADMITTED[shape]:.0%} admitted" if shape in comparison.ADMITTED else shape.capitalize()


def _check_a_row(shape: str, seed: int) -> None:
    st.markdown("#### Check a row")
    cells = {words.condition_name(cell): cell for cell in comparison.CELLS if cell["shape"] == shape}
    help = f"It uses {_CHECK_SAMPLES} fresh samples, so the figures differ a little from the stored ones."
    label = "The table is stored, because it takes long to make. Run any row again now"
    if (name := st.selectbox(label, cells, None, key=f"row of {shape}", help=help)) is None:
        return
    settings = comparison.cell_settings(**cells[name])
    checked = state.remember(
        "cell",
        (settings, shape, seed),
        lambda progress: comparison.compare_estimators(
            settings,
            admitted=comparison.ADMITTED.get(shape, 1),
            n_samples=_CHECK_SAMPLES,
            seed=1000 + seed,
            progress=progress,
        ),
        "Simulating and resampling…",
    )
    show.text(f"**{_name(shape)}. {name}.**")
    offer_table(accuracy_table(checked), checked.reset_index().assign(**cells[name]), "checked row")
