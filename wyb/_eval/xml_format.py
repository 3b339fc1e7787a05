"""What the readers and writers of weights files share. docs/weights.md describes the format."""

import base64
import math
import re
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NoReturn, Self

import numpy as np
from lxml import etree

from wyb._base.errors import WeightsError, choices
from wyb._base.files import PathLike, read_bytes
from wyb._base.migrations import upgrade_weights

VERSION = 3
"""2 added <Layout>, <Network> and <Search>, and 3 `Inputs`, <Tuples> and the search's new names.

A file is written in the lowest version that can hold it.
"""
MAX_BYTES = 64_000_000
MAX_PARTS = 1_000_000  # elements and attributes, each of which takes about 250 bytes of memory
_BLOCK = 2**16
_LONGEST_PROLOGUE, _LONGEST_ELEMENT = 1_000_000, 10_000_000  # bytes; a table takes up to 8.6 MB
TABLE_ENCODING = "float64le-zlib-base64"

Element = Any

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_WHOLE = re.compile(r"\+?\d{1,9}", re.ASCII)
_LONGEST_NUMBER = 400

_ROOT = "EvaluationWeights"
_CHILDREN = {
    _ROOT: ("Parameters", "Provenance", "Search", "Weights", "Layout", "Witness", "Network"),
    "Parameters": ("Name", "NumWeights", "Game", "Features", "UserFeature", "Scale"),
    "Search": ("Parameter",),
    "Weights": ("Weight", "Table"),
    "Network": ("Table",),
}
_ATTRIBUTES = {"Weights": ("Colour",), "Weight": ("Index", "Name")}  # where a typo could pass


@dataclass(frozen=True)
class Document:
    """A file's content. Every refusal names the file, the line and the cause."""

    path: str
    data: bytes = field(hash=False, repr=False)

    @classmethod
    def at(cls, path: PathLike) -> Self:
        return cls(str(path), read_bytes(path, MAX_BYTES, WeightsError))

    def fail(self, where: Element | int, cause: str) -> NoReturn:
        line = where if isinstance(where, int) else where.sourceline
        raise WeightsError(f"{self.path}, line {line}: {cause}") from None

    def parse(self) -> Element:
        """Each element is checked as it comes, so that junk is refused before it fills memory."""
        elements = self._elements()
        try:
            version = self._check_root(root := next(elements))
            parts = 0
            for element in elements:
                self._check_part(element)
                if (parts := parts + 1 + len(element.attrib)) > MAX_PARTS:
                    self.fail(element, f"over the limit of {MAX_PARTS:,} elements and attributes")
        except etree.XMLSyntaxError as error:
            cause = re.sub(r", line \d+, column \d+$", "", str(error.msg))
            self.fail(error.lineno or 1, f"malformed XML: {cause}")
        upgrade_weights(root, version)
        return root

    def _elements(self) -> Iterator[Element]:
        # With resolve_entities=False, an undefined entity would get no true message.
        parser = etree.XMLPullParser(
            ["start"], resolve_entities="internal", remove_comments=True, remove_pis=True
        )
        due, line = _LONGEST_PROLOGUE, 1
        for at in range(0, len(self.data), _BLOCK):
            if at > due:  # libxml2 would take in all of one tag or DTD, at 60 times its size
                self.fail(line, "what follows is too long for any part of a weights file")
            parser.feed(self.data[at : at + _BLOCK])
            for _, element in parser.read_events():
                due, line = at + _LONGEST_ELEMENT, element.sourceline
                yield element
        parser.close()
        yield from (element for _, element in parser.read_events())

    def _check_root(self, root: Element) -> int:
        """Returns the format's version."""
        if root.tag != _ROOT:
            self.fail(root, f"not a weights file: its root is <{root.tag}>, not <{_ROOT}>")
        if root.getroottree().docinfo.doctype:
            line = self.data.replace(b"\0", b"").partition(b"<!DOCTYPE")[0].count(b"\n") + 1
            self.fail(line, "a weights file may not have a DTD or entities; remove the <!DOCTYPE>")
        if (version := self.whole(root, root.get("Version", "1"), "Version")) > VERSION:
            self.fail(root, f"format version {version} is newer than this wyb reads; upgrade wyb")
        return version

    def _check_part(self, element: Element) -> None:
        """What is not understood may be meant to change the weights, so it is never skipped."""
        tag, parent = element.tag, element.getparent().tag
        known = _CHILDREN.get(parent, ())
        if tag not in known and next(element.iterancestors("Layout"), None) is None:
            remedy = choices(tag, known) if known else "remove it"
            self.fail(element, f"<{tag}> does not belong in <{parent}>: {remedy}")
        for name in element.attrib if tag in _ATTRIBUTES else ():
            if name not in _ATTRIBUTES[tag]:
                self.fail(element, f"<{tag}> has no {name!r}: {choices(name, _ATTRIBUTES[tag])}")

    def child(self, parent: Element, tag: str, required: bool = False) -> Element:
        found = parent.findall(tag)
        if len(found) > 1:
            self.fail(found[1], f"<{tag}> is repeated; keep one")
        if required and not found:
            self.fail(parent, f"<{parent.tag}> has no <{tag}>")
        return found[0] if found else None

    def table(self, element: Element, size: int) -> np.ndarray:
        if element.get("Encoding") != TABLE_ENCODING:
            self.fail(element, f'a table needs Encoding="{TABLE_ENCODING}"')
        unpacker = zlib.decompressobj()
        try:
            data = unpacker.decompress(base64.b64decode(element.text or ""), 8 * size + 1)
        except (ValueError, zlib.error):
            self.fail(element, "this table is damaged; restore the file from a copy")
        if len(data) != 8 * size or not unpacker.eof:
            self.fail(element, f"this table must unpack to exactly {size:,} weights")
        values = np.frombuffer(data, "<f8")
        return (
            values
            if np.isfinite(values).all()
            else self.fail(element, "NaN or infinity in a table")
        )

    def whole(self, element: Element, text: str | None, what: str) -> int:
        if text is None:
            self.fail(element, f"<{element.tag}> is missing its {what}")
        if not _WHOLE.fullmatch(text.strip()):
            self.fail(element, f"{what} must be a whole number, not {text.strip()[:40]!r}")
        return int(text)

    def number(self, element: Element) -> float:
        text = (element.text or "").strip()
        if len(text) > _LONGEST_NUMBER:
            self.fail(element, f"<{element.tag}> must hold one number and nothing else")
        if _NUMBER.fullmatch(text) and math.isfinite(float(text)):
            return float(text)
        if "," in text:
            self.fail(element, f"{text!r} has a comma; write a decimal point, and no separators")
        if _NUMBER.fullmatch(text) or text.lstrip("+-").lower() in ("nan", "inf", "infinity"):
            self.fail(element, f"{text!r} is not a finite number; NaN and infinity are refused")
        self.fail(element, f"{text!r} is not a number")
