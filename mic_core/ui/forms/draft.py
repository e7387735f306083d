"""What the user has chosen so far for one file. Widgets show it and edit it, and hold nothing themselves."""

import itertools
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from mic_core.errors import Remedy
from mic_core.specs.base import Spec
from mic_core.specs.frozen import thaw
from mic_core.tables.fingerprint import Fingerprint
from mic_core.ui.state import key_for

_serial = itertools.count()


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


@dataclass(frozen=True)
class Adding:
    """The user is describing one more score, anchor, visit or direction. The kept results follow the form."""

    what: str
    before: tuple[Any, ...]
    """The specs that were kept when they began."""
    refusal: str = ""
    """Why what the form now describes cannot be added."""


@dataclass(eq=False)
class Draft:
    """The choices for one file. Each is stored per scope, such as one anchor column or one instrument.

    The form shows the value of the current scope. So going back to an earlier anchor brings back its ticked answers.
    """

    spec: Spec | None = None
    """The last one that was loaded or completed."""
    columns: frozenset[str] = frozenset()
    """Those of the file that the choices belong to. Empty until there is one."""
    kept: list[Any] = field(default_factory=list)
    """The specs of several results: a study's, or those of a trial's visits and thresholds that were just loaded."""
    listed: list[Any] = field(default_factory=list)
    """The kept results as the page lists them, with those that were removed since the list was opened."""
    fingerprint: Fingerprint | None = None
    digest: str = ""
    reading: dict[str, Any] = field(default_factory=dict)
    """The rows, the SHA-256 and the reading options of the file that the choices belong to."""
    listing: bool = False
    """Whether the page shows the kept results."""
    adding: Adding | None = None
    in_use: tuple[str, ...] = ()
    """The columns that questions are about just now. Answers about others are not shown."""
    answered: list[Answered] = field(default_factory=list)
    _values: dict[tuple[str, Hashable], Any] = field(default_factory=dict)
    _suggestions: dict[tuple[str, Hashable], Any] = field(default_factory=dict)
    _scopes: dict[str, Hashable] = field(default_factory=dict)
    _loaded: dict[str, Any] = field(default_factory=dict)
    _serial: int = field(default_factory=lambda: next(_serial))

    def __post_init__(self) -> None:
        if self.spec is not None:
            self._loaded = {declared.name: thaw(getattr(self.spec, declared.name)) for declared in fields(self.spec)}

    def key(self, name: str) -> str:
        """A widget key that no other draft has."""
        return f"draft {self._serial} {name}"

    def choice(self, name: str, scope: Hashable = None, start: Any = None) -> Choice:
        """The choice `name`, which is a field of the spec or a name of the page's own.

        A value from a loaded file fills the first `scope` that the form draws. Otherwise the choice begins at `start`,
        and keeps that value when later suggestions differ.
        """
        self._scopes[name] = scope
        if name in self._loaded:
            self._values[name, scope] = self._loaded.pop(name)
        elif start is not None:
            self._values.setdefault((name, scope), start)
        return self._choice(name, scope)

    def _choice(self, name: str, scope: Hashable) -> Choice:
        return Choice(
            self.key(f"{name} {key_for(scope)}"),
            lambda: self._values.get((name, scope), self._suggestions.get((name, scope))),
            lambda value: self._values.__setitem__((name, scope), value),
        )

    def suggested(self, name: str, scope: Hashable, suggestion: Any) -> Choice:
        """A choice that follows the `suggestion` of the moment, until the user or a loaded file gives it a value."""
        self._suggestions[name, scope] = suggestion
        return self.choice(name, scope)

    def is_picked(self, name: str) -> bool:
        """Whether the choice, in the scope that the form last drew, has a value of its own and not a suggested one."""
        return (name, self._scopes.get(name)) in self._values

    def loaded(self, name: str) -> Any:
        """A loaded spec's value that no choice has taken yet."""
        return self._loaded.get(name)

    def ignore(self, *names: str) -> None:
        """Forget the loaded values of these fields if they are empty, so that they do not replace a suggestion."""
        for name in names:
            if not self._loaded.get(name):
                self._loaded.pop(name, None)

    def current(self, name: str) -> Choice:
        """The choice in the scope that the form last drew."""
        return self._choice(name, self._scopes.get(name))

    def answer(self, remedy: Remedy) -> None:
        before = {}
        for name, change in remedy.changes.items():
            choice = self.current(name)
            before[name] = (self._scopes.get(name), choice.get())
            choice.set(merged(choice.get(), thaw(change)))
        self.answered.append(Answered(remedy.label, self.in_use, before))

    def undo(self, answered: Answered) -> None:
        self.answered.remove(answered)
        for name, (scope, value) in answered.before.items():
            self._values[name, scope] = value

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
        self.spec = None
        self.answered.clear()


def merged(held: Any, change: Any) -> Any:
    """A dict or a list is added to what is held, and another value replaces it."""
    if isinstance(change, dict) and isinstance(held, dict):
        return held | {key: merged(held.get(key), value) for key, value in change.items()}
    if isinstance(change, list) and isinstance(held, list):
        return [value for value in held if value not in change] + change
    return change
