"""While a thumb is held, the page's frames for its other positions are sent ahead, and the browser draws from those.

A drag then needs no round trip. Letting go is an ordinary move, which ends this run and draws the page anew.
"""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import streamlit as st

from mic_core.errors import InputError
from mic_core.reports.style import LiveFigure
from mic_core.ui.component import component
from mic_core.ui.slider.charts import as_json
from mic_core.ui.slider.link import Link

_AHEAD = component(Path(__file__).with_suffix(".js"), isolated=False)
_FIRST_BATCH, _LONGEST_BATCH = 0.06, 0.5
"""In seconds of work. The first frames should come soon, but each batch costs the browser time."""


@dataclass(frozen=True, eq=False)
class Frame:
    """All that follows a slider."""

    charts: Mapping[str, LiveFigure]
    """By their names in `live_charts`."""
    texts: Mapping[str, Sequence[str]]
    """By the key of a container: the plain text of each heading, paragraph or table cell in it."""

    @cached_property
    def data(self) -> dict[str, Any]:
        return {"charts": {name: as_json(figure) for name, figure in self.charts.items()}, "texts": self.texts}


def listen_for_frames() -> None:
    """For a slider that comes with its frames, so that their texts are shown."""
    with st.container(key="frames-ahead"):
        _AHEAD(key="no frames", data={"hold": "", "frames": []})


def send_ahead(link: Link, frame_at: Callable[[Mapping[str, Any]], Frame]) -> None:
    """Call it last on the page. `frame_at` takes the link's values, with the held slider at another position."""
    if (held := link.held) is None:
        return
    name, slider, hold = held
    place, batch, since = st.container(key="frames-ahead"), [], time.monotonic()
    positions, seconds = slider.positions_from(link[name]), _FIRST_BATCH
    for number, value in enumerate(positions, 1):
        # If a position has no frame, the page says why when the thumb is let go there.
        with suppress(InputError):
            batch.append({"value": value, **frame_at(link.values(link.settings) | {name: value}).data})
        if time.monotonic() - since > seconds or number == len(positions):
            with place:
                _AHEAD(key=f"frames {number}", data={"hold": hold, "frames": batch})
            batch, since, seconds = [], time.monotonic(), min(2 * seconds, _LONGEST_BATCH)
