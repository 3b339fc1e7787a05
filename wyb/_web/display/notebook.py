"""What notebooks show. Styles are inline, so that they neither leak nor need a style sheet."""

from wyb._arena.result import MatchResult, openings_lines, remarks, verdict_lines
from wyb._arena.standings import TournamentResult
from wyb._eval.weights import Weights
from wyb._rules.position import Position
from wyb._web.display.board import draw
from wyb._web.display.narration import note_on
from wyb._web.display.pages import render


def position_html(position: Position) -> str:
    board, note = draw(position), note_on(position)
    return str(render("position.html", position=position, board=board, note=note))


def weights_html(weights: Weights) -> str:
    largest = max(map(abs, weights.values.values()), default=0.0)
    tables = weights.model.tables_in_use()
    return str(render("weights.html", weights=weights, tables=tables, largest=largest))


def match_html(result: MatchResult) -> str:
    notes = remarks([result]) + verdict_lines(result)
    return str(render("matches.html", matches=[result.to_dict()], remarks=notes))


def tournament_html(result: TournamentResult) -> str:
    tables = {"ratings": result.ratings, "crosstable": result.crosstable}
    notes = openings_lines(result.matches) + remarks(result.matches)
    return str(render("standings.html", **tables, remarks=notes))
