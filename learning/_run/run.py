"""A whole run: check the options, learn, test the result in fresh matches, and save it."""

import logging
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from learning._errors import Diverged
from learning._learner import Divergence
from learning._run.command_lines import continuing, repeating
from learning._run.folder import RunFolder
from learning._run.out import Out, are_alike, resumed_out
from learning._run.plan import Plan, make_plan
from learning._run.rivals import Rivals, advice
from wyb import SettingError, UserCodeError
from wyb._engine import (
    WEIGHTS,
    ClusterError,
    Executor,
    Limit,
    MatchResult,
    PathLike,
    Weights,
    check_output,
    derive_seed,
    elo_text,
    files_in,
    make_executor,
    progress_bar,
    refuse_unused_referee,
    resuming,
    run_folder,
    same_file,
    warn_unused,
    whole_number,
    write_output,
)

if TYPE_CHECKING:
    from learning._run.loop import Loop

_log = logging.getLogger("wyb")
_NO_BOARD = (
    "%s declares no BOARD, so this learns from its state's words. With one it would also see "
    "neighbouring cells, and learn once for both sides and every symmetry: see docs/auto.md"
)
_NEW_BOARD = "The starting weights read %s's words, not its BOARD. To use that, leave out --init"


@dataclass(frozen=True)
class _Conduct:
    """Options that leave the learned weights alone, so a resumed run may change them."""

    test_games: int = 400
    test_depth: int = 2
    against: Sequence[Any] = ()
    referee: PathLike | None = None
    name: str | None = None
    out: PathLike | None = None
    run_dir: PathLike | None = None
    resume: bool = False
    workers: int | None = None
    scheduler: str | None = None
    progress: bool = False


@dataclass(frozen=True)
class Outcome:
    weights: Weights
    games: int
    seconds: float
    matches: list[MatchResult]
    """Against the start, the yardsticks, and any other weights that the result might replace."""
    improved: bool | None
    """None if the closing match was switched off."""
    saved: Path | None
    spared: Path | None
    """An existing file that was left alone, since the weights were not shown to be better."""
    advice: str = ""
    """What to try, if a run from zero has learned nothing."""

    @property
    def worse(self) -> bool:
        """Than the start, at 95% confidence."""
        highest = self.matches[0].elo_interval[1] if self.matches else None
        return highest is not None and highest < 0


def learn(command: str, options: dict[str, Any]) -> Outcome:
    """`options` are those of `learning.train`, `evolve` or `fit`. None means the default."""
    given = {name: value for name, value in options.items() if value is not None}
    given |= {name: _listed(given[name]) for name in ("opponents", "against") if name in given}
    conduct = _Conduct(**{f.name: given.pop(f.name) for f in fields(_Conduct) if f.name in given})
    whole_number("test-games", conduct.test_games, 0, 10**7)
    Limit(depth=conduct.test_depth)
    if conduct.test_games == 0 and conduct.test_depth != _Conduct.test_depth:
        warn_unused("--test-depth", "--test-games 0 leaves out the closing matches")
    if conduct.resume and conduct.run_dir is None:
        raise SettingError("resume needs the run_dir of the run")
    with ExitStack() as stack:
        executor = stack.enter_context(make_executor(conduct.workers, conduct.scheduler))
        folder = (
            None if conduct.run_dir is None else stack.enter_context(RunFolder(conduct.run_dir))
        )
        begun = folder.read_description() if folder else None
        if begun and conduct.resume:
            conduct = replace(conduct, out=resumed_out(begun, conduct.out))
        if conduct.out is not None:
            # Only now, since the run's folder may be in its way.
            _check_out(conduct.out, given, conduct.against, folder)
        plan = make_plan(command, given | {"referee": conduct.referee}, folder, conduct.resume)
        if folder:
            _note_commands(command, plan, given | _unusual(conduct), folder, begun)
        stack.enter_context(_one_torch_thread())
        earlier = folder.earlier if folder else None
        rivals = Rivals(
            plan.materials.start,
            conduct.against,
            given.get("features"),
            conduct.referee,
            earlier,
            plan.settings.limit if plan.method == "search" else None,
        )
        refuse_unused_referee(conduct.referee, [*plan.materials.opponents, *rivals.yardsticks])
        return _Run(plan, conduct, folder, executor, rivals).carry_out()


