"""`corrie render`, with NumPy and Pillow as independent readers."""

import json
import os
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
    corrie("render", "pit.asc", "--channel", "depth", "--out", "pit.npy", *above)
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
