"""Trying an Agent under its referee's rules and limits, before it is submitted."""

import logging
import math
from contextlib import closing

from wyb._base.errors import real_number
from wyb._base.seeds import check_seed, derive_seed
from wyb._play.openings import Opening
from wyb._play.played_game import referee as play_refereed
from wyb._protocols.course.outside import AgentSeat, CourseAgent, course_agent
from wyb._protocols.course.referee import LIBRARIES, Referee
from wyb._protocols.hosting import trial
from wyb._protocols.hosting.check_report import CheckReport
from wyb._protocols.hosting.outside import DEFAULT_MEMORY
from wyb._protocols.hosting.sparring_partner import SparringPartner
from wyb._rules.game import Game
from wyb._search.seat import Seat

# Whether a small Agent has grown at all is chance. So one colour is told that it has not, and
# gets None for its remaining space, and the other always gets a number.
_SLACK_MEGABYTES = (4.0, -math.inf)

_log = logging.getLogger("wyb")


def check_agent(
    path: str, game: Game, referee: Referee, clock: str | None, memory: float | None, seed: int
) -> CheckReport:
    """The limits default to the referee's."""
    memory = real_number("memory", referee.limits.memory if memory is None else memory, 1, 1e6)
    # It is stopped only well above the memory limit, so that its true peak can be reported.
    agent = course_agent(path, game, path, referee, clock, memory=max(DEFAULT_MEMORY, 2 * memory))
    check = trial.Trial(agent, memory)
    if check.finds_a_home():
        for side in (0, 1):
            _spar(check, agent, side, check_seed(seed))
        check.judge_conduct(LIBRARIES, allowed={"import referee"})
    return check.report


def _spar(check: trial.Trial, agent: CourseAgent, side: int, run_seed: int) -> None:
    game, spent, memory = agent.game, 0.0, check.report.memory_limit_mb
    _log.info("Playing as %s", game.sides[side])
    for number in range(trial.MOST_GAMES_A_SIDE):
        seed = derive_seed(run_seed, "check", side, number)
        seats: list[Seat] = [SparringPartner(game, 1 - side, seed)]
        with closing(check.start(seed)) as process:
            seats.insert(side, AgentSeat(agent, process, side, memory, _SLACK_MEGABYTES[side]))
            played = play_refereed(seats, [agent.name] * 2, Opening.at(game.start()))
        # The referee counts virtual size, on the systems that have it.
        check.add(side, played, process.usage, process.usage.virtual or process.usage.resident)
        if played.forfeit:
            check.report.forfeits.append(played.forfeit)
        if played.forfeit or (spent := spent + process.usage.cpu) > trial.QUICK_SECONDS:
            return
