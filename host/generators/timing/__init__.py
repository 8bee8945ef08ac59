"""Estimates that steer the schedulers. Reported cycles come from the models in renode/ alone."""
