"""Entities and flavours in scenes, `corrie query` and `corrie flavours`."""

import csv
import io
import json
import tomllib
from pathlib import Path

import pytest

SPAWN = "[[do]]\nop = 'spawn'\nflavour = 'f'\n"
PLAIN = "[flavours.f]\n" + SPAWN


@pytest.fixture
def farm(corrie, root):
    file = Path("farm.toml")
    file.write_text((root / "examples/scenes/farm.toml").read_text())
    return file


def write_json(name, scene):
    Path(name).write_text(json.dumps(scene))
    return name


def test_a_row_holds_components_and_invariants(corrie, farm):
    assert corrie.json("query", farm)[1] == {
        "id": 2,
        "name": "Pip",
        "flavour": "calf",
        "realm": "main",
        "position": [5, 0, 8],
        "velocity": [0, 0, 0],
        "health": {"current": 30, "max": 30},
        "speed": 2.5,
        "mood": "hungry",
    }
    assert corrie.json("run", farm, "--ticks", 1)["entities"] == 2
    assert [row["name"] for row in corrie.json("query", farm, "--with", "health, young")] == [
        "Daisy"
    ]


def test_commands_land_at_their_ticks_whatever_order_they_are_written_in(corrie):
    commands = [
        {"tick": 6, "op": "destroy", "entity": "b"},
        {"tick": 4, "op": "set", "entity": "b", "flavour": "f", "keep_values": False},
        {"tick": 2, "op": "spawn", "flavour": "g", "name": "b"},
        {"tick": 1, "op": "copy_flavour", "flavour": "f", "name": "g"},
        {"tick": 1, "op": "set_flavour", "flavour": "g", "values": {"health": {"current": 2}}},
        {"tick": 5, "op": "delete_flavour", "flavour": "g"},
    ]
    scene = write_json("s.json", {"flavours": {"f": {"health": {"current": 1}}}, "do": commands})

    def state(ticks):
        rows = corrie.json("query", scene, "--ticks", ticks)
        flavours = corrie.json("flavours", "list", scene, "--ticks", ticks)
        return [(row["flavour"], row["health"]["current"]) for row in rows], len(flavours)

    expected = [([], 2), ([("g", 2)], 2), ([("f", 1)], 2), ([], 1)]
    assert [state(ticks) for ticks in (2, 3, 5, 7)] == expected


@pytest.fixture
def herd(corrie):
    components = {
        "tame": {},
        "bag": {"fields": {"coins": {"list": "int32"}, "label": "text", "open": "bool"}},
    }
    commands = []
    for n in range(40):
        values = {"health": {"current": n * 7 % 13, "max": 12}} if n % 4 else {}
        values |= {"tame": True} if n % 3 == 0 else {}
        values["bag"] = {"coins": list(range(n % 3)), "label": f"b {n % 5}", "open": n % 2 == 1}
        flavour = "cow" if n % 5 < 2 else "hen"
        position = [n, -n / 2, 0]
        commands.append(dict(op="spawn", flavour=flavour, position=position, values=values))
    scene = {"components": components, "flavours": {"cow": {}, "hen": {}}, "do": commands}
    return write_json("herd.json", scene)


@pytest.mark.parametrize(
    ("where", "meets"),
    [
        ("health.current<5", lambda r: "health" in r and r["health"]["current"] < 5),
        ("health.current != 5", lambda r: "health" in r and r["health"]["current"] != 5),
        ("not health.current >= 5", lambda r: r.get("health", {"current": 0})["current"] < 5),
        ("flavour=cow", lambda r: r["flavour"] == "cow"),
        ("tame==true", lambda r: "tame" in r),
        ("tame==false and realm=main", lambda r: "tame" not in r),
        ("!tame && bag.open", lambda r: "tame" not in r and r["bag"]["open"]),
        ("id > 30 or tame and id < 9", lambda r: r["id"] > 30 or ("tame" in r and r["id"] < 9)),
        ("(id > 30 OR tame) AND id < 9", lambda r: "tame" in r and r["id"] < 9),
        ("position[1] <= -1e1", lambda r: r["position"][1] <= -10),
        ("40 - position.x - 4 > 2 * (id + 1) / 4", lambda r: 37 - r["id"] > (r["id"] + 1) / 2),
        ("bag.coins[1] == 1", lambda r: len(r["bag"]["coins"]) > 1),
        ("bag.label == 'b 3'", lambda r: r["bag"]["label"] == "b 3"),
    ],
)
def test_where_agrees_with_python(corrie, herd, where, meets):
    everything = corrie.json("query", herd)
    expected = [row for row in everything if meets(row)]
    assert 0 < len(expected) < len(everything)
    assert corrie.json("query", herd, "--where", where) == expected


