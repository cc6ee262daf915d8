"""Runs the real program, in an empty folder of each test's own."""

import json
import subprocess
from pathlib import Path

import pytest
from hosting import YARD, Served
from session import Wire

ROOT = Path(__file__).resolve().parents[2]

# A floor, with water four voxels deep over half of it.
BASIN = """\
[world]
size = [16, 8, 4]

[[do]]
op = "fill"
box = [[0, 0, 0], [16, 1, 4]]
material = "bedrock"

[[do]]
op = "pour"
box = [[0, 1, 0], [8, 5, 4]]
"""

# A plain that slopes down to the west, with a pit two metres deep whose rim is at 12 m.
PIT = """\
ncols 5
nrows 3
xllcorner 500000
yllcorner 4000000
cellsize 10
11 12 13 14 15
11 12 10 14 15
11 12 13 14 15
"""


class Corrie:
    program = ROOT / "build/bin/corrie"

    def __call__(self, *arguments, status=0, **options):
        command = [self.program, *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
        assert result.returncode == status, result.stderr
        return result

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json").stdout)

    def error(self, *arguments, status=1, **options):
        result = self(*arguments, status=status, **options)
        assert result.stdout == ""
        return result.stderr


@pytest.fixture
def corrie(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("basin.toml").write_text(BASIN)
    Path("pit.asc").write_text(PIT)
    return Corrie()


@pytest.fixture
def serve(corrie, monkeypatch):
    """Starts servers, and kills those that are left when the test ends."""
    monkeypatch.delenv("CORRIE_TOKEN", raising=False)
    Path("yard.toml").write_text(YARD)
    started = []

    def start(*arguments, config="", **options):
        Path("server.toml").write_text(config)
        started.append(Served(corrie.program, [*arguments, "--config", "server.toml"], **options))
        return started[-1]

    yield start
    for server in started:
        server.kill()


@pytest.fixture(scope="session")
def wire(tmp_path_factory):
    server = Served(Corrie.program, ["demo:pyramid", "--paused"])
    try:
        return Wire(server.ask("GET", "/v1/session.fbs").body, tmp_path_factory.mktemp("wire"))
    finally:
        server.kill()


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def data():
    folder = ROOT.parent / "shared/data"
    if not folder.is_dir():
        pytest.skip("shared/data is not beside the checkout")
    return folder
