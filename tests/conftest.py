"""Property tests draw the same examples on every run, and leave no database behind."""

from hypothesis import HealthCheck, settings

settings.register_profile(
    "repeatable", derandomize=True, deadline=None, database=None, max_examples=50, suppress_health_check=HealthCheck
)
settings.load_profile("repeatable")
