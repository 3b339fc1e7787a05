"""Running games in parallel. Results come back in order, so they never depend on the workers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Self, TypeVar

from wyb._base.errors import SettingError

Shared = TypeVar("Shared")
Item = TypeVar("Item")
Result = TypeVar("Result")


class ClusterError(SettingError):
    """The cluster failed or cannot be used. The run itself is sound, and can be resumed."""


class Executor(ABC):
    @abstractmethod
    def map(
        self, function: Callable[[Shared, Item], Result], shared: Shared, items: Iterable[Item]
    ) -> Generator[Result, None, None]:
        """`function(shared, item)` for each item, lazily and in order.

        The function must be module-level, and all the values picklable. Closing the generator,
        or an exception such as Ctrl-C, stops the work in hand.
        """

    @abstractmethod
    def split(self, numbers: range) -> Iterator[range]:
        """Items for `map` that are few, yet let all the workers finish together."""

    def beside(self, work: Callable[[], Result]) -> Future[Result]:
        """Start work of the caller's own, which stays on this machine."""
        future = (pool := ThreadPoolExecutor(1)).submit(work)
        pool.shutdown(wait=False)
        return future

    @abstractmethod
    def close(self) -> None: ...

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()
