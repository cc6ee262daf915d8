"""`corrie render`, with NumPy and Pillow as independent readers."""

import json
import os
import re
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

SMALL = ("--size", "96x64")


@pytest.fixture(autouse=True)
def validated(monkeypatch):
    monkeypatch.setenv("CORRIE_VALIDATE", "1")


def pixels(file):
    return np.asarray(Image.open(file).convert("RGB")).astype(int)


def points_seen(depth, camera):
    """Where in the world each pixel is, by the manual's recipe."""
    rows, columns = np.indices(depth.shape) + 0.5
    rays = np.stack([columns, rows, np.ones_like(rows)], -1) @ np.linalg.inv(camera["intrinsics"]).T
    to_world = np.linalg.inv(camera["world_to_camera"])
    return (rays * depth[..., None]) @ to_world[:3, :3].T + to_world[:3, 3]


def test_a_picture_has_the_size_asked_for_and_is_the_same_every_time(corrie):
    summary = corrie.json("render", "basin.toml", "--ticks", 9, "--out", "a.png", *SMALL)
    assert summary["hash"] == corrie.json("run", "basin.toml", "--ticks", 9)["hash"]
    corrie("render", "basin.toml", "--ticks", 9, "--out", "b.png", *SMALL, "--threads", 1)
    assert pixels("a.png").shape == (64, 96, 3)
    assert Path("a.png").read_bytes() == Path("b.png").read_bytes()
    corrie("render", "basin.toml", "--ticks", 9, "--out", "a.JPG", *SMALL)
    assert np.abs(pixels("a.JPG") - pixels("a.png")).mean() < 3


def test_depth_segments_and_the_camera_give_back_the_world(corrie):
    view = ("--eye", "-3,14,9", "--look", "8,1,2", "--size", "200x150")
    camera = corrie.json("render", "basin.toml", "--channel", "depth", "--out", "d.png", *view)
    corrie("render", "basin.toml", "--channel", "segment", "--out", "s.npy", *view)
    assert camera["camera"] == json.loads(Path("d.camera.json").read_text())
    assert pixels("d.png").shape == (150, 200, 3)
    assert not Path("s.png").exists()
    depth, segments = np.load("d.npy"), np.load("s.npy")
    assert (depth.dtype, segments.dtype) == (np.float32, np.int64)
    assert set(np.unique(segments)) == {0, -1, -4096}
    assert (np.isinf(depth) == (segments == 0)).all()

    points = points_seen(np.where(segments == 0, 1, depth), camera["camera"])
    for segment, high in ((-1, [16, 1, 4]), (-4096, [8, 5, 4])):
        outside = np.maximum(points[segments == segment] - high, -points[segments == segment])
        assert np.abs(outside.max(-1)).max() < 0.01


def test_smooth_ground_is_at_its_true_height(corrie):
    above = ("--eye", "25,500,15", "--look", "25,0,15", "--fov", 0.01, "--size", "1x1")
    corrie(
        "render", "pit.asc", "--channel", "depth", "--out", "pit.npy", *above, "--terrain", "smooth"
    )
    corrie("export", "pit.asc", "solid=solid.npy")
    assert 500 - np.load("pit.npy")[0, 0] == pytest.approx(
        np.load("solid.npy")[2, :, 1].sum() / 1e5, abs=1e-3
    )


def test_a_run_becomes_numbered_frames_or_one_film(corrie):
    film = ("render", "basin.toml", "--frames", 3, "--every", 6, *SMALL)
    assert corrie.json(*film, "--out", "f.png")["tick"] == 12
    corrie(*film, "--out", "f.webp", "--fps", 10)
    frames = [pixels(f"f-{number:04}.png") for number in range(3)]
    with Image.open("f.webp") as animation:
        assert animation.n_frames == 3
        for number in range(3):
            animation.seek(number)
            shown = np.asarray(animation.convert("RGB")).astype(int)
            assert np.argmin([np.abs(shown - frame).mean() for frame in frames]) == number
            assert animation.info["duration"] == 100


def test_a_missing_driver_says_what_to_install(corrie):
    nowhere = os.environ | {"VK_DRIVER_FILES": "none.json", "CORRIE_VALIDATE": "0"}
    message = corrie.error("render", "basin.toml", "--out", "a.png", env=nowhere)
    assert "no Vulkan driver" in message
    assert "mesa-vulkan-drivers" in message
    assert not Path("a.png").exists()
    corrie("run", "basin.toml", "--ticks", 1, env=nowhere)
    other = os.environ | {"CORRIE_DEVICE": "abacus"}
    assert 'called "abacus"' in corrie.error("render", "basin.toml", "--out", "a.png", env=other)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--size", "0x10"], "--size must be"),
        (["--size", "640"], "such as 1280x720"),
        (["--eye", "1,2"], "--eye must be X,Y,Z"),
        (["--eye", "1,2,nan"], "--eye must be X,Y,Z"),
        (["--eye", "1,2,3", "--look", "1,2,3"], "must differ"),
        (["--enable", "taa,blom"], 'did you mean "bloom"'),
        (["--channel", "normal"], '"depth" or "segment"'),
        (["--out", "a.npy"], "must end in .png"),
    ],
)
def test_wrong_usage_is_named(corrie, options, words):
    assert words in corrie.error("render", "basin.toml", "--out", "a.png", *options, status=2)


def yard(*commands, **sections):
    """Writes a scene with a dark floor, a metre thick, and returns its name."""
    floor = {"op": "fill", "box": [[0, 0, 0], [16, 1, 16]], "material": "bedrock"}
    scene = {"world": {"size": [16, 16, 16]}, "do": [floor, *commands]} | sections
    Path("yard.json").write_text(json.dumps(scene))
    return "yard.json"


