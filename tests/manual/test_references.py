"""The references name all that the program knows, and nothing else, with its true defaults."""

import json
import re
import subprocess
import tomllib
from collections import defaultdict

import pytest
from pages import PAGES, code_in
from vocabulary import ODD, TABLES, all_ops, built_in, keys_offered

SCENES, COMMANDS, COMPONENTS = (PAGES[f"{it}.md"] for it in ("scenes", "commands", "components"))
CLI, SERVER = PAGES["cli.md"], PAGES["server.md"]


@pytest.fixture
def corrie(program, tmp_path):
    def call(*arguments, scene=None):
        (tmp_path / "scene.json").write_text(json.dumps(scene))
        return subprocess.run([program, *arguments], capture_output=True, text=True, cwd=tmp_path)

    return call


def keys_in(rows, column="Key"):
    return {key for row in rows for key in code_in(row[column])}


def defaults_in(row, keys, column="Default"):
    """Nothing if the cell is in words, such as "the file's"."""
    try:
        values = tomllib.loads(f"all = [{row[column].replace('`', '')}]")["all"]
    except tomllib.TOMLDecodeError:
        return {}
    return dict(zip(keys, values, strict=True)) if values else {}


def rows_by_name(page, column):
    """A row with an empty first cell goes on from the one above."""
    found, names = defaultdict(list), []
    for row in page.rows():
        if column in row:
            names = code_in(row[column]) or names
            for name in names:
                found[name].append(row)
    return found


@pytest.mark.parametrize("table", TABLES)
def test_scenes_has_every_key(corrie, table):
    known = keys_offered(corrie("run", "scene.json", scene=TABLES[table](ODD)))
    assert keys_in(SCENES.rows(table), "Table" if table == "tables" else "Key") == known


def test_scenes_has_every_key_of_a_description(corrie):
    scenes = [{"components": {"a": kind | ODD}} for kind in ({}, {"list": "text"})]
    known = set().union(*(keys_offered(corrie("run", "scene.json", scene=it)) for it in scenes))
    assert keys_in(SCENES.rows("componentsname")) == known


def hash_of(corrie, scene):
    result = corrie("run", "scene.json", "--ticks", "0", "--json", scene=scene)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)["hash"]


@pytest.mark.parametrize(
    ("table", "column", "given"),
    [
        ("world", "Default", {}),
        ("grid", "Default", {}),
        ("climate", "Default", {}),
        ("climate", 'If `"temperate"`', {"preset": "temperate"}),
        ("constants", "Default", {}),
        ("streaming", "Default", {}),
        ("realmsname", "Default", {}),
        ("materialsname", "Default", {}),
    ],
)
def test_to_write_out_the_defaults_changes_nothing(corrie, table, column, given):
    defaults = {}
    for row in SCENES.rows(table):
        defaults |= defaults_in(row, code_in(row["Key"]), column)
    assert defaults
    scene = TABLES[table]
    assert hash_of(corrie, scene(defaults | given)) == hash_of(corrie, scene(given))


@pytest.mark.parametrize("table", ["climate", "constants"])
def test_the_ranges_are_those_that_the_program_states(corrie, table):
    for row in (row for row in SCENES.rows(table) if row["Type"].startswith("number")):
        for key in code_in(row["Key"]):
            error = corrie("run", "scene.json", scene={table: {key: -1e30}}).stderr
            stated = re.search(r"from (\S+) to (\S+),", error).groups()
            assert [*map(float, row["Range"].split(" to "))] == [*map(float, stated)], key


def test_commands_has_every_op_and_key(corrie):
    ops = rows_by_name(COMMANDS, "`op`")
    assert ops.keys() == all_ops()

    common, region = (keys_in(COMMANDS.rows(it)) for it in ("every-command", "regions"))
    for op, rows in ops.items():
        keys = (
            common | keys_in(rows) | (region if "region" in (it["Key"] for it in rows) else set())
        )
        known = keys_offered(corrie("run", "scene.json", scene={"do": [{"op": op} | ODD]}))
        read_from_a_file_first = {"urdf", "fixed"} if op == "spawn" else set()
        assert keys == known | read_from_a_file_first, op

    scene = {"do": [{"op": "open_realm", "heightfield": ODD}]}
    known = keys_offered(corrie("run", "scene.json", scene=scene))
    assert keys_in(COMMANDS.rows("heightfield")) == known


