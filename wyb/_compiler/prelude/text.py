"""Strings. One of up to 16 bytes is a number, with its first letter lowest."""

# mypy: disable-error-code="empty-body"
from typing import Any

from wyb._compiler.prelude import replaces
from wyb._compiler.prelude.lists import slice_of
from wyb._compiler.prelude.support import give_up, is_constant
from wyb._compiler.primitives import in_c
from wyb._compiler.shapes import LONGEST_TEXT


@in_c
def bytes_in(text: str) -> int: ...
@in_c
def text_after(first: str, second: str) -> str: ...
@in_c
def letter(code: int) -> str: ...
@in_c
def code_of(text: str) -> int: ...


def short(text: Any) -> str:
    """A long constant is a table of its letters."""
    return give_up("uses a long string") if is_constant(text) and len(text) > LONGEST_TEXT else text


def joined(first: str, second: str) -> str:
    if bytes_in(short(first)) + bytes_in(short(second)) > LONGEST_TEXT:
        give_up("makes a string of over 16 bytes")
    return text_after(first, second)


def repeated(text: str, times: int) -> str:
    return "".join(text for _ in range(times))


def part(text: str, start: int, count: int, step: int) -> str:
    return "".join(text[start + at * step] for at in range(count))


def has_part(text: str, wanted: str) -> bool:
    return text.find(wanted) >= 0


def _is_at(text: str, wanted: str, at: int) -> bool:
    is_inside = 0 <= at <= len(text) - len(wanted)
    return is_inside and all(text[at + place] == each for place, each in enumerate(wanted))


def digits_of(number: int) -> str:
    text, rest = "", abs(number)
    while rest or not text:
        text, rest = chr(48 + rest % 10) + text, rest // 10
    return "-" + text if number < 0 else text


def number_in(text: str) -> int:
    digits, number = text[1:] if text[:1] == "-" else text, 0
    if not digits.isdigit():
        give_up("reads a number that is more than digits")
    for each in digits:
        number = 10 * number + ord(each) - 48
    return -number if text[0] == "-" else number


@replaces(ord)
def _ord(text: str) -> int:
    if len(text) != 1:
        raise TypeError
    if bytes_in(text) > 1:
        give_up("takes apart text that is not ASCII")
    return code_of(text)


@replaces(chr)
def _chr(code: int) -> str:
    return letter(code) if 0 < code < 128 else give_up("makes a letter that is not ASCII")


def _is_within(text: str, first: str, last: str) -> bool:
    return ord(first) <= ord(text) <= ord(last)


class String:
    def join(self: Any, parts: Any) -> str:
        text, gap = "", ""
        for each in parts:
            text, gap = text + gap + each, self
        return text

    def find(self: Any, wanted: str, start: Any = None) -> int:
        if not isinstance(wanted, str) or (start is not None and start > len(self)):
            give_up("looks for that in a string")
        for at in range(slice_of(len(self), start, None, None)[0], len(self) + 1):
            if _is_at(self, wanted, at):
                return at
        return -1

    def index(self: Any, wanted: str, start: Any = None) -> int:
        if (at := self.find(wanted, start)) < 0:
            raise ValueError
        return at

    def count(self: Any, wanted: str) -> int:
        return len(self.split(wanted)) - 1 if len(wanted) != 1 else sum(x == wanted for x in self)

    def startswith(self: Any, wanted: Any) -> bool:
        return any(_is_at(self, x, 0) for x in (wanted if isinstance(wanted, tuple) else (wanted,)))

    def endswith(self: Any, wanted: str) -> bool:
        return _is_at(self, wanted + "", len(self) - len(wanted))

    def split(self: Any, separator: Any = None) -> Any:
        if separator is None:
            spaced = "".join(" " if ord(each) <= 32 and _is_space(each) else each for each in self)
            return [each for each in spaced.split(" ") if each]
        if not separator:
            give_up("splits at nothing")
        parts, start = [], 0
        while (at := self.find(separator, start)) >= 0:
            parts.append(self[start:at])
            start = at + len(separator)
        parts.append(self[start:])
        return parts

    def replace(self: Any, old: str, new: str) -> str:
        return new.join(self.split(old + ""))

    def strip(self: Any) -> str:
        kept = [at for at, each in enumerate(self) if not _is_space(each)]
        return self[kept[0] : kept[-1] + 1] if kept else ""

    def upper(self: Any) -> str:
        return "".join(chr(ord(x) - 32) if _is_within(x, "a", "z") else x for x in self)

    def lower(self: Any) -> str:
        return "".join(chr(ord(x) + 32) if _is_within(x, "A", "Z") else x for x in self)

    def swapcase(self: Any) -> str:
        return "".join(each.upper() if each.islower() else each.lower() for each in self)

    def isupper(self: Any) -> bool:
        return self == self.upper() != self.lower()

    def islower(self: Any) -> bool:
        return self == self.lower() != self.upper()

    def isalpha(self: Any) -> bool:
        return self != "" and all(_is_within(each, "a", "z") for each in self.lower())

    def isdigit(self: Any) -> bool:
        return self != "" and all(_is_within(each, "0", "9") for each in self)


def _is_space(text: str) -> bool:
    return 9 <= ord(text) <= 13 or 28 <= ord(text) <= 32
