import signal

from hypothesis import settings

# A shell ignores Ctrl-C for a job in the background, and the tests that send it would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

pytest_plugins = ["tests.browser"]