def _listed(agents: Any) -> list[Any]:
    return (
        list(agents) if isinstance(agents, Iterable) and not isinstance(agents, str) else [agents]
    )


def _unusual(conduct: _Conduct) -> dict[str, Any]:
    usual = _Conduct()
    return {name: value for name, value in vars(conduct).items() if value != getattr(usual, name)}


def _note_commands(
    command: str, plan: Plan, given: dict[str, Any], folder: RunFolder, begun: run_folder.Run | None
) -> None:
    """A run that began in another directory gets its command anew."""
    run = plan.description
    if begun and begun.directory == run.directory:
        run.command = begun.command
    else:
        init = {"init": folder.start} if begun else {}
        run.command = repeating(command, plan, given | init, folder.start)
    run.resume = continuing(command, plan, given)


def _check_out(
    out: PathLike, given: dict[str, Any], against: Sequence[Any], folder: RunFolder | None
) -> None:
    """It may be the file of `--init`, which only an improvement replaces."""
    specs = given.get("opponents", ())
    needed: list[PathLike] = [*given.get("records", ()), *(folder.needed if folder else ())]
    if not any(same_file(out, start) for start in files_in(given.get("init"))):
        needed += [file for spec in [*specs, *against] for file in files_in(spec)]
    check_output(out, WEIGHTS, needed)


