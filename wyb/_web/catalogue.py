"""What the server offers. It is all loaded at the start, so a request can only pick from it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from wyb._base.errors import SettingError, WybError, choices
from wyb._play.agent import Agent, CompiledAgent, MctsAgent, SearchAgent
from wyb._play.agent_spec import AgentSpec, check_features, default_spec, game_of, split_spec
from wyb._play.review import REVIEW_LIMIT, Reviewer
from wyb._protocols.course.outside import CourseAgent
from wyb._protocols.engines.outside import OutsideEngine
from wyb._protocols.opponents import make_opponent, refuse_unused_referee
from wyb._rules.game import Game
from wyb._rules.game_loader import SHIPPED, load_game
from wyb._search.settings import Limit
from wyb._web.display.looks import paints_of, rules_of, symbols_of, title_of
from wyb._web.line import Line

STRENGTHS = {
    "beginner": Limit(depth=1),
    "casual": Limit(depth=2),
    "club": Limit(depth=4),
    "strong": Limit(move_time=0.5),
    "strongest": Limit(move_time=3.0),
}
_CHOSEN_ON_THE_PAGE = Limit()
_Choice = TypeVar("_Choice")


@dataclass(frozen=True, eq=False)
class Offer:
    """One game, with the options that the page starts on, and its agents by name."""

    game: Game
    agents: Mapping[str, Agent]

    def agent(self, name: str, game: Game, strength: str | None = None) -> Agent:
        """The agent for these options of the game. A limit in its spec outranks the strength."""
        agent = _pick("agent", name, self.agents)
        if not isinstance(agent, CompiledAgent):
            if game is not agent.game:
                raise SettingError(f"{name} plays only {agent.game!r}")
            return agent
        changes: dict[str, Any] = {"game": game}
        if isinstance(agent, SearchAgent):
            changes["weights"] = agent.weights.for_game(game)
        if strength is not None:
            limit = _pick("strength", strength, STRENGTHS)
            if _fixed_limit(agent) is None:
                changes["limit"] = limit
        return replace(agent, **changes)

    @cache  # noqa: B019 (offers last as long as the server)
    def judge(self, name: str, game: Game, max_time: float) -> Reviewer:
        if not isinstance(agent := self.agent(name, game), SearchAgent):
            raise SettingError(f"{agent.name} has no weights to judge a position by")
        return Reviewer(replace(agent, limit=REVIEW_LIMIT), max_time)

    @cache  # noqa: B019
    def misfits(self, game: Game) -> dict[str, str]:
        """The agents that are `unable` to play with these options, or play them `weakened`."""
        found = {}
        for name, own in self.agents.items():
            try:
                if _reads_board(own) != _reads_board(self.agent(name, game)):
                    found[name] = "weakened"
            except WybError:
                found[name] = "unable"
        return found

    def describe(self) -> dict[str, Any]:
        game, view = self.game, self.game.spec.view
        allowed = {name: option.allowed for name, option in game.spec.options.items()}
        return {
            "name": game.name,
            "title": title_of(game),
            "rules": rules_of(game),
            "sides": game.sides,
            "dark_side": view.dark_side if view else None,
            "colours": [paint.fill for paint in paints_of(game)],
            "symbols": [
                (symbol, name)
                for (side, name), symbol in symbols_of(game).items()
                if symbol and name and symbol != name and not (view and side is None)
            ],
            "options": {
                name: {"value": game.options[name], "min": to[0], "max": to[-1], "step": to.step}
                for name, to in allowed.items()
            },
            "agents": [
                {"name": name, "limit": _fixed_limit(each), "judges": isinstance(each, SearchAgent)}
                for name, each in self.agents.items()
            ],
        }


class Catalogue:
    def __init__(
        self,
        specs: Sequence[str] = (),
        game: Game | None = None,
        features: str | None = None,
        referee: str | None = None,
    ) -> None:
        """Without `game`, every shipped game is offered, and a weights file brings its own."""
        named = [
            _agent(spec, game or _game_of(spec, features), features, referee) for spec in specs
        ]
        refuse_unused_referee(referee, named)
        check_features(features, named)
        games = [game] if game else [*(each.game for each in named), *map(load_game, SHIPPED)]
        self.offers: dict[str, Offer] = {}
        for each in games:
            if each.name not in self.offers:
                own = [agent for agent in named if agent.game.name == each.name]
                self.offers[each.name] = Offer(each, _agents_of(each, own))
                Line(each.start(), []).describe()  # so that a faulty drawing is refused at once
        for agent in named:
            if isinstance(agent, SearchAgent) and _has_users_code(agent):
                for limit in (STRENGTHS["beginner"], STRENGTHS["club"]):  # each has its own kernel
                    replace(agent, limit=limit).prepare()

    def offer(self, game: str) -> Offer:
        return _pick("game", game, self.offers)


def _game_of(spec: str, features: str | None) -> Game:
    head, _ = split_spec(spec)
    is_weights_file = Path(head).suffix.lower() not in ("", ".py")
    return game_of(spec, None, features) if is_weights_file else load_game()


def _agent(
    spec: AgentSpec, game: Game, features: str | None = None, referee: str | None = None
) -> Agent:
    agent = make_opponent(spec, game, _CHOSEN_ON_THE_PAGE, features, referee)
    if isinstance(agent, CourseAgent | OutsideEngine):
        agent.prepare()
    elif not isinstance(agent, CompiledAgent):
        raise SettingError(
            f"{spec} cannot play in the browser, which takes moves back: "
            "name weights, an engine, an Agent, mcts or random, or use `wyb play`"
        )
    if isinstance(agent, SearchAgent | MctsAgent) and agent.limit.clock:
        raise SettingError(f"{spec}: the browser board keeps no clock; give move-time instead")
    return agent


def _agents_of(game: Game, named: list[Agent]) -> dict[str, Agent]:
    """The user's come first, so that the page starts on one of them."""
    agents: dict[str, Agent] = {}
    for agent in named:
        if agents.setdefault(agent.name, agent) is not agent:
            raise SettingError(f"two agents are called {agent.name}; add ,name=OTHER to one")
    shipped: list[AgentSpec] = [default_spec(game), *game.named_weights, "mcts", "random"]
    for spec in shipped:
        if spec not in agents:
            agent = _agent(spec, game)
            agents.setdefault(agent.name, agent)
    return agents


def _reads_board(agent: Agent) -> bool:
    return isinstance(agent, SearchAgent) and agent.weights.inputs.layout is not None


def _has_users_code(agent: SearchAgent) -> bool:
    return bool(agent.weights.inputs.added) or agent.game.guarded


def _fixed_limit(agent: Agent) -> str | None:
    """None if the page chooses the strength."""
    if isinstance(agent, SearchAgent | MctsAgent):
        return str(agent.limit) if agent.limit else None
    return str(agent.limit) if isinstance(agent, CourseAgent | OutsideEngine) else "no search"


def _pick(kind: str, name: str, offered: Mapping[str, _Choice]) -> _Choice:
    if name not in offered:
        raise SettingError(f"no {kind} {name!r:.80} is on offer: {choices(name[:80], offered)}")
    return offered[name]
