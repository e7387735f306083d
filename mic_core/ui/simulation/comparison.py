"""Replicate the papers: the stored comparison of the estimators, and a way to check any row of it."""

from dataclasses import asdict

import streamlit as st

from mic_core.reports.mic.presentation import MODEL_BASED_CAUTION
from mic_core.reports.simulation import replication_sentences as words
from mic_core.reports.simulation.sentences import accuracy_table
from mic_core.simulation import comparison
from mic_core.simulation.conditions import CONDITIONS, SHAPES
from mic_core.tables.export import to_csv
from mic_core.ui import show, state
from mic_core.ui.simulation.replication_parts import LINK, offer_table

_CHECK_SAMPLES = 100
_ENTRY_TRUTH = "The truth is the mean threshold of those who meet the rule."
_SHAPES = {
    "normal": ("Normal", "Normal scores, as in the paper."),
    "skewed": ("Skewed", "Change has a skewness of 1.5."),
    "ceiling": ("Ceiling", "Scores stop at 65. The truth is the genuine MIC as it would be recorded."),
    "items": (
        "Items",
        "Each score is a sum of 10 five-answer items. The latent MIC is slow, so it has fewer samples and no interval "
        "here.",
    ),
    "entry_75": ("75% admitted", f"An entry rule admits the 75% with the lowest baselines. {_ENTRY_TRUTH}"),
    "entry_50": ("50% admitted", f"An entry rule admits the 50% with the lowest baselines. {_ENTRY_TRUTH}"),
    "entry_past": ("Some past the limit", f"An entry rule admits 50%, but 2% of patients lie past it. {_ENTRY_TRUTH}"),
    "responders": ("Two kinds of patient", "35% of patients respond strongly, and the rest hardly at all."),
    "right_tail": ("Long right tail", "Change has a skewness of 1, and nearly everyone improves."),
    "left_tail": ("Long left tail", "Change has a skewness of −1, and hardly anyone improves."),
    "careless": ("Careless ratings", "The anchor's noise has heavy tails: a few patients' ratings are far off."),
    "far_reliability": ("Reliability 0.70 or 0.95", "The score's reliability is far from the 0.85 that is assumed."),
}
"""Each shape's name, and what it is."""


def estimators(seed: int) -> None:
    table = comparison.stored_comparison()
    show.answer(*words.comparison_sentences(table))
    help = "How the simulated scores are distributed."
    shape = st.radio("Scores", SHAPES, format_func=_name, horizontal=True, help=help, **LINK.widget("scores"))
    show.text(
        f"{_SHAPES[shape][1]} Each row is {comparison.SAMPLES} samples. A cell reads "
        "bias / RMSE / coverage of the 95% interval in percent, and the row's smallest RMSE is bold. Methods that "
        "need a reliability are given the true one, except in the column that says otherwise. There, the adjusted MIC "
        "and its range stand in for a sample in which the model has no estimate."
    )
    rows = table[table["shape"] == shape]
    show.table(words.comparison_table(rows))
    show.caption(
        "“None” is the proportion of samples without an estimate. Coverage is among the samples that are given "
        f"an interval, and a dash means that none is. {MODEL_BASED_CAUTION}"
    )
    help = "Every kind of score, unrounded."
    show.download("Download the whole table", lambda: to_csv(table), "estimator-comparison.csv", help=help)
    _check_a_row(shape, seed)


def _name(shape: str) -> str:
    return _SHAPES[shape][0]


def _check_a_row(shape: str, seed: int) -> None:
    show.heading("Check a row")
    cells = {words.condition_name(asdict(one)): one for one in CONDITIONS if one.shape == shape}
    help = f"It uses {_CHECK_SAMPLES} fresh samples, so the figures differ a little from the stored ones."
    label = "The table is stored, because it takes long to make. Run any row again now"
    if (name := st.selectbox(label, cells, None, key=f"row of {shape}", help=help)) is None:
        return
    checked = state.remember(
        "cell",
        (cells[name], seed),
        lambda progress: comparison.compare_estimators(
            cells[name], n_samples=_CHECK_SAMPLES, seed=1000 + seed, progress=progress
        ),
        "Simulating and resampling…",
    )
    show.text(f"**{_name(shape)}. {name}.**")
    offer_table(accuracy_table(checked), checked.reset_index().assign(**asdict(cells[name])), "checked row")
