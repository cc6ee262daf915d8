"""MagicaVoxel and OpenVDB files in and out, against writers and readers that are not Corrie's."""

import itertools
import json
import struct
import subprocess
from pathlib import Path

import numpy as np
import pytest

# A lopsided 3x4x5 model whose voxels all differ.
LOPSIDED = [(0, 0, 0, 1), (2, 0, 0, 2), (0, 3, 0, 3), (0, 0, 4, 4), (1, 2, 3, 5), (2, 3, 4, 6)]
PALETTE = [(n, 255 - n, 7 * n % 256) for n in range(1, 256)]


def ints(*values):
    return struct.pack(f"<{len(values)}i", *values)


def attributes(**pairs):
    texts = [text.encode() for pair in pairs.items() for text in pair]
    return ints(len(pairs)) + b"".join(ints(len(text)) + text for text in texts)


def chunk(name, content):
    return name.encode() + ints(len(content), 0) + content


def shape(size, voxels):
    cells = b"".join(map(bytes, voxels))
    return chunk("SIZE", ints(*size)) + chunk("XYZI", ints(len(voxels)) + cells)


def transform(node, child, layer=-1, hidden="0", **frame):
    head = ints(node) + attributes(_hidden=hidden)
    return chunk("nTRN", head + ints(child, -1, layer, 1) + attributes(**frame))


def group(node, *children):
    return chunk("nGRP", ints(node, 0, len(children), *children))


def instance(node, model):
    return chunk("nSHP", ints(node, 0, 1, model, 0))


def palette():
    return chunk("RGBA", b"".join(bytes((*colour, 255)) for colour in [*PALETTE, (9, 9, 9)]))


def write_vox(*chunks, name="a.vox"):
    body = b"".join(chunks)
    Path(name).write_bytes(b"VOX " + ints(150) + b"MAIN" + ints(0, len(body)) + body)
    return name


def read_vox(name):
    """The colour of each cell of a file whose models are only moved."""
    data, at = Path(name).read_bytes(), 20
    sizes, models, shifts, colours = [], [], [], b""
    while at < len(data):
        kind, length = data[at : at + 4], struct.unpack_from("<i", data, at + 4)[0]
        content, at = data[at + 12 : at + 12 + length], at + 12 + length
        if kind == b"SIZE":
            sizes.append(np.array(struct.unpack("<3i", content)))
        elif kind == b"XYZI":
            models.append(np.frombuffer(content[4:], np.uint8).reshape(-1, 4).astype(int))
        elif kind == b"nTRN" and b"_t" in content:
            shifts.append(np.array(content[content.index(b"_t") + 6 :].split(), int))
        elif kind == b"RGBA":
            colours = content
    return {
        tuple(voxel[:3] - size // 2 + shift): tuple(colours[4 * voxel[3] - 4 : 4 * voxel[3] - 1])
        for size, model, shift in zip(sizes, models, shifts, strict=True)
        for voxel in model
    }


def at_origin(cells):
    low = np.min(list(cells), axis=0)
    return {tuple(int(n) for n in cell - low): value for cell, value in cells.items()}


def as_read(corrie, source):
    """What Corrie made of a source, in the axes of a .vox."""
    corrie("export", source, "model=out.vox")
    return at_origin(read_vox("out.vox"))


def layer(corrie, source, name, *more):
    corrie("export", source, f"{name}=layer.npy", *more)
    return np.load("layer.npy")


def placing(file, keys="", size=(12, 12, 12)):
    scene = f'[world]\nsize = {list(size)}\n[[do]]\nop = "place"\nfile = "{file}"\n{keys}\n'
    Path("place.toml").write_text(scene)
    return "place.toml"


def openvdb(script):
    """Runs OpenVDB's own bindings, which Debian builds for its own Python."""
    prelude = "import json, pyopenvdb as vdb\n"
    result = subprocess.run(["/usr/bin/python3", "-c", prelude + script], capture_output=True)
    if b"No module named" in result.stderr:
        pytest.skip("python3-openvdb is not installed")
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout or "null")


def test_real_vox_files_read_as_expected(corrie, data):
    expected = json.loads((data / "expected.json").read_text())
    names = [name for name in expected if name.startswith("vox/")]
    assert len(names) == 7
    for name in names:
        voxels, (x, y, z) = expected[name]["visible_solid_voxels"], expected[name]["visible_size"]
        info = corrie.json("info", data / name)
        assert (info["voxels"], info["size"]) == (voxels, [x, z, y]), name
        summary = corrie.json("run", data / name, "--ticks", 2)
        assert (summary["solid_voxels"], summary["size"]) == (voxels, [x, z, y]), name


