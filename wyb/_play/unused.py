"""Options that agents share, and that turn out to reach none of them."""

from collections.abc import Sequence

from wyb._base.errors import warn_unused
from wyb._base.files import PathLike
from wyb._eval.inputs import warn_of_unused_features
from wyb._play.agent import Agent, SearchAgent
from wyb._search.settings import Limit


def warn_of_unused(
    agents: Sequence[Agent], limit: Limit | None = None, features: PathLike | None = None
) -> None:
    """`limit` is the one that the user gave, and not a command's default."""
    for name, value in (limit or Limit()).given.items():
        # An outside Player's limit is of another kind, but it too has a clock.
        if all(getattr(getattr(each, "limit", None), name, None) != value for each in agents):
            reason = "each agent has a limit of its own, or takes none of this kind"
            warn_unused(f"--{name.replace('_', '-')} {value}", reason)
    searchers = [each for each in agents if isinstance(each, SearchAgent)]
    warn_of_unused_features(features, [each.weights.inputs for each in searchers])
