"""Worlds that are larger than what is loaded."""

import os
import resource
import signal
from pathlib import Path

import numpy as np

# An eye that jumps along the hills, and leaves a pond at each stop.
WALK = """\
[world]
size = [1024, 32, 96]

[terrain]
generate = "hills"

[streaming]
radius = 32
budget = 9

[[do]]
op = "spawn"
name = "eye"
values = { viewpoint = {} }
""" + "".join(
    f"""
[[do]]
tick = {10 * leg}
op = "teleport"
entity = "eye"
to = "main"
position = [{x}, 30, 48]

[[do]]
tick = {10 * leg + 1}
op = "pour"
box = [[{x}, 28, 40], [{x + 8}, 30, 56]]
"""
    for leg, x in enumerate([28, 300, 600, 900, 28, 600])
)


def state(summary):
    return {key: value for key, value in summary.items() if key != "seconds"}


def test_a_walk_runs_on_from_a_save_that_it_writes_over(corrie):
    Path("walk.toml").write_text(WALK)
    unbroken = corrie.json("run", "walk.toml", "--ticks", 70, "--threads", 2)
    assert unbroken["water"]["liquid"] == 6 * 8 * 2 * 16 * 1_000_000
    assert unbroken["columns"]["loaded"] == unbroken["columns"]["budget"] == 9
    assert unbroken["columns"]["stored"] >= 3

    corrie("run", "walk.toml", "--ticks", 35, "--out", "w.corrie", "--threads", 1)
    resumed = corrie.json("run", "w.corrie", "--ticks", 35, "--out", "w.corrie", "--autosave", 3)
    assert state(resumed) == state(unbroken)
    assert corrie.json("verify", "w.corrie")["hash"] == unbroken["hash"]
    assert corrie.json("replay", "w.corrie")["hash"] == unbroken["hash"]
    assert "9 loaded" in corrie("run", "w.corrie", "--ticks", 0).stdout
    fewer = corrie.json("run", "w.corrie", "--ticks", 0, "--set", "streaming.budget=2")
    assert (fewer["columns"]["loaded"], fewer["water"]) == (2, unbroken["water"])


def test_exports_hold_the_columns_that_are_not_loaded(corrie):
    Path("walk.toml").write_text(WALK)
    layers = ["water=water.npy", "solid=solid.npy", "ground=ground.npy"]
    summary = corrie.json("export", "walk.toml", *layers, "--ticks", 70)
    assert np.load("water.npy").sum(dtype=np.int64) == summary["water"]["liquid"]
    heights = np.load("solid.npy").sum(axis=1, dtype=np.int64).T / 1e6
    assert heights.min() > 4
    np.testing.assert_allclose(np.load("ground.npy"), heights, rtol=1e-6)


def test_any_terrain_and_any_realm_can_stream(corrie):
    whole = corrie.json("export", "demo:valley", "ground=a.npy")
    part = corrie.json("export", "demo:valley", "ground=b.npy", "--set", "streaming.budget=4")
    assert "columns" not in whole
    assert part["columns"]["loaded"] == 4
    assert part["solid_voxels"] == whole["solid_voxels"]
    assert Path("a.npy").read_bytes() == Path("b.npy").read_bytes()

    Path("far.toml").write_text('[realms.far]\ngenerate = "hills"\nstreaming = { budget = 7 }\n')
    far = corrie.json("run", "far.toml", "--realm", "far", "--ticks", 1)
    assert (far["size"], far["columns"]["budget"]) == ([16384, 128, 16384], 7)
    assert 'realm "far" streams, but no entity' in corrie("run", "far.toml", "--ticks", 0).stderr


def test_a_mistake_names_its_line(corrie):
    Path("a.toml").write_text("[streaming]\nradius = 64\nbugdet = 9\n")
    assert 'a.toml:3: unknown key "bugdet" in [streaming]' in corrie.error("run", "a.toml")
    Path("a.toml").write_text('[world]\nsize = [9, 9, 9]\n[terrain]\ngenerate = "hills"\n')
    assert "a.toml:3: hills need a realm at least 16 voxels tall" in corrie.error("run", "a.toml")


def test_the_scratch_file_leaves_nothing_behind_and_says_when_it_is_full(corrie):
    def small_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    Path("tmp").mkdir()
    Path("a.toml").write_text('[world]\nsize = [1024, 32, 1024]\n[terrain]\ngenerate = "hills"\n')
    run = ["run", "a.toml", "--set", "streaming.budget=1", "--rain", 10, "--ticks", 0]
    folder = os.environ | {"TMPDIR": str(Path("tmp").resolve())}
    assert "the scratch file of stored columns" in corrie.error(
        *run, env=folder, preexec_fn=small_disk
    )
    assert not list(Path("tmp").iterdir())
