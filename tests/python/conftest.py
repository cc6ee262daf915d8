"""These run against the installed wheel and its command, in an empty folder of each test's own."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import corrie

ROOT = Path(__file__).resolve().parents[2]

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


class Command:
    program = Path(sys.executable).with_name("corrie")

    def __call__(self, *arguments, status=0):
        words = [self.program, *map(str, arguments)]
        result = subprocess.run(words, capture_output=True, text=True, timeout=300)
        assert result.returncode == status, result.stderr
        return result

    def json(self, *arguments):
        return json.loads(self(*arguments, "--json").stdout)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("pit.asc").write_text(PIT)


@pytest.fixture
def command():
    return Command()


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture
def basin():
    floor = {"op": "fill", "box": [[0, 0, 0], [16, 1, 4]], "material": "bedrock"}
    return corrie.World.load({"world": {"size": [16, 8, 4]}, "do": [floor]})
