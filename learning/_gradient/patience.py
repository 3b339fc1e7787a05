"""When a fit slows down and stops."""

from dataclasses import dataclass

import numpy as np

from learning._learner import Arrays


@dataclass
class Patience:
    """A held-out loss that is no gain halves the step, and `limit` of them in a row end the fit."""

    limit: int
    best_loss: float
    misses: int = 0
    halvings: int = 0

    def is_gain(self, loss: float) -> bool:
        """Take in the next loss."""
        if loss < self.best_loss:
            self.best_loss, self.misses = loss, 0
        else:
            self.misses, self.halvings = self.misses + 1, min(self.halvings + 1, 30)
        return self.misses == 0

    @property
    def has_run_out(self) -> bool:
        return self.misses >= self.limit

    def state(self, steps: int) -> Arrays:
        counters = np.array([steps, self.misses, self.halvings])
        return {"counters": counters, "best_loss": np.array(self.best_loss)}

    def restore(self, state: Arrays) -> int:
        """Returns the steps."""
        steps, self.misses, self.halvings = state["counters"].tolist()
        self.best_loss = float(state["best_loss"])
        return int(steps)
