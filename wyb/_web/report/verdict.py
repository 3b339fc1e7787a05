"""What a report says first: whether the run did any good, and on what evidence."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from wyb._arena.run_folder import Match, Point, Run, Tournament
from wyb._base.elo import Interval, estimate_text

Kind = Literal["better", "worse", "unclear", "unfinished"]

_COMPARED = {"better": "better than", "worse": "worse than", "unclear": "not shown to differ from"}
_UNFINISHED = {
    "interrupted": "Unfinished: this run was interrupted",
    "diverged": "Failed: this run diverged and was stopped",
}
_IN_PROGRESS = "Unfinished: this {} is still in progress, or was killed"


class Verdict(NamedTuple):
    kind: Kind
    headline: str
    details: Sequence[str] = ()


def training_verdict(run: Run, points: Sequence[Point]) -> Verdict:
    if run.status == "finished" and run.results:
        first, *others = run.results
        kind = _kind(first.elo_interval)
        details = [_evidence(first)]
        details += [f"{_comparison(each)}. {_evidence(each)}" for each in others]
        if kind == "unclear":
            details.append("The interval includes zero. More --test-games would narrow it.")
        return Verdict(kind, _comparison(first), details)
    if run.status == "finished":
        details = ["It played no closing match.", *_last_rating(points)]
        return Verdict("unclear", "Finished, but untested", details)
    headline = _UNFINISHED.get(run.status, _IN_PROGRESS.format("run"))
    if run.status == "diverged":
        details = ["The weights are the last before that, untested.", *_last_rating(points)]
        return Verdict("worse", headline, details)
    return Verdict("unfinished", headline, ["Its weights are untested.", *_last_rating(points)])


def tournament_verdict(event: Tournament) -> Verdict:
    if not event.finished:
        counted = f"{event.games:,} of its {event.planned_games:,} games are counted."
        return Verdict("unfinished", _IN_PROGRESS.format("tournament"), [counted])
    leaders = [each.name for each in event.ratings[:2]]
    headline = f"{leaders[0]} is rated highest" if leaders else "Nobody is rated"
    for match in event.matches:
        if {match.first, match.second} == {*leaders}:
            kind = _kind(match.elo_interval)
            detail = f"Of the first two, {match.first} is {_COMPARED[kind]} {match.second}."
            is_ahead = kind == ("better" if match.first == leaders[0] else "worse")
            return Verdict(
                "better" if is_ahead else "unclear", headline, [detail, _evidence(match)]
            )
    return Verdict("unclear", headline)


def _kind(interval: Interval) -> Kind:
    low, high = interval
    if low is not None and low > 0:
        return "better"
    return "worse" if high is not None and high < 0 else "unclear"


def _comparison(match: Match) -> str:
    return f"{_COMPARED[_kind(match.elo_interval)].capitalize()} {match.second}"


def _evidence(match: Match) -> str:
    games = match.wins + match.draws + match.losses
    distinct = f" ({match.distinct_games:,} distinct)" * (match.distinct_games < games)
    elo = estimate_text(match.elo, match.elo_error, match.elo_interval)
    return (
        f"It won {match.wins:,}, drew {match.draws:,} and lost {match.losses:,} of {games:,} games"
        f"{distinct} at {match.limit}. Elo, with 95% confidence: {elo}."
    )


def _last_rating(points: Sequence[Point]) -> list[str]:
    rated = [each for each in points if each.games and each.score is not None]
    return [
        f"In its last short match, after {last.games:,} games, it scored {last.score:.0%}: "
        f"{_COMPARED[_kind(last.elo_interval)]} the start."
        for last in rated[-1:]
    ]
