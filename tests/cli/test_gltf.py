"""glTF models: real ones with known answers, and small ones made here."""

import base64
import io
import json
import shutil
import struct
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

PLAIN = ("--disable", "bloom,grading,vignette,msaa,fxaa,ssao,shadows")
FRONT = ("--eye", "0,0,100", "--look", "0,0,0", "--fov", 0.1, "--size", "100x100")  # 10 m wide
SQUARE = np.array([[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, -1, 0], [1, 1, 0], [-1, 1, 0]], "f4")


@pytest.fixture(autouse=True)
def validated(monkeypatch):
    monkeypatch.setenv("CORRIE_VALIDATE", "1")


class Model(dict):
    """A glTF file whose buffers are in data URIs."""

    def __init__(self):
        super().__init__(asset={"version": "2.0"}, buffers=[], bufferViews=[], accessors=[])

    def view(self, array):
        uri = "data:application/octet-stream;base64," + base64.b64encode(array.tobytes()).decode()
        self["buffers"].append({"uri": uri, "byteLength": array.nbytes})
        self["bufferViews"].append({"buffer": len(self["buffers"]) - 1, "byteLength": array.nbytes})
        return len(self["bufferViews"]) - 1

    def accessor(self, values, dtype="f4"):
        array = np.array(values, dtype)
        kind = "SCALAR" if array.ndim == 1 else {16: "MAT4"}.get(array.shape[1])
        self["accessors"].append(
            {
                "bufferView": self.view(array),
                "componentType": {"f4": 5126, "u1": 5121}[dtype],
                "count": len(array),
                "type": kind or f"VEC{array.shape[1]}",
            }
        )
        return len(self["accessors"]) - 1

    def square(self, **attributes):
        attributes = {"POSITION": self.accessor(SQUARE)} | attributes
        self["meshes"] = [{"primitives": [{"attributes": attributes, "material": 0}]}]
        self["materials"] = [{"pbrMetallicRoughness": {"metallicFactor": 0}}]
        self["nodes"] = [{"mesh": 0}]
        return self

    def slide(self, name, node, to):
        """An animation that takes a node from the origin to a place in a second."""
        sampler = {"input": self.accessor([0, 1]), "output": self.accessor([[0, 0, 0], to])}
        channel = {"sampler": 0, "target": {"node": node, "path": "translation"}}
        self.setdefault("animations", []).append(
            {"name": name, "samplers": [sampler], "channels": [channel]}
        )

    def texture(self, texels):
        file = io.BytesIO()
        Image.fromarray(np.array(texels, "u1")).save(file, "PNG")
        view = self.view(np.frombuffer(file.getvalue(), "u1"))
        self.setdefault("images", []).append({"bufferView": view, "mimeType": "image/png"})
        self["samplers"] = [{"magFilter": 9728}]
        self.setdefault("textures", []).append({"source": len(self["images"]) - 1, "sampler": 0})
        return {"index": len(self["textures"]) - 1}

    def save(self, name="model.gltf"):
        Path(name).write_text(json.dumps(self))
        return name


def picture(corrie, source, *options):
    corrie("render", source, "--out", "p.png", *PLAIN, *options)
    return np.asarray(Image.open("p.png")).astype(int)


def covered(corrie, source, *options):
    """The box that a model covers, seen from the front: left, right, bottom and top, in metres."""
    corrie("render", source, "--channel", "segment", "--out", "s.npy", *FRONT, *options)
    rows, columns = np.nonzero(np.load("s.npy"))
    return [
        (n - 50) / 10 for n in (columns.min(), columns.max() + 1, 99 - rows.max(), 100 - rows.min())
    ]


def test_real_files_read_as_expected(corrie, data):
    expected = json.loads((data / "expected.json").read_text())
    models = {name: facts for name, facts in expected.items() if name.startswith("gltf/")}
    assert len(models) >= 10
    for name, facts in models.items():
        info = corrie.json("info", data / name)
        assert (info["kind"], info["triangles"]) == ("gltf", facts["triangles"]), name
        bounds = [facts["bounds_min"], facts["bounds_max"]]
        np.testing.assert_allclose(info["bounds"], bounds, atol=2e-6 * np.abs(bounds).max())


def test_the_spheres_grow_duller_with_roughness_and_darker_with_metal(corrie, data):
    view = (
        "--eye",
        "0.003,0.003,0.1",
        "--look",
        "0.003,0.003,0",
        "--fov",
        0.07,
        "--size",
        "280x280",
    )
    seen = picture(corrie, data / "gltf/MetalRoughSpheresNoTextures.glb", *view).mean(-1)
    spheres = seen.reshape(7, 40, 7, 40)[::-1, 11:29, :, 11:29]  # by metal, and by roughness
    contrast = spheres.max((1, 3)) - np.median(spheres, (1, 3))
    assert (contrast[:, 1] > contrast[:, 6] + 15).all()
    middles = np.median(spheres, (1, 3))
    assert middles[0, 0] > middles[3, 0] > middles[6, 0]