def test_real_vdb_files_read_as_expected(corrie, data):
    expected = json.loads((data / "expected.json").read_text())
    names = [name for name in expected if name.startswith("vdb/")]
    assert len(names) == 4
    for name in names:
        grid = expected[name]["grids"][0]
        fog = grid["class"] == "fog volume"
        voxels = grid["voxels_above_zero" if fog else "voxels_below_zero"]
        assert corrie.json("info", data / name)["voxels"] == voxels, name
        solid = corrie.json("run", data / name, "--ticks", 0, "--set", "terrain.fog=solid")
        assert solid["solid_voxels"] == voxels, name
        if fog:
            water = corrie.json("run", data / name, "--ticks", 0)["water"]
            assert water["vapour"] == water["added"] >= voxels, name


def test_z_up_becomes_y_up_and_nothing_is_mirrored(corrie):
    source = write_vox(shape((3, 4, 5), LOPSIDED), palette())
    ids = layer(corrie, source, "material")
    assert ids.shape == (3, 5, 4)
    assert [ids[x, z, 3 - y] for x, y, z, _ in LOPSIDED] == [9, 10, 11, 12, 13, 14]
    assert as_read(corrie, source) == {(x, y, z): PALETTE[i - 1] for x, y, z, i in LOPSIDED}


def test_a_parents_rotation_turns_its_childs_translation(corrie):
    source = write_vox(
        shape((3, 1, 1), [(0, 0, 0, 1), (1, 0, 0, 2), (2, 0, 0, 3)]),
        shape((1, 1, 1), [(0, 0, 0, 4)]),
        *(transform(0, 1), group(1, 2, 6), transform(2, 3, _r="17"), group(3, 4)),
        *(transform(4, 5, _t="10 0 0"), instance(5, 0), transform(6, 7), instance(7, 1)),
        palette(),
    )
    cells = {(-1, 9, 0): 0, (-1, 10, 0): 1, (-1, 11, 0): 2, (0, 0, 0): 3}
    assert as_read(corrie, source) == at_origin({at: PALETTE[i] for at, i in cells.items()})


def test_all_48_placings_of_a_model_fill_the_right_cells(corrie):
    nodes, cells = [], {}
    placings = itertools.product(itertools.permutations(range(3)), range(8))
    for number, (columns, signs) in enumerate(placings):
        matrix = np.eye(3)[list(columns)] * [[-1 if signs >> row & 1 else 1] for row in range(3)]
        bits, node = columns[0] | columns[1] << 2 | signs << 4, 2 + 2 * number
        nodes += [transform(node, node + 1, _r=str(bits), _t=f"{9 * number} 0 0")]
        nodes += [instance(node + 1, 0)]
        for *voxel, index in LOPSIDED:
            middle = matrix @ (np.array(voxel) + 0.5 - [1, 2, 2]) + [9 * number, 0, 0]
            cells[tuple(np.floor(middle).astype(int))] = PALETTE[index - 1]
    root = transform(0, 1) + group(1, *range(2, 98, 2))
    source = write_vox(shape((3, 4, 5), LOPSIDED), root, *nodes, palette())
    assert as_read(corrie, source) == at_origin(cells)


def test_an_index_takes_its_own_record_whatever_imap_says(corrie):
    bar = shape((3, 1, 1), [(0, 0, 0, 1), (1, 0, 0, 2), (2, 0, 0, 255)])

    def colours(*more):
        return [colour for _, colour in sorted(as_read(corrie, write_vox(bar, *more)).items())]

    assert colours(palette()) == [PALETTE[0], PALETTE[1], PALETTE[254]]
    assert colours(palette(), chunk("IMAP", bytes(range(256))[::-1])) == colours(palette())
    assert colours() == [(255, 255, 255), (255, 255, 204), (17, 17, 17)]


def test_hidden_nodes_and_layers_are_left_out(corrie):
    def scene(hidden):
        return write_vox(
            shape((1, 1, 1), [(0, 0, 0, 1)]),
            transform(0, 1) + group(1, 2, 4),
            transform(2, 3, hidden=hidden) + instance(3, 0),
            transform(4, 5, layer=3, _t="5 0 0") + instance(5, 0),
            chunk("LAYR", ints(3) + attributes(_hidden="1") + ints(-1)),
        )

    assert corrie.json("info", scene("0"))["voxels"] == 1
    assert "a.vox: holds no voxels but hidden ones" in corrie.error("info", scene("1"))