@pytest.mark.parametrize("name", ["big-cow", "vaché", "42"])
def test_a_word_in_a_condition_needs_no_quotes(corrie, name):
    spawns = [{"op": "spawn", "flavour": flavour} for flavour in ("big", name)]
    scene = write_json("s.json", {"flavours": {"big": {}, name: {}}, "do": spawns})
    rows = corrie.json("query", scene, "--where", f"(flavour={name})&&id>0")
    assert [row["flavour"] for row in rows] == [name]


def test_a_spawn_needs_neither_flavour_nor_values(corrie):
    scene = write_json("s.json", {"do": [{"op": "spawn", "name": "a", "position": [1, 2, 3]}]})
    (row,) = corrie.json("query", scene)
    assert (row["name"], row["flavour"], row["position"]) == ("a", None, [1, 2, 3])


def test_a_field_whose_range_excludes_zero_survives_a_save(corrie):
    components = {"o": {"fields": {"a": {"type": "int32", "min": 1}}}}
    spawn = {"op": "spawn", "values": {"o": {}}}
    scene = write_json("s.json", {"components": components, "do": [spawn]})
    corrie("run", scene, "--ticks", 1, "--out", "s.corrie")
    assert corrie.json("query", "s.corrie")[0]["o"] == {"a": 1}


def test_conditions_that_are_repeated_must_all_hold(corrie, herd):
    rows = corrie.json("query", herd, "--where", "id < 3 or id > 38", "--where", "tame")
    assert [row["id"] for row in rows] == [1, 40]


@pytest.mark.parametrize(
    ("option", "text", "words"),
    [
        ("--with", "helth", 'did you mean "health"?'),
        ("--where", "helth.current < 3", 'did you mean "health"?'),
        ("--where", "health.curent < 3", 'did you mean "current"?'),
        ("--where", "flavour == 'cwo'", 'did you mean "cow"?'),
        ("--where", "realm=mian", 'did you mean "main"?'),
        ("--where", "health < 3", "a whole table or list cannot be compared with a number"),
        ("--where", "health.current", "compare it with something"),
        ("--where", "position[3] > 0", "no item 3"),
        ("--where", "id < 3 4", "at character 8"),
        ("--where", "(id < 3", 'expected ")" at the end'),
        ("--where", "name == 'a", "closing quote"),
        ("--where", "(" * 2000, "nested too deeply"),
    ],
    ids=lambda text: text[:20],
)
def test_a_slip_in_a_query_is_an_error_and_not_an_empty_answer(corrie, herd, option, text, words):
    assert words in corrie.error("query", herd, option, text)


