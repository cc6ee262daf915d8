"""Real terrain from shared/data, against the answers that GDAL gave."""

import json
from pathlib import Path

import numpy as np
import pytest

TERRAIN = Path(__file__).resolve().parents[3] / "shared/data/terrain"
pytestmark = pytest.mark.parametrize(
    "name", sorted(file.name for file in TERRAIN.glob("*")) or ["absent"]
)


@pytest.fixture
def expected(data, name):
    return json.loads((data / "expected.json").read_text())[f"terrain/{name}"]


def test_info_agrees_with_gdal(corrie, name, expected):
    info = corrie.json("info", TERRAIN / name)
    for key in ("columns", "rows", "min", "max", "mean"):
        assert info[key] == pytest.approx(expected[key], abs=1e-5)
    assert info["nodata_cells"] == expected["nodata_count"]


def test_the_cycle_runs_and_balances(corrie, name, expected):
    summary = corrie.json("export", TERRAIN / name, "ground=g.npy", "--ticks", 20)
    water, energy = summary["water"], summary["energy"]
    assert water["added"] > 0
    assert water["liquid"] + water["vapour"] + water["bound"] == water["added"] - water["removed"]
    assert energy["stored"] + energy["latent"] == energy["added"] - energy["removed"]

    ground = np.load("g.npy")
    assert ground.shape == (summary["size"][2], summary["size"][0])
    if expected["cell_size_x"] and not expected["degrees"]:
        for row, column, height in expected["samples"]:
            assert ground[row, column] == pytest.approx(height, abs=1e-3)