def type_word(field):
    if "list" in field:
        return "list"
    if "choices" in field:
        return "choice"
    if "fields" in field:
        whole = field["fields"]["x"]["type"] == "int32"
        return "rotation" if "w" in field["fields"] else "voxel" if whole else "vector"
    kinds = {"float": "number", "int": "integer", "uint": "integer", "vec": "vector"}
    return kinds.get(field["type"].rstrip("0123456789"), field["type"])


def test_components_has_every_field_with_its_type_and_default(program, tmp_path):
    entries = rows_by_name(COMPONENTS, "Name")
    reached = set()

    def check_field(place, row, field, default):
        record = field.get("list", field)
        if record.get("form") in ("table", "keyed"):
            check_record(*code_in(row["Type"]), record)
        else:
            assert re.match(rf"{type_word(field)}\b", row["Type"]), place
        if field.get("form") != "table":
            assert default == field["default"], place
        for choice in field.get("choices", []):
            assert re.search(rf'`"?{choice}"?`', row["Default"] + row["Meaning"]), place

    def check_record(name, record):
        reached.add(name)
        rows, fields = entries[name], record["fields"]
        assert keys_in(rows, "Field") == fields.keys(), name
        for row in rows:
            keys = code_in(row["Field"])
            for key in keys:
                check_field(f"{name}.{key}", row, fields[key], defaults_in(row, keys).get(key))

    for each in built_in(program, tmp_path):
        name, record = each["name"], each["description"]
        assert name in entries
        reached.add(name)
        (row, *_) = entries[name]
        roles = [role for role in ("invariant", "event") if role in row["Name"]]
        assert roles == ([] if each["role"] == "component" else [each["role"]]), name
        if record is None:
            continue
        default = defaults_in(row, [name]).get(name) if record["form"] != "table" else None
        if record["form"] == "table":
            check_record(name, record)
        elif record["form"] == "single":
            check_field(name, row, *record["fields"].values(), default)
        else:
            whole = record | {"default": [it["default"] for it in record["fields"].values()]}
            check_field(name, row, whole, default)
    assert reached == entries.keys()


def options_in(rows, column="Option"):
    return {it for row in rows for it in re.findall(r"--[a-z-]+", row.get(column, ""))}


def test_cli_has_every_command_and_option(corrie, environment, monkeypatch):
    monkeypatch.setenv("PATH", environment["PATH"])

    def read_help(*command):
        text = corrie(*command, "--help").stdout
        heads = re.findall(r"^  (-\S+(?: \S+)*?)(?:  | Needs| Excludes|$)", text, re.MULTILINE)
        options = set(re.findall(r"--[a-z-]+", " ".join(heads))) - {"--help"}
        actions = re.findall(r"^  (\w+)  ", text.partition("Subcommands:")[2], re.MULTILINE)
        for action in actions if command else []:
            options |= read_help(*command, action)[0]
        return options, set(actions)

    options, commands = read_help()
    assert options == {"--version"}
    assert keys_in(CLI.rows("the-command-line"), "Command") == commands
    actions = {code_in(it["Action"])[0].split()[0] for it in CLI.rows("flavours") if "Action" in it}
    assert actions == read_help("flavours")[1]

    assert options_in(PAGES["sweeps.md"].rows("options"), "Command line") == read_help("sweep")[0]
    common, outputs = (options_in(CLI.rows(it)) for it in ("common-options", "output-options"))
    shared = {"info": set(), "verify": set(), "replay": set(), "serve": common}
    for command in commands - {"sweep"}:
        documented = options_in(CLI.rows(command)) | shared.get(command, common | outputs)
        assert documented == read_help(command)[0], command


def test_cli_has_every_key_of_the_summary(corrie):
    result = corrie("run", "scene.json", "--ticks", "0", "--json", scene={"streaming": {}})
    assert keys_in(CLI.rows("the-summary")) == json.loads(result.stdout).keys()


@pytest.mark.parametrize("table", ["", "players", "replication", "limits"])
def test_server_has_every_key_of_its_configuration(corrie, table):
    options = ["--port", "0", "--config", "scene.json"]
    refusal = corrie("serve", "demo:pyramid", *options, scene={table: ODD} if table else ODD)
    shown = {
        "limits": keys_in([it for it in SERVER.rows("limits") if "Default" in it], "`[limits]`")
    }
    for block in (it for it in SERVER.blocks if "config" in it.marks):
        shown |= tomllib.loads(block.text)
    assert set(shown[table] if table else shown) == keys_offered(refusal)
