"""Reading the weights beside an export, which its owner may have replaced with retrained ones."""

from __future__ import annotations

import json
import math
import zlib
from array import array
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from wyb._eval.tuning import Tuning, fault_in, scaled
from wyb._export.runtime.primitives import unpack


def read_folder(folder: Path) -> tuple[dict[str, Any], list[array[float]]]:
    """The settings and the weights. They are read on import, which the referee does not time."""
    agent = json.loads((folder / "agent.json").read_bytes())
    vectors, tuning = read_weights(folder / "weights.xml", agent["weights"], agent["sides"])
    agent["tuning"] = tuning
    return agent, vectors


def read_weights(
    path: Path, layout: dict[str, Any], sides: list[str]
) -> tuple[list[array[float]], Tuning]:
    """A vector for each side, scaled as the compiled searcher's are: the largest is 1 to 2."""
    try:
        root = ElementTree.parse(path).getroot()
        vectors, scale = (
            _vectors(root, layout, sides),
            float(root.findtext("Parameters/Scale", "0")),
        )
        parameters = root.findall("Search/Parameter")
        tuned = {each.get("Name", "").strip(): float(each.text or "") for each in parameters}
        tuned = {layout["renamed"].get(name, name): value for name, value in tuned.items()}
        for fault in filter(None, map(fault_in, tuned, tuned.values())):
            raise ValueError(fault)
    except (OSError, LookupError, SyntaxError, ValueError, zlib.error) as error:
        raise ValueError(
            f"{path}: {error}. `wyb weights show` checks a file, and `wyb export` makes an agent "
            "for any weights"
        ) from None
    _, exponent = math.frexp(max(max(map(abs, vector), default=0.0) for vector in vectors))
    unit = math.ldexp(1.0, exponent - 1)
    vectors = [array("d", (weight / unit for weight in vector)) for vector in vectors]
    return [vectors[0], vectors[-1]], scaled(Tuning(**tuned), scale, unit)


def _vectors(root: Any, layout: dict[str, Any], sides: list[str]) -> list[array[float]]:
    if int(root.get("Version", "1")) > layout["version"]:
        raise ValueError("its format is newer than this agent")
    for tag, default in (("Game", "wyb"), ("Features", "classic")):
        stated, wanted = root.findtext(f"Parameters/{tag}", default).strip(), layout[tag.lower()]
        if stated != wanted:
            raise ValueError(f"its <{tag}> is {stated!r}, but this agent's is {wanted!r}")
    for game in root.findall("Parameters/Game"):
        for name, value in game.attrib.items():
            if int(value) != (wanted := layout["options"].get(name)):
                raise ValueError(f"its {name} is {value}, but this agent's is {wanted}")
    blocks = root.findall("Weights")
    colours = [block.get("Colour", "").strip().lower() for block in blocks]
    if colours == [""]:
        return [_vector(blocks[0], layout)]
    if sorted(colours) != sorted(side.lower() for side in sides):
        raise ValueError("it needs one <Weights>, or one for each colour")
    return [_vector(blocks[colours.index(side.lower())], layout) for side in sides]


def _vector(block: Any, layout: dict[str, Any]) -> array[float]:
    """The set's named weights, then its tables, then the single features."""
    names = layout["names"] + layout["extras"]
    by_index = {str(index): name for index, name in enumerate(names)}
    named = [
        (each.get("Name") or by_index.get(str(int(each.get("Index", "")))), float(each.text or ""))
        for each in block.findall("Weight")
    ]
    values = {str(name).strip(): value for name, value in named}
    if len(named) != len(names):
        raise ValueError(f"it has {len(named)} weights, but this agent needs {len(names)}")
    for name in set(names) - set(values):
        raise ValueError(f"the weight {name!r} is missing")
    vector = array("d", (values[name] for name in layout["names"]))
    tables = {each.get("Name"): each.text or "" for each in block.findall("Table")}
    for name, size in layout["tables"].items():
        table = unpack("d", tables[name]) if name in tables else ()
        if len(table) != size:
            raise ValueError(f"the table {name!r} must hold {size:,} weights")
        vector.extend(table)
    vector.extend(values[name] for name in layout["extras"])
    if not all(map(math.isfinite, vector)):
        raise ValueError("every weight must be a finite number")
    return vector
