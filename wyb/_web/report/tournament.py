"""The report on a tournament."""

from collections import Counter
from pathlib import Path

from wyb._arena.run_folder import Tournament
from wyb._web.display.pages import render
from wyb._web.report import plots
from wyb._web.report.paths import Paths
from wyb._web.report.verdict import tournament_verdict


def tournament_report(folder: Path) -> str:
    stored, paths = Tournament.read(folder), Paths()
    event = paths.stored(stored, stored.directory)
    rated = any(each.elo is not None for each in event.ratings)
    return render(
        "tournament_report.html",
        name=folder.resolve().name,
        event=event,
        verdict=tournament_verdict(event),
        command=paths.command(event.command, event.directory),
        resume=not event.finished and paths.command(event.command, event.directory, folder),
        caveats=(),
        settings={"game": event.game, **event.options, **event.settings},
        ratings=event.ratings,
        crosstable=event.crosstable,
        matches=event.matches,
        remarks=(),
        distinct=sum(match.distinct_games for match in event.matches),
        forfeits=Counter((each.agent, each.reason) for each in event.forfeits),
        plot=rated and plots.data_url(plots.rating_list(event.ratings)),
    )
