import os
import subprocess
import sys
import sysconfig
import textwrap

import pytest


@pytest.fixture(scope="session", autouse=True)
def environment(tmp_path_factory):
    """The package's own command comes first, and no test touches the user's cache."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PATH", sysconfig.get_path("scripts"), prepend=os.pathsep)
        patch.setenv("TREEWISE_CACHE", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture
def fresh_python():
    """Runs a program in a new interpreter, and returns what it printed."""

    def run(program):
        command = [sys.executable, "-c", textwrap.dedent(program)]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
