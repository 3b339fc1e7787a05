"""XML to weights, in the 2018 layout or ours."""

import re
from pathlib import Path

import numpy as np

from wyb._base.errors import WeightsError, WybError, choices
from wyb._eval.auto.layout import Layout, misfit
from wyb._eval.inputs import AUTO, MAX_TABLE, Inputs, UserFeature
from wyb._eval.layout_xml import read_layout
from wyb._eval.model import Model
from wyb._eval.nnue import MAX_WIDTH, Network
from wyb._eval.tuning import RANGES, fault_in
from wyb._eval.witness import MAX_PLIES, first_difference
from wyb._eval.xml_format import Document, Element
from wyb._rules.game import Game
from wyb._rules.game_loader import SHIPPED, load_game

Fields = tuple[Model, str, float | None, dict[str, str], dict[str, float]]
"""Those of `Weights`."""


def read_weights(document: Document, game: Game | None, offered: tuple[UserFeature, ...]) -> Fields:
    """`game` and `offered` are what the user supplied: nothing that the file names is loaded."""
    return _Reader(document.path, document.data).read(game, offered)


class _Reader(Document):
    def read(self, game: Game | None, offered: tuple[UserFeature, ...]) -> Fields:
        root = self.parse()
        parameters = self.child(root, "Parameters", required=True)
        game = self.game(parameters, game)
        inputs = self.inputs(parameters, game, offered, self.layout(root, game))
        count = self.child(parameters, "NumWeights", required=True)
        declared = self.whole(count, count.text, "NumWeights")
        # A game file may have gained features since the weights were saved. Those start at zero.
        if not (
            declared == len(inputs.names) or (inputs.built_in and declared < len(inputs.names))
        ):
            self.fail(
                count,
                f"the file has {declared} weights, but the {inputs} features of "
                f"{inputs.game.name} need {len(inputs.names)}",
            )
        vectors = np.stack(
            [self.vector(block, inputs, declared) for block in self.blocks(root, inputs.game)]
        )
        name = (parameters.findtext("Name") or "").strip() or Path(self.path).stem
        provenance = self.child(root, "Provenance")
        history = {} if provenance is None else dict(provenance.attrib)
        model = Model(inputs, vectors, self.network(root, inputs.layout))
        return (model, name, self.scale(parameters), history, self.tuning(root))

    def game(self, parameters: Element, given: Game | None) -> Game:
        """With the file's own options."""
        element = self.child(parameters, "Game")
        name = "wyb" if element is None else (element.text or "").strip()
        where = parameters if element is None else element
        if given is None and name not in SHIPPED:
            self.fail(
                where, f"these weights are for the game {name!r}; pass it with --game FILE.py"
            )
        if given is not None and not given.is_called(name):
            self.fail(
                where, f"these weights are for the game {name!r}, not {given.name!r}; see --game"
            )
        stated = {} if element is None else element.attrib
        options = {key: self.whole(where, text, key) for key, text in stated.items()}
        try:
            return load_game(given or name, **options)
        except (WybError, TypeError) as error:
            self.fail(where, str(error))

    def inputs(
        self,
        parameters: Element,
        game: Game,
        offered: tuple[UserFeature, ...],
        layout: Layout | None,
    ) -> Inputs:
        added = []
        for needed in parameters.findall("UserFeature"):
            name, file = needed.get("Name"), needed.get("File", "FILE.py")
            found = [feature for feature in offered if feature.name == name]
            if not found:
                self.fail(
                    needed,
                    f"these weights need your feature {name!r} from {file}; pass that file with "
                    f"--features {file}, or as {self.path},features={file}",
                )
            found = [each for each in found if Path(each.file.path).name == file] or found
            if len({each.function for each in found}) > 1:
                paths = " and ".join(each.file.path for each in found)
                self.fail(
                    needed,
                    f"{paths} each have a feature {name!r}; say which these weights need, "
                    f"as {self.path},features={found[0].file.path}",
                )
            added.append(found[-1])
        element = self.child(parameters, "Features")
        name = "classic" if element is None else (element.text or "").strip()
        if layout is None and name.endswith(AUTO) and name not in game.spec.feature_sets():
            self.fail(element, f"the {name} features need a <Layout>, and the file has none")
        try:
            return Inputs(game, name, tuple(added), layout)
        except WybError as error:
            self.fail(parameters if element is None else element, str(error))

    def layout(self, root: Element, game: Game) -> Layout | None:
        if (element := self.child(root, "Layout")) is None:
            return None
        layout = read_layout(self, element)
        if fault := misfit(layout, game):
            self.fail(element, f"these weights no longer fit {game.name}: {fault}")
        if (witness := self.child(root, "Witness")) is not None:
            self.check_witness(witness, game, layout)
        return layout

    def check_witness(self, element: Element, game: Game, layout: Layout) -> None:
        words = (element.text or "").split(maxsplit=MAX_PLIES)
        if not all(re.fullmatch("[0-9]{1,19}:[0-9a-f]{8}", word) for word in words):
            self.fail(element, "this <Witness> is damaged; restore the file from a copy")
        steps = [(int(word[:-9]), int(word[-8:], 16)) for word in words]
        if (ply := first_difference(steps, game, layout)) is not None:
            self.fail(
                element,
                f"these weights no longer fit {game.name}: at ply {ply} of a game that they hold, "
                "its state is not what it was. Undo the edit, or train again. If only the rules "
                "have changed, and each word means what it did, delete this <Witness>",
            )

    def network(self, root: Element, layout: Layout | None) -> Network | None:
        if (element := self.child(root, "Network")) is None:
            return None
        if layout is None:
            self.fail(element, "a <Network> needs a <Layout>, and the file has none")
        width, sizes = self.whole(element, element.get("Width"), "Width"), layout.slot_sizes
        widest = min(MAX_WIDTH, MAX_TABLE // sum(sizes))
        if not 1 <= width <= widest:
            self.fail(element, f"Width must be from 1 to {widest:,}")
        if [each.get("Name") for each in element] != ["hidden", "bias", "output"]:
            self.fail(
                element, "a <Network> needs the tables hidden, bias and output, in that order"
            )
        hidden, bias, output = map(self.table, element, (sum(sizes) * width, width, width))
        try:
            return Network(hidden.reshape(-1, width), bias, output, tuple(sizes))
        except WeightsError as error:
            self.fail(element, str(error))

    def tuning(self, root: Element) -> dict[str, float]:
        search, found = self.child(root, "Search"), {}
        for element in () if search is None else search:
            name = element.get("Name", "").strip()
            if name not in RANGES:
                self.fail(element, f"the search has no parameter {name!r}: {choices(name, RANGES)}")
            if name in found:
                self.fail(element, f"{name!r} is repeated")
            found[name] = self.number(element)
            if fault := fault_in(name, found[name]):
                self.fail(element, fault)
        return found

    def scale(self, parameters: Element) -> float | None:
        element = self.child(parameters, "Scale")
        if element is None:
            return None
        scale = self.number(element)
        return scale if scale > 0 else self.fail(element, "<Scale> must be above zero")

    def blocks(self, root: Element, game: Game) -> list[Element]:
        blocks = root.findall("Weights")
        colours = [block.get("Colour", "").strip().lower() for block in blocks]
        sides = [side.lower() for side in game.sides]
        if colours == [""]:
            return blocks
        if sorted(colours) != sorted(sides):
            self.fail(
                blocks[-1] if blocks else root,
                "a file needs one <Weights>, or two with Colour "
                f'"{game.sides[0]}" and "{game.sides[1]}"',
            )
        return [blocks[colours.index(side)] for side in sides]

    def vector(self, block: Element, inputs: Inputs, count: int) -> np.ndarray:
        vector = np.zeros(inputs.size)
        indices: set[int] = set()
        filled: set[str] = set()
        for element in block:
            if element.tag == "Weight":
                index = self.whole(element, element.get("Index"), "Index")
                if index in indices:
                    self.fail(element, f"Index {index} is repeated")
                if index >= count:
                    self.fail(element, f"Index {index} is too high: there are {count} weights")
                indices.add(index)
                if count < len(inputs.names) and "Name" not in element.attrib:
                    self.fail(
                        element,
                        f"the file has {count} weights for {len(inputs.names)} features, "
                        "so each needs a Name",
                    )
                place = self.place(element, index, inputs)
                name = inputs.names[place]
                vector[inputs.named_indices[place]] = self.number(element)
            else:
                name = element.get("Name", "")
                if name not in inputs.table_slices:
                    self.fail(element, f"the {inputs} features have no table {name!r}")
                span = inputs.table_slices[name]
                vector[span] = self.table(element, span.stop - span.start)
            if name in filled:
                self.fail(element, f"{name!r} is repeated")
            filled.add(name)
        for index, name in enumerate(inputs.names[:count]):
            if index not in indices:
                self.fail(block, f"Index {index} ({name}) is missing")
        for name in inputs.table_slices.keys() - filled:
            self.fail(block, f"the table {name!r} is missing")
        return vector

    def place(self, element: Element, index: int, inputs: Inputs) -> int:
        """Which of the inputs' names a weight belongs to."""
        name = element.get("Name", inputs.names[index]).strip()
        if name == inputs.names[index]:
            return index
        if name not in inputs.names:
            self.fail(element, f"unknown feature {name!r}: {choices(name, inputs.names)}")
        if (
            name not in inputs.extras and name not in inputs.auto_names
        ):  # only single features may have moved since the file was saved
            self.fail(element, f"{name!r} has Index {inputs.names.index(name)}, not {index}")
        return inputs.names.index(name)