def test_a_broken_vox_names_the_cause(corrie):
    model = shape((3, 4, 5), LOPSIDED)
    for chunks, cause in [
        ([model, transform(0, 1)], "lacks node 1"),
        ([model, transform(0, 1), group(1, 0)], "goes round in a circle"),
        ([model, transform(0, 1), instance(1, 7)], "shows model 7"),
        ([model, transform(0, 1, _r="3"), instance(1, 0)], "at byte 84 has the rotation"),
        ([chunk("SIZE", ints(1, 1, 1)), chunk("XYZI", ints(2**30))], "is cut short"),
        ([], "holds no voxels"),
    ]:
        assert cause in corrie.error("run", write_vox(*chunks))
    whole = Path(write_vox(model, palette())).read_bytes()
    for length in range(0, len(whole), 37):
        Path("a.vox").write_bytes(whole[:length])
        assert "a.vox: " in corrie.error("info", "a.vox")


def test_place_turns_a_model_and_takes_materials_by_index(corrie):
    file = write_vox(shape((3, 4, 5), LOPSIDED))
    upright = layer(corrie, file, "material")
    keys = "at = [2, 1, 3]\nrotation = [0, 0.707, 0, 0.707]"
    placed = layer(corrie, placing(file, keys), "material")
    assert np.array_equal(placed[2:6, 1:6, 3:6], np.rot90(upright, axes=(2, 0)))
    assert np.count_nonzero(placed) == len(LOPSIDED)
    keys = 'material = "wood"\nmaterials = { 1 = "bedrock", 2 = "air" }'
    assert np.bincount(layer(corrie, placing(file, keys), "material").flat)[[1, 5]].tolist() == [
        1,
        4,
    ]
    assert list(corrie.json("info", file)["palette"]) == list("123456")
    unused = corrie("run", placing(file, 'materials = { 7 = "wood" }'), "--ticks", 0)
    assert 'no voxel of index "7"' in unused.stderr
    assert 'did you mean "wood"' in corrie.error("run", placing(file, 'materials = { 1 = "wod" }'))
    assert "place.toml:5: absent.vox: cannot be read" in corrie.error("run", placing("absent.vox"))


def test_any_rotation_keeps_a_solid_whole(corrie):
    cube = [(*at, 1) for at in itertools.product(range(20), repeat=3)]
    scene = placing(
        write_vox(shape((20, 20, 20), cube)), "rotation = [0, 0.383, 0, 0.924]", (40,) * 3
    )
    solid = layer(corrie, scene, "solid") > 0
    assert solid.sum() == pytest.approx(8000, rel=0.06)
    assert solid[0].any() and solid[8:20, :20, 8:20].all()


def test_a_placing_replays_without_its_file_and_displaces_water(corrie):
    file = write_vox(shape((3, 4, 5), LOPSIDED))
    later = (
        f'[[do]]\nop = "place"\nfile = "{file}"\nat = [1, 1, 0]\nmaterial = "bedrock"\ntick = 5\n'
    )
    Path("pond.toml").write_text(Path("basin.toml").read_text() + later)
    whole = corrie.json("run", "pond.toml", "--ticks", 9)
    corrie("run", "pond.toml", "--ticks", 3, "--out", "pond.corrie")
    Path(file).unlink()
    resumed = corrie.json("run", "pond.corrie", "--ticks", 6, "--out", "pond.corrie")
    assert resumed["hash"] == whole["hash"] == corrie.json("replay", "pond.corrie")["hash"]
    assert whole["solid_voxels"] == 64 + len(LOPSIDED)
    assert whole["water"]["liquid"] == whole["water"]["added"] == 128_000_000


def test_a_wide_world_goes_to_vox_and_back_with_its_materials(corrie):
    boxes = {"wood": [[0, 0, 0], [300, 1, 2]], "glass": [[299, 1, 1], [300, 260, 270]]}
    fills = [{"op": "fill", "box": box, "material": name} for name, box in boxes.items()]
    Path("wide.json").write_text(json.dumps({"world": {"size": [300, 260, 270]}, "do": fills}))
    before = layer(corrie, "wide.json", "material", "model=wide.vox")
    assert np.array_equal(layer(corrie, "wide.vox", "material"), before)


