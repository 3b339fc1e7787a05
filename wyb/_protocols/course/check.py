"""Trying an Agent under its referee's rules and limits, before it is submitted."""

import math

from wyb._play.played_game import PlayedGame
from wyb._protocols.course.outside import AgentSeat, CourseAgent
from wyb._protocols.course.referee import LIBRARIES
from wyb._protocols.hosting.guest import Host
from wyb._protocols.hosting.sparring_partner import SparringPartner
from wyb._protocols.hosting.trial import Trial

# Whether a small Agent has grown at all is chance. So one colour is told that it has not, and
# gets None for its remaining space, and the other always gets a number.
_SLACK_MEGABYTES = (4.0, -math.inf)


class AgentTrial(Trial):
    agent: CourseAgent
    counts_virtual_size = True  # on the systems that have it

    def spar(self, side: int, seed: int) -> tuple[PlayedGame, Host]:
        with self.hosted(seed) as host:
            memory, slack = self.report.memory_limit_mb, _SLACK_MEGABYTES[side]
            seats = {1 - side: SparringPartner(self.game, 1 - side, seed)}
            guest = AgentSeat(self.agent, host, side, memory, slack)
            return self.play(host, {**seats, side: guest}), host

    def conclude(self) -> None:
        self.judge_conduct(LIBRARIES, allowed={"import referee"})
