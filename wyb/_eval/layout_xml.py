"""A layout as XML, and back. Kernels trust a layout, so every number is checked as it is read."""

import math
from collections.abc import Iterable
from itertools import chain, pairwise
from typing import Any, get_args

import numpy as np
from lxml.builder import E

from wyb._eval.auto import geometry
from wyb._eval.auto.layout import (
    MAX_ENTRIES,
    MAX_FILLINGS,
    MAX_INPUTS,
    MAX_STAGES,
    MAX_VALUES,
    Family,
    Field,
    Kind,
    Layout,
    counterparts,
)
from wyb._eval.auto.wiring import Wiring
from wyb._eval.xml_format import Document, Element
from wyb._rules.board import board_fault
from wyb._rules.spec import MAX_CELLS, MAX_STATE_WORDS
from wyb.kernel import Board, Content

_MOST_SHAPES = _MOST_SYMMETRIES = 16
_LARGEST_SHAPE = 8
_FIELD_RANGES = {
    "Word": range(MAX_STATE_WORDS),
    "Shift": range(64),
    "Low": range(-(2**63), 2**63),
    "Values": range(1, MAX_VALUES + 1),
    "Partner": range(MAX_INPUTS),
}


def layout_element(layout: Layout) -> Element:
    element = E.Layout()
    if board := layout.board:
        contents = (
            E.Content({} if each.side is None else {"Side": str(each.side)}, Name=each.name)
            for each in board.contents
        )
        wrap = "yes" if board.wrap else "no"
        element.append(E.Board(*contents, Tiling=board.tiling, Rows=_text(board.rows), Wrap=wrap))
    turns = [E.Symmetry(_text(each)) for each in layout.symmetries]
    turns += [] if layout.flip is None else [E.Flip(_text(layout.flip))]
    for turn, move in zip(turns, layout.moves, strict=False):
        turn.set("Inputs", _text(move))
    element.extend(turns)
    for field in layout.fields:
        numbers = {name: str(getattr(field, name.lower())) for name in _FIELD_RANGES}
        numbers |= {"Stages": _text(field.stages)} if field.stages else {}
        element.append(E.Field(numbers, Kind=field.kind))
    element.extend(E.Window(_text(n for place in each for n in place)) for each in layout.shapes)
    for family in layout.tuples:
        element.append(E.Tuples(_text(chain(*family)), Length=str(len(family[0]))))
    return element


def read_layout(document: Document, element: Element) -> Layout:
    for child in element:
        if child.tag not in ("Board", "Symmetry", "Flip", "Field", "Window", "Tuples"):
            document.fail(child, f"<{child.tag}> does not belong in <Layout>")
    board, flip = (
        _board(document, document.child(element, "Board")),
        document.child(element, "Flip"),
    )
    fitting = geometry.isometries(board) if board else [()]

    def permutation(child: Element) -> geometry.Permutation:
        cells = _numbers(document, child, child.text, range(MAX_CELLS), MAX_CELLS)
        return cells if cells in fitting else _damaged(document, child)

    symmetries, windows = element.findall("Symmetry"), element.findall("Window")
    fields = element.findall("Field")
    if (
        len(symmetries) > _MOST_SYMMETRIES
        or len(windows) > _MOST_SHAPES
        or len(fields) > MAX_INPUTS
    ):
        _damaged(document, element)
    turns = [*symmetries, *element.findall("Flip")]
    moves = (
        _numbers(document, each, each.get("Inputs"), range(MAX_INPUTS), MAX_INPUTS)
        for each in turns
        if "Inputs" in each.attrib
    )
    layout = Layout(
        board,
        tuple(map(permutation, symmetries)),
        None if flip is None else permutation(flip),
        tuple(_field(document, each) for each in fields),
        tuple(_shape(document, each) for each in windows),
        tuple(moves),
        tuple(_family(document, each) for each in element.findall("Tuples")),
    )
    is_whole = len(layout.moves) in (0, len(turns)) and all(
        test(layout) for test in (_is_whole, _moves_fit, _tuples_fit)
    )
    return layout if is_whole else _damaged(document, element)


def _moves_fit(layout: Layout) -> bool:
    """Each takes the inputs of one field to those of one field, and leaves the stages alone."""
    sizes = np.array([each.values for each in layout.fields], np.int64)
    field_of, firsts = np.repeat(np.arange(len(sizes)), sizes), np.cumsum(sizes) - sizes
    for move in layout.moves:
        if sorted(move) != list(range(len(field_of))):
            return False
        targets = field_of[list(move)]
        if (targets != targets[firsts][field_of]).any() or (
            sizes[targets] != sizes[field_of]
        ).any():
            return False
    wiring = Wiring(layout)
    return wiring.stages == 1 or wiring.stays(wiring.clock)


