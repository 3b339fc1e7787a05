"""What the readers and writers of weights files share. docs/weights.md describes the format."""

import base64
import math
import re
import zlib
from typing import Any, NoReturn

import numpy as np
from lxml import etree

from wyb._errors import WeightsError
from wyb._files import PathLike, read_bytes

VERSION = 2
"""It adds <Layout>, <Network> and <Search>. A file with none of them is written as version 1."""
MAX_BYTES = 64_000_000
TABLE_ENCODING = "float64le-zlib-base64"

Element = Any

_NUMBER = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?", re.ASCII)
_WHOLE = re.compile(r"\+?\d{1,9}", re.ASCII)
_LONGEST_NUMBER = 400


class Document:
    """A file being read. Every refusal names it, the line and the cause."""

    def __init__(self, path: PathLike) -> None:
        self.path = path

    def fail(self, where: Element | int, cause: str) -> NoReturn:
        line = where if isinstance(where, int) else where.sourceline
        raise WeightsError(f"{self.path}, line {line}: {cause}") from None

    def parse(self) -> Element:
        data = read_bytes(self.path, MAX_BYTES, WeightsError)
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        try:
            root = etree.fromstring(data, parser)
        except etree.XMLSyntaxError as error:
            cause = re.sub(r", line \d+, column \d+$", "", str(error.msg))
            self.fail(error.lineno or 1, f"malformed XML: {cause}")
        if root.getroottree().docinfo.doctype:
            line = data.replace(b"\0", b"").partition(b"<!DOCTYPE")[0].count(b"\n") + 1
            self.fail(line, "a weights file may not have a DTD or entities; remove the <!DOCTYPE>")
        return root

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
        if len(element) or len(text) > _LONGEST_NUMBER:
            self.fail(element, f"<{element.tag}> must hold one number and nothing else")
        if _NUMBER.fullmatch(text) and math.isfinite(float(text)):
            return float(text)
        if "," in text:
            self.fail(element, f"{text!r} has a comma; write a decimal point, and no separators")
        if _NUMBER.fullmatch(text) or text.lstrip("+-").lower() in ("nan", "inf", "infinity"):
            self.fail(element, f"{text!r} is not a finite number; NaN and infinity are refused")
        self.fail(element, f"{text!r} is not a number")