def test_csv_and_the_aligned_table_keep_text_as_text(corrie):
    names = ['a, "b"\nc', "=1+1", "牛", "\x1b[2J"]
    spawns = [dict(op="spawn", name=name, values={"position": [-0.1, 0, 0]}) for name in names]
    scene = write_json("s.json", {"do": spawns})
    rows = list(csv.DictReader(io.StringIO(corrie("query", scene, "--csv").stdout)))
    assert [row["name"] for row in rows] == [names[0], "'=1+1", *names[2:]]
    assert (float(rows[0]["position.x"]), rows[0]["flavour"]) == (-0.1, "")
    table = corrie("query", scene).stdout
    assert "\x1b" not in table
    assert len({len(line) for line in table.replace("牛", "ox").splitlines()}) == 1
    assert corrie("query", "basin.toml", "--json").stdout == "[]\n"
    assert "--json" in corrie.error("query", scene, "--csv", "--json", status=2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[flavours.f]\n\nhelth = {}", '3: unknown key "helth" in [flavours.f]; did you mean'),
        ("[flavours.f.health]\n\ncurent = 1", '3: unknown key "curent"'),
        ("[flavours.f]\nhealth.max = 'lots'", '2: "max" in "health" in [flavours.f] must be a'),
        ("[flavours.f]\nvelocity = [0,\nnan, 0]", '3: item 2 of "velocity"'),
        ("[flavours.f]\nbase = 'g'", '2: unknown flavour "g" in [flavours.f]'),
        ("[flavours.f]\nbase = 'g'\n[flavours.g]\nbase = 'f'", "2: flavours form a cycle"),
        ("[components.c]\ntype = 'flaot64'", '2: unknown type "flaot64"'),
        ("[components.health]\ntype = 'bool'", '1: "health" is built in'),
        (SPAWN, '3: unknown flavour "f" in spawn'),
        (SPAWN + "tick = 99", '3: unknown flavour "f" in spawn'),
        (PLAIN + "position = [inf, 0, 0]", '5: item 1 of "position"'),
        (PLAIN + "position = [1e13, 0, 0]", '5: item 1 of "position"'),
        (PLAIN + "rotation = [0, 0, 0, 0]", '5: "rotation"'),
        (PLAIN + "tick = 99\nvalues.health.max = nan", '6: "max" in "health"'),
        (PLAIN + "name = 'a'\n" + SPAWN + "name = 'a'", '9: in spawn, entity 1 is named "a"'),
        ("[[do]]\nop = 'destroy'\nentity = 7", '3: "entity" in destroy is 7, and there is no'),
        ("[[do]]\nop = 'destroy'\nentity = 'a'\ntick = 9", '3: "entity" in destroy names "a"'),
        (PLAIN + "[[do]]\nop = 'delete_flavour'\nflavour = 'f'", '7: flavour "f" cannot be'),
    ],
)
def test_an_error_gives_its_line(corrie, text, message):
    Path("bad.toml").write_text(text)
    assert corrie.error("query", "bad.toml").startswith(f"error: bad.toml:{message}")


def test_flavours_round_trip_through_toml_and_json(corrie, farm):
    scene = tomllib.loads(farm.read_text())
    assert tomllib.loads(corrie("flavours", "list", farm, "--toml").stdout) == {
        "flavours": scene["flavours"]
    }
    rows = corrie.json("flavours", "list", farm)
    assert (rows[1]["base"], rows[1]["invariants"]) == ("cow", {"speed": 2.5})
    assert rows[1]["initial"]["mood"] == "calm"
    scene["flavours"] = {row["name"]: row["definition"] for row in rows}
    again = write_json("farm.json", scene)
    assert corrie.json("run", again)["hash"] == corrie.json("run", farm)["hash"]


