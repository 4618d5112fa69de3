"""A learner with nothing to tune, and the parts that only it uses."""
