"""What a form still needs, and the candidates that it offers for an open field."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from mic_core.errors import InputError, quoted
from mic_core.ui.forms.draft import Choice

_MOST_OFFERED = 12


class Unfinished(InputError):
    """Nothing is wrong, but the form still needs something. The message says what."""


class Offer(Unfinished):
    """A field is open. The `answers` are buttons that fill it, and it can be changed in the form afterwards."""

    def __init__(self, message: str, answers: Mapping[str, Callable[[], None]]) -> None:
        super().__init__(message)
        self.answers = answers


def offer_columns(message: str, choice: Choice, options: Sequence[list[str]]) -> Offer:
    """For a choice that holds a list of columns. If there are very many `options`, only the form has them."""
    if len(options) > _MOST_OFFERED:
        return Offer(message, {})
    return Offer(message, {_name(option): partial(choice.set, option) for option in options})


def _name(columns: Sequence[str]) -> str:
    return quoted(columns[0]) if len(columns) == 1 else f"{len(columns)} items, from {quoted(columns[0])}"
