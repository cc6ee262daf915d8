"""Scene files, and the examples of them."""

import json
import re
import tomllib
from pathlib import Path

import numpy as np
import pytest


def hash_of(corrie, source, *options):
    return corrie.json("run", source, "--ticks", 20, *options)["hash"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
@pytest.mark.parametrize("kind", ["toml", "JSON"])
def test_a_scene_reads_the_same_however_it_was_saved(corrie, kind, encoding):
    text = Path("basin.toml").read_text()
    if kind == "JSON":
        text = json.dumps(tomllib.loads(text), indent="\t")
    file = Path(f"crue d'été.{kind}")
    file.write_text(text, encoding=encoding, newline="\r\n")
    assert hash_of(corrie, file) == hash_of(corrie, "basin.toml")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[world]\n\nsise = 3", '3: unknown key "sise" in [world]; did you mean "size"?'),
        ("[wrold]", '1: unknown key "wrold" in the scene; did you mean "world"?'),
        ("[world]\nsize = [8, 2001, 8]", '2: "size" in [world] must be from [1, 1, 1] to'),
        ("[world]\nvoxel_size = nan", '2: "voxel_size" in [world] must be a positive number'),
        ("[world]\nedges = 'opne'", '2: unknown edges "opne" in [world]; did you mean "open"?'),
        ("[world]\nvoxel_size = 1,5", "2: not valid TOML"),
        ("[climate]\ngravity = 9", '2: unknown key "gravity" in [climate]; it belongs in [con'),
        ("edges = 'open'", '1: unknown key "edges" in the scene; it belongs in [world], as world.'),
        ("[constants]\n\ngravty = 9", '3: unknown key "gravty" in [constants]; did you mean'),
        ("[constants]\nflow_rate = -1", '2: "flow_rate" in'),
        ("\n[terrain]\nfile = 'absent.asc'", "2: absent.asc"),
        ("[terrain]\ngenerate = 'valley'\nfile = 'pit.asc'", '3: "file" in [terrain] does not go'),
        ("[do]\nop = 'drain'", '1: "do" must be a list'),
        ("[[do]]\n\nop = 'por'", '3: unknown op "por"'),
    ],
)
def test_an_error_in_toml_gives_its_line(corrie, text, message):
    Path("bad.toml").write_text(text)
    assert corrie.error("run", "bad.toml").startswith(f"error: bad.toml:{message}")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"world": {\n"sise":\n3}}', '3: unknown key "sise"'),
        ('{"world": {"size": [1,\n1.5\n, 1]}}', '2: item 2 of "size"'),
        ('{"world": {},\n"world": {}}', '2: "world" is given twice'),
        ('{\n"world": {},\n}', "3: not valid JSON"),
        ("[]", "1: the scene must be a table"),
        ("", "1: not valid JSON"),
        pytest.param("[" * 100_000, "1: tables and arrays are nested too deeply", id="deep"),
    ],
)
def test_an_error_in_json_gives_its_line(corrie, text, message):
    Path("bad.json").write_text(text)
    assert corrie.error("run", "bad.json").startswith(f"error: bad.json:{message}")


def test_a_misspelt_material_is_found_before_its_tick(corrie):
    fill = "[[do]]\ntick = 5000\nop = 'fill'\nbox = [[0, 0, 0], [1, 1, 1]]\nmaterial = 'rok'"
    Path("bad.toml").write_text(fill)
    assert re.search(r'bad.toml:\d: .*"rok".*did you mean "rock"', corrie.error("run", "bad.toml"))


def test_an_empty_scene_says_so(corrie):
    Path("empty.toml").touch()
    assert "empty" in corrie("run", "empty.toml").stderr


def test_a_bare_terrain_file_is_a_temperate_scene_with_open_edges(corrie):
    Path("scenes").mkdir()
    Path("scenes/a.toml").write_text("[terrain]\nfile = '..\\pit.asc'")
    weather = ["--set", "climate.preset=temperate", "--set", "world.edges=open"]
    assert hash_of(corrie, "scenes/a.toml", *weather) == hash_of(corrie, "pit.asc")
    assert hash_of(corrie, "scenes/a.toml") != hash_of(corrie, "pit.asc")


def test_a_climate_key_adjusts_its_preset(corrie):
    def added(*options):
        return corrie.json("run", "pit.asc", *options)["water"]["added"]

    assert added() > 0
    assert added("--set", "climate.moisture=0", "--set", "climate.humidity=0") == 0


def test_terrain_is_cropped_and_scaled(corrie):
    keys = ["--set", "terrain.crop=[[1,1],[4,3]]", "--set", "terrain.vertical_scale=2"]
    corrie("export", "pit.asc", "ground=g.npy", *keys)
    ground = np.load("g.npy")
    np.testing.assert_allclose(ground - ground.min(), [[4, 0, 8], [4, 6, 8]], atol=1e-4)
    size = corrie.json("run", "pit.asc", "--set", "world.voxel_size=5", "--ticks", 0)["size"]
    assert (size[0], size[2]) == (10, 6)


def test_a_size_that_cuts_the_terrain_short_says_so(corrie):
    assert "first 4 x 3 of" in corrie("run", "pit.asc", "--set", "world.size=[4,9,3]").stderr
    assert corrie("run", "pit.asc", "--set", "world.size=[5,9,3]").stderr == ""


def test_land_cover_can_name_a_material_of_the_scene(corrie):
    header = "".join(Path("pit.asc").read_text().splitlines(keepends=True)[:5])
    Path("cover.asc").write_text(header + "10 10 10 60 60\n" * 3)
    Path("town.toml").write_text(
        "[materials.tarmac]\n[materials.brick]\nbase = 'rock'\n"
        "[terrain]\nfile = 'pit.asc'\nmaterials = 'cover.asc'\n"
        "legend = { 10 = 'sand', 60 = 'brick' }"
    )
    corrie("export", "town.toml", "material=m.npy")
    tops = [column[column != 0][-1] for column in np.load("m.npy")[:, :, 0]]
    sand, brick = 4, 10  # ids follow the nine built in, in the order written
    assert tops == [sand, sand, sand, brick, brick]


def test_water_in_the_u_bend_example_ends_level(corrie, root):
    corrie("export", root / "examples/scenes/u_bend.toml", "water=w.npy", "--until-rest")
    columns = np.load("w.npy").sum(axis=(1, 2)) / 1e6
    np.testing.assert_allclose(columns[[1, 2, 13, 14]], 3, atol=1e-3)  # (22 - 10) / 4


def test_the_dam_example_holds_until_it_is_breached(corrie, root):
    scene = root / "examples/scenes/dam.toml"
    assert corrie.json("run", scene, "--ticks", 600)["water"]["removed"] == 0
    assert corrie.json("run", scene)["water"]["removed"] > 0
