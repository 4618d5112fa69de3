"""Boosters that see the whole training set in every round, with decision stumps as learners."""

from hitmiss.boosting.batch.mh import AdaBoostMH
from hitmiss.boosting.batch.mm import AdaBoostMM
from hitmiss.boosting.batch.os_booster import OSBooster

__all__ = ["AdaBoostMH", "AdaBoostMM", "OSBooster"]
