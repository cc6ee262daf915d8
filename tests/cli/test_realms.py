"""Realms from scenes and the command line."""

from pathlib import Path

import numpy as np
import pytest


@pytest.fixture
def inn(root):
    return root / "examples/scenes/inn.toml"


def scene(text):
    Path("scene.toml").write_text(text)
    return "scene.toml"


def test_the_summary_counts_realms_by_state_and_covers_all_unless_one_is_named(corrie, inn):
    def states(ticks):
        return corrie.json("run", inn, "--ticks", ticks)["realms"]

    assert states(99) == states(151) == {"active": 1, "simulated": 2, "dormant": 0, "closing": 0}
    assert states(100) == states(250) == {"active": 1, "simulated": 1, "dormant": 1, "closing": 0}
    everything = corrie.json("run", inn)
    main = corrie.json("run", inn, "--realm", "main")
    cellar = corrie.json("run", inn, "--realm", "cellar", "--threads", 3)
    assert everything["water"]["liquid"] == cellar["water"]["liquid"] == 200 * 500_000
    assert (main["water"]["liquid"], main["entities"], cellar["entities"]) == (0, 0, 1)
    assert (everything["size"], cellar["size"]) == ([32, 8, 32], [16, 8, 16])
    assert everything["hash"] == main["hash"] == cellar["hash"]
    assert "realms  1 active, 1 simulated, 1 dormant" in corrie("run", inn).stdout


def test_a_query_is_of_one_realm_and_a_teleport_keeps_the_id(corrie, inn):
    (before,) = corrie.json("query", inn)
    (after,) = corrie.json("query", inn, "--ticks", 151, "--realm", "cellar")
    assert before["realm"] == "main"
    assert after == {**before, "realm": "cellar", "position": [2, 0, 2]}
    left = corrie("query", inn, "--ticks", 151, "--json")
    assert left.stdout == "[]\n"
    assert "--all-realms" in left.stderr
    everywhere = ("query", inn, "--ticks", 151, "--all-realms", "--where")
    assert corrie.json(*everywhere, "realm == cellar") == [after]
    assert corrie.json(*everywhere, "realm == orbit") == []


def test_a_realm_is_exported_recorded_and_drawn(corrie, inn):
    outputs = ("water=w.npy", "--record", "r.csv", "--picture", "p.png")
    summary = corrie.json("export", inn, *outputs, "--ticks", 40, "--realm", "cellar")
    water = np.load("w.npy")
    assert water.shape == (16, 8, 16)
    assert water.sum() == summary["water"]["liquid"] == 40 * 500_000
    assert Path("r.csv").read_text().splitlines()[-1].startswith("40,20000000,")
    assert Path("p.png").read_bytes().startswith(b"\x89PNG")
    assert "no voxels" in corrie.error("export", inn, "depth=d.npy", "--realm", "orbit")
    assert 'did you mean "cellar"' in corrie.error("run", inn, "--realm", "celar")


def test_terrain_in_a_realm_runs_and_exports_as_it_does_alone(corrie):
    both = scene(
        "[realms.hills]\nfile = 'pit.asc'\nedges = 'open'\nclimate = { preset = 'temperate' }"
    )
    for options in (("--ticks", 200), ("--rain", 3000, "--until-rest")):
        alone = corrie.json("export", "pit.asc", "depth=alone.asc", *options)
        within = corrie.json("export", both, "depth=within.asc", "--realm", "hills", *options)
        assert alone["water"]["added"] > 0
        assert [within[key] for key in ("water", "energy", "size")] == [
            alone[key] for key in ("water", "energy", "size")
        ]
        assert Path("within.asc").read_text() == Path("alone.asc").read_text()
    assert "is an input" in corrie.error("export", both, "depth=pit.asc")


