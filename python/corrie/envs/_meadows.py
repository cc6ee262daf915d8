"""The native vector environment, in the terms that Forage and Hunt share."""

import functools
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypedDict

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from corrie import _native
from corrie._native import Error
from corrie._scenes import Keys, overlays_of, plain
from corrie._world import World
from corrie.envs._base import level_numbers
from corrie.envs._views import CameraView, Observation, Spaces, ViewChoice, VoxelView, chosen

GO_ON, HOLD = _native.Pastures.GO_ON, _native.Pastures.HOLD
GRAZER_ACTIONS, HUNTER_ACTIONS = 7, 8

_SCENE = Path(__file__).with_name("meadow.toml")
_PLANES = 6
_ALIVE, _HEALTH, _ENERGY, _STOMACH, _WATER, _LIGHT = range(6)
_REWARD_FOR_LIVING, _REWARD_FOR_DYING = 0.01, -1.0


class MeadowOptions(TypedDict, total=False):
    """The keywords that Forage and Hunt share. docs/environments.md has their defaults."""

    observation: ViewChoice
    reach: tuple[int, int, int]
    levels: int
    first_level: int
    overrides: Keys | None
    threads: int
    log: bool


@functools.lru_cache(maxsize=8)
def _levels(numbers: range, overrides: str, wild: str, log: bool) -> list[World]:
    keys = json.loads(overrides)
    if any("seed" in layer.get("world", {}) for layer in overlays_of(keys)):
        raise Error("a level's seed is its number; choose them with first_level and levels")
    scene, _ = _native.read_source(_SCENE)
    last = scene["do"][-1]
    scene["do"] += [last | {"flavour": name, "count": n} for name, n in json.loads(wild).items()]
    levels = [World.load(scene, seed=n, overrides=keys, threads=1, log=log) for n in numbers]
    for level in levels:
        level.step(max(level._scene_ticks or 0, 1), progress=False)
    return levels


class Meadows:
    """Arrays are indexed [meadow, agent]. A copy or a pickle carries on the same episodes."""

    def __init__(
        self, count: int, driven: Mapping[str, int], wild: Mapping[str, int], options: MeadowOptions
    ) -> None:
        known = list(MeadowOptions.__annotations__)
        if unknown := [key for key in options if key not in known]:
            advice = _native.suggestion(unknown[0], [*known, "rabbits", "foxes"])
            raise TypeError(f'unknown option "{unknown[0]}"{advice}')
        self._recipe = count, driven, wild, options
        observation, reach = options.get("observation", "voxels"), options.get("reach", (3, 1, 3))
        if isinstance(observation, VoxelView):
            raise Error('a meadow has planes of its own; give observation="voxels" and a reach')
        view = chosen(observation, VoxelView(), CameraView())
        self._camera = view if isinstance(view, CameraView) else None
        self._log = options.get("log", False)
        self._numbers = level_numbers(options.get("first_level", 0), options.get("levels", 64))
        starts = _levels(
            self._numbers,
            json.dumps(plain(dict(options.get("overrides") or {}))),
            json.dumps(plain({name: n for name, n in wild.items() if n})),
            self._log,
        )
        arrivals = [
            {"op": "scatter", "flavour": name, "count": n} for name, n in driven.items() if n
        ]
        threads = options.get("threads", 1 if count == 1 else 0)
        self._native = _native.Pastures(
            [start._native for start in starts],
            {"num_envs": count, "arrivals": arrivals, "reach": reach, "threads": threads},
        )
        self._shape = (_PLANES, *(2 * side + 1 for side in reach))
        self._gauges = np.zeros((count, sum(driven.values()), _LIGHT + 1), dtype=np.float32)
        self.levels = np.full(count, -1)
        """The number of each meadow's, or -1 until it has begun."""

    def __getstate__(self) -> tuple[Any, ...]:
        begun = np.flatnonzero(self.levels >= 0).tolist()
        episodes = {meadow: (self.world(meadow), self.agents(meadow)) for meadow in begun}
        return self._recipe, self._gauges, self.levels, episodes

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        recipe, gauges, levels, episodes = state
        Meadows.__init__(self, *recipe)
        self._gauges, self.levels = gauges, levels
        for meadow, (world, agents) in episodes.items():
            self._native.resume(meadow, world._native, agents)

    def space(self) -> spaces.Dict:
        seen: Spaces = {"view": spaces.Box(0, 1, self._shape, np.uint8)}
        body = spaces.Box(0, 1, (_LIGHT,), np.float32)
        return spaces.Dict({"body": body, **(self._camera.spaces() if self._camera else seen)})

    def step(
        self, seeds: NDArray[np.int64], actions: NDArray[np.int64]
    ) -> tuple[Observation, NDArray[np.float64], NDArray[np.bool_]]:
        """Each meadow begins anew from its seed, or else will GO_ON or HOLD.

        Returns the observations, the rewards, and who is dead.
        """
        views, gauges = self._native.step(seeds, actions)
        drawn = self._numbers.start + seeds % len(self._numbers)
        self.levels = np.where(seeds >= 0, drawn, self.levels)
        before, self._gauges = self._gauges, gauges
        gain = np.maximum(gauges - before, 0).astype(np.float64)
        dead = gauges[..., _ALIVE] == 0
        living = _REWARD_FOR_LIVING + gain[..., _STOMACH] + gain[..., _WATER]
        rewards = np.where(dead, _REWARD_FOR_DYING, living)
        rewards[(seeds != GO_ON)[:, None] | (before[..., _ALIVE] == 0)] = 0
        seen = self._film(self._camera, dead) if self._camera else {"view": views}
        return {"body": gauges[..., _HEALTH:].copy(), **seen}, rewards, dead

    def _film(self, camera: CameraView, dead: NDArray[np.bool_]) -> Observation:
        frames: dict[str, NDArray[Any]] = {
            key: np.zeros((*dead.shape, *(space.shape or ())), dtype=space.dtype)
            for key, space in camera.spaces().items()
        }
        for meadow, agent in np.argwhere(~dead).tolist():
            world = self.world(meadow)
            position = world.entity(self.agents(meadow)[agent], "position")["position"]
            for key, frame in camera(world, position).items():
                frames[key][meadow, agent] = frame
        return frames

    def world(self, meadow: int) -> World:
        return World._around(self._native.world(self._index(meadow)), 1, self._log)

    def agents(self, meadow: int) -> list[int]:
        return [int(entity) for entity in self._native.agents(self._index(meadow))]

    def _index(self, meadow: int) -> int:
        return range(len(self._gauges))[meadow]
