"""Runs of whole numbers as text, by adaptive binary range coding. The export runs the decoder."""

from collections.abc import Sequence

import numpy as np

from wyb._compiler.libraries import plain_kernel
from wyb._compiler.memory import Bytes, Struct, Words, words
from wyb._compiler.primitives import advance

_BITS = 60  # of the range: a whole number of digits of either size
_SLOWEST = 254  # a probability follows about so many bits
_KINDS = 8  # of number, by the length of the one before. Headings have one more.
_CONTEXTS = 512  # for each kind
ODDS = (_KINDS + 1) * _CONTEXTS

# A digit is an ASCII letter, or one UTF-16 unit: a Chinese or Korean sign, which no editor changes.
ASCII_BITS, SIGN_BITS = 6, 15
_FIRST_ASCII, _FIRST_SIGN, _END_OF_CHINESE, _FIRST_KOREAN = 40, 0x3400, 0xA000, 0xAC00


class Coder(Struct):
    """C sets the first three fields."""

    digit_bits: int
    text: Bytes  # to read
    odds: Words  # for each context: its chance of a 1 less a half, and how often it has come
    digits: Words  # written
    count: int
    is_writing: bool
    low: int
    high: int
    point: int  # that the text names, between those


def begin(coder: Coder) -> None:
    coder.low = coder.high = coder.point = 0
    for _ in range(_BITS // coder.digit_bits):
        _shift(coder)
    coder.count = 0


def _shift(coder: Coder) -> None:
    bits, text, mask = coder.digit_bits, coder.text, (1 << _BITS) - 1
    if coder.is_writing:
        coder.digits[coder.count], digit = coder.low >> _BITS - bits, 0
        coder.count += 1
    elif bits == ASCII_BITS:
        digit, coder.text = text[0] - _FIRST_ASCII, advance(text, 1)
    else:
        sign = (text[0] & 15) << 12 | (text[1] & 63) << 6 | text[2] & 63
        digit = sign - _FIRST_SIGN - (sign >= _FIRST_KOREAN) * (_FIRST_KOREAN - _END_OF_CHINESE)
        coder.text = advance(text, 3)
    coder.low, coder.point = coder.low << bits & mask, coder.point << bits & mask | digit
    coder.high = coder.high << bits & mask | (1 << bits) - 1


def _bit(coder: Coder, context: int, bit: int) -> int:
    """Writes this one, or else reads one."""
    chance, seen = coder.odds[context] >> 8, coder.odds[context] & 255
    middle = coder.low + (coder.high - coder.low >> 16) * (chance + 32768)
    bit = bit if coder.is_writing else int(coder.point <= middle)
    # With no branch, since most bits cannot be predicted.
    coder.high += middle - coder.high & -bit
    coder.low += middle + 1 - coder.low & bit - 1
    chance += 65400 * bit - 32700 - chance >> (seen + 2).bit_length() - 1
    coder.odds[context] = chance << 8 | min(seen + 1, _SLOWEST)
    while (coder.low ^ coder.high) >> _BITS - coder.digit_bits == 0:
        _shift(coder)
    return bit


def _number(coder: Coder, kind: int, number: int) -> int:
    """Its length in unary, its other bits, and its sign."""
    first, size, length = kind * _CONTEXTS, abs(number), 0
    while _bit(coder, first + length, int(size >> length > 0)):
        length += 1
    found = int(length > 0)
    for place in range(length - 1):
        context = first + 64 + 4 * length + found if found < 4 else first + 64
        found = 2 * found + _bit(coder, context, size >> length - 2 - place & 1)
    return -found if found and _bit(coder, first + 65, int(number < 0)) else found


def heading(coder: Coder) -> int:
    return _number(coder, _KINDS, 0)


def _run(coder: Coder, numbers: Words, count: int) -> None:
    for context in range(_KINDS * _CONTEXTS):
        coder.odds[context] = 0
    kind = 0
    for at in range(count):
        numbers[at] = _number(coder, kind, numbers[at])
        kind = min(numbers[at].bit_length(), _KINDS - 1)


def read_run(coder: Coder, numbers: Words) -> int:
    """Returns how many there are."""
    count, lag, step = heading(coder), heading(coder), heading(coder)
    _run(coder, numbers, count)
    for at in range(count):
        numbers[at] = numbers[at] * step + (numbers[at - lag] if 0 < lag <= at else 0)
    return count


def _write(coder: Coder, numbers: Words, counts: Words, parts: int) -> None:
    """`counts` has the length of each run, or -1 for a heading."""
    begin(coder)
    for part in range(parts):
        if (count := counts[part]) < 0:
            _number(coder, _KINDS, numbers[0])
        else:
            _run(coder, numbers, count)
        numbers = advance(numbers, abs(count))
    for _ in range(_BITS // coder.digit_bits):
        _shift(coder)


def encoded(parts: Sequence[int | np.ndarray], digit_bits: int) -> str:
    """A number is for `heading`, and an array for `read_run`. None may be -2**63."""
    flat = [x for part in parts for x in (_run_of(part) if np.ndim(part) else [part])]  # type: ignore[arg-type]
    numbers = np.hstack(flat).astype(np.int64)
    counts = np.array([np.size(each) if np.ndim(each) else -1 for each in flat])
    digits = words(40 * len(numbers) + 1000)
    coder = Coder(digit_bits=digit_bits, digits=digits, is_writing=True, odds=words(ODDS))
    plain_kernel(_write, "the packer")(coder, numbers, counts, len(flat))
    signs = digits[: coder.count] + (_FIRST_ASCII if digit_bits == ASCII_BITS else _FIRST_SIGN)
    signs[signs >= _END_OF_CHINESE] += _FIRST_KOREAN - _END_OF_CHINESE
    return "".join(map(chr, signs.tolist()))


def _run_of(numbers: np.ndarray) -> list[int | np.ndarray]:
    """As differences, if its first numbers show that those are smaller."""

    def lagged(values: np.ndarray, lag: int) -> np.ndarray:
        return np.r_[values[:lag], values[lag:] - values[:-lag]] if lag else values

    numbers = numbers.astype(np.int64) // (step := int(np.gcd.reduce(numbers.astype(int))) or 1)
    lags = range(33 if np.abs(numbers).max(initial=0) < 2**61 else 1)
    lag = min(lags, key=lambda lag: np.log2(1 + 2.0 * np.abs(lagged(numbers[:4096], lag))).sum())
    return [len(numbers), lag, step, lagged(numbers, lag)]