def test_a_saved_world_draws_its_models_without_their_files(corrie, data):
    shutil.copytree(data / "gltf/BoxTextured", "my art")
    Path("box.toml").write_text(
        '[flavours.box]\nappearance = { model = "my art/BoxTextured.gltf" }\n'
        '[[do]]\nop = "spawn"\nflavour = "box"\n'
    )
    corrie("run", "box.toml", "--ticks", 0, "--out", "box.corrie")
    before = picture(corrie, "box.toml", "--size", "64x64")
    shutil.rmtree("my art")
    assert (picture(corrie, "box.corrie", "--size", "64x64") == before).all()
    assert "box.toml:2: my art/BoxTextured.gltf: cannot be read" in corrie.error("run", "box.toml")


def test_mirrored_nodes_show_their_outer_faces_and_a_sparse_mesh_equals_its_twin(corrie):
    model = Model().square()
    model["meshes"][0]["primitives"][0]["attributes"]["NORMAL"] = model.accessor([[0, 0, 1]] * 6)
    mirror = {"scale": [-1, 1, 1]}
    model["nodes"] = [
        {"mesh": 0, "translation": [-3, 0, 0]},
        {"mesh": 0} | mirror,
        {"children": [3], "translation": [3, 0, 0]} | mirror,
        {"mesh": 0} | mirror,
        {"mesh": 0, "translation": [0, 3, 0], "scale": [1, 1, -1]},  # faces away
    ]
    dense = picture(corrie, model.save(), *FRONT)
    assert np.abs(dense[50, [50, 80]] - dense[50, 20]).max() <= 3
    assert covered(corrie, "model.gltf") == [-4, 4, -1, 1]

    model["accessors"][0]["sparse"] = {
        "count": 6,
        "indices": {"bufferView": model.view(np.arange(6, dtype="u1")), "componentType": 5121},
        "values": {"bufferView": model["accessors"][0].pop("bufferView")},
    }
    model["accessors"][0]["count"] = 9  # the rest are zero, and so cover nothing
    model["meshes"][0]["primitives"][0]["attributes"]["NORMAL"] = model.accessor([[0, 0, 1]] * 9)
    assert (picture(corrie, model.save(), *FRONT) == dense).all()


def test_textures_give_colour_holes_and_bumps(corrie):
    model = Model()
    model.square(TEXCOORD_0=model.accessor(SQUARE[:, :2] * [0.5, -0.5] + 0.5))
    material = model["materials"][0] | {"alphaMode": "MASK"}
    texels = [[[255, 0, 0, 255], [0, 255, 0, 255]], [[0, 0, 255, 255], [0, 0, 0, 0]]]
    material["pbrMetallicRoughness"]["baseColorTexture"] = model.texture(texels)
    model["materials"] = [material]
    seen = picture(corrie, model.save(), *FRONT)
    assert [seen[at].argmax() for at in ((45, 45), (45, 55), (55, 45))] == [0, 1, 2]
    assert np.abs(seen[55, 55] - seen[55, 75]).max() <= 2

    # The sun is up and to the left. These lean left, right, up and down.
    leans = [[[38, 128, 218], [218, 128, 218]], [[128, 218, 218], [128, 38, 218]]]
    grey = {"metallicFactor": 0, "baseColorFactor": [0.3, 0.3, 0.3, 1]}
    model["materials"] = [{"pbrMetallicRoughness": grey, "normalTexture": model.texture(leans)}]
    seen = picture(corrie, model.save(), *FRONT).mean(-1)
    assert seen[45, 45] > seen[45, 55] + 30
    assert seen[55, 45] > seen[55, 55] + 30


def test_animations_play_by_the_clock_and_by_priority_and_move_a_skin(corrie):
    model = Model()
    tops = [[1, 0, 0, 0] if y > 0 else [0, 0, 0, 0] for y in SQUARE[:, 1]]
    model.square(JOINTS_0=model.accessor(tops, "u1"), WEIGHTS_0=model.accessor([[1, 0, 0, 0]] * 6))
    model["nodes"] = [{"mesh": 0, "skin": 0}, {"children": [2]}, {}]
    model["skins"] = [{"joints": [1, 2]}]
    model.slide("walk", 1, [4, 0, 0])
    model.slide("back", 1, [-4, 0, 0])
    model.slide("stretch", 2, [0, 2, 0])
    model.save()

    def after(ticks, animations):
        flavour = {"appearance": {"model": "model.gltf"}, "animations": animations}
        scene = {"flavours": {"a": flavour}, "do": [{"op": "spawn", "flavour": "a"}]}
        Path("scene.json").write_text(json.dumps(scene))
        return covered(corrie, "scene.json", "--ticks", ticks)

    assert after(10, []) == [-1, 1, -1, 1]
    assert after(25, [{"clip": "walk"}]) == [0, 2, -1, 1]
    assert after(25, [{"clip": "walk", "loop": False}]) == [3, 5, -1, 1]
    both = [{"clip": "back", "priority": 1}, {"clip": "walk"}, {"clip": "stretch"}]
    assert after(10, both) == pytest.approx([-3, -1, -1, 2])
    with pytest.raises(AssertionError, match='no animation "wlak"; did you mean "walk"'):
        after(0, [{"clip": "wlak"}])


