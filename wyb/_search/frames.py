"""What a search keeps for each ply of the line that it is in."""

from __future__ import annotations

from wyb._compiler.memory import Struct, Words


class Frame(Struct):
    ply: int
    previous: Frame
    next: Frame
    state: Words
    moves: Words
    keys: Words  # a rank for each move
    ordered: Words  # those keys, highest first
    line: Words  # the best from here
    line_length: int
    static: float  # the evaluation, for side 0
    first_killer: int  # the slots that last refuted a node at this ply
    second_killer: int


def extend_line(frame: Frame, move: int) -> None:
    line, rest, length = frame.line, frame.next.line, frame.next.line_length
    line[0] = move
    for index in range(length):
        line[index + 1] = rest[index]
    frame.line_length = length + 1


def copy_line(source: Frame, target: Frame) -> None:
    target.line_length = source.line_length
    for index in range(source.line_length):
        target.line[index] = source.line[index]
