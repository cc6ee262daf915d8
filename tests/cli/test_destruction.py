"""Pieces, through the program: what scenes build, the demos, the tables and the saves."""

from pathlib import Path

import numpy as np

# A slab on a column, and another that has been dug free while the scene was being built.
SLABS = """\
[world]
size = [32, 24, 16]

[[do]]
op = "fill"
box = [[0, 0, 0], [32, 1, 16]]
material = "bedrock"

[[do]]
op = "fill"
box = [[8, 1, 8], [9, 8, 9]]
material = "rock"

[[do]]
op = "fill"
box = [[4, 8, 4], [29, 10, 13]]
material = "wood"

[[do]]
op = "fill"
box = [[13, 8, 0], [20, 10, 16]]
material = "air"
"""

BLAST = """
[[do]]
op = "explode"
centre = [8, 4, 8]
radius = 3
"""


def test_what_a_scene_leaves_in_mid_air_stays(corrie):
    Path("slabs.toml").write_text(SLABS)
    summary = corrie.json("run", "slabs.toml", "--ticks", 20)
    assert (summary["body_voxels"], summary["bodies"], summary["at_rest"]) == (0, 0, True)


def test_a_blast_frees_a_piece_which_tables_show_and_layers_leave_out(corrie):
    for when in ("", "tick = 5\n"):
        Path("slabs.toml").write_text(SLABS + BLAST + when)
        summary = corrie.json("export", "slabs.toml", "solid=solid.npy", "--until-rest")
        assert (summary["body_voxels"], summary["bodies"]) == (162, 1)
        assert np.count_nonzero(np.load("solid.npy")) == summary["solid_voxels"] == 512 + 162
    (row,) = corrie.json("query", "slabs.toml", "--until-rest", "--with", "piece")
    assert np.allclose(row["position"], [8.5, 2, 8.5], atol=[0.1, 0.01, 0.1])
    assert (row["piece"]["voxels"], row["rigid_body"]["mass"]) == (162, 162 * 600)
    assert "voxels" not in row
    (row,) = corrie.json("query", "slabs.toml", "--until-rest", "--with", "voxels")
    assert [box["high"] for box in row["voxels"]["boxes"]] == [[9, 2, 9]]


def test_a_bad_blast_says_where(corrie):
    Path("slabs.toml").write_text(SLABS + BLAST.replace("3", "-3"))
    assert 'slabs.toml:27: "radius" in explode must be from 0' in corrie.error("run", "slabs.toml")


def test_a_lake_rises_behind_the_fallen_bridge(corrie):
    before = corrie.json("export", "demo:bridge", "depth=before.npy", "--ticks", 60)
    falling = corrie.json("run", "demo:bridge", "--ticks", 80)
    after = corrie.json("export", "demo:bridge", "depth=after.npy", "--ticks", 2400)
    assert (before["bodies"], falling["bodies"], after["bodies"]) == (0, 9, 0)  # with eight blocks
    assert after["solid_voxels"] == falling["solid_voxels"] + falling["body_voxels"]
    rise = np.load("after.npy")[36] - np.load("before.npy")[36]
    assert rise[65] > 1.5
    assert rise[92] < 0
    water = after["water"]
    assert water["liquid"] + water["vapour"] + water["bound"] == water["added"] - water["removed"]


def test_the_flood_carries_the_logs_and_a_save_in_it_runs_on_exactly(corrie):
    def logs(*source):
        rows = corrie.json("query", *source, "--with", "piece", "--where", "piece.biomass > 0")
        return np.array([row["position"][0] for row in rows])

    whole = corrie.json("run", "demo:dam", "--ticks", 300, "--threads", 1, "--picture", "dam.png")
    corrie("run", "demo:dam", "--ticks", 55, "--threads", 2, "--out", "dam.corrie")
    resumed = corrie.json("run", "dam.corrie", "--ticks", 245, "--out", "dam.corrie")
    assert resumed["hash"] == whole["hash"] == corrie.json("replay", "dam.corrie")["hash"]
    assert np.mean(logs("dam.corrie")) > np.mean(logs("demo:dam")) + 10
