"""The parts of an xlsx file. They may have any names, so they are found through the links between them."""

import io
import posixpath
import zipfile
from typing import IO
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from mic_core.errors import InputError
from mic_core.tables.percentages import percent_factor

_BUILT_IN_FORMATS = {"9": "0%", "10": "0.00%"}


class Parts:
    """An opened xlsx file. A part that is missing raises a LookupError."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self._archive = zipfile.ZipFile(io.BytesIO(data))
        self._members = {_normalised(member.filename): member for member in self._archive.infolist()}
        book_name = dict(self._links("").values())["officeDocument"]
        if book_name.endswith(".bin"):
            raise InputError("This is a binary workbook (xlsb), which is not read. Save it as xlsx or CSV.")
        self._folder = posixpath.dirname(book_name)
        self._book = self._parse(book_name)
        self._book_links = self._links(book_name)

    @property
    def awaits_calculation(self) -> bool:
        """A program that cannot calculate asks the next one to. Excel and LibreOffice drop that request on saving."""
        return any(settings.get("fullCalcOnLoad") in ("1", "true") for settings in self._book.iterfind("{*}calcPr"))

    def open_sheet(self, name: str) -> IO[bytes]:
        """The XML of the sheet that its owner knows by this name."""
        sheets = {sheet.get("name"): sheet for sheet in self._book.iterfind("{*}sheets/{*}sheet")}
        link_ids = [value for attribute, value in sheets[name].items() if attribute.endswith("}id")]
        _, part = self._book_links[link_ids[0]]
        return self._archive.open(self._members[part])

    def percent_styles(self) -> dict[int, int]:
        """The factor of each style that shows a percentage, by the number with which cells refer to it."""
        part = self._name_of("styles")
        if part not in self._members:
            return {}
        styles = self._parse(part)
        formats = dict(_BUILT_IN_FORMATS)
        for custom in styles.iterfind("{*}numFmts/{*}numFmt"):
            formats[custom.get("numFmtId", "")] = custom.get("formatCode", "")
        factors = {}
        for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
            if factor := percent_factor(formats.get(style.get("numFmtId", ""), "")):
                factors[number] = factor
        return factors

    def with_usual_names(self) -> bytes:
        """The file for calamine, which knows two parts only by name. Without the styles, it reads dates as numbers."""
        file = io.BytesIO(self._data)
        for kind in ("styles", "sharedStrings"):
            part, usual = self._name_of(kind), self._usual_name_of(kind)
            if part in self._members and usual not in self._members:
                with zipfile.ZipFile(file, "a") as archive:
                    archive.writestr(usual, self._archive.read(self._members[part]))
        return file.getvalue()

    def _name_of(self, kind: str) -> str:
        return dict(self._book_links.values()).get(kind, self._usual_name_of(kind))

    def _usual_name_of(self, kind: str) -> str:
        return _normalised(f"{self._folder}/{kind}.xml")

    def _links(self, source: str) -> dict[str, tuple[str, str]]:
        """The kind and the name of each part that `source` refers to, by the id of the link."""
        folder, file = posixpath.split(source)
        links = {}
        for link in self._parse(_normalised(f"{folder}/_rels/{file}.rels")):
            kind = posixpath.basename(link.get("Type", ""))
            target = posixpath.join(folder, link.get("Target", ""))
            links[link.get("Id", "")] = kind, _normalised(target)
        return links

    def _parse(self, part: str) -> Element:
        return ElementTree.fromstring(self._archive.read(self._members[part]))


def _normalised(name: str) -> str:
    """The names of parts ignore case, and some programs write them with backslashes."""
    return posixpath.normpath(name.replace("\\", "/")).lstrip("/").lower()
