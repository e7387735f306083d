"""While a thumb is held, the page's frames for its other positions are sent ahead, and the browser draws from those.

A drag then needs no round trip. Letting go is an ordinary move, which ends this run and draws the page anew.
"""

import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import streamlit as st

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


Values = Mapping[str, Any]
FrameAt = Callable[[Values], Frame]


@dataclass(frozen=True)
class Drafts:
    """Quick frames that leave out what is slow. They stand in until the whole track has its complete ones."""

    is_needed: Callable[[Values], bool]
    """Whether the complete frame for these values would be slow."""
    frame_at: FrameAt


def listen_for_frames() -> None:
    """For a slider that comes with its frames, so that their texts are shown."""
    with st.container(key="frames-ahead"):
        _AHEAD(key="no frames", data={"hold": "", "frames": []})


def send_ahead(link: Link, frame_at: FrameAt, drafts: Drafts | None = None) -> None:
    """Call it last on the page. `frame_at` takes the link's values, with the held slider at another position."""
    if (held := link.held) is None:
        return
    name, slider, hold = held
    track = {value: link.values(link.settings) | {name: value} for value in slider.positions_from(link[name])}
    rounds = [frame_at]
    if drafts and any(map(drafts.is_needed, track.values())):
        rounds.insert(0, drafts.frame_at)
    with st.container(key="frames-ahead"):
        for round_number, make_frame in enumerate(rounds):
            for done, frames in _batches(track, make_frame):
                data = {"hold": hold, "frames": frames, "round": round_number, "endsRound": done == len(track)}
                _AHEAD(key=f"frames {round_number} {done}", data=data)


def _batches(track: Mapping[Any, Values], frame_at: FrameAt) -> Iterator[tuple[int, list[dict[str, Any]]]]:
    """How many of the track's positions are done, and the frames that are new since the last batch."""
    frames, since, seconds = [], time.monotonic(), _FIRST_BATCH
    for done, (position, values) in enumerate(track.items(), 1):
        frames.append({"value": position, **frame_at(values).data})
        if time.monotonic() - since > seconds or done == len(track):
            yield done, frames
            frames, since, seconds = [], time.monotonic(), min(2 * seconds, _LONGEST_BATCH)
