"""A page's settings. The session holds the one true copy, from which sliders, charts and address are drawn.

The address is read only on arrival. After that the browser rewrites it in place, so no change adds to its history.
Streamlit's own binding reads it on every run, and a late message could then undo a newer move.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl
from uuid import uuid4

import streamlit as st

from mic_core.errors import quoted
from mic_core.ui import show
from mic_core.ui.component import component
from mic_core.ui.slider.settings import Setting, Slider, link_text

_SLIDERS = component(Path(__file__).with_name("sliders.js"), isolated=True)
_ADDRESS = component(Path(__file__).with_name("address.js"), isolated=False)


@dataclass
class _Visitor:
    values: dict[str, Any]
    shown: dict[str, Any] = field(default_factory=dict)
    """What each of Streamlit's own widgets last held."""
    moves: dict[str, str | None] = field(default_factory=dict)
    """The id of the last move taken from each group of sliders."""
    session: str = field(default_factory=lambda: uuid4().hex)
    arrivals: int = 0
    problems: list[str] = field(default_factory=list)


class Link:
    """The settings of the page at `/page`, by their names in its link. Never for anything that comes from a file.

    Make one when the module is imported, and call `follow` at the top of the page. It holds nothing of a visitor's.
    """

    def __init__(self, page: str, settings: Mapping[str, Setting]) -> None:
        self.page, self.settings = page, settings
        self.starts = {name: setting.start for name, setting in settings.items()}

    def __getitem__(self, name: str) -> Any:
        return self._visitor.values[name]

    def values(self, names: Iterable[str]) -> dict[str, Any]:
        now = self._visitor.values
        return {name: now[name] for name in names}

    def set(self, values: Mapping[str, Any]) -> None:
        """For a button's callback."""
        self._visitor.values.update(values)

    def follow(self) -> None:
        """Take in the link on arrival and the controls' changes after it, and keep the address up to date."""
        visitor, address = self._visitor, f"address-{self.page}"
        # Streamlit forgets a component when the visitor leaves its page.
        if address not in st.session_state:
            self._arrive(st.query_params.to_dict())
        elif returned := st.session_state[address].get("returned"):
            self._arrive(dict(parse_qsl(returned["query"], keep_blank_values=True)))
        self._take_changes()
        query = {name: None if now == self.starts[name] else link_text(now) for name, now in visitor.values.items()}
        data = {"page": self.page, "query": query, "arrivals": visitor.arrivals, "session": visitor.session}
        _ADDRESS(key=address, data=data, on_returned_change=lambda: None)
        # The place is always there, so that the rest of the page keeps its position in Streamlit's tree.
        place = st.empty()
        if visitor.problems:
            place.warning(show.markdown(" ".join(visitor.problems)))

    def sliders(self, *names: str) -> None:
        """Draw these settings' sliders, one above the other. One call for several is quicker than a call for each."""
        key, rows = self._key(" ".join(("sliders", *names))), []
        for name, value in self.values(names).items():
            slider = self.settings[name]
            assert isinstance(slider, Slider)
            rows.append(vars(slider) | {"name": name, "value": value, "whole": slider.whole})
        moves = self._visitor.moves
        drawn = _SLIDERS(key=key, data={"sliders": rows, "taken": moves.get(key)}, on_move_change=lambda: None)
        # A move that is there from the start was made in a session that has since been lost.
        moves.setdefault(key, (drawn.get("move") or {}).get("id"))

    def widget(self, name: str) -> dict[str, Any]:
        """Options that tie one of Streamlit's widgets to a setting. Give the widget no starting value of its own."""
        key = self._key(name)
        if key not in st.session_state or st.session_state[key] != self[name]:
            st.session_state[key] = self._visitor.shown[name] = self[name]
        return {"key": key}

    def _key(self, name: str) -> str:
        return f"{self.page} {name}"

    @property
    def _visitor(self) -> _Visitor:
        key = f"settings of {self.page}"
        if key not in st.session_state:
            st.session_state[key] = _Visitor(dict(self.starts))
        return st.session_state[key]

    def _arrive(self, query: Mapping[str, str]) -> None:
        """A link that names any setting stands for them all. One that names none leaves the session's in place."""
        values, problems = {}, []
        for name, setting in self.settings.items():
            if name in query:
                values[name], reason = setting.read(text := query[name])
                if reason:
                    used = "left empty" if values[name] is None else f"set to {quoted(link_text(values[name]))}"
                    problems.append(f"The link gave {quoted(text)} for {setting.label}, but {reason}. It was {used}.")
        if values:
            self.set(self.starts | values)
        self._visitor.arrivals += 1
        self._visitor.problems = problems

    def _take_changes(self) -> None:
        """Each change is taken once. Callbacks would not do: one is lost if a newer change interrupts its run."""
        visitor, session = self._visitor, st.session_state.to_dict()
        for name in self.settings:
            if (key := self._key(name)) in session and session[key] != visitor.shown.get(name, ...):
                visitor.values[name] = visitor.shown[name] = session[key]
        for key, taken in visitor.moves.items():
            if (move := session.get(key, {}).get("move")) and move["id"] != taken:
                self.set({name: self.settings[name].read(link_text(now))[0] for name, now in move["values"].items()})
                visitor.moves[key] = move["id"]