@pytest.mark.parametrize(
    ("encoding", "newline"),
    [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-32", "\r")],
)
def test_an_edit_touches_nothing_else_in_the_file(corrie, farm, encoding, newline):
    text = farm.read_text()
    farm.write_text(text, encoding=encoding, newline=newline)
    before = farm.read_bytes()
    corrie("flavours", "set", farm, "calf", "speed=3", "health.max=35")
    changed = text.replace("2.5  # they", "3  # they").replace("max = 30", "max = 35")
    assert farm.read_bytes() == changed.replace("\n", newline).encode(encoding)

    corrie("flavours", "create", farm, "bœuf gras", "base=cow", "health.max=200")
    corrie("flavours", "copy", farm, "bœuf gras", "ox")
    corrie("flavours", "set", farm, "ox", "--unset", "health.max", "position=[1,2,3]")
    corrie("flavours", "set", farm, "ox", "position.y=9")
    flavours = tomllib.loads(farm.read_text(encoding=encoding))["flavours"]
    assert flavours["bœuf gras"] == {"base": "cow", "health": {"max": 200}}
    assert flavours["ox"] == {"base": "cow", "health": {}, "position": [1, 9, 3]}

    corrie("flavours", "delete", farm, "bœuf gras")
    corrie("flavours", "delete", farm, "ox")
    corrie("flavours", "set", farm, "calf", "speed=2.5", "health.max=30")
    assert farm.read_bytes() == before


@pytest.mark.parametrize(
    ("before", "edit", "after"),
    [
        (
            "[flavours.a]\nposition = [\n  1, # x\n  2, # y\n  3 # z\n]\n",
            "position.y=9",
            "[flavours.a]\nposition = [\n  1, # x\n  9, # y\n  3 # z\n]\n",
        ),
        (
            "[flavours]\na.health.max = 1 # first\nb.health.max = 2\n",
            "--unset health",
            "[flavours]\na = {} # first\nb.health.max = 2\n",
        ),
        (
            "[flavours.a.health]\nmax = 1\n\n[flavours.b]\n",
            "--unset health",
            "[flavours.a]\n\n[flavours.b]\n",
        ),
    ],
)
def test_an_edit_keeps_comments_and_order(corrie, before, edit, after):
    Path("s.toml").write_text(before)
    corrie("flavours", "set", "s.toml", "a", *edit.split())
    assert Path("s.toml").read_text() == after


@pytest.mark.parametrize("comment", ["// about a", "/* about a */"])
def test_a_json_comment_stays_with_its_flavour(corrie, comment):
    file = Path("s.json")
    before = '{"flavours": {\n  "a": {} ' + comment + "\n}}\n"
    file.write_text(before)
    corrie("flavours", "create", file, "b")
    assert file.read_text() == '{"flavours": {\n  "a": {}, ' + comment + '\n  "b": {}\n}}\n'
    corrie("flavours", "delete", file, "b")
    assert file.read_text() == before


def test_a_setting_for_text_is_text_even_if_it_looks_like_a_number(corrie):
    components = {"label": {"type": "text"}, "bag": {"fields": {"mark": "text", "n": "int8"}}}
    scene = write_json("s.json", {"components": components, "flavours": {"123": {}}})
    corrie("flavours", "create", scene, "a", "base=123", "label=4.20", "bag.mark=true", "bag.n=7")
    expected = {"base": "123", "label": "4.20", "bag": {"mark": "true", "n": 7}}
    assert json.loads(Path(scene).read_text())["flavours"]["a"] == expected


def test_a_json_scene_keeps_its_comments_too(corrie):
    file = Path("s.json")
    file.write_text('{\n  // mine\n  "world": {"ticks": 3}\n}\n')
    corrie("flavours", "create", file, "f", "health.max=5")
    added = '"flavours": {"f": {"health": {"max": 5}}}'
    assert file.read_text() == '{\n  // mine\n  "world": {"ticks": 3},\n  ' + added + "\n}\n"


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        ("delete cow", 1, 'used by the base of flavour "calf", entity "Daisy"'),
        ("delete calf", 1, 'used by "young" of flavour "cow", entity "Pip"'),
        ("create cow", 1, 'named "cow" already'),
        ("copy cwo ox", 1, 'did you mean "cow"?'),
        ("set cow base=calf", 1, "cycle"),
        ("set cow sped=1", 1, 'did you mean "speed"?'),
        ("set cow speed=-1", 1, "at least 0"),
        ("set cow --unset base", 1, 'does not set "base"'),
        ("set cow", 2, "KEY=VALUE"),
        ("set cow speed", 2, "KEY=VALUE"),
        ("set cow --unst speed", 2, 'did you mean "--unset"?'),
        ("craete ox", 2, 'did you mean "create"?'),
    ],
)
def test_a_refused_edit_leaves_the_file_alone(corrie, farm, arguments, status, words):
    before = farm.read_bytes()
    action, *rest = arguments.split()
    assert words in corrie.error("flavours", action, farm, *rest, status=status)
    assert farm.read_bytes() == before


def test_a_flavour_that_a_later_command_spawns_is_in_use(corrie):
    Path("s.toml").write_text(PLAIN + "tick = 50")
    assert "a spawn that waits for tick 50" in corrie.error("flavours", "delete", "s.toml", "f")
