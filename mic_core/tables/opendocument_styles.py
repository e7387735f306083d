"""What the styles of an OpenDocument file say about its sheets and cells."""

from dataclasses import dataclass, field
from xml.etree.ElementTree import Element

OFFICE, STYLE, TABLE, TEXT, _NUMBER = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}"
    for name in ("office", "style", "table", "text", "datastyle")
)


@dataclass
class Styles:
    """The names of the styles that matter to reading."""

    hiding: set[str] = field(default_factory=set)
    """Those that hide a sheet."""
    percent: set[str] = field(default_factory=set)
    """Those that show 0.45 as 45%. A cell's own type does not tell, if its format has a section for zero."""
    _percent_formats: set[str] = field(default_factory=set)

    def add(self, style_list: Element) -> None:
        """Take in a list of styles. A style comes after the one that it inherits from."""
        self._percent_formats.update(map(_name, style_list.iterfind(f"{_NUMBER}percentage-style")))
        for number_format in style_list.iterfind(f"{_NUMBER}*"):
            sections = {section.get(f"{STYLE}apply-style-name") for section in number_format.iterfind(f"{STYLE}map")}
            if not sections.isdisjoint(self._percent_formats):
                self._percent_formats.add(_name(number_format))
        for style in style_list.iterfind(f"{STYLE}style"):
            if self._shows_percent(style):
                self.percent.add(_name(style))
            if any(properties.get(f"{TABLE}display") == "false" for properties in style):
                self.hiding.add(_name(style))

    def _shows_percent(self, style: Element) -> bool:
        if number_format := style.get(f"{STYLE}data-style-name"):
            return number_format in self._percent_formats
        return style.get(f"{STYLE}parent-style-name") in self.percent


def _name(style: Element) -> str:
    return style.get(f"{STYLE}name", "")
