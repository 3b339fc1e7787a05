"""A whole run: check the options, learn, test the result in fresh matches, and save it."""

import logging
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch

from learning._errors import Diverged
from learning._learner import Divergence
from learning._options import COMMANDS, flag_of
from learning._run.command_lines import continuing, repeating
from learning._run.folder import RunFolder
from learning._run.loop import Loop
from learning._run.out import Out, check_out, resumed_out
from learning._run.plan import Plan, make_plan
from learning._run.rivals import Rivals, advice, is_won
from wyb import SettingError, UserCodeError
from wyb._engine import (
    ClusterError,
    Executor,
    MatchResult,
    Weights,
    elo_text,
    make_executor,
    progress_bar,
    resuming,
    run_folder,
    same_file,
    write_output,
)

_log = logging.getLogger("wyb")
_NO_BOARD = (
    "%s declares no BOARD, so this learns from its state's words. With one it would also see "
    "neighbouring cells, and learn once for both sides and every symmetry: see docs/auto.md"
)
_NEW_BOARD = "The starting weights read %s's words, not its BOARD. To use that, leave out --init"


@dataclass(frozen=True)
class Outcome:
    weights: Weights
    subject: str  # of the verdict
    games: int
    seconds: float
    matches: list[MatchResult]
    """Against the start, the yardsticks, and any other weights that the result might replace."""
    saved: Path | None
    spared: Path | None
    """An existing file that was left alone, since the weights were not shown to be better."""
    advice: str
    """What to try, if a run from zero has learned nothing."""

    @property
    def improved(self) -> bool | None:
        return is_won(self.matches[0]) if self.matches else None

    @property
    def worse(self) -> bool:
        """Than the start, at 95% confidence."""
        highest = self.matches[0].elo_interval[1] if self.matches else None
        return highest is not None and highest < 0


def learn(command: str, given: dict[str, Any]) -> Outcome:
    """`given` has the options of `train`, `evolve` or `fit` that the user gave."""
    asked = COMMANDS[command].read(given)
    if asked.resume and asked.run_dir is None:
        raise SettingError("resume needs the run_dir of the run")
    with ExitStack() as stack:
        executor = stack.enter_context(make_executor(asked.workers, asked.scheduler))
        folder = None if asked.run_dir is None else stack.enter_context(RunFolder(asked.run_dir))
        # The cores belong to the games, and one thread always adds numbers in the same order.
        stack.callback(torch.set_num_threads, torch.get_num_threads())
        torch.set_num_threads(1)
        return _Run(make_plan(command, given, folder), folder, executor).carry_out()


class _Run:
    def __init__(self, plan: Plan, folder: RunFolder | None, executor: Executor) -> None:
        self.folder, self.executor, self.description = folder, executor, plan.description
        self.start, self.options = plan.materials.start, plan.materials.options
        begun = folder.read_description() if folder else None
        out = resumed_out(begun, self.options.out) if begun else self.options.out
        if out is not None:
            check_out(out, plan.given, folder)
        is_own = out is not None and folder and same_file(out, folder.final)
        self.out = None if out is None or is_own else Out(out, self.start, self.description)
        if self.out and self.options.test_games:
            self.out.holder()  # so that a refusal comes before the work
        if folder:
            init = folder.start if begun else self.options.init
            self.description.resume = continuing(plan, out)
            self.description.command = repeating(plan, init, out, folder.start)
            if begun and begun.directory == self.description.directory:  # its paths still hold
                self.description.command = begun.command

        self.rivals = Rivals(plan.materials, executor, folder.earlier if folder else None)
        if (layout := self.start.inputs.layout) and layout.board is None:
            game = self.start.game
            _log.info(_NEW_BOARD if game.spec.board() else _NO_BOARD, game.name)
        self.learner = plan.learner()
        self.description.calibration = self.learner.coordinates.calibration
        if folder and not begun:
            if self.options.resume:
                _log.info("%s holds no run yet, so this one starts from the beginning", folder.path)
            write_output(folder.start, self.start.to_xml())
        self.loop = Loop(self.learner, folder, self.rivals)

    def carry_out(self) -> Outcome:
        self.describe("running")
        try:
            with progress_bar(self.description.method, self.options.progress) as show:
                self.loop.run(self.executor, show)
            matches = self.rivals.closing_matches(weights := self.labelled())
            takes_out = bool(self.out and self.out.contest(weights, matches, self.rivals))
        except (KeyboardInterrupt, ClusterError):
            self.loop.save()
            kept, games = self.keep_untested("The weights"), f"{self.learner.games:,}"
            self.describe("interrupted")
            _log.warning("Interrupted after %s games.%s%s", games, kept, self.how_to_resume())
            raise
        except Divergence as cause:
            kept, (option,) = self.keep_untested("The last good weights"), cause.args
            self.describe("diverged")
            value = getattr(self.options, option)
            now = "" if value is None else f", which is {value:g}"
            raise Diverged(
                f"the run diverged after {self.learner.games:,} games: "
                f"lower {flag_of(option)}{now}.{kept}"
            ) from None
        except UserCodeError:
            self.describe("interrupted")
            raise
        return self.finish(weights, matches, takes_out)

    def finish(self, weights: Weights, matches: list[MatchResult], takes_out: bool) -> Outcome:
        remedy, saved, spared = "", None, None
        if matches:
            won = is_won(matches[0])
            verdict = {"Improved": "yes" if won else "no", "AgainstStart": elo_text(matches[0])}
            weights = replace(weights, provenance={**weights.provenance, **verdict})
            remedy = advice(self.start, matches[0]) if self.start.model.is_blank and not won else ""
        if self.folder:
            write_output(saved := self.folder.final, weights.to_xml())
        if self.out and (takes_out or self.out.holds(weights)):
            self.out.save(weights)
            saved = self.out.path
        elif self.out:
            spared = self.out.path
        self.describe("finished", matches)
        spent = self.learner.games, self.loop.seconds
        return Outcome(weights, self.options.SUBJECT, *spent, matches, saved, spared, remedy)

    def keep_untested(self, subject: str) -> str:
        """Save weights that no match has vouched for, replacing none of the user's files."""
        weights, path = self.labelled(), None
        if self.folder:
            weights.save(path := self.folder.latest)
        if self.out and self.out.is_free:
            self.out.save_untested(weights)
            path = self.out.path
        return f" {subject} are in {path}, untested." if path else ""

    def how_to_resume(self) -> str:
        if self.folder is None:
            return ""
        line = resuming(self.description.resume, self.folder.path)
        return f" Continue with: {line}" if line else " Continue it with resume=True."

    def labelled(self) -> Weights:
        method, learner = self.description.method, self.learner
        name = self.options.name or method
        return replace(learner.weights, name=name, provenance=learner.provenance(method))

    def describe(self, status: str, matches: Sequence[MatchResult] = ()) -> None:
        if self.folder:
            self.description.status = status
            self.description.games, self.description.seconds = self.learner.games, self.loop.seconds
            self.description.results = [run_folder.Match(**m.to_dict()) for m in matches]
            self.description.write(self.folder.path)
