"""Files as people really save them give the clean file's result, or a message that says why not."""

import json
import re
import tomllib
from pathlib import Path

import pytest
from test_physics import ARM, CORNERS

SCENE = """\
# Crue d'été
[world]
size = [8, 8, 8]
voxel_size = 0.5

[[do]]
op = "pour"
depth = 1.25
"""
GRID = """\
ncols 3
nrows 2
xllcorner 500000.5
yllcorner 4000000
cellsize 2.5
NODATA_value -9999
11.5 12.25 13
1.5e1 -9999 10.75
"""
CLEAN = {
    "toml": SCENE,
    "json": json.dumps(tomllib.loads(SCENE), indent=2),
    "asc": GRID,
    "urdf": '<?xml version="1.0"?>\n<!-- été -->\n' + ARM.replace('value="2"', 'value="2.5"'),
}


def with_commas(text):
    return re.sub(r"(?<=\d)\.(?=\d)(?!0\"\?)", ",", text)


SAVED = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16BE": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "tabs": lambda text: text.replace(" ", "\t").encode(),
    "blank lines": lambda text: text.replace("\n", " \n\n").rstrip().encode(),
}


def source(kind, content, name="a"):
    """A scene finds a robot from its own folder, and with Windows' backslashes."""
    file = Path(f"{name}.{kind}")
    file.parent.mkdir(exist_ok=True)
    file.write_bytes(content)
    if kind.lower() != "urdf":
        return file
    file.with_name("rod.obj").write_text("".join(f"v {corner}\n" for corner in CORNERS))
    spawn = {"op": "spawn", "urdf": str(file).replace("/", "\\"), "position": [8, 9, 8]}
    Path("robot.json").write_text(json.dumps({"do": [spawn]}))
    return "robot.json"


def result(corrie, *file):
    return corrie.json("run", source(*file), "--ticks", 3)["hash"]


@pytest.mark.parametrize("kind", CLEAN)
def test_how_it_was_saved_makes_no_difference(corrie, kind):
    text = CLEAN[kind]
    clean = result(corrie, kind, text.encode())
    assert result(corrie, kind, text.replace(".5", ".75").encode()) != clean
    for way, save in SAVED.items():
        assert result(corrie, kind, save(text)) == clean, way
    assert result(corrie, kind.upper(), text.encode(), "Mes données/crue d'été (2)") == clean


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("asc", GRID.upper().encode()),
        ("asc", with_commas(GRID).encode()),
        ("asc", with_commas(GRID).replace(" ", ";").encode()),
        ("asc", GRID.replace(" ", ",").encode()),
        ("asc", GRID.encode("utf-16-le")),
        ("asc", GRID.replace("cellsize 2.5", "dx 2.5\ndy 2.5").encode()),
        ("asc", GRID.replace("NODATA_value -9999\n", "").encode()),
        ("urdf", CLEAN["urdf"].encode("latin-1")),
    ],
    ids=["capitals", "commas", "semicolons", "CSV", "no mark", "dx", "no NODATA", "Latin-1"],
)
def test_another_spelling_makes_no_difference(corrie, kind, content):
    assert result(corrie, kind, content) == result(corrie, kind, CLEAN[kind].encode())


def test_a_urdf_that_declares_latin_1_finds_its_mesh(corrie):
    clean = result(corrie, "urdf", CLEAN["urdf"].encode())
    Path("rod.obj").rename("côté.obj")
    text = CLEAN["urdf"].replace("?>", ' encoding="ISO-8859-1"?>').replace("rod.obj", "côté.obj")
    assert result(corrie, "urdf", text.encode("latin-1")) == clean


MISTAKES = {
    "commas": lambda text: with_commas(text).encode(),
    "no mark": lambda text: text.encode("utf-16-le"),
    "Latin-1": lambda text: text.encode("latin-1"),
    "capitals": lambda text: text.replace("size", "Size").replace("inertial", "Inertial").encode(),
    "attribute": lambda text: text.replace("axis xyz", "axis XYZ").encode(),
    "value": lambda text: text.replace("pour", "POUR").replace("continuous", "Continuous").encode(),
}


@pytest.mark.parametrize(
    ("kind", "mistake", "message"),
    [
        ("toml", "commas", "a.toml:4: not valid TOML.*decimal point"),
        ("json", "commas", "a.json:8: not valid JSON.*decimal point"),
        ("urdf", "commas", 'a.urdf:7: "value" in <mass> must be a number, not "2,5"'),
        ("toml", "no mark", "a.toml: .*UTF-16 without a byte-order mark"),
        ("json", "no mark", "a.json: .*UTF-16 without a byte-order mark"),
        ("urdf", "no mark", "a.urdf: .*UTF-16 without a byte-order mark"),
        ("toml", "Latin-1", "a.toml:1: .*(?i:utf-8)"),
        ("toml", "capitals", 'a.toml:3: unknown key "Size".*did you mean "size"'),
        ("json", "capitals", 'a.json:3: unknown key "Size".*did you mean "size"'),
        ("urdf", "capitals", "a.urdf:6: .*write inertial, not Inertial"),
        ("urdf", "attribute", "a.urdf:13: .*write xyz, not XYZ"),
        ("toml", "value", 'a.toml:7: unknown op "POUR".*did you mean "pour"'),
        ("urdf", "value", 'a.urdf:12: joint "hip" is "Continuous"; it may be .*continuous'),
    ],
)
def test_what_cannot_be_read_names_its_cause(corrie, kind, mistake, message):
    assert re.search(message, corrie.error("run", source(kind, MISTAKES[mistake](CLEAN[kind]))))
