"""Running searches beside the event loop, so that a long one holds up no other request."""

import asyncio
from collections.abc import Callable
from typing import TypeVar

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request

from wyb._compiler.memory import words
from wyb._compiler.threads import Stopped, obeying

MAX_SEARCHES = 8  # well below the thread pool's 40, which leaves threads for other requests
_POLL_SECONDS = 0.05
_Result = TypeVar("_Result")


class Searches:
    def __init__(self) -> None:
        self._turns = asyncio.Semaphore(MAX_SEARCHES)
        self.closing = False

    async def run(self, request: Request, search: Callable[[], _Result]) -> _Result:
        """The search stops early if the page no longer waits for it, or the server is closing."""
        flag = words(1)

        async def watch() -> None:
            while not (self.closing or await request.is_disconnected()):
                await asyncio.sleep(_POLL_SECONDS)
            flag[0] = 1

        watcher = asyncio.create_task(watch())
        try:
            async with self._turns:
                return await run_in_threadpool(obeying, flag, search)
        except Stopped:
            raise HTTPException(503, "the search was stopped") from None
        finally:
            flag[0] = 1
            watcher.cancel()