def view(corrie, source, *options, eye="8,4,24", look="8,4,8"):
    plain = ("--disable", "bloom,vignette,msaa,fxaa,ssao,shadows", "--size", "128x128")
    corrie("render", source, "--out", "v.png", "--eye", eye, "--look", look, *plain, *options)
    return pixels("v.png")


def changed(a, b):
    return np.nonzero(np.abs(a - b).max(-1) > 3)


def test_rain_is_drawn_over_the_columns_where_it_falls(corrie):
    scene = yard({"op": "pour", "box": [[0, 5, 6], [4, 9, 10]], "amount": 2000})
    wet, dry = view(corrie, scene), view(corrie, scene, "--disable", "rain")
    assert changed(wet, dry)[1].max() < 64
    streaks = np.abs(np.diff(wet - dry, axis=1)).max(-1) > 4
    assert streaks.sum() > 30


def test_haze_takes_far_land_toward_the_sky_and_leaves_near_land(corrie):
    far = yard(world={"size": [16, 16, 16], "voxel_size": 3000})
    camera = {"eye": "24000,3400,47000", "look": "24000,3000,20000"}
    gain = (view(corrie, far, **camera) - view(corrie, far, "--disable", "haze", **camera))[..., 2]
    assert gain[66].mean() > 20 + gain[127].mean()


def test_under_water_all_is_blue(corrie):
    scene = yard({"op": "pour", "box": [[0, 1, 0], [16, 9, 16]]})
    red, _, blue = view(corrie, scene, eye="8,4,14", look="8,1,4").mean((0, 1))
    assert blue > red + 40


def test_an_emitter_throws_its_colour_upward_and_an_outline_rings_a_named_thing(corrie):
    jet = {"appearance": {}, "emitter": {"velocity": [0, 6, 0], "colour": [255, 0, 0], "rate": 300}}
    spawn = {"op": "spawn", "flavour": "jet", "name": "jet", "position": [8, 4, 8]}
    scene = yard(spawn, flavours={"jet": jet})
    plain, spray = view(corrie, scene), view(corrie, scene, "--enable", "particles")
    assert changed(plain, spray)[0].min() == pytest.approx(64 - 13 * 4.5, abs=12)  # v^2 / 2g
    assert (spray[25:45, 60:68, 0] > spray[25:45, 60:68, 2]).mean() > 0.3
    rows, columns = changed(plain, view(corrie, scene, "--outline", "jet"))
    assert [rows.min(), rows.max(), columns.min(), columns.max()] == pytest.approx(
        [55, 72] * 2, abs=1
    )


def test_a_vehicle_stands_on_its_wheels(corrie):
    wheels = [{"position": [x, 0, z]} for x in (-1, 1) for z in (-1, 1)]
    cart = {"collider": {"size": [3, 0.2, 2]}, "vehicle": {"wheels": wheels, "travel": 0.8}}
    scene = yard(
        {"op": "spawn", "flavour": "cart", "position": [8, 2.2, 8]}, flavours={"cart": cart}
    )
    level = ("--eye", "8,1.001,16", "--look", "8,1.001,8", "--ticks", 60, "--size", "200x200")
    corrie("render", scene, "--channel", "segment", "--out", "s.npy", *level)
    on_the_ground = np.nonzero(np.load("s.npy")[97] > 0)[0]
    assert on_the_ground.min() < 65
    assert on_the_ground.max() > 135
    assert 100 not in on_the_ground


@pytest.mark.parametrize("far", [-1e6, -2e4, 1e6])
def test_lit_things_look_the_same_far_from_the_origin(corrie, far):
    def at(x):
        slab = {"op": "spawn", "flavour": "slab", "position": [x, -2, x]}
        ball = {"op": "spawn", "flavour": "ball", "position": [x, 1, x]}
        flavours = {"slab": {"appearance": {"scale": 4}}, "ball": {"collider": {"shape": "sphere"}}}
        Path("far.json").write_text(json.dumps({"flavours": flavours, "do": [slab, ball]}))
        camera = ("--eye", f"{x + 2},4,{x + 5}", "--look", f"{x},0,{x}")
        corrie("render", "far.json", "--out", "far.png", *camera, *SMALL)
        return pixels("far.png")

    assert np.abs(at(far) - at(0)).mean() < 0.3


def test_a_sheet_of_rain_leaves_the_meadow_green(corrie):
    corrie("render", "demo:meadow", "--ticks", 20, "--out", "m.png", *SMALL)
    _, green, blue = pixels("m.png")[24:40, 36:60].mean((0, 1))
    assert green > blue + 15


def test_a_fog_volume_is_drawn_as_cloud(corrie, data):
    def middle(*options):
        corrie("render", data / "vdb/fog_sphere.vdb", "--out", "f.png", *SMALL, *options)
        return pixels("f.png")[28:36, 44:52, 0].mean()

    assert middle() > middle("--disable", "clouds") + 40


def test_a_useless_picture_comes_with_its_reason(corrie):
    buried = corrie("render", yard(), "--out", "v.png", "--eye", "8,0.5,8", *SMALL)
    assert "inside the ground, whose top there is at y = 1" in buried.stderr
    assert "nothing that can be drawn" in corrie("render", yard(do=[]), "--out", "v.png").stderr
    assert not corrie("render", yard(), "--out", "v.png", *SMALL).stderr


def test_no_shader_gives_smoothstep_falling_edges(root):
    """GLSL leaves that undefined, though lavapipe does what one would hope."""
    text = "".join(file.read_text() for file in (root / "src/draw/shaders").iterdir())
    edges = re.findall(r"smoothstep\((-?[\d.]+), (-?[\d.]+),", text)
    assert edges
    assert [pair for pair in edges if float(pair[0]) >= float(pair[1])] == []
