"""Each command about terrain and water, as a scene gives it, against answers worked out by hand."""

from pathlib import Path

import numpy as np
import pytest

FULL = 1_000_000
COLUMNS = 12 * 6

# A closed room of one-metre voxels with a floor, and a wall that divides it at x = 8.
ROOM = """\
do = [
  {op = "fill", box = [[0, 0, 0], [12, 1, 6]], material = "bedrock"},
  {op = "fill", box = [[8, 1, 0], [9, 9, 6]], material = "rock"},
  %s
]
[world]
size = [12, 10, 6]
"""
WEST_POOL = '{op = "pour", box = [[0, 1, 0], [8, 3, 6]]}'


@pytest.fixture
def room(corrie):
    def run(*commands, layer="water", options=("--until-rest",)):
        Path("room.toml").write_text(ROOM % ",\n".join(commands))
        summary = corrie.json("export", "room.toml", f"{layer}=layer.npy", *options)
        water, energy = summary["water"], summary["energy"]
        held = water["liquid"] + water["vapour"] + water["bound"]
        assert held == water["added"] - water["removed"]
        assert energy["stored"] + energy["latent"] == energy["added"] - energy["removed"]
        return water, np.load("layer.npy")

    return run


def test_fill_makes_a_ball_of_the_voxels_within_its_radius(room):
    ball = '{op = "fill", centre = [3, 5, 3], radius = 2.3, material = "glass"}'
    _, material = room(ball, layer="material")
    x, y, z = np.indices(material.shape)
    np.testing.assert_array_equal(material == 7, np.hypot(np.hypot(x - 3, y - 5), z - 3) <= 2.3)


def test_fill_under_water_raises_the_level(room):
    block = '{tick = 10, op = "fill", box = [[0, 1, 0], [4, 8, 6]], material = "rock"}'
    water, depth = room(WEST_POOL, block, layer="depth")
    assert water["removed"] == 0
    np.testing.assert_allclose(depth[:, 4:8], 4, atol=1e-3)


def test_digging_lets_water_through(room):
    tunnel = '{tick = 10, op = "fill", box = [[8, 1, 2], [9, 2, 3]], material = "air"}'
    _, depth = room(WEST_POOL, tunnel, layer="depth")
    np.testing.assert_allclose(np.delete(depth, 8, axis=1), (96 - 1) / 66, atol=1e-3)


def test_pour_takes_an_amount_for_each_voxel_or_a_depth_for_each_column(room):
    water, _ = room('{op = "pour", box = [[7, 0, 0], [10, 3, 1]], amount = 1234}')
    assert water["added"] == 4 * 1234  # the other five voxels are solid
    water, depth = room('{op = "pour", depth = 0.25}', layer="depth", options=())
    assert water["added"] == COLUMNS * FULL // 4
    np.testing.assert_allclose(depth, 0.25)


def test_drain_removes_what_is_in_its_region(room):
    water, depth = room(WEST_POOL, '{op = "drain", box = [[0, 2, 0], [4, 9, 6]]}', layer="depth")
    assert water["removed"] == 4 * 6 * FULL
    np.testing.assert_allclose(depth[:, :8], 1.5, atol=1e-3)


@pytest.mark.parametrize("voxel_size", [0.5, 30])
def test_rain_gives_its_rate_for_its_duration_over_its_region(room, voxel_size):
    rain = '{op = "rain", mm_per_hour = 3600, duration = 30, box = [[9, 0, 0], [12, 10, 6]]}'
    options = ["--until-rest", "--set", f"world.voxel_size={voxel_size}"]
    _, depth = room(rain, layer="depth", options=options)
    np.testing.assert_allclose(depth[:, 9:], 0.03, rtol=2e-3)
    assert not depth[:, :9].any()


def test_a_spring_a_pump_and_a_sink_each_move_their_rate_until_it_changes(room):
    water, layer = room(
        WEST_POOL,
        '{op = "spring", name = "in", at = [1, 1, 1], rate = 700}',
        '{op = "sink", name = "out", at = [3, 1, 3], rate = 30}',
        '{op = "pump", name = "over", at = [6, 1, 3], to = [10, 5, 3], rate = 5000}',
        '{tick = 40, op = "spring", name = "in", at = [1, 1, 1], rate = 100}',
        '{tick = 60, op = "pump", name = "over", rate = 0}',
        options=["--ticks", 100],
    )
    assert water["added"] == 96 * FULL + 40 * 700 + 60 * 100
    assert water["removed"] == 100 * 30
    assert layer[9:].sum() == 60 * 5000


def test_heat_freezes_a_pool_and_thaws_it(room):
    def heat(tick, value):
        return f'{{tick = {tick}, op = "heat", box = [[0, 0, 0], [12, 10, 6]], value = {value}}}'

    _, kelvin = room(WEST_POOL, heat(0, 108), layer="heat", options=["--ticks", 1])
    np.testing.assert_allclose(kelvin, 108, atol=0.05)
    frozen, _ = room(WEST_POOL, heat(0, 40), options=["--ticks", 2000])
    assert frozen["bound"] > 0
    thawed, _ = room(WEST_POOL, heat(0, 40), heat(2000, 200), options=["--ticks", 4000])
    assert thawed["bound"] < frozen["bound"]


def test_tune_takes_effect_while_it_runs(room):
    tune = '{tick = 300, op = "tune", values = {evaporation_heat = 101}}'
    assert room(WEST_POOL, tune, options=["--ticks", 300])[0]["vapour"] == 0
    assert room(WEST_POOL, tune, options=["--ticks", 600])[0]["vapour"] > 0
