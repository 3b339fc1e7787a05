"""Weights to XML."""

import base64
import zlib
from pathlib import Path

import numpy as np
from lxml import etree
from lxml.builder import E

from wyb._eval.document import TABLE_ENCODING, VERSION, Document

_ML_TYPE = {"ML-Type": "TD-Leaf-Lambda"}  # the 2018 layout's label, whatever the method


def to_xml(document: Document) -> bytes:
    space = document.space
    parameters = E.Parameters(
        E.Name(_printable(document.name)),
        E.NumWeights(str(len(space.names))),
        E.Game(space.game.name, {name: str(value) for name, value in space.game.options.items()}),
        E.Features(space.name),
        *(
            E.UserFeature(Name=feature.name, File=_printable(Path(feature.file.path).name))
            for feature in space.added
        ),
    )
    if document.scale is not None:
        parameters.append(E.Scale(repr(float(document.scale))))
    root = E.EvaluationWeights(_ML_TYPE, parameters, Version=str(VERSION))
    if document.provenance:
        root.append(
            E.Provenance({key: _printable(text) for key, text in document.provenance.items()})
        )
    for side, vector in zip(space.game.sides, document.vectors, strict=False):
        block = E.Weights({"Colour": side} if len(document.vectors) > 1 else {})
        values = vector[space.named_indices].tolist()
        for index, (name, value) in enumerate(zip(space.names, values, strict=True)):
            block.append(E.Weight(repr(value), Index=str(index), Name=name))
        for name, span in space.table_slices.items():
            block.append(E.Table(_pack(vector[span]), Name=name, Encoding=TABLE_ENCODING))
        root.append(block)
    return etree.tostring(root, xml_declaration=True, encoding="UTF-8", pretty_print=True)


def to_classic_xml(name: str, values: list[float]) -> bytes:
    """One colour's weights in the 2018 layout, with nothing added."""
    parameters = E.Parameters(E.Name(_printable(name)), E.NumWeights(str(len(values))))
    block = E.Weights(*(E.Weight(repr(value), Index=str(at)) for at, value in enumerate(values)))
    return etree.tostring(E.EvaluationWeights(_ML_TYPE, parameters, block), pretty_print=True)


def _pack(values: np.ndarray) -> str:
    return base64.b64encode(zlib.compress(values.astype("<f8").tobytes())).decode()


def _printable(text: str) -> str:
    """XML cannot hold control characters, and a file's name can."""
    return "".join(letter if letter.isprintable() else " " for letter in str(text))
