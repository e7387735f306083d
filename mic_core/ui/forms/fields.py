"""Widgets that show one choice of a draft and write to it. Each returns the choice's value.

The value is also each widget's default. Streamlit tells the browser of a set value in one run only. A browser that
misses that run, as when one file replaces another, draws the default and sends it back as if the user had chosen it.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from mic_core.errors import plain
from mic_core.tables.columns import category_keys
from mic_core.tables.table import Table
from mic_core.tables.typed import typed_number
from mic_core.ui.forms.draft import Choice
from mic_core.ui.state import key_for

Namer = Callable[[Any], str]

_NO_VALUE = "\0no value"


@dataclass(frozen=True)
class Typed:
    """A number field's text. It is read once the whole form is drawn, so that a slip hides no other field."""

    text: str
    label: str

    @property
    def number(self) -> float | None:
        """None if the field is empty. Raises InputError if it holds no number."""
        return typed_number(self.text, self.label)


def _bound(choice: Choice, shown: Any, *options: Any, read: Callable[[Any], Any] = lambda value: value) -> Any:
    """The key and callback that tie a widget to a choice. New `options` give a new key, so no old one is sent back."""
    key = f"{choice.key} {key_for(options)}"
    if key not in st.session_state or st.session_state[key] != shown:
        st.session_state[key] = shown
    return {"key": key, "on_change": lambda: choice.set(read(st.session_state[key]))}


def radio(choice: Choice, label: str, options: Mapping[Any, str], help: str, **look: Any) -> Any:
    """`options` holds each value's words."""
    value = choice.get() if choice.get() in options else None
    bound = _bound(choice, value, options)
    index = None if value is None else list(options).index(value)
    st.radio(label, list(options), index, options.__getitem__, help=help, **{"horizontal": True, **look}, **bound)
    return value


def select(
    choice: Choice, label: str, options: Sequence[Any], help: str, name: Namer = plain, *, empty: str = "", **look: Any
) -> Any:
    """With `empty`, the words for no value, that is one of the options. A loaded value joins them too.

    A field that the browser can clear would also be cleared by Escape, so no value is an option like any other.
    """
    value = choice.get()
    options = [*([_NO_VALUE] if empty else []), *options, *([] if value is None or value in options else [value])]
    shown = _NO_VALUE if empty and value is None else value

    def words(option: Any) -> str:
        return empty if option == _NO_VALUE else name(option)

    bound = _bound(choice, shown, [*map(words, options)], read=lambda option: None if option == _NO_VALUE else option)
    index = None if shown is None else options.index(shown)
    st.selectbox(label, options, index, words, help=help, placeholder="Choose", **look, **bound)
    return value


def several(
    choice: Choice, label: str, options: Sequence[Any], help: str, name: Namer = plain, *, empty: str = "", **look: Any
) -> list[Any]:
    values = list(choice.get() or [])
    options = list(dict.fromkeys([*options, *values]))
    bound = _bound(choice, values, [] if look.get("accept_new_options") else [*map(name, options)])
    look = {"placeholder": empty or "Choose", "filter_mode": "contains", "wrap": True, **look}
    st.multiselect(label, options, values, format_func=name, help=help, **look, **bound)
    return values


def column(choice: Choice, label: str, table: Table, names: Sequence[str], help: str, **look: Any) -> Any:
    """A chosen column that the file lacks stays chosen, and says so. Dropping it would change the result unseen."""
    return select(choice, label, names, help, _column_name(table), **look)


def columns(choice: Choice, label: str, table: Table, names: Sequence[str], help: str, **look: Any) -> list[str]:
    return several(choice, label, names, help, _column_name(table), **look)


def _column_name(table: Table) -> Namer:
    def name(column: str) -> str:
        if column not in table.frame.columns:
            return f"Not in this file: {column}"
        return f"{column}: {table.variable_labels[column]}" if column in table.variable_labels else column

    return name


def single(choice: Choice) -> Choice:
    """A choice that holds a list, for a widget that picks one."""
    return Choice(
        f"{choice.key} single",
        lambda: next(iter(choice.get() or []), None),
        lambda value: choice.set([] if value is None else [value]),
    )


def among(choice: Choice, values: Sequence[Any]) -> Choice:
    """Show the choice as empty while its value is not among these. The value returns when it is offered again."""
    by_key = dict(zip(category_keys(values), values, strict=True))
    return Choice(choice.key, lambda: by_key.get(category_keys([choice.get()])[0]), choice.set)


def switch(choice: Choice, label: str, options: Mapping[Any, str]) -> Any:
    """A row of buttons, one of which is down. The label is for screen readers."""
    bound = _bound(choice, choice.get(), options)
    look: dict[str, Any] = {"default": choice.get(), "required": True, "label_visibility": "collapsed"}
    st.segmented_control(label, list(options), format_func=options.__getitem__, **look, **bound)
    return choice.get()


def toggle(choice: Choice, label: str, help: str) -> bool:
    st.toggle(label, bool(choice.get()), help=help, **_bound(choice, bool(choice.get())))
    return bool(choice.get())


def tick(choice: Choice, label: str, help: str | None = None) -> bool:
    st.checkbox(label, bool(choice.get()), help=help, wrap=True, **_bound(choice, bool(choice.get())))
    return bool(choice.get())


def text(choice: Choice, label: str, help: str | None, **look: Any) -> str:
    shown = "" if choice.get() is None else plain(choice.get())
    st.text_input(label, shown, help=help, autocomplete="off", **look, **_bound(choice, shown))
    return shown.strip()


def number(choice: Choice, label: str, help: str | None, **look: Any) -> Typed:
    """A text field, which takes a decimal comma as well as a point."""
    return Typed(text(choice, label, help, **look), label)


def number_field(label: str, start: float | None, help: str, **options: Any) -> str:
    """Text for `typed_number`. Streamlit's own number box drops a decimal comma, so that 15,6 would become 156."""
    return st.text_input(label, "" if start is None else plain(start), max_chars=30, help=help, **options)