class _Run:
    def __init__(
        self,
        plan: Plan,
        conduct: _Conduct,
        folder: RunFolder | None,
        executor: Executor,
        rivals: Rivals,
    ) -> None:
        self.plan, self.conduct, self.folder, self.executor = plan, conduct, folder, executor
        self.start, self.rivals = plan.materials.start, rivals
        self.description, out = plan.description, conduct.out
        is_own = out is not None and folder and same_file(out, folder.final)
        self.out = None if out is None or is_own else Out(out, self.start, plan.description)
        if self.out and conduct.test_games:
            self.out.holder()  # so that a refusal comes before the work

    def carry_out(self) -> Outcome:
        from learning._run.loop import Loop

        plan, folder = self.plan, self.folder
        for opponent in plan.materials.opponents:
            opponent.prepare()
        if (layout := self.start.inputs.layout) and layout.board is None:
            game = self.start.game
            _log.info(_NEW_BOARD if game.spec.board() else _NO_BOARD, game.name)
        learner = plan.learner(plan.materials, plan.settings)
        self.description.calibration = learner.calibration
        if folder and not folder.description.exists():
            if self.conduct.resume:
                _log.info("%s holds no run yet, so this one starts from the beginning", folder.path)
            write_output(folder.start, self.start.to_xml())
        loop = Loop(learner, self.start, plan.settings, folder, self.rivals)
        self.describe("running", loop)
        try:
            with progress_bar(plan.method, self.conduct.progress) as show:
                loop.run(self.executor, show)
            weights = self.labelled(learner.weights(), learner.games)
            matches = self.closing_matches(weights)
            takes_out = self.contest_out(weights, matches)
        except (KeyboardInterrupt, ClusterError):
            loop.save()
            kept = self.keep_untested(self.labelled(learner.weights(), learner.games))
            self.describe("interrupted", loop)
            games = f"{learner.games:,}"
            _log.warning("Interrupted after %s games.%s%s", games, kept, self.how_to_resume())
            raise
        except Divergence as cause:
            kept = self.keep_untested(self.labelled(cause.last_good, learner.games))
            self.describe("diverged", loop)
            raise Diverged(
                f"the run diverged after {learner.games:,} games: lower --{cause.option}, "
                f"which is {cause.value:g}.{kept.replace('The weights', 'The last good weights')}"
            ) from None
        except UserCodeError:
            self.describe("interrupted", loop)
            raise
        return self.finish(weights, matches, takes_out, loop)

    @property
    def test(self) -> tuple[int, Limit, int, Executor]:
        seed = derive_seed(self.plan.settings.seed, "closing match")
        return self.conduct.test_games, Limit(depth=self.conduct.test_depth), seed, self.executor

    def closing_matches(self, weights: Weights) -> list[MatchResult]:
        if self.conduct.test_games == 0:
            return []
        if self.plan.method == "search" and self.conduct.test_depth != _Conduct.test_depth:
            warn_unused("--test-depth", "a tuned search is tested under the run's own limit")
        _log.info("Testing the result on fresh openings")
        return self.rivals.matches(weights, *self.test)

    def contest_out(self, weights: Weights, matches: list[MatchResult]) -> bool:
        """Whether `--out` is to take the weights. Any match for that is added to `matches`."""
        try:
            holder = self.out.holder() if self.out else None
        except SettingError:  # it was not to be tested, or has changed during the run
            return False
        if holder is None:
            return True
        if not (matches and _is_won(matches[0])):
            return False
        if are_alike(holder, self.start) or are_alike(holder, weights):
            return True
        matches.append(self.rivals.match(weights, holder, *self.test))
        return _is_won(matches[-1])

    def finish(
        self, weights: Weights, matches: list[MatchResult], takes_out: bool, loop: "Loop"
    ) -> Outcome:
        improved = _is_won(matches[0]) if matches else None
        if matches:
            verdict = {
                "Improved": "yes" if improved else "no",
                "AgainstStart": elo_text(matches[0]),
            }
            weights = replace(weights, provenance={**weights.provenance, **verdict})
        saved = spared = None
        if self.folder:
            write_output(saved := self.folder.final, weights.to_xml())
        if self.out and (takes_out or self.out.holds(weights)):
            self.out.save(weights)
            saved = self.out.path
        elif self.out:
            spared = self.out.path
        self.describe("finished", loop, matches)
        stuck = improved is False and self.start.model.is_blank
        remedy = advice(self.start, matches[0]) if stuck else ""
        return Outcome(weights, loop.games, loop.seconds, matches, improved, saved, spared, remedy)

    def keep_untested(self, weights: Weights) -> str:
        """Save weights that no match has vouched for, replacing none of the user's files."""
        paths = [self.folder.latest] if self.folder else []
        for path in paths:
            weights.save(path)
        if self.out and self.out.is_free:
            self.out.save_untested(weights)
            paths.append(self.out.path)
        return f" The weights are in {paths[-1]}, untested." if paths else ""

    def how_to_resume(self) -> str:
        if self.folder is None:
            return ""
        line = resuming(self.description.resume or "", self.folder.path)
        return f" Continue with: {line}" if line else " Continue it with resume=True."

    def labelled(self, weights: Weights, games: int) -> Weights:
        settings = self.plan.settings
        provenance = {"Method": self.plan.method, "Seed": str(settings.seed), "Games": str(games)}
        if self.plan.method == "search":  # the weights are still those that their history tells of
            provenance = {**self.start.provenance, "SearchGames": str(games)}
        elif earlier := self.start.provenance.get("Method"):
            provenance["Init"] = earlier
        return replace(weights, name=self.conduct.name or self.plan.method, provenance=provenance)

    def describe(self, status: str, loop: "Loop", matches: Sequence[MatchResult] = ()) -> None:
        if self.folder:
            self.description.status = status
            self.description.games, self.description.seconds = loop.games, loop.seconds
            self.description.results = [run_folder.Match(**m.to_dict()) for m in matches]
            self.description.write(self.folder.path)


def _is_won(match: MatchResult) -> bool:
    """At 95% confidence."""
    lowest, _ = match.elo_interval
    return lowest is not None and lowest > 0


@contextmanager
def _one_torch_thread() -> Iterator[None]:
    """The cores belong to the games, and one thread always adds numbers in the same order."""
    import torch

    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)
