"""The conformance suite: seeded random play, with every function held to the game contract."""

import random
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from operator import attrgetter

from wyb._base.errors import whole_number
from wyb._base.progress import Show
from wyb._base.seeds import check_seed, derive_seed
from wyb._compiler.traps import Site
from wyb._rules.conformance.compiled import CompiledChecks
from wyb._rules.conformance.examiner import Examiner, Facts
from wyb._rules.conformance.uncompiled import UncompiledChecks
from wyb._rules.game import Game
from wyb._rules.random_play import random_line
from wyb._rules.usercode.breach import Breach, BreachError
from wyb.kernel import DRAW, ONGOING

_DEFAULT_GAMES = 40
_DEFAULT_WORK = 600_000  # positions times their words: fewer games if they are long and large
_SAMPLES_A_GAME = 8
_COMPILED_GAMES_A_GAME = 50
_MOST_BREACHES = 10


@dataclass
class Report:
    breaches: list[Breach] = field(default_factory=list)
    results: Counter[str] = field(default_factory=Counter)  # by side, "draw" or "cut off"
    games: int = 0
    positions: int = 0
    longest_game: int = 0
    most_moves: int = 0
    compiled_games: int = 0
    left_to_python: list[Site] = field(default_factory=list)

    @contextmanager
    def noting_breaches(self) -> Iterator[None]:
        """A breach ends the block. One line of code is reported once."""
        try:
            yield
        except BreachError as error:
            found = error.breach
            known = {(each.file, each.line) for each in self.breaches}
            if (found.file, found.line) not in known and len(known) < _MOST_BREACHES:
                self.breaches.append(found)


def check_game(
    game: Game, games: int | None = None, seed: int = 0, show: Show = lambda done, note: None
) -> Report:
    """Check uncompiled, and then, if that finds nothing, compiled against uncompiled."""
    wanted = whole_number("games", _DEFAULT_GAMES if games is None else games, 1, 1_000_000)
    report, examiner = Report(), Examiner(game)
    checks = UncompiledChecks(examiner)
    samples: list[Facts] = []
    for number in range(wanted):
        work = report.positions * game.state_size
        if games is None and number >= 2 and work > _DEFAULT_WORK:
            break
        show(number / wanted, f"{len(report.breaches)} breaches")
        game_seed = derive_seed(check_seed(seed), "check", number)
        line = _play(examiner, report, game_seed)
        chosen = random.Random(game_seed).sample(line, min(_SAMPLES_A_GAME, len(line)))
        for facts in line[:1] * (number == 0) + chosen + line[-1:]:
            samples.append(facts)
            for check in checks.of_a_position:
                with report.noting_breaches():
                    check(facts)
    with report.noting_breaches():
        _check_endings(examiner, report, samples)
    if not report.breaches:
        with report.noting_breaches():
            compiled = CompiledChecks(examiner)
            compiled.compare(samples)
            report.left_to_python = compiled.left_to_python()
            more, seconds = _COMPILED_GAMES_A_GAME * report.games, 5 + report.games / 4
            report.compiled_games = compiled.play(more, seconds, seed)
    return report


def _play(examiner: Examiner, report: Report, seed: int) -> list[Facts]:
    """The positions of one random game, as far as the first breach."""
    game, rng = examiner.game, random.Random(seed)
    line: list[Facts] = []

    with report.noting_breaches():
        start, seen = examiner.start(seed), Counter[tuple[int, ...]]()
        plies, moves_of = game.spec.max_plies, attrgetter("moves")
        for facts, *_ in random_line(start, rng, plies, moves_of, examiner.after):
            line.append(facts)
            seen[identity := facts.state[: game.position_words]] += 1
            if (outcome := facts.outcome) == ONGOING and seen[identity] == game.spec.repetitions:
                outcome = DRAW
                break
        names = {0: game.sides[0], 1: game.sides[1], DRAW: "draw", ONGOING: "cut off"}
        report.results[names[outcome]] += 1
    report.games += 1
    report.positions += len(line)
    report.longest_game = max(report.longest_game, len(line) - 1)
    report.most_moves = max([report.most_moves, *(len(facts.moves) for facts in line)])
    return line


def _check_endings(examiner: Examiner, report: Report, samples: list[Facts]) -> None:
    """Rules without an end are allowed only if the author has said where to cut games off."""
    game, cut_off = examiner.game, report.results["cut off"]
    if cut_off and not game.spec.limits_plies:
        last = [facts for facts in samples if facts.outcome == ONGOING][-1]
        raise examiner.endless(f"{cut_off} of {report.games} random games", last.state)
