"""A page's settings. The session holds the one true copy, from which sliders, charts and address are drawn.

The address is read only on arrival. After that the browser rewrites it in place, so no change adds to its history.
Streamlit's own binding reads it on every run, and a late message could then undo a newer move.
"""

from collections.abc import Callable, Iterable, Mapping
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

SLIDERS = component(Path(__file__).with_name("sliders.js"), isolated=True)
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
    resets: int = 0
    """How often a button has set values. That ends the browser's own warnings, and any move that it kept."""
    hold: dict[str, str] | None = None
    """In the run that a drag begins with: the `name` of its slider, and its `id`."""
    marks: dict[str, Any] = field(default_factory=dict)
    """The values that were fitted to the visitor's own data."""
    is_private: bool = False
    """Whether the values stay out of the address."""


class Link:
    """The settings of the page at `/page`, by their names in its link.

    Make one when the module is imported, and call `follow` at the top of the page. It holds nothing of a visitor's.
    `adapt` takes the values, and gives the settings whose range or start depends on them, as on a lesson's step.
    """

    def __init__(
        self,
        page: str,
        settings: Mapping[str, Setting],
        adapt: Callable[[Mapping[str, Any]], Mapping[str, Setting]] = lambda _: {},
    ) -> None:
        self.page, self.settings, self._adapt = page, settings, adapt
        self.starts = {name: setting.start for name, setting in settings.items()}

    def __getitem__(self, name: str) -> Any:
        return self._visitor.values[name]

    def values(self, names: Iterable[str]) -> dict[str, Any]:
        now = self._visitor.values
        return {name: now[name] for name in names}

    def set(self, values: Mapping[str, Any]) -> None:
        """For a button's callback."""
        visitor = self._visitor
        visitor.values.update(values)
        visitor.problems, visitor.resets = [], visitor.resets + 1

    def start_over(self, values: Mapping[str, Any]) -> None:
        """Set these, and put every other setting at its start. Nothing of the visitor's data is left."""
        visitor, settings = self._visitor, self._settings_at(self.starts | dict(values))
        self.set({name: setting.start for name, setting in settings.items()} | dict(values))
        visitor.marks, visitor.is_private = {}, False

    def set_from_data(self, values: Mapping[str, Any]) -> None:
        """Set values that come from a file. The sliders mark them, and the address holds none until `publish`."""
        self.set(values)
        self._visitor.marks, self._visitor.is_private = dict(values), True

    def publish(self) -> None:
        self._visitor.is_private = False

    @property
    def marks(self) -> dict[str, Any]:
        return self._visitor.marks

    @property
    def held(self) -> tuple[str, Slider, str] | None:
        """The name of the slider whose drag has just begun, that slider, and the id of the drag."""
        hold = self._visitor.hold
        slider = hold and self._settings_at(self._visitor.values).get(hold["name"])
        return (hold["name"], slider, hold["id"]) if hold and isinstance(slider, Slider) else None

    @property
    def is_private(self) -> bool:
        return self._visitor.is_private

    def follow(self) -> None:
        """Take in the link on arrival and the controls' changes after it, and keep the address up to date."""
        visitor, address = self._visitor, f"address-{self.page}"
        # Streamlit forgets a component when the visitor leaves its page.
        if address not in st.session_state:
            self._arrive(st.query_params.to_dict())
        elif returned := st.session_state[address].get("returned"):
            self._arrive(dict(parse_qsl(returned["query"], keep_blank_values=True)))
        self._take_changes()
        query = {
            name: None if visitor.is_private or self[name] == setting.start else link_text(self[name])
            for name, setting in self._settings_at(visitor.values).items()
        }
        data = {"page": self.page, "query": query, "arrivals": visitor.arrivals, "session": visitor.session}
        _ADDRESS(key=address, data=data, on_returned_change=lambda: None, on_reconnected_change=lambda: None)
        # The place is always there, so that the rest of the page keeps its position in Streamlit's tree.
        place = st.empty()
        if visitor.problems:
            place.warning(show.markdown(" ".join(visitor.problems)))

    def sliders(self, *names: str) -> None:
        """Draw these settings' sliders, one above the other. One call for several is quicker than a call for each."""
        visitor, key, rows = self._visitor, self._key(" ".join(("sliders", *names))), []
        settings = self._settings_at(visitor.values)
        for name in names:
            slider = settings[name]
            assert isinstance(slider, Slider)
            look = vars(slider) | {"name": name, "whole": slider.whole, "mark": visitor.marks.get(name)}
            rows.append({"slider": look, "value": self[name]})
        about = {"group": key, "session": visitor.session, "resets": visitor.resets}
        taken = visitor.moves.setdefault(key, None)
        SLIDERS(key=key, data={"rows": rows, "taken": taken, **about}, on_move_change=lambda: None)

    def widget(self, name: str) -> dict[str, Any]:
        """Options that tie one of Streamlit's widgets to a setting. Give the widget no starting value of its own."""
        key = self._key(name)
        if key not in st.session_state or st.session_state[key] != self[name]:
            st.session_state[key] = self._visitor.shown[name] = self[name]
        return {"key": key}

    def _settings_at(self, values: Mapping[str, Any]) -> dict[str, Setting]:
        return {**self.settings, **self._adapt(values)}

    def _key(self, name: str) -> str:
        return f"{self.page} {name}"

    @property
    def _visitor(self) -> _Visitor:
        key = f"settings of {self.page}"
        if key not in st.session_state:
            st.session_state[key] = _Visitor(dict(self.starts))
        return st.session_state[key]

    def _arrive(self, query: Mapping[str, str]) -> None:
        """A link that names any setting stands for them all. One that names none leaves the session's in place.

        An unfinished lesson is not left in place, since that link is to the page itself.
        """
        given = {name: text for name, text in query.items() if name in self.settings}
        first_reading = {name: self.settings[name].read(text)[0] for name, text in given.items()}
        settings, values, problems = self._settings_at(self.starts | first_reading), {}, []
        for name, text in given.items():
            values[name], reason = settings[name].read(text)
            if reason:
                used = "left empty" if values[name] is None else f"set to {quoted(link_text(values[name]))}"
                problems.append(
                    f"The link gave {quoted(text)} for {settings[name].label}, but {reason}. It was {used}."
                )
        if values or self._visitor.values.get("lesson"):
            visitor = self._visitor
            visitor.values = {name: setting.start for name, setting in settings.items()} | values
            visitor.marks, visitor.is_private = {}, False
        self._visitor.arrivals += 1
        self._visitor.problems = problems

    def _take_changes(self) -> None:
        """Each change is taken once. Callbacks would not do: one is lost if a newer change interrupts its run."""
        visitor, session = self._visitor, st.session_state.to_dict()
        for name in self.settings:
            if (key := self._key(name)) in session and session[key] != visitor.shown.get(name, ...):
                visitor.values[name] = visitor.shown[name] = session[key]
        visitor.hold = None
        for key, taken in visitor.moves.items():
            # A move that names another session was made in one that is lost. The browser sends it again if it must.
            if (
                (move := session.get(key, {}).get("move"))
                and move["id"] != taken
                and move["session"] == visitor.session
            ):
                settings = self._settings_at(visitor.values)
                visitor.values |= {name: settings[name].read(link_text(now))[0] for name, now in move["values"].items()}
                visitor.moves[key], visitor.hold = move["id"], move.get("hold")