def test_layers_go_to_one_vdb_and_back(corrie):
    names = ["material", "solid", "water"]
    source = ["pit.asc", "--set", "world.voxel_size=4", "--rain", 900, "--until-rest"]
    corrie(
        "export",
        *source,
        *[f"{name}={file}" for name in names for file in ("all.vdb", f"{name}.npy")],
    )
    sums = openvdb(
        "print(json.dumps({g.name: sum(v.value * v.count for v in g.citerOnValues())"
        " for g in vdb.readAll('all.vdb')[0]}))"
    )
    for name in names:
        before = np.load(f"{name}.npy")
        assert sums[name] == before.sum(dtype=np.int64) > 0
        assert np.array_equal(layer(corrie, "all.vdb", name), before)


def test_a_vdb_of_several_grids_says_which_it_read(corrie):
    openvdb(
        "fog, ball = vdb.FloatGrid(), vdb.createLevelSetSphere(5.0, voxelSize=0.5)\n"
        "fog.name, ball.name, wind = 'density', 'ball', vdb.Vec3SGrid()\n"
        "fog.fill((0, 0, 0), (7, 3, 1), 0.25)\n"
        "vdb.write('three.vdb', grids=[wind, ball, fog]); vdb.write('wind.vdb', grids=[wind])"
    )
    assert 'only "density" is read' in corrie("export", "three.vdb", "vapour=v.npy").stderr
    assert np.array_equal(np.load("v.npy"), np.full((8, 4, 2), 250))
    ball = corrie.json("run", "three.vdb", "--set", "terrain.volume=ball", "--ticks", 0)
    assert ball["solid_voxels"] == pytest.approx(4 / 3 * np.pi * 1000, rel=0.02)
    assert 'did you mean "ball"' in corrie.error("run", "three.vdb", "--set", "terrain.volume=bal")
    assert "wind.vdb: holds no voxels" in corrie.error("info", "wind.vdb")
    whole = Path("three.vdb").read_bytes()
    for length in range(4, len(whole), len(whole) // 12):
        Path("cut.vdb").write_bytes(whole[:length])
        assert "cut.vdb: " in corrie.error("info", "cut.vdb")


def test_a_vdb_may_hold_halves_instances_and_frustums(corrie):
    openvdb(
        "fog = vdb.FloatGrid(); fog.fill((0, 0, 0), (7, 3, 1), 0.25); fog.saveFloatAsHalf = True\n"
        "twin, seen = fog.copy(), fog.deepCopy(); fog.name, twin.name, seen.name = 'a', 'b', 'c'\n"
        "seen.transform = vdb.createFrustumTransform((0, 0, 0), (9, 9, 9), 0.5, 2)\n"
        "vdb.write('a.vdb', grids=[vdb.BoolGrid(), fog, seen, twin], metadata={'frame': 3})"
    )
    for name in "abc":
        vapour = layer(corrie, "a.vdb", "vapour", "--set", f"terrain.volume={name}")
        assert np.array_equal(vapour, np.full((8, 4, 2), 250))


def test_vapour_goes_to_open_voxels_alone_and_is_in_both_ledgers(corrie):
    mist = '[[do]]\nop = "humidify"\nbox = [[8, 0, 0], [12, 4, 4]]\namount = 500\n'
    Path("mist.toml").write_text(Path("basin.toml").read_text() + mist)
    assert corrie.json("run", "mist.toml", "--ticks", 0)["water"]["vapour"] == 4 * 3 * 4 * 500
    summary = corrie.json("run", "mist.toml", "--ticks", 200)
    water, energy = summary["water"], summary["energy"]
    assert water["liquid"] + water["vapour"] + water["bound"] == water["added"] == 128_024_000
    assert energy["stored"] + energy["latent"] == energy["added"] - energy["removed"] > 0


def test_heat_and_vapour_come_back_from_a_vdb(corrie):
    more = [
        {"op": "heat", "box": [[0, 0, 0], [4, 4, 4]], "value": 140},
        {"op": "humidify", "box": [[4, 0, 0], [8, 4, 4]], "amount": 30},
    ]
    Path("air.json").write_text(json.dumps({"world": {"size": [8, 8, 4]}, "do": more}))
    corrie("export", "air.json", "heat=air.vdb", "vapour=air.vdb")
    for name in ("heat", "vapour"):
        assert np.allclose(layer(corrie, "air.vdb", name), layer(corrie, "air.json", name))
