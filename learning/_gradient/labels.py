"""A user's labelled positions: CSV and EPD files, and pairs from Python."""

import csv
import math
import re
from array import array
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from itertools import islice
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wyb import SettingError, WybError
from wyb._engine import ArgumentError, Game, PathLike, Position, read_text

MAX_BYTES, MAX_STATE_BYTES = 1_000_000_000, 2_000_000_000
_TABLES, _EPD = (".csv", ".tsv"), (".epd", ".fen", ".book")
_HEAD, _HEAD_BYTES = 200, 100_000  # rows and characters, from which a table's form is judged
_COLUMNS = (
    ("board", "fen", "epd", "position"),
    ("result", "outcome", "winner", "wdl", "label"),
    ("score", "eval", "evaluation", "cp", "ce"),
)
_WON, _LOST, _DRAWN = (
    "1-0 1:0 win won",
    "0-1 0:1 loss lost lose",
    "1/2-1/2 ½-½ 0.5-0.5 1/2 ½ = draw drawn tie",
)
_SPELLINGS = {
    each: value for value, some in ((1, _WON), (-1, _LOST), (0, _DRAWN)) for each in some.split()
}
_TIDY = str.maketrans("\u2013\u2212,", "--.", " \t\"'[]()")
_HOW = "write it for the first side, as 1-0, 1/2-1/2 or 0-1, or as 1, 0.5 or 0"

_OPERATIONS = re.compile(
    r"""[\s;\["|] (?: (?<=\S) | \s*[;\["|]
    | (?:a[cm][dns]?|bm|c[0-24-57-9e]|dm|eco|fmvn|hmvc|id|p[mv]|result|sm)\s
    | (?<=[-\d]\s) (?<!\s[wb]\s-\s) c[36]\s"  # after a FEN's third field, these two are squares
    | (?: \S+(?<=[-./½][\d½]) | \d\.\d+ ) [\s;]*$ )  # a result, and no move counter""",
    re.VERBOSE,
)
_COMMENT = re.compile(r"#+(\s|$)|//")
_SCORE = re.compile(r'(?:^|[;\s])ce\s+"?([^\s;"]+)')
_RESULTS = (
    re.compile(r'(?:^|[;\s])(?:c9|result)\s+("[^"]*"|[^\s;]+)'),
    re.compile(r"\[([^\]]*)\]"),
    re.compile(r'(?:^|[;\s])c\d\s+"?(1-0|0-1|1/2-1/2|½-½|[01]\.\d+)["\s;]'),
    re.compile(r'^[\s;]*("[^"]*"|[^\s;]+)[\s;]*(?:ce\s.*)?$'),
)

_Row = tuple[int, Any, Any, Any]  # its line, board, result and score


class Labels(NamedTuple):
    """A row for each position."""

    states: np.ndarray
    keys: np.ndarray  # as an opening's
    results: np.ndarray  # for the first side, from -1 to 1
    scores: np.ndarray  # in the user's unit and view, or NaN


def is_labelled(source: Any) -> bool:
    return isinstance(source, list) or Path(source).suffix.lower() in _TABLES + _EPD


def read_labels(source: PathLike | list[Any], game: Game) -> Labels:
    if isinstance(source, list):
        return _labels([_given_row(*each) for each in enumerate(source, 1)], game, "pair")
    text = read_text(source, MAX_BYTES, SettingError)
    first = re.sub(r'"[^"]*"', "", text[:_HEAD_BYTES].lstrip().partition("\n")[0])
    is_epd = Path(source).suffix.lower() in _EPD and "|" not in first
    rows = _epd_rows(text) if is_epd else _table_rows(text, *_form_of(text, game, source))
    return _labels(rows, game, f"{source}, line")


def _labels(rows: Iterable[_Row], game: Game, where: str) -> Labels:
    states, keys, numbers, line = bytearray(), array("q"), array("d"), 0
    meaning = lru_cache(partial(_result, game=game))
    try:
        for line, board, result, score in rows:  # noqa: B007 (a fault names the line)
            position = board if isinstance(board, Position) else game.parse(board)
            if position.game is not game:
                raise SettingError(f"this is a position of {position.game!r}, not {game!r}")
            if result != "*":  # PGN's result of an unfinished game
                value = meaning(result)
                numbers.extend((value, isinstance(value, float), _score(score)))
                keys.append(hash(position))
                states += position.words().data
            if len(states) > MAX_STATE_BYTES:
                raise SettingError(f"the positions exceed the limit of {MAX_STATE_BYTES:,} bytes")
    except (WybError, csv.Error) as error:
        kind = type(error) if isinstance(error, WybError) else SettingError
        raise kind(f"{where} {line + isinstance(error, csv.Error)}: {error}") from None
    results, is_number, scores = np.reshape(numbers, (-1, 3)).T
    if not (results * is_number < 0).any():  # then 0 is a loss, and no draw
        results = np.where(is_number, 2 * results - 1, results)
    rows_of_words = np.frombuffer(states, np.int64).reshape(-1, game.state_size)
    return Labels(rows_of_words, np.array(keys), results, scores)


