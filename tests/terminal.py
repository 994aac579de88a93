"""Runs the manual's shell commands. One that it has no way to run fails."""

import os
import re
import runpy
import shlex
import subprocess
import sys
import tomllib
from contextlib import ExitStack, redirect_stdout
from functools import cache, cached_property
from importlib.metadata import version
from io import StringIO
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest.mock import patch

import dask
import pytest
from distributed import LocalCluster
from packaging.requirements import Requirement
from typer.testing import CliRunner

from benchmarks.browser import serve
from engine import RunSpec, train
from engine.cli.main import app
from tests.dashboard.test_server import assert_private
from tests.runs.test_cluster import SCHEDULER, WORKER

ROOT = Path(__file__).parents[1]
NOT_RUN_HERE = {
    "pytest": "It is running now.",
    SCHEDULER: "test_cluster.py reads it from the manual and runs it.",
    WORKER: "So too.",
    "ssh -N -L 127.0.0.1:8786:127.0.0.1:8786 user@server": "It needs a second machine.",
    "../sage/bin/pip install passagemath-graphs": "It needs the network.",
}
_EDGES = "source,target\n" + "".join(f"n{node // 3},n{node}\n" for node in range(1, 60))
FILES = {
    **dict.fromkeys(["edges.csv", "my-edges.csv", "arcs.csv"], _EDGES),
    "nodes.csv": "id,class\n" + "".join(f"n{node},{'ab'[node % 2]}\n" for node in range(60)),
}
"""What a reader is taken to have."""
_RUN_ID = re.compile(r"RUN_ID|(?=.*\d)(?=.*[a-f])[0-9a-f]{4}")


def commands_of(block):
    """The words of each, across continued lines and on either side of `&&`."""
    lines = block.replace("\\\n", " ").replace("&&", "\n").splitlines()
    return [words for line in lines if (words := shlex.split(line, comments=True))]


class Terminal(ExitStack):
    """In the working folder. A run id in a command stands for a run on edges.csv."""

    def __init__(self):
        super().__init__()
        self._run_ids = {}
        for name, text in FILES.items():
            Path(name).write_text(text)

    def run(self, words):
        match words:
            case _ if " ".join(words) in NOT_RUN_HERE:
                pass
            case ["hyperlens", "ui", *options]:
                _start_and_stop(sys.executable, "-m", "engine.cli", "ui", *options)
            case ["streamlit", "run", script, *options]:
                _start_and_stop(sys.executable, "-m", *words[:2], str(ROOT / script), *options)
            case ["hyperlens", *arguments]:
                self._hyperlens(arguments)
            case ["python" | "python3", "-m", "venv", folder]:
                subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
            case ["python" | "python3", "-m", module, *options] if module.startswith("benchmarks."):
                _check_options(module, options)
            case [".", script]:
                subprocess.run(["sh", "-c", shlex.join(words)], check=True)
            case ["pip", "install", "-e", target] | ["pip", "install", target]:
                _check_installed(target)
            case ["export", setting] if setting.startswith("DASK_"):
                _check_dask_knows(setting)
            case _:
                pytest.fail(f"Nothing runs `{' '.join(words)}`. Teach tests/terminal.py how.")

    def _hyperlens(self, arguments):
        for at, word in enumerate(arguments):
            if arguments[at - 1] == "--scheduler":
                arguments[at] = self._cluster.scheduler_address
            elif _RUN_ID.fullmatch(word):
                spec = RunSpec(seed=len(self._run_ids))
                if word not in self._run_ids:
                    self._run_ids[word] = train("edges.csv", spec).run_id
                arguments[at] = self._run_ids[word]
        done = CliRunner().invoke(app, arguments, input="y\n", catch_exceptions=False)
        assert done.exit_code == 0, f"hyperlens {shlex.join(arguments)}\n{done.output}"

    @cached_property
    def _cluster(self):
        own = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": "127.0.0.1:0"}
        size = {"n_workers": 1, "threads_per_worker": 1, "processes": False}
        return self.enter_context(LocalCluster(local_directory=Path.cwd(), **own, **size))


@cache
def _start_and_stop(*command):
    """The last address given wins, so even a server for a class stays on loopback."""
    command = [*command, "--server.address", "127.0.0.1"]
    with TemporaryDirectory() as folder, serve(Path(folder), command, PYTHONPATH=str(ROOT)) as at:
        assert_private(at)


def _check_options(module, options):
    """A benchmark takes minutes, so it is only started, and asked what options it has."""
    with (
        patch("sys.argv", [module, "--help"]),
        redirect_stdout(StringIO()) as usage,
        pytest.raises(SystemExit),
    ):
        runpy.run_module(module, run_name="__main__")
    assert {word for word in options if word.startswith("--")} <= set(usage.getvalue().split())


def _check_installed(target):
    """With no network: the extras exist, and these tests run on what they ask for.

    test_server.py installs the package itself.
    """
    assert target.startswith("."), f"Only the project can be checked, not {target}."
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    wanted = [Requirement(project["name"] + target[1:]), *map(Requirement, project["dependencies"])]
    for requirement in wanted:
        if requirement.name == project["name"]:
            for extra in requirement.extras:
                wanted += map(Requirement, project["optional-dependencies"][extra])
        else:
            assert requirement.specifier.contains(version(requirement.name), prereleases=True)


def _check_dask_knows(setting):
    """Bash expands the braces. Dask raises a KeyError for a name that is not one of its own."""
    made = subprocess.check_output(
        ["bash", "-c", f"export {setting}; env"], env={"PATH": os.environ["PATH"]}, text=True
    )
    names = re.findall(r"^DASK_(\w+)=", made, re.M)
    assert names
    for name in names:
        dask.config.get(name.lower().replace("__", "."))
