"""A line of moves as people write it, perhaps with move numbers and a result.

In many games a move is a number too. So those are told from moves by their punctuation: they are
left out where that is sure, and the line is refused where it is not.
"""

import re
from contextlib import suppress
from itertools import pairwise

from wyb._play.action_text import WORD, Moves, Unreadable, plain, read_actions
from wyb._rules.position import Position

_JOINS = ("-", "\N{EN DASH}", "\N{EM DASH}", ":", "/")
_JOIN = f"[{''.join(_JOINS)}]"
_HALF = r"(?:1/2|½|0\.5)"
_RESULT = rf"(?:1 ?{_JOIN} ?0|0 ?{_JOIN} ?1|{_HALF}(?: ?{_JOIN} ?{_HALF})?)"
_LAST = re.compile(rf"(?<![\w.])(?<!{_JOIN})(?<!\d {_JOIN} ){_RESULT}(?=\W*$)")
_FIRST = re.compile(rf"\W*{_RESULT}(?![\w.]| ?{_JOIN} ?\d)")


def read_moves(start: Position, line: str) -> Moves:
    """Raises `Unreadable`."""
    actions = [str(action) for action in start.legal_actions()]
    is_native = any(re.search(rf"\d{_JOIN}\d", action) for action in actions)
    longest = max((plain(action).count(" ") + 1 for action in actions), default=1)

    def read(text: str) -> Moves:
        text = _without_numbers(text)
        moves = read_actions(start, text)
        if not is_native:
            _refuse_odd_numbers(text, longest, len(moves))
        return moves

    if not (result := _LAST.search(line) or _FIRST.match(line)):
        return read(line)
    rest = line[: result.start()] + line[result.end() :]
    if is_native or not plain(rest) or re.search(rf"\d ?{_JOIN} ?\d", rest):
        moves = None  # the moves are written in this way too
        with suppress(Unreadable):
            moves = read(line)
        if moves and is_native:
            return moves
        if moves:
            raise _doubt(result[0], "a result", len(moves))
    return read(rest)


def _without_numbers(text: str) -> str:
    """`1.`, `1)`, `1:` or `(1)`, if they count from the line's start, or one alone labels it."""
    parts, depth = WORD.split(text), 0  # gaps and words, in turn
    numbers = [at for at in range(1, len(parts), 2) if re.fullmatch("[0-9]{1,9}", parts[at])]
    enclosed = [at for at in numbers if parts[at - 1][-1:] + parts[at + 1][:1] in ("()", "[]")]
    marks = [] if enclosed == numbers else enclosed
    for at in range(1, len(parts), 2):
        for sign in parts[at - 1]:
            depth = max(0, depth + (sign == "(") - (sign == ")"))
        is_marked = re.match(r"\.|:\s" if depth else r"\.|:\s|\)", parts[at + 1])
        is_full_stop = at == len(parts) - 2 and not marks
        if is_marked and not is_full_stop and re.fullmatch("[0-9]{1,9}", parts[at]):
            marks.append(at)
    counts = [int(parts[at]) for at in marks]
    steps = {after - before for before, after in pairwise(counts)}
    if marks and not (marks[0] == 1 and steps <= {0, 1} and (counts[0] <= 1 or not steps)):
        raise _doubt("".join(parts[marks[-1] : marks[-1] + 2]), "a move's number", 0)
    for at in marks:
        parts[at - 1 : at + 2] = parts[at - 1].rstrip("(["), "", parts[at + 1].lstrip(".:)]")
    return "".join(parts)


def _refuse_odd_numbers(text: str, longest: int, played: int) -> None:
    """Numbers that pass for moves, but are punctuated unlike the rest.

    `longest` is the most words that an action has.
    """
    parts = WORD.split(text)
    words = parts[1::2]
    gaps = [gap.replace(" ", "") or " " for gap in parts[2:-1:2]]
    for at, gap in enumerate(gaps):
        if len(gaps) == 1 or gaps.count(gap) > 1 or not (words[at] + words[at + 1]).isdecimal():
            continue
        is_column = longest == 1 and at in (0, len(gaps) - 1)  # 3 3 4;1
        joins_squares = 0 < at < len(gaps) - 1 and gaps[at - 1] == gaps[at + 1] == ","  # 3,3-3,4
        if is_column or (gap in _JOINS and not (joins_squares and longest > 1)):
            raise _doubt(words[at] + gap + words[at + 1], "a result or a move's number", played)
    marks = [at for at, gap in enumerate(gaps) if gap == gaps[0]]  # 1-3 2-4
    counting = all(words[at] == str(count) for count, at in enumerate(marks, 1))
    if counting and len(marks) > 1 and marks[1] > longest:
        raise _doubt(words[0] + gaps[0], "a move's number", played)


def _doubt(text: str, kind: str, played: int) -> Unreadable:
    remedy = "leave it out, or put only spaces or commas between all the numbers"
    return Unreadable(f"{text.strip()!r} could be {kind}; {remedy}", played)
