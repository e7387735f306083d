"""Simulate a study: the nearest study that can be simulated, when two controls contradict each other."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from mic_core.errors import plain
from mic_core.simulation.questionnaire import MOST_ITEM_RELIABILITY
from mic_core.simulation.settings import Settings
from mic_core.ui.simulation.scales import nearest_score


def possible_settings(values: Mapping[str, Any]) -> tuple[Settings, list[str]]:
    """The settings for the values of the page's link, and a sentence for each value that had to give way."""
    chosen = {declared.name: values[declared.name] for declared in fields(Settings)}
    notes = []
    for name in ("floor", "ceiling"):
        if chosen[name] is not None and (score := nearest_score(chosen[name], chosen["step"])) != chosen[name]:
            chosen[name] = score
            notes.append(
                f"Scores move in steps of {plain(chosen['step'])}, so the {name} is simulated at {plain(score)}."
            )
    if chosen["floor"] is not None and chosen["ceiling"] is not None and chosen["floor"] >= chosen["ceiling"]:
        chosen["floor"] = None
        notes.append("The floor is not below the ceiling, so the study is simulated without it.")
    if chosen["items"] is not None and chosen["reliability"] > MOST_ITEM_RELIABILITY:
        chosen["reliability"] = MOST_ITEM_RELIABILITY
        notes.append(
            f"A sum of items always has some error, so its reliability is simulated at {MOST_ITEM_RELIABILITY}."
        )
    return Settings(**chosen), notes
