"""What the user has chosen so far for one file. Widgets show it and edit it, and hold nothing themselves."""

import itertools
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from mic_core.errors import Remedy
from mic_core.specs.base import Spec
from mic_core.specs.battery import ScoreFile
from mic_core.specs.frozen import thaw
from mic_core.ui.forms.filling import form_values
from mic_core.ui.state import key_for

_serial = itertools.count()
_NO_OWNER = "\0no owner yet"


@dataclass(frozen=True)
class Choice:
    """One value of a draft, as a widget sees it."""

    key: str
    get: Callable[[], Any]
    set: Callable[[Any], None]

    def part(self, name: Any, start: Any = None) -> "Choice":
        """One entry of a choice that holds a dict."""

        def put(value: Any) -> None:
            self.set({**(self.get() or {}), name: value})

        if start is not None and name not in (self.get() or {}):
            put(start)
        return Choice(f"{self.key} {key_for(name)}", lambda: (self.get() or {}).get(name), put)


@dataclass(frozen=True)
class Answered:
    """A remedy that the user clicked, with what it replaced."""

    label: str
    topic: tuple[str, ...]
    before: dict[str, tuple[Hashable, Any]]


class Draft:
    """The choices in one form. Each has a name, and an owner such as one anchor column or one instrument.

    The form shows the value of the current owner, and those of earlier owners stay on a shelf. So going back to an
    earlier anchor brings back its ticked answers. A value that was filled in goes to the first owner of its name.
    """

    spec: Spec | ScoreFile | None = None
    """The last one that the form completed."""

    def __init__(self) -> None:
        self.fill({})

    def fill(self, fields: Mapping[str, Any], open_fields: Collection[str] = ()) -> None:
        """Start afresh from some fields of a spec. No candidate is filled into the `open_fields`."""
        self.in_use: tuple[str, ...] = ()
        """The columns that questions are about just now. Answers about others are not shown."""
        self.answered: list[Answered] = []
        values = form_values(fields, open_fields)
        self._values: dict[tuple[str, Hashable], Any] = {(name, _NO_OWNER): value for name, value in values.items()}
        self._suggestions: dict[tuple[str, Hashable], Any] = {}
        self._owners: dict[str, Hashable] = {}
        # An open baseline still has its follow-up suggested, once it is chosen.
        self._open = set(open_fields) - ({"follow_up"} if "baseline" in open_fields else set())
        self._serial = next(_serial)

    def key(self, name: str) -> str:
        """A widget key that no other draft has."""
        return f"draft {self._serial} {name}"

    def choice(self, name: str, owner: Hashable = None, start: Any = None) -> Choice:
        """The choice `name` of this `owner`. The name is a field of the spec, or one of the page's own.

        Without a value it begins at `start`, and keeps that value when later suggestions differ.
        """
        if self.awaits_owner(name):
            self._values[name, owner] = self._values.pop((name, _NO_OWNER))
        self._owners[name] = owner
        if start is not None and name not in self._open:
            self._values.setdefault((name, owner), start)
        return self.current(name)

    def suggested(self, name: str, owner: Hashable, suggestion: Any) -> Choice:
        """A choice that follows the `suggestion` of the moment, until it is given a value."""
        if name not in self._open:
            self._suggestions[name, owner] = suggestion
        return self.choice(name, owner)

    def current(self, name: str) -> Choice:
        """The choice of its current owner. It can be read and set before it has one."""
        place = self._place(name)
        return Choice(
            self.key(f"{name} {key_for(place)}"),
            lambda: self._values.get(place, self._suggestions.get(place)),
            lambda value: self._values.__setitem__(place, value),
        )

    def is_picked(self, name: str) -> bool:
        """Whether the current choice has a value of its own, and not a suggested one."""
        return self._place(name) in self._values

    def awaits_owner(self, name: str) -> bool:
        """Whether the choice was filled in, and the form has not yet come as far as its owner."""
        return (name, _NO_OWNER) in self._values

    def _place(self, name: str) -> tuple[str, Hashable]:
        return name, self._owners.get(name, _NO_OWNER)

    def answer(self, remedy: Remedy) -> None:
        """Make the remedy's changes, so that they can be undone."""
        before = {}
        for name, change in remedy.changes.items():
            choice = self.current(name)
            before[name] = (self._place(name)[1], choice.get())
            choice.set(merged(choice.get(), thaw(change)))
        self.answered.append(Answered(remedy.label, self.in_use, before))

    def undo(self, answered: Answered) -> None:
        """Put back what an answer replaced."""
        self.answered.remove(answered)
        for name, (owner, value) in answered.before.items():
            self._values[self._place(name) if owner == _NO_OWNER else (name, owner)] = value

    @property
    def missing(self) -> dict[str, list[Any]]:
        """The values that the user has called missing, by column."""
        return self.current("missing").get() or {}

    @property
    def real(self) -> dict[str, list[Any]]:
        """The doubtful values that the user has called real, by column."""
        return self.current("real").get() or {}

    def family(self, names: Iterable[Hashable], *, are_items: bool) -> frozenset[Hashable]:
        """Identify a score by what its columns measure, so that correcting one of them keeps its settings.

        A questionnaire stays the same while it keeps most of its items, and a total while it keeps one of its columns.
        """
        given, known = frozenset(names), self._values.setdefault(("families", are_items), [])
        for other in known:
            shared = len(other & given)
            if 2 * shared > max(len(other), len(given)) or (shared and not are_items):
                return other
        known.append(given)
        return given

    def rename(self, names: Mapping[str, str], *, but_not: Collection[str]) -> None:
        """Follow columns to their new names, as when another visit is chosen, in all choices `but_not` these."""

        def follow(value: Any) -> Any:
            if isinstance(value, dict):
                return {follow(key): follow(item) for key, item in value.items()}
            if isinstance(value, list | tuple | frozenset):
                return type(value)(map(follow, value))
            return names.get(value, value) if isinstance(value, str) else value

        staying = {key: value for key, value in self._values.items() if key[0] in but_not}
        self._values = follow({key: value for key, value in self._values.items() if key not in staying}) | staying
        self.answered.clear()


def merged(held: Any, change: Any) -> Any:
    """A dict or a list is added to what is held, and another value replaces it."""
    if isinstance(change, dict) and isinstance(held, dict):
        return held | {key: merged(held.get(key), value) for key, value in change.items()}
    if isinstance(change, list) and isinstance(held, list):
        return [value for value in held if value not in change] + change
    return change
