"""Numbered references."""


class Citations:
    """Numbers the sources in the order that a text cites them, so that only those are listed."""

    def __init__(self) -> None:
        self._sources: list[str] = []

    def __call__(self, source: str) -> str:
        """Give the whole reference, and get its number in brackets."""
        if source not in self._sources:
            self._sources.append(source)
        return f"[{self._sources.index(source) + 1}]"

    @property
    def references(self) -> list[str]:
        return [f"[{number}] {source}" for number, source in enumerate(self._sources, 1)]