@pytest.mark.parametrize(
    ("path", "value", "words"),
    [
        ("accessors/0/count", 99, "accessor 0: its 99 elements do not fit"),
        ("accessors/0/bufferView", 7, "buffer view 7"),
        ("accessors/0/type", "VEC2", "where 3 are needed"),
        ("bufferViews/0/byteOffset", 2**40, "runs past"),
        ("buffers/0/uri", "gone.bin", "gone.bin"),
        ("meshes/0/primitives/0/material", 3, "material 3"),
        ("meshes/0/primitives/0/attributes/POSITION", 5, "accessor 5"),
        ("meshes/0/primitives/0/mode", 1, "no triangles"),
        ("asset/version", "3.0", "is glTF 3.0"),
        ("nodes/0/children", [0], "its own ancestor"),
        ("extensionsRequired", ["KHR_draco_mesh_compression"], "needs the extension KHR_draco"),
    ],
)
def test_a_broken_model_is_named_with_its_fault(corrie, path, value, words):
    model = part = Model().square()
    *parents, last = [int(key) if key.isdigit() else key for key in path.split("/")]
    for key in parents:
        part = part[key]
    part[last] = value
    message = corrie.error("info", model.save())
    assert message.startswith("error: model.gltf: ")
    assert words in message


def test_primitives_take_their_own_parts_of_one_accessor(corrie):
    model = Model().square()
    points = model.accessor([[9, 9, 9], *SQUARE[:3], [-7, 0, 0], *np.add(SQUARE[3:], [0, 0, 3])])
    model["meshes"][0]["primitives"] = [
        {"attributes": {"POSITION": points}, "indices": model.accessor(order, "u1")}
        for order in ([3, 1, 2], [7, 5, 6])
    ]
    info = corrie.json("info", model.save())
    assert (info["triangles"], info["bounds"]) == (2, [[-1, -1, 0], [1, 1, 3]])


@pytest.mark.parametrize(("uri", "name"), [("a+b.bin",) * 2, ("d%C3%A9%20b.bin", "dé b.bin")])
def test_a_uri_is_decoded_by_its_percent_signs_alone(corrie, uri, name):
    model = Model().square()
    model["buffers"][0]["uri"] = uri
    Path(name).write_bytes(SQUARE.tobytes())
    assert corrie.json("info", model.save())["triangles"] == 2


def test_a_glb_whose_last_chunk_runs_past_its_end_is_refused(corrie):
    corrie("export", "basin.toml", "model=a.glb")
    cut = bytearray(Path("a.glb").read_bytes()[:-8])
    struct.pack_into("<I", cut, 8, len(cut))
    Path("a.glb").write_bytes(cut)
    assert "is cut short" in corrie.error("info", "a.glb")


def test_the_terrain_goes_to_a_glb_that_holds_its_volume(corrie):
    corrie("export", "basin.toml", "model=basin.glb")
    whole = Path("basin.glb").read_bytes()
    magic, version, length, text_length = struct.unpack("<4s3I", whole[:16])
    assert (magic, version, length) == (b"glTF", 2, len(whole))
    model, binary = json.loads(whole[20 : 20 + text_length]), whole[28 + text_length :]

    def read(accessor, dtype):
        view = model["bufferViews"][model["accessors"][accessor]["bufferView"]]
        return np.frombuffer(binary, dtype, view["byteLength"] // 4, view.get("byteOffset", 0))

    (primitive,) = model["meshes"][0]["primitives"]
    points = read(primitive["attributes"]["POSITION"], "f4").reshape(-1, 3)
    triangles = points[read(primitive["indices"], "u4")].reshape(-1, 3, 3)
    assert np.linalg.det(triangles).sum() / 6 == pytest.approx(16 * 4)
    assert model["materials"][0]["name"] == "bedrock"
    assert corrie.json("info", "basin.glb")["bounds"] == [[0, 0, 0], [16, 1, 4]]

    Path("cut.glb").write_bytes(whole[:-9])
    assert "cut.glb: is cut short" in corrie.error("render", "cut.glb", "--out", "a.png")
