"""Running `deals`, in this process or in a new one."""

import io
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from unittest.mock import patch

import pytest

from toolkit.cli import main


def deals(*words):
    """In this process, whose fork server keeps the engine loaded from test to test."""
    out, err = io.StringIO(), io.StringIO()
    with (
        patch.object(sys, "argv", ["deals", *map(str, words)]),
        redirect_stdout(out),
        redirect_stderr(err),
        pytest.raises(SystemExit) as ended,
    ):
        main()
    return subprocess.CompletedProcess(words, ended.value.code or 0, out.getvalue(), err.getvalue())


def start(*words, **options):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    command = [sys.executable, "-m", "toolkit", *map(str, words)]
    return subprocess.Popen(command, text=True, **pipes | options)


def assert_refused(ran, exit_code, cause):
    assert (ran.returncode, ran.stdout) == (exit_code, "")
    (line,) = ran.stderr.splitlines()
    assert cause in line
