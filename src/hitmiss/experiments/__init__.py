"""Many runs at once: on all cores or a cluster, kept in a store so that they resume."""

from hitmiss.experiments._replay import Replay, replay
from hitmiss.experiments._sweep import repeat, sweep

__all__ = ["Replay", "repeat", "replay", "sweep"]
