"""Each learner's options, declared once. The commands and the Python functions come from these.

An excluded field changes no weight, or names something to load. The others are the run's settings:
run.json keeps them, and a resumed run must have the same. A title is what `--help` calls the value.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

from pydantic import BaseModel, Field, ValidationError, field_validator

from wyb import SettingError

if TYPE_CHECKING:  # `--help` must not wait for the engine
    from wyb._engine import Agent, Limit, SearchSettings, Weights

LARGEST_BUDGET = 10**10


def _option(default: Any, description: str, title: str | None = None, **rules: Any) -> Any:
    return Field(default, description=description, title=title, **rules)


_excluded = partial(_option, exclude=True)
_Rate = Annotated[float, Field(ge=0, le=1e30, description="The first step's size.")]
_TableRate = Annotated[_Rate, Field(description="The same, for pattern tables.")]
_Lambda = Annotated[float, Field(ge=0, le=1, description="TD-Leaf's lambda.")]
_Exploration = Annotated[float, Field(ge=0, le=1, description="The chance of a random move.")]
_Sigma = Annotated[float, Field(ge=1e-9, le=1e3, description="A mutation's size.")]
_Width = Annotated[
    int | None, Field(ge=1, le=1024, description="The network's width. [default: by the budget]")
]
_Step = Annotated[int, Field(ge=1, le=10**6, description="Games for each update.")]


def flag_of(name: str) -> str:
    renamed = {"trace_decay": "--lambda", "opponents": "--opponent", "records": "RECORDS"}
    return renamed.get(name, "--" + name.replace("_", "-"))


class Options(BaseModel, strict=True, extra="forbid", defer_build=True):
    LEARNER: ClassVar[str]
    SUBJECT: ClassVar[str] = "The weights"
    MAY_LEARN_NNUE: ClassVar[bool] = False
    PRUNES: ClassVar[bool] = False  # in its own games, and in those that judge it
    PACED_RATES: ClassVar[tuple[str, ...]] = ()  # lowered for trained weights, unless given
    TAKES_ADVICE: ClassVar[bool] = False  # from a game's TRAINING

    game: Any = _excluded(None, "", "GAME")
    size: int | None = _excluded(None, "")
    features: Any = _excluded(
        None,
        "A feature set, auto, your own FILE.py, or several joined by +. Repeatable. "
        "[default: those of --init, or standard, or auto if the game has none]",
        "SET",
    )
    model: str | None = _option(None, "linear, or network (NNUE). [default: network with auto]")
    init: Any = _excluded(None, "Start from these weights. [default: zeros]", "AGENT")
    freeze: list[str] = _option([], "Keep these weights fixed; * is a wildcard.", "NAME")
    games: int | None = _option(None, "The budget in games.", ge=1, le=LARGEST_BUDGET)
    time: float | None = _option(None, "The budget in time.", "SECONDS", ge=0.001, le=1e8)
    seed: int = _option(0, "The same seed gives the same weights.", ge=-(2**63), le=2**64 - 1)
    against: list[Any] = _excluded([], "A yardstick for the curves and the end.", "AGENT")
    referee: Any = _excluded(None, "The folder with the course's referee, for Agents.", "DIR")
    test_games: int = _excluded(400, "Games in each closing match. 0 skips them.", ge=0, le=10**7)
    test_depth: int = _excluded(2, "Their depth.")
    name: str | None = _excluded(None, "The name inside the weights file.")
    out: Any = _excluded(None, "Save here too. Only weights that beat a file's replace it.", "FILE")
    run_dir: Any = _excluded(None, "For curves and checkpoints. [default: under runs/]", "DIR")
    resume: bool = _excluded(False, "Continue from the last checkpoint.")
    workers: int | None = _excluded(None, "Threads. [default: every usable core]")
    scheduler: str | None = _excluded(None, "Play on this Dask cluster.", "ADDRESS")
    progress: bool = _excluded(False, "")

    @field_validator("freeze")
    @classmethod
    def _split_at_commas(cls, patterns: list[str]) -> list[str]:
        return [part.strip() for pattern in patterns for part in pattern.split(",")]

    @classmethod
    def read(cls, given: Mapping[str, Any], method: str = "") -> Self:
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            fault = error.errors()[0]
        flag, rule = flag_of(str(fault["loc"][0])), fault["msg"].removeprefix("Input should ")
        if fault["type"] == "extra_forbidden":
            raise SettingError(f"{method} has no use for {flag}")
        raise SettingError(f"{flag} must {rule}, not {fault['input']!r}")

    @property
    def settings(self) -> dict[str, Any]:
        return self.model_dump()

    @property
    def learns_nnue(self) -> bool:
        return self.model == "network"

    @property
    def search(self) -> "SearchSettings":
        from wyb._engine import ADAPTIVE, SearchSettings

        return ADAPTIVE if self.PRUNES else SearchSettings()

    @property
    def own_match_limit(self) -> "Limit | None":
        """That of all the matches that judge the run, if a depth would say nothing."""
        return None

    def unusable(self, start: "Weights", opponents: Sequence["Agent"]) -> dict[str, str]:
        """The options that can do nothing in this run, with the reasons."""
        reasons = {}
        if not self.test_games:
            reasons["test_depth"] = "--test-games 0 leaves out the closing matches"
        if not start.inputs.tables:
            reasons["table_learning_rate"] = f"the {start.features} features have no tables"
        if not all(opponent.takes_openings for opponent in opponents):
            reasons["exploration"] = "games against an outside Player have no random moves"
            reasons["openings"] = "an outside Player can only begin at the start"
        if not self.learns_nnue:
            reasons["width"] = "this run learns no network; see --model"
        elif (network := start.model.network) and getattr(self, "width", None) != network.width:
            reasons["width"] = f"the starting weights have a network, which is {network.width} wide"
        return reasons


class PlayOptions(Options):
    USUAL_LIMIT: ClassVar[dict[str, Any]] = {"depth": 2}

    depth: int | None = _option(None, "Search this many plies.")
    nodes: int | None = _option(None, "Search this many nodes a move.")
    move_time: float | None = _option(None, "CPU seconds a move.")
    clock: float | str | None = _option(None, "CPU seconds a game, and a move: 10+0.1.", "S[+S]")
    openings: Any = _excluded(None, "Start games at these. [default: random ones]", "FILE")

    def model_post_init(self, _: Any) -> None:
        self.given_limit  # noqa: B018 (it refuses a bad one)

    @property
    def given_limit(self) -> "Limit":
        from wyb._engine import Limit

        return Limit.of(self.clock, depth=self.depth, nodes=self.nodes, move_time=self.move_time)

    @property
    def limit(self) -> "Limit":
        return self.given_limit or replace(self.given_limit, **self.USUAL_LIMIT)

    @property
    def settings(self) -> dict[str, Any]:
        """To spell out the usual limit changes nothing."""
        return self.model_dump() | self.limit.given


class SelfPlayOptions(PlayOptions):
    opponent: Any = _excluded(None, "Play this agent, not itself.", "AGENT")


class OnlineOptions(SelfPlayOptions):
    PACED_RATES = ("learning_rate", "table_learning_rate")
    TAKES_ADVICE = True

    learning_rate: _Rate = 0.03
    table_learning_rate: _TableRate = 0.05
    games_per_step: _Step = 32
    exploration: _Exploration = 0.02


class TdLeafOptions(OnlineOptions):
    LEARNER = "learning._gradient.tdleaf:TdLeaf"

    trace_decay: _Lambda = 0.7


class TreeStrapOptions(OnlineOptions):
    LEARNER = "learning._gradient.treestrap:TreeStrap"

    learning_rate: _Rate = 0.005
    games_per_step: _Step = 4


class ReplayOptions(SelfPlayOptions):
    """What is None follows from the game and the budget."""

    LEARNER = "learning._gradient.replay:Replay"
    PACED_RATES = ("learning_rate",)
    MAY_LEARN_NNUE = PRUNES = True

    learning_rate: _Rate | None = None
    games_per_step: _Step | None = None
    exploration: _Exploration | None = None
    trace_decay: _Lambda | None = None
    width: _Width = None

    @property
    def settings(self) -> dict[str, Any]:
        """With no limit given, the depth varies."""
        return self.model_dump() | self.given_limit.given


class EvolutionOptions(PlayOptions):
    opponents: list[Any] = _excluded([], "Add one to the pool.", "AGENT")
    named_only: bool = _option(False, "Leave pattern tables as they are.")
    sigma: _Sigma = 0.1
    games_per_step: _Step = 64


class CmaEsOptions(EvolutionOptions):
    LEARNER = "learning._evolution.cmaes:CmaEs"

    population: int = _option(48, "Candidates in a generation.", ge=4, le=10_000)
    games_per_step: _Step = 960


class SpsaOptions(EvolutionOptions):
    LEARNER = "learning._evolution.spsa:Spsa"

    learning_rate: Annotated[_Rate, Field(description="SPSA's first step, in sigmas.")] = 0.05


class DuelOptions(EvolutionOptions):
    LEARNER = "learning._evolution.duel:Duel"

    sigma: _Sigma = 0.2
    games_per_step: _Step = 32


class SearchTuningOptions(SpsaOptions):
    LEARNER = "learning._evolution.search:SearchTuning"
    SUBJECT = "The search's parameters"
    PRUNES = True
    USUAL_LIMIT: ClassVar = {"nodes": 5000}

    sigma: _Sigma = 1.0
    learning_rate: _Rate = 0.03
    games_per_step: _Step = 32

    @property
    def own_match_limit(self) -> "Limit":
        return self.limit

    def unusable(self, start: "Weights", opponents: Sequence["Agent"]) -> dict[str, str]:
        return {
            "test_depth": "a tuned search is tested under the run's own limit",
            "opponents": "a tuned search plays against itself",
            "named_only": "--tune search leaves all the weights as they are",
        }


class FitOptions(Options):
    """Fit weights to recorded games or labelled positions.

    It stops when the held-out games no longer gain, and ends with fresh matches.
    """

    LEARNER = "learning._gradient.fit:Fit"
    PACED_RATES = OnlineOptions.PACED_RATES
    MAY_LEARN_NNUE = True

    records: list[Any] = _excluded(
        [], "From `wyb match --record`, or .csv, .epd or .psq files.", "RECORDS"
    )
    device: Any = _excluded(None, "A torch device. [default: cpu, or a GPU for auto]", "DEVICE")
    learning_rate: float | None = _option(None, "The first step's size.", ge=0, le=1e30)
    table_learning_rate: _TableRate = 0.02
    batch_size: int | None = _option(None, "Positions for each update.", ge=1, le=10**6)
    validation: float = _option(0.1, "The share of games held out.", ge=0.001, le=0.9)
    trace_decay: float | None = _option(None, "1 fits the results alone.", ge=0, le=1)
    width: _Width = None
    patience: int = _option(3, "Stop after this many checks with no gain.", ge=1, le=1000)

    def unusable(self, start: "Weights", opponents: Sequence["Agent"]) -> dict[str, str]:
        reasons = super().unusable(start, opponents)
        if start.inputs.layout:
            reasons["table_learning_rate"] = "with auto or a network, give --learning-rate"
        return reasons


class TrainOptions(TdLeafOptions, TreeStrapOptions, ReplayOptions):  # type: ignore[misc]
    """Learn weights by self-play.

    The default is 12,800 games at depth 2, unless the game has its own. The run ends with fresh
    matches that say whether it helped.
    """

    method: str | None = _option(None, "tdleaf (the default), treestrap, or replay for auto.")


class EvolveOptions(CmaEsOptions, SpsaOptions, DuelOptions):
    """Tune weights, or the search, by the results of matches alone.

    The default is 60,000 games at depth 2. Start from weights that already play well, with --init.
    The run ends with fresh matches that say whether it helped.
    """

    method: str | None = _option(None, "cmaes (the default), spsa or duel.")
    tune: str | None = _option(None, "weights (the default), or search for its parameters.")


COMMANDS: dict[str, type[Options]] = {
    "train": TrainOptions,
    "evolve": EvolveOptions,
    "fit": FitOptions,
}
"""Each takes the options of all its learners."""

METHODS: dict[str, dict[str, type[Options]]] = {
    "train": {"tdleaf": TdLeafOptions, "treestrap": TreeStrapOptions, "replay": ReplayOptions},
    "evolve": {
        "cmaes": CmaEsOptions,
        "spsa": SpsaOptions,
        "duel": DuelOptions,
        "search": SearchTuningOptions,
    },
    "fit": {"fit": FitOptions},
}
"""The first of each command is its default."""
