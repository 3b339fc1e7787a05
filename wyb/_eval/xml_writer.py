"""Weights to XML."""

import base64
import zlib
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from lxml import etree
from lxml.builder import E

from wyb._eval.layout_xml import layout_element
from wyb._eval.model import Model
from wyb._eval.witness import witness_of
from wyb._eval.xml_format import TABLE_ENCODING, VERSION, Element

_ML_TYPE = {"ML-Type": "TD-Leaf-Lambda"}  # the 2018 layout's label, whatever the method


def to_xml(
    model: Model,
    name: str,
    scale: float | None,
    provenance: Mapping[str, str],
    tuning: Mapping[str, float],
) -> bytes:
    inputs = model.inputs
    parameters = E.Parameters(
        E.Name(_printable(name)),
        E.NumWeights(str(len(inputs.names))),
        E.Game(inputs.game.name, {name: str(value) for name, value in inputs.game.options.items()}),
        E.Features(inputs.name),
        *(
            E.UserFeature(Name=feature.name, File=_printable(Path(feature.file.path).name))
            for feature in inputs.added
        ),
    )
    if scale is not None:
        parameters.append(E.Scale(repr(float(scale))))
    layout = inputs.layout
    is_newest = tuning or (layout and (layout.moves or layout.tuples))
    version = VERSION if is_newest else 1 + bool(layout)
    root = E.EvaluationWeights(_ML_TYPE, parameters, Version=str(version))
    if provenance:
        root.append(E.Provenance({key: _printable(text) for key, text in provenance.items()}))
    if tuning:
        root.append(E.Search(*(E.Parameter(repr(float(v)), Name=k) for k, v in tuning.items())))
    for side, vector in zip(inputs.game.sides, model.vectors, strict=False):
        block = E.Weights({"Colour": side} if len(model.vectors) > 1 else {})
        values = vector[inputs.named_indices].tolist()
        for index, (feature, value) in enumerate(zip(inputs.names, values, strict=True)):
            block.append(E.Weight(repr(value), Index=str(index), Name=feature))
        for table, span in inputs.table_slices.items():
            block.append(_table(table, vector[span]))
        root.append(block)
    if inputs.layout:
        root.append(layout_element(inputs.layout))
    if inputs.layout and inputs.game.guarded:  # a shipped game's state never changes
        steps = witness_of(inputs.game, inputs.layout)
        root.append(E.Witness(" ".join(f"{move}:{checksum:08x}" for move, checksum in steps)))
    if network := model.network:
        tables = (_table(*each) for each in network.arrays.items())
        root.append(E.Network(*tables, Width=str(network.width)))
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", pretty_print=True)


def to_classic_xml(name: str, values: list[float]) -> bytes:
    """One colour's weights in the 2018 layout, with nothing added."""
    parameters = E.Parameters(E.Name(_printable(name)), E.NumWeights(str(len(values))))
    block = E.Weights(*(E.Weight(repr(value), Index=str(at)) for at, value in enumerate(values)))
    return etree.tostring(E.EvaluationWeights(_ML_TYPE, parameters, block), pretty_print=True)


def _table(name: str, values: np.ndarray) -> Element:
    text = base64.b64encode(zlib.compress(values.astype("<f8").tobytes())).decode()
    return E.Table(text, Name=name, Encoding=TABLE_ENCODING)


def _printable(text: str) -> str:
    """XML cannot hold control characters, and a file's name can."""
    return "".join(letter if letter.isprintable() else " " for letter in str(text))
