"""Running `deals` with something at either end of a pipe."""

import io
import os
import subprocess
import sys
from unittest.mock import patch

from tests.batch.command import deals, start


def deals_reading(text, *words):
    with patch.object(sys, "stdin", io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8")):
        return deals(*words)


def errors_into_closed_pipe(*words):
    """What the command writes to stderr when nothing reads its output."""
    reading, writing = os.pipe()
    os.close(reading)
    process = start(*words, stdout=writing, stdin=subprocess.DEVNULL)
    os.close(writing)
    return process.communicate()[1]
