"""Learners that improve a `wyb` evaluation's weights: `train`, `evolve` and `fit`."""

from learning._api import evolve, fit, train
from learning._errors import Diverged

__all__ = ["Diverged", "evolve", "fit", "train"]
