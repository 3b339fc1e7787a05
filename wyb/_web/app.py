"""The routes. docs/browser.md describes them."""

import re
import secrets
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, Field, ValidationError
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.middleware.trustedhost import TrustedHostMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from wyb._base.errors import SettingError, WybError, first_fault
from wyb._play.review import Reviewer
from wyb._web import opinions
from wyb._web.catalogue import STRENGTHS, Catalogue
from wyb._web.guard import SameOrigin
from wyb._web.line import Line
from wyb._web.replays import Replay
from wyb._web.searches import Searches
from wyb._web.visitors import Visitors

MAX_REQUEST_BYTES = 256_000
_STATIC = Path(__file__).with_name("static")


class LineQuery(BaseModel, strict=True, extra="forbid"):
    game: str
    options: dict[str, int] = {}
    seed: Annotated[int, Field(ge=0, lt=2**62)] = 0
    record: Annotated[int, Field(ge=0)] | None = None
    """Start where this recorded game did."""
    key: str | None = None
    """That record's, so that a page notices a server that has been given other records."""
    moves: list[str] = []


class AnalysisQuery(LineQuery):
    agent: str


class MoveQuery(AnalysisQuery):
    strength: str = "club"


class EvaluationQuery(AnalysisQuery):
    side: Annotated[int, Field(ge=0, le=1)]
    """That of the searcher."""
    view: Annotated[int, Field(ge=0, le=1)] | None = None


_Query = TypeVar("_Query", bound=LineQuery)


class Site:
    def __init__(self, catalogue: Catalogue, replays: Sequence[Replay], max_time: float) -> None:
        self._catalogue, self._replays, self._max_time = catalogue, replays, max_time
        self._run = secrets.token_hex(8)  # tells a client whether this is the same server
        self.searches, self.visitors = Searches(), Visitors()

    def app(self, allowed_hosts: Sequence[str]) -> Starlette:
        return Starlette(
            routes=[
                Route("/", lambda _: FileResponse(_STATIC / "index.html")),
                Route("/api/catalogue", self._offers),
                Route("/api/records/{number}", self._record),
                self._post("position", LineQuery, self._position, searches=False),
                self._post("evaluation", EvaluationQuery, self._evaluation, searches=False),
                self._post("move", MoveQuery, self._move),
                self._post("analysis", AnalysisQuery, self._analysis),
                self._post("review", AnalysisQuery, self._review),
                Mount("/static", StaticFiles(directory=_STATIC)),
            ],
            middleware=[
                Middleware(TrustedHostMiddleware, allowed_hosts, www_redirect=False),
                Middleware(SameOrigin),
            ],
            exception_handlers={WybError: _refuse, ClientDisconnect: _refuse},
            max_body_size=MAX_REQUEST_BYTES,
        )

    def _offers(self, request: Request) -> Response:
        return JSONResponse(
            {
                "run": self._run,
                "games": [offer.describe() for offer in self._catalogue.offers.values()],
                "strengths": {name: str(limit) for name, limit in STRENGTHS.items()},
                "records": [replay.title for replay in self._replays],
                "results": [{"key": each.key, "loser": each.loser} for each in self._replays],
            }
        )

    def _record(self, request: Request) -> Response:
        number = request.path_params["number"]
        if not re.fullmatch("[0-9]{1,9}", number):  # Starlette's own `int` fails on a long one
            raise HTTPException(404, f"{number!r:.40} is not the number of a record")
        return JSONResponse(self._replay(int(number)).describe())

    def _post(
        self,
        name: str,
        model: type[_Query],
        answer: Callable[[_Query, Line], dict[str, Any]],
        searches: bool = True,
    ) -> Route:
        async def endpoint(request: Request) -> Response:
            try:
                query = model.model_validate_json(await request.body())
            except ValidationError as error:
                raise HTTPException(400, f"malformed request: {first_fault(error)}") from None
            run = partial(self.searches.run, request) if searches else run_in_threadpool
            return JSONResponse(await run(lambda: answer(query, self._line(query))))

        return Route(f"/api/{name}", endpoint, methods=["POST"])

    def _position(self, query: LineQuery, line: Line) -> dict[str, Any]:
        misfits = self._catalogue.offer(query.game).misfits(line.start.game)
        return line.describe() | {"misfits": misfits}

    def _move(self, query: MoveQuery, line: Line) -> dict[str, Any]:
        offer = self._catalogue.offer(query.game)
        agent = offer.agent(query.agent, line.start.game, query.strength)
        return opinions.choose_move(agent, line, query.seed, self._max_time, self.visitors)

    def _analysis(self, query: AnalysisQuery, line: Line) -> dict[str, Any]:
        return opinions.analyse(self._judge(query, line), line)

    def _review(self, query: AnalysisQuery, line: Line) -> dict[str, Any]:
        replay = None if query.record is None else self._replay(query.record)
        played_at = replay.limits[line.steps[-1].mover] if replay and line.steps else None
        return opinions.review(self._judge(query, line), line, played_at)

    def _evaluation(self, query: EvaluationQuery, line: Line) -> dict[str, Any]:
        model = self._judge(query, line).agent.weights.model
        return opinions.breakdown(model, line, query.side, query.view)

    def _line(self, query: LineQuery) -> Line:
        offered = self._catalogue.offer(query.game).game
        if query.record is None:
            start = offered.with_options(query.options).start(query.seed)
        else:
            replay = self._replay(query.record)
            if query.key not in (None, replay.key):
                raise SettingError("The server has other records now. Reload the page.")
            start = replay.start
            if start.game.name != query.game:
                raise SettingError(f"record {query.record} is a game of {start.game.name}")
        return Line.replay(start, query.moves)

    def _judge(self, query: AnalysisQuery, line: Line) -> Reviewer:
        return self._catalogue.offer(query.game).judge(query.agent, line.start.game, self._max_time)

    def _replay(self, number: int) -> Replay:
        if number >= len(self._replays):
            raise HTTPException(404, f"there are {len(self._replays)} records, numbered from 0")
        return self._replays[number]


def _refuse(request: Request, error: Exception) -> Response:
    return PlainTextResponse(str(error), 422)
