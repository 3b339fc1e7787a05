"""`auto` and a network, as the data and the reader that `runtime.learned` scores by."""

import ast
import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np

from wyb._eval.auto.accumulator import linear_step
from wyb._eval.auto.layout import Field
from wyb._eval.auto.wiring import Wiring
from wyb._eval.inputs import Inputs
from wyb._eval.model import Model
from wyb._export.literals import Packed
from wyb._export.runtime.forms import contents_of
from wyb._export.sources import Sources
from wyb._rules.form import declared


def slot_reader(inputs: Inputs, sources: Sources) -> ast.FunctionDef:
    layout, board, form = inputs.wiring.layout, inputs.game.spec.board(), inputs.game.spec.form
    cells = range(_plain_cells(inputs), layout.cells)
    slots = [*(f"content_at(state, {cell})" for cell in cells), *map(_reading, layout.fields)]
    visible: dict[str, Any] = {"side_to_move": inputs.game.spec.side_to_move}
    if cells and board:
        visible["content_at"] = declared(board.content_at) if board.content_at else None
    if cells and form.shape:  # one decoding serves every cell
        slots[: len(cells)] = [f"*contents_of(form.state(state), content_at, {len(cells)})"]
        visible |= {"form": form, "contents_of": contents_of}
    text = f"def read_slots(state): return ({', '.join([*slots, 'side_to_move(state)'])},)"
    return sources.generated(text, visible)


def _plain_cells(inputs: Inputs) -> int:
    """How many slots are simply the state's first words."""
    board = inputs.game.spec.board()
    return 0 if board and board.content_at else inputs.wiring.layout.cells


def _reading(field: Field) -> str:
    value = f"state[{field.word}] - ({field.low}) >> {field.shift}"
    return f"{value} & 1" if field.kind == "bit" else f"max(0, min({value}, {field.values - 1}))"


def learned_data(model: Model, unit: float) -> list[dict[str, Any]]:
    """For each row of weights. The scores will be in `unit`s."""
    sides = [_learned(model, side, unit) for side in range(len(model.vectors))]
    return [
        {name: Packed(each) if isinstance(each, np.ndarray) else each for name, each in row.items()}
        for row in sides
    ]


def _learned(model: Model, side: int, unit: float) -> dict[str, Any]:
    wiring, weights = model.inputs.wiring, model.auto_weights(side) / unit
    inputs, entries = wiring.folded(weights)
    step = linear_step(inputs, entries)
    return {
        "sizes": tuple(wiring.layout.slot_sizes),
        "plain_cells": _plain_cells(model.inputs),
        "flips": wiring.flips,
        "flipped": wiring.flipped,
        "clock": wiring.clock,
        "stage_at": wiring.stage_at,
        "linear_unit": step,
        "inputs": np.rint(inputs / step),
        **_windows(wiring, np.rint(weights / step), model.inputs.has_auto),
        **_network(model, unit),
    }


def _network(model: Model, unit: float) -> dict[str, Any]:
    """Each slot's first row moves into the bias, which leaves less to store."""
    if (network := model.network) is None:
        return {"bits": 0, "network_unit": 0.0, "output": (), "bias": (), "hidden": ()}
    wiring, (_, _, output, bits, own_unit) = model.inputs.wiring, network.quantised
    hidden, bias = (np.rint(each * 2**bits).astype(int) for each in (network.hidden, network.bias))
    firsts = hidden[wiring.offsets]
    return {
        "bits": bits,
        "network_unit": own_unit / unit,
        "output": output,
        "bias": bias + firsts.sum(axis=0),
        "hidden": hidden - firsts[wiring.slot_of],
    }


def _windows(wiring: Wiring, weights: np.ndarray, in_use: bool) -> dict[str, Any]:
    """Windows that a symmetry connects read one table, each with its cells in its own order."""
    tables: list[tuple[int, int, int]] = []
    windows: list[tuple[int, ...]] = []
    own: list[float] = []
    shared: list[float] = []
    known: dict[bytes, int] = {}
    shapes: dict[bytes, int] = {}
    for cells, entries in _placed(wiring) if in_use else ():
        for order in itertools.permutations(range(len(cells))):
            if (key := wiring.entry_weights[:, entries.transpose(order)].tobytes()) in known:
                windows.append((known[key], *cells[list(order)].tolist()))
                break
        else:
            entries = entries.ravel()
            theirs, anywhere = wiring.entry_weights[:, entries]
            if anywhere.tobytes() not in shapes:
                shapes[anywhere.tobytes()] = len(shared)
                staged = weights[wiring.all_staged_weights[:, entries]] if wiring.stages > 1 else 0
                shared += (weights[anywhere] + staged).ravel().tolist()
            known[wiring.entry_weights[:, entries].tobytes()] = len(tables)
            windows.append((len(tables), *cells.tolist()))
            tables.append((len(own), shapes[anywhere.tobytes()], len(entries)))
            own += weights[theirs].tolist()
    return {
        "windows": tuple((table, *cells[::-1]) for table, *cells in windows),
        "tables": tuple(tables),
        "own": np.array(own),
        "shared": np.array(shared),
    }


def _placed(wiring: Wiring) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Each window's cells from the highest digit down, and its entries with an axis for each."""
    windows = wiring.windows
    for cells, digits, bases, first in zip(
        windows.cells, windows.digits, windows.bases, windows.firsts, strict=True
    ):
        entries = first + np.arange(bases.prod())
        yield cells[digits > 0][::-1], entries.reshape(bases[digits > 0][::-1])
