"""Property tests draw the same examples on every run, and leave no database behind."""

import gc

from hypothesis import HealthCheck, settings

settings.register_profile(
    "repeatable", derandomize=True, deadline=None, database=None, max_examples=50, suppress_health_check=HealthCheck
)
settings.load_profile("repeatable")


def pytest_collection_finish():
    """The collector would walk the collected tests and the cached results again and again, and find nothing."""
    gc.freeze()
    gc.set_threshold(100_000)
