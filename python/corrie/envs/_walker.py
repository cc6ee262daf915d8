"""corrie/Walker-v0: walk a quadruped east over rough ground."""

import functools
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from corrie._native import Error
from corrie._world import World
from corrie.envs._base import Step, WorldEnv, level_numbers
from corrie.envs._views import CameraView, Observation, ViewChoice, VoxelView, chosen

_ROBOT = Path(__file__).with_name("walker.urdf")
_JOINTS = [
    f"{end}_{side}_{joint}"
    for end in ("front", "back")
    for side in ("left", "right")
    for joint in ("hip", "knee")
]
_VOXEL, _COLUMNS, _ROWS = 0.25, 192, 48
_START, _STANDING = (2.0, 6.0), 0.38  # metres
_TORQUE = 8  # newton metres
_FASTEST = 100
_UPRIGHT = 0.3  # the least cosine of its tilt
_LOWEST = 0.2  # metres from the level of the start to the middle of its body
_REWARD_FOR_STANDING, _COST_OF_EFFORT = 0.1, 0.05


@functools.lru_cache(maxsize=128)
def _level(number: int, roughness: float, log: bool) -> World:
    """The ground is level at the start, and reaches its full roughness two metres away."""
    z, x = (np.indices((_ROWS, _COLUMNS)) + 0.5) * _VOXEL
    away = np.clip(np.sqrt((x - _START[0]) ** 2 + (z - _START[1]) ** 2) - 1, 0, 1)
    heights = np.random.default_rng(number).random(x.shape) * roughness * away
    overrides = {"climate": None, "constants.gravity": 9.81}
    return World.from_heights(heights, _VOXEL, overrides=overrides, threads=1, log=log)


def _turning(rotation: list[float]) -> NDArray[np.float64]:
    """The matrix of a quaternion, whose columns are the body's axes."""
    x, y, z, w = rotation
    return np.array(
        [
            [1 - 2 * (y * y + z * z), 2 * (x * y - z * w), 2 * (x * z + y * w)],
            [2 * (x * y + z * w), 1 - 2 * (x * x + z * z), 2 * (y * z - x * w)],
            [2 * (x * z - y * w), 2 * (y * z + x * w), 1 - 2 * (x * x + y * y)],
        ]
    )


class WalkerEnv(WorldEnv):
    """A robot of eight joints, driven by torques. docs/environments.md has the rules."""

    metadata = WorldEnv.metadata | {"render_fps": 20}

    def __init__(
        self,
        observation: ViewChoice = "voxels",
        roughness: float = 0.06,
        levels: int = 64,
        first_level: int = 0,
        render_mode: str | None = None,
        log: bool = False,
    ) -> None:
        super().__init__(render_mode)
        if not 0 <= roughness <= 1:
            raise Error(f"roughness must be from 0 to 1 metre, not {roughness}")
        voxels = VoxelView(layers=("solid",), reach=(3, 2, 3))
        self._view = chosen(observation, voxels, CameraView(offset=(-1.2, 0.9, 0)))
        self._roughness, self._log = roughness, log
        self._levels = level_numbers(first_level, levels)
        body = spaces.Box(-_FASTEST, _FASTEST, (12 + 2 * len(_JOINTS),), np.float32)
        self.observation_space = spaces.Dict({"body": body, **self._view.spaces()})
        self.action_space = spaces.Box(-1, 1, (len(_JOINTS),), np.float32)

    def _begin(self, seed: int) -> World:
        rng = np.random.default_rng(seed)
        self._level = self._levels[seed % len(self._levels)]
        world = _level(self._level, self._roughness, self._log).fork()
        pose = {name: {"position": rng.uniform(-0.1, 0.1)} for name in _JOINTS}
        start = [_START[0], _STANDING - world.datum, _START[1]]
        world.do("spawn", urdf=_ROBOT, name="walker", position=start, values={"joints": pose})
        self._read(world)
        return world

    def _read(self, world: World) -> None:
        parts = ("position", "rotation", "velocity", "angular_velocity", "joints")
        self._row = world.entity("walker", *parts)

    def _observe(self) -> Observation:
        row = self._row
        axes = _turning(row["rotation"])
        joints = [row["joints"][name][key] for key in ("position", "velocity") for name in _JOINTS]
        body = np.concatenate(
            [axes[:, 0], axes[:, 1], row["velocity"], row["angular_velocity"], joints]
        )
        seen = self._view(self.world, row["position"])
        return {"body": body.clip(-_FASTEST, _FASTEST).astype(np.float32), **seen}

    def step(self, action: Any) -> Step:
        effort = np.clip(np.asarray(action, dtype=np.float64), -1, 1)
        if effort.shape != (len(_JOINTS),) or np.isnan(effort).any():
            raise Error(f"the action must be {len(_JOINTS)} numbers from -1 to 1, not {action!r}")
        world, before = self.world, self._row["position"][0]
        torques = {
            name: {"torque": _TORQUE * part} for name, part in zip(_JOINTS, effort, strict=True)
        }
        world.do("set", entity="walker", values={"joints": torques})
        world.step()
        self._read(world)

        x, y, z = self._row["position"]
        on_course = 0.5 < x < _COLUMNS * _VOXEL - 0.5 and 0.5 < z < _ROWS * _VOXEL - 0.5
        upright = _turning(self._row["rotation"])[1, 1] > _UPRIGHT
        upright = upright and y + world.datum > _LOWEST
        speed = (x - before) * world.tick_rate
        reward = speed + _REWARD_FOR_STANDING * upright - _COST_OF_EFFORT * np.mean(effort**2)
        return self._observe(), float(reward), not (on_course and upright), False, self._info()

    def _info(self) -> dict[str, Any]:
        return {"level": self._level, "distance": self._row["position"][0] - _START[0]}

    def _camera(self) -> dict[str, Any]:
        at = np.array(self._row["position"])
        return {"eye": at + np.array([0.9, 0.7, 2]), "look": at, "terrain": "blocks"}