def test_commands_open_copy_pin_reset_empty_and_close_realms(corrie):
    source = scene("""
        do = [
          {op = "spawn", realm = "plan", values = {health = {}}},
          {op = "spring", realm = "plan", at = [0, 0, 0], rate = 10},
          {tick = 10, op = "open_realm", name = "run", like = "plan", when_unobserved = "sleep"},
          {tick = 20, op = "pin", realm = "run"},
          {tick = 30, op = "reset_realm", realm = "run"},
          {tick = 35, op = "unpin", realm = "run"},
          {tick = 40, op = "close_realm", realm = "run"},
          {tick = 50, op = "empty_realm", realm = "run"},
        ]
        [realms.plan]
        size = [2, 2, 2]
        when_unobserved = "sleep"
    """)

    def added(ticks):
        return corrie.json("run", source, "--ticks", ticks, "--realm", "run")["water"]["added"]

    assert [added(ticks) for ticks in (20, 30, 33, 45)] == [0, 100, 30, 50]
    closing, closed = (corrie.json("run", source, "--ticks", ticks) for ticks in (50, 51))
    assert (closing["realms"]["closing"], closing["entities"]) == (1, 2)
    assert (closed["realms"]["closing"], closed["entities"]) == (0, 1)


def test_rain_pins_a_realm_that_would_sleep(corrie):
    source = scene("[realms.a]\nsize = [4, 4, 4]\nwhen_unobserved = 'sleep'")
    summary = corrie.json("run", source, "--rain", 500, "--until-rest", "--realm", "a")
    assert summary["water"]["removed"] > 0
    assert corrie.json("run", source, "--realm", 0)["size"] == [64, 32, 64]


def test_tiers_show_in_a_query(corrie):
    source = scene("""
        do = [{op = "spawn", values = {viewpoint = {}}},
              {op = "spawn", name = "far", position = [-30, 0, 0], values = {}}]
        [world]
        grid = {cell_size = 10, tiers = [20]}
    """)
    (row,) = corrie.json("query", source, "--ticks", 1, "--where", "grid_cell.tier == 1")
    assert (row["name"], row["grid_cell"]) == ("far", {"x": -3, "y": 0, "z": 0, "tier": 1})


def test_a_child_may_be_written_before_its_parent(corrie):
    source = scene("[realms.c]\nparent = 'b'\n[realms.b]\nparent = 'a'\n[realms.a]")
    assert corrie.json("run", source)["realms"]["simulated"] == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[realms.a]\ndivsor = 2", '2: unknown key "divsor" in [realms.a]; did you mean "divisor"'),
        ("[realms.a]\ndivisor = 0", '2: "divisor" in [realms.a] must be'),
        ("[realms.a]\nwhen_unobserved = 'slep'", 'did you mean "sleep"'),
        ("[realms.a]\nsleep_after = 5", '2: "sleep_after" needs when_unobserved = "sleep"'),
        ("[realms.a]\ngravity = 1", 'it belongs in the realm\'s "constants"'),
        ("[realms.a]\nhysteresis = 1", 'it belongs in the realm\'s "grid"'),
        ("[realms.a]\ngrid = {hysteresis = 9}", '2: in [realms.a], "hysteresis" must be from 0'),
        ("[realms.a]\nbounds = [[1, 1, 1], [0, 0, 0]]", '2: in [realms.a], "bounds" must be'),
        ("[realms.a]\nvertical_scale = 2", '1: [realms.a] needs "file" or "generate"'),
        ("[realms.a]\nfile = 'absent.asc'", "1: absent.asc"),
        ("[realms.a]\nparent = 'mian'", 'did you mean "main"'),
        ("[realms.a]\nparent = 'b'\n[realms.b]\nparent = 'a'", "go round in a circle"),
        ("[realms.main]", "1: the realm main is described by [world]"),
        ("realms = 3", "1: [realms] must be a table"),
        ("[realms]\na = 3", "2: [realms.a] must be a table"),
        ("[[do]]\nop = 'pin'\ntick = 9\nrealm = 'x'", '4: unknown realm "x" in pin'),
        ("[[do]]\nop = 'teleport'\nentity = 1\nto = 'x'", '4: unknown realm "x" in teleport'),
        ("[[do]]\nop = 'close_realm'", "1: in close_realm, the main realm cannot be closed"),
    ],
)
def test_a_bad_realm_is_refused_with_its_line(corrie, text, message):
    error = corrie.error("run", scene(text))
    assert "scene.toml:" in error
    assert message in error
