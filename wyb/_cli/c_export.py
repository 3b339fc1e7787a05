"""`wyb export --language c`, and what it says of the file."""

import shlex
from dataclasses import replace
from pathlib import Path
from typing import Any

from wyb._arena.match import compare
from wyb._arena.result import elo_text
from wyb._arena.workers.threads import Threads
from wyb._base.command_line import command_line
from wyb._base.errors import SettingError, no_effect
from wyb._cli.options import GameFlags
from wyb._eval.inputs import refuse_unused_features
from wyb._eval.weights import Weights
from wyb._export.c.export import write_c
from wyb._export.fitting import characters
from wyb._play.agent import SearchAgent
from wyb._play.agent_spec import check_features, files_in, split_spec, weights_of
from wyb._protocols.entry import enter
from wyb._search.settings import Limit

_GAMES, _EFFORT = 400, Limit(nodes=500)  # of the match that prices rounding


def export_c(
    spec: str,
    flags: GameFlags,
    features: str | None,
    out: str,
    searches: bool,
    main: str | None,
    limit: int | None,
) -> tuple[dict[str, Any], str]:
    """Returns the result's fields and its text."""
    game = flags.load()
    if not searches:
        weights = weights_of(spec, game, features)
        refuse_unused_features(features, [weights.inputs])
        agent: Any = SearchAgent(spec, game, weights, Limit())
    elif "clock" in split_spec(spec)[1]:
        raise no_effect("clock=", "a C export is told its time as it plays")
    elif isinstance(agent := enter(spec, game, None, features)[0], SearchAgent):
        check_features(features, [agent])
        agent = replace(agent, limit=Limit() if agent.limit.clock else agent.limit)
    else:
        raise SettingError(f"{agent.name} has no weights to export; name a weights file")
    added = (each.file.path for each in agent.weights.inputs.added)
    written = write_c(
        agent, out, [*files_in(spec), game.source.label, *added], searches, main, limit
    )
    fields = {"file": str(Path(out).resolve()), "characters": characters(written.text)}
    fields |= {"limit": agent.limit.given, "book": agent.book is not None} if searches else {}
    what = f"the main of {main}" if main else "a UGI engine" if searches else "wyb_evaluate(state)"
    lines = [f"Wrote {out}: {what}, in {fields['characters']:,} characters."]
    if written.is_slower:
        lines.append("To fit, it keeps each state in whole words, which is slower.")
    if limit:
        fields["rounding"], said = cost_of_rounding(agent, written.weights)
        lines.append(said)
    if searches and not main:
        program = Path(out).resolve().with_suffix("")
        build = ["cc", "-O2", out, "-o", str(Path(out).with_suffix("")), "-lm"]
        trial = command_line(
            ["match", f"ugi:{program}", "random"], vars(flags) | {"move_time": 0.01}
        )
        lines.append(f"Try it with: {shlex.join(build)} && {trial}")
    return fields, "\n".join(lines)


def cost_of_rounding(agent: Any, rounded: Weights) -> tuple[dict[str, Any] | None, str]:
    if rounded == agent.weights:
        return None, "Its weights fit with no rounding."
    with Threads(1) as executor:
        result = compare(rounded, agent.weights, _GAMES, _EFFORT, 0, executor, agent.settings)
    return result.to_dict(), (
        f"Its weights are rounded to fit. Against the exact ones they scored {elo_text(result)}, "
        f"in {result.games} games at {_EFFORT}."
    )
