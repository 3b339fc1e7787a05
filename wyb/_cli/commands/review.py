from collections import Counter
from typing import TYPE_CHECKING, Annotated, Any

import typer

from wyb._base.errors import SettingError, whole_number
from wyb._base.tables import columns
from wyb._cli import options as o

if TYPE_CHECKING:
    from wyb._play.review import Reviewer
    from wyb._web.replays import Replay

commands = typer.Typer()

_MISTAKES_A_SIDE, _FEATURES_SHOWN = 3, 10
_Fields = dict[str, Any]


@commands.command()
def review(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="A record, or a game's moves on each line.")
    ],
    agent: o.AgentOption = None,
    games: Annotated[int | None, typer.Option(metavar="N", help="Only the first N.")] = None,
    *,
    game: o.GameFlags,
    features: o.UserFeatures = None,
    effort: o.MoveLimitFlags,
    workers: o.Workers = None,
    as_json: o.Json = False,
) -> None:
    """Each game's worst moves, and what the agent misjudged.

    The default limit is 100,000 nodes in each position.
    """
    from wyb._arena.workers.choice import make_executor
    from wyb._base.progress import progress_bar
    from wyb._play.agent import SearchAgent
    from wyb._play.agent_spec import default_spec, make_only_agent
    from wyb._play.review import REVIEW_LIMIT, Reviewer
    from wyb._web.replays import read_replays

    most = None if games is None else whole_number("games", games, 1, 10**6)
    replays = read_replays([file], game.load() if game.given else None, most)
    rules, limit = replays[0].start.game, effort.limit() or REVIEW_LIMIT
    if game.options.items() - rules.options.items():
        raise SettingError(f"{file} has games of {rules!r}; leave out --size and --option")
    judge = make_only_agent(agent or default_spec(rules), rules, limit, features)
    if not isinstance(judge, SearchAgent) or judge.limit.clock:
        raise SettingError(f"{judge.name} cannot review; name weights, with no clock")
    judge.prepare()
    reviews, surprises = [], []
    with make_executor(workers) as executor, progress_bar("Reviewing", True) as show:
        for fields, found in executor.map(_review, Reviewer(judge), replays):
            reviews.append(fields)
            surprises += found
            show(len(reviews) / len(replays), f"{len(reviews):,} games")
    table = _changes(surprises)
    lines = [f"Reviewed by {judge.name}, at {judge.limit}. Each outlook is the mover's."]
    lines += [o.BLANK_WEIGHTS] * judge.weights.model.is_blank
    for number, (replay, fields) in enumerate(zip(replays, reviews, strict=True), 1):
        lines += ["", f"Game {number}: {replay.title}, in {fields['plies']} plies", _worst(fields)]
    if table:
        rows = [(x["name"], f"{x['change']:+.3g}", f"{x['size']:.3g}") for x in table]
        lines += ["", f"After {len(surprises):,} moves, a deeper search found less than expected."]
        lines += [columns([("feature", "mean change", "mean size"), *rows[:_FEATURES_SHOWN]])]
    o.print_result(as_json, {"games": reviews, "features": table}, "\n".join(lines))


def _review(reviewer: "Reviewer", replay: "Replay") -> tuple[_Fields, list[dict[str, float]]]:
    """If the agent played in the game, only its own moves can surprise it."""
    is_own = [name.split(",")[0] == reviewer.agent.name.split(",")[0] for name in replay.names]
    plies, mistakes, surprises = replay.plies(), [], []
    for position, move in plies[len(replay.opening) :]:
        if mistake := reviewer.mistake(position, move):
            played = {"ply": position.ply + 1, "side": position.turn}
            mistakes.append(played | {"action": position.action(move)} | mistake._asdict())
        if is_own[position.side] or not any(is_own):
            surprises.append(reviewer.surprise(position, move, replay.limits[position.side]))
    mistakes.sort(key=lambda each: (each["loss"], each["ply"]), reverse=True)
    fields = {"names": replay.names, "winner": replay.winner, "opening": len(replay.opening)}
    return fields | {"plies": len(plies), "mistakes": mistakes}, [*filter(None, surprises)]


def _worst(fields: _Fields) -> str:
    from wyb._play.action_text import notation

    rows = [("ply", "side", "played", "outlook", "better", "outlook", "loss")]
    shown = Counter[str]()
    for each in fields["mistakes"]:
        shown[each["side"]] += 1
        if shown[each["side"]] <= _MISTAKES_A_SIDE:
            played = str(each["ply"]), each["side"], notation(each["action"]), each["result"]
            rows.append((*played, notation(each["better"]), each["instead"], f"{each['loss']:.3f}"))
    return columns(rows) if shown else "No mistake was found at this limit."


def _changes(surprises: list[dict[str, float]]) -> list[_Fields]:
    """The largest first."""
    table: list[_Fields] = []
    for name in dict.fromkeys(name for each in surprises for name in each):
        changes = [each.get(name, 0) / len(surprises) for each in surprises]
        table.append({"name": name, "change": sum(changes), "size": sum(map(abs, changes))})
    return sorted(filter(lambda each: each["size"], table), key=lambda each: -each["size"])