def _tuples_fit(layout: Layout) -> bool:
    """A family's windows have different slots, of the same sizes, and none has the stages."""
    sizes, entries = dict(enumerate(layout.slot_sizes[:-1])), 0
    sizes |= {layout.cells + at: 0 for at, each in enumerate(layout.fields) if each.stages}
    for family in layout.tuples:
        bases, *others = {tuple(sizes.get(slot, 0) for slot in row) for row in family}
        entries += len(family) * math.prod(bases)
        if others or not 0 < math.prod(bases) <= MAX_FILLINGS or entries > MAX_ENTRIES:
            return False
    rows = [row for family in layout.tuples for row in family]
    return all(len(set(row)) == len(row) and layout.shapes for row in rows)


def _is_whole(layout: Layout) -> bool:
    fields, kinds = layout.fields, len(layout.contents)
    return (
        sum(layout.slot_sizes) <= MAX_INPUTS
        and layout.cells * sum(kinds ** len(each) for each in layout.shapes) <= MAX_ENTRIES
        and (layout.board is not None or not (layout.shapes or layout.symmetries))
        and (layout.flip is None or counterparts(layout.contents) is not None)
        and all(a.word < b.word or (a.word, a.low) == (b.word, b.low) for a, b in pairwise(fields))
        and sum(bool(each.stages) for each in fields) <= bool(layout.shapes)
        and all(each.partner < len(fields) for each in fields)
        and all(
            (fields[each.partner].partner, fields[each.partner].values) == (at, each.values)
            for at, each in enumerate(fields)
        )
    )


def _board(document: Document, element: Element) -> Board | None:
    if element is None:
        return None
    sides: dict[str | None, Any] = {None: None, "0": 0, "1": 1}
    contents = tuple(Content(each.get("Name"), sides.get(each.get("Side"), -1)) for each in element)
    rows = _numbers(document, element, element.get("Rows"), range(1, MAX_CELLS + 1), MAX_CELLS)
    board = Board(element.get("Tiling"), rows, contents, None, element.get("Wrap") == "yes")
    return _damaged(document, element) if board_fault(board) else board


def _field(document: Document, element: Element) -> Field:
    numbers = [
        _numbers(document, element, element.get(name), allowed, 1)
        for name, allowed in _FIELD_RANGES.items()
    ]
    if element.get("Kind") not in get_args(Kind) or not all(numbers):
        _damaged(document, element)
    word, shift, low, values, partner = (number for (number,) in numbers)
    stages = _numbers(document, element, element.get("Stages"), range(1, values), MAX_STAGES - 1)
    if list(stages) != sorted(set(stages)):
        _damaged(document, element)
    return Field(element.get("Kind"), word, shift, low, values, partner, stages)


def _shape(document: Document, element: Element) -> geometry.Shape:
    offsets = range(-_LARGEST_SHAPE, _LARGEST_SHAPE + 1)
    numbers = _numbers(document, element, element.text, offsets, 2 * _LARGEST_SHAPE)
    if not numbers or len(numbers) % 2:
        _damaged(document, element)
    return tuple(zip(numbers[::2], numbers[1::2], strict=True))


def _family(document: Document, element: Element) -> Family:
    length = _numbers(document, element, element.get("Length"), range(1, _LARGEST_SHAPE + 1), 1)
    slots = _numbers(document, element, element.text, range(MAX_INPUTS), MAX_INPUTS)
    if not (length and slots) or len(slots) % length[0]:
        _damaged(document, element)
    return tuple(slots[at : at + length[0]] for at in range(0, len(slots), length[0]))


def _numbers(
    document: Document, element: Element, text: str | None, allowed: range, most: int
) -> tuple[int, ...]:
    try:
        numbers = tuple(map(int, (text or "").split(maxsplit=most - 1)))
    except ValueError:
        _damaged(document, element)
    return numbers if all(each in allowed for each in numbers) else _damaged(document, element)


def _damaged(document: Document, element: Element) -> Any:
    document.fail(element, f"this <{element.tag}> is damaged; restore the file from a copy")


def _text(numbers: Iterable[int]) -> str:
    return " ".join(map(str, numbers))