def _result(given: Any, game: Game) -> float | int:
    """An int is the result itself, and a float is a number on the file's scale."""
    text = str(float(given) if isinstance(given, Real) else given).lower().translate(_TIDY)
    sides = {side.lower().translate(_TIDY): 1 - 2 * at for at, side in enumerate(game.sides)}
    with suppress(ValueError):
        if -1 <= float(text) <= 1:
            return float(text)
    if (value := (_SPELLINGS | sides).get(text, sides.get(text.removesuffix("wins")))) is None:
        cause = f"{given!r:.40} is no result" if text else "there is no result"
        raise SettingError(f"{cause}; {_HOW}")
    return value


def _score(given: Any) -> float:
    if given is None or not (text := str(given).translate(_TIDY)):
        return math.nan
    if re.fullmatch(r"[-+]?(#|M|mate)[-+]?\d+", text):
        return -math.inf if "-" in text else math.inf
    try:
        return float(text)
    except ValueError:
        raise SettingError(f"the score {given!r:.40} is not a number") from None


def _given_row(number: int, pair: Any) -> _Row:
    is_pair = isinstance(pair, tuple | list) and len(pair) in (2, 3)
    if not (is_pair and isinstance(pair[0], Position) and isinstance(pair[1], str | Real)):
        raise ArgumentError(
            f"item {number} is {pair!r:.60}; give pairs of a Position and its result, "
            "or each file as its own argument"
        )
    return number, pair[0], pair[1], pair[2] if len(pair) > 2 else None


def _epd_rows(text: str) -> Iterator[_Row]:
    for number, line in enumerate(_lines(text), 1):
        if (line := line.strip()) and not _COMMENT.match(line):
            cut = found.start() if (found := _OPERATIONS.search(line)) else len(line)
            yield number, line[:cut], *_result_and_score(line[cut:] + " ")


@lru_cache(maxsize=1024)
def _result_and_score(operations: str) -> tuple[str, str | None]:
    result = next(filter(None, (each.search(operations) for each in _RESULTS)), None)
    score = _SCORE.search(operations)
    return result[1] if result else "", score[1] if score else None


def _lines(text: str) -> Iterator[str]:
    """Without the copy that `splitlines` or `StringIO` makes."""
    return (found[0] for found in re.finditer(r".*\n|.+", text))


def _cells(text: str, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(_lines(text), delimiter=delimiter, skipinitialspace=True)
    return ((reader.line_num, row) for row in reader if any(map(str.strip, row)))


def _table_rows(text: str, delimiter: str, skipped: int, columns: list[int]) -> Iterator[_Row]:
    rows = _cells(text, delimiter)
    above = [row for _, row in islice(rows, skipped)]
    for line, row in rows:
        if row not in above and not _COMMENT.match(row[0]):  # joined files repeat their header
            board, result, score = (row[at].strip() if 0 <= at < len(row) else "" for at in columns)
            yield line, board, result, score


def _form_of(text: str, game: Game, path: PathLike) -> tuple[str, int, list[int]]:
    """Its delimiter, the rows down to its header, and its columns of board, result and score."""

    def fits(read: Callable[[str], Any], cell: str) -> bool:
        with suppress(WybError):
            read(cell.strip())
            return True
        return False

    heads, unnamed = {}, []
    for delimiter in ",;\t|":
        with suppress(csv.Error):
            heads[delimiter] = [row for _, row in islice(_cells(text, delimiter), _HEAD)]
    for delimiter, rows in heads.items():
        for at, row in enumerate(rows):
            names = [cell.strip("# \t").lower() for cell in row]
            columns = [next((names.index(x) for x in some if x in names), -1) for some in _COLUMNS]
            if min(columns[:2]) >= 0:
                return delimiter, at + 1, columns
        results = [
            sum(len(row) in (2, 3) and fits(lambda x: _result(x, game), row[at]) for row in rows)
            for at in (1, -1)
        ]
        columns = [0, 1, 2] if results[0] >= results[1] else [0, 2, 1]
        unnamed.append((max(results), delimiter, columns))
    found, delimiter, columns = max(unnamed, key=lambda each: each[0], default=(0, "", []))
    if not found:
        raise SettingError(
            f"{path}: each line needs a board and a result, and may have a score; "
            f"{_HOW}. With other columns, give a header that names board and result"
        )
    first = [*heads[delimiter][0], ""]
    is_header = not (fits(game.parse, first[0]) or fits(lambda x: _result(x, game), first[1]))
    return delimiter, int(is_header), columns
