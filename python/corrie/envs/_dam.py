"""corrie/Dam-v0: shape the ground so that a flood passes a village by."""

from typing import Any

import numpy as np
from gymnasium import spaces

from corrie._world import World
from corrie.envs._base import Step, WorldEnv, check_action
from corrie.envs._views import CameraView, Observation, ViewChoice, VoxelView, chosen

_COLUMNS, _HEIGHT, _ROWS = 28, 12, 20
_BANK, _BED = 5, 3  # the top of each, in voxels of a metre
_VILLAGE = 20  # the first of its five columns
_MOST_EARTH = 4
_TICKS_A_STEP, _FLOOD_TICK, _FLOOD_RATE = 5, 150, 100_000
_WET = 0.02  # metres

_WAIT, _EAST, _SOUTH, _WEST, _NORTH, _DIG, _BUILD = range(7)
_MOVES = {_EAST: (1, 0), _SOUTH: (0, 1), _WEST: (-1, 0), _NORTH: (0, -1)}


class DamEnv(WorldEnv):
    """A builder who moves earth, by a dry river. docs/environments.md has the rules."""

    def __init__(
        self, observation: ViewChoice = "voxels", render_mode: str | None = None, log: bool = False
    ) -> None:
        super().__init__(render_mode)
        self._view = chosen(observation, VoxelView(reach=(4, 2, 4)), CameraView(offset=(0, 9, 6)))
        self._log = log
        body = spaces.Box(-1, 1, (4,), np.float32)
        self.observation_space = spaces.Dict({"body": body, **self._view.spaces()})
        self.action_space = spaces.Discrete(_BUILD + 1)

    def _begin(self, seed: int) -> World:
        rng = np.random.default_rng(seed)
        river = int(rng.integers(7, _ROWS - 7))
        fork = int(rng.integers(7, 13))
        spillway = slice(0, river) if rng.random() < 0.5 else slice(river, _ROWS)
        self._village = [[_VILLAGE, 0, river - 2], [_VILLAGE + 5, _HEIGHT, river + 3]]

        # The river runs east through the village. A spillway leaves it, over a sill.
        ground = np.full((_ROWS, _COLUMNS), float(_BANK))
        ground[spillway, fork : fork + 3] = _BED + 0.5
        ground[river - 1 : river + 2, 1:] = _BED
        ground[river - 3 : river + 4, _VILLAGE - 1 : _VILLAGE + 6] = _BED
        world = World.load(self._scene(river), seed=seed, threads=1, log=self._log)
        world.write("ground", ground)
        for x, z in np.ndindex(2, 2):
            corner = np.array([_VILLAGE + 3 * x, _BED, river - 3 + 5 * z])
            world.do("fill", box=[corner, corner + 2], material="wood")

        self._at = np.array([fork + int(rng.integers(-2, 6)), river + int(rng.integers(-3, 4))])
        self._earth = _MOST_EARTH // 2
        world.do("spawn", flavour="builder", name="builder", position=self._position(world))
        return world

    @staticmethod
    def _scene(river: int) -> dict[str, Any]:
        builder = {"colour": [250, 214, 70], "scale": 0.7}
        floor = [[0, 0, 0], [_COLUMNS, 1, _ROWS]]
        return {
            "world": {"size": [_COLUMNS, _HEIGHT, _ROWS], "edges": "open"},
            "flavours": {"builder": {"appearance": builder}},
            "do": [
                {"op": "fill", "box": floor, "material": "bedrock"},
                {"op": "spring", "tick": _FLOOD_TICK, "at": [1, _BED, river], "rate": _FLOOD_RATE},
            ],
        }

    def _ground(self, world: World) -> float:
        x, z = self._at.tolist()
        return float(world.layer("ground", [[x, 0, z], [x + 1, 1, z + 1]])[0, 0])

    def _position(self, world: World) -> list[float]:
        return [self._at[0] + 0.5, self._ground(world) + 0.35, self._at[1] + 0.5]

    def _observe(self) -> Observation:
        middle = np.mean(self._village, axis=0)[[0, 2]]
        body = [
            *(middle - self._at) / _COLUMNS,
            self._earth / _MOST_EARTH,
            min(self.world.tick / _FLOOD_TICK, 1),
        ]
        seen = self._view(self.world, self._position(self.world))
        return {"body": np.array(body, dtype=np.float32), **seen}

    def step(self, action: Any) -> Step:
        check_action(self.action_space, action)
        world, action = self.world, int(action)
        if action in _MOVES:
            self._at = np.clip(self._at + _MOVES[action], 0, [_COLUMNS - 1, _ROWS - 1])
        elif action != _WAIT:
            self._move_earth(world, 1 if action == _BUILD else -1)
        if action != _WAIT:
            world.do("set", entity="builder", values={"position": self._position(world)})
        world.step(_TICKS_A_STEP, progress=False)
        dry = float(np.mean(world.layer("depth", self._village) < _WET, where=self._lanes()))
        return self._observe(), dry * (world.tick > _FLOOD_TICK), False, False, {"dry": dry}

    def _lanes(self) -> Any:
        """The village's columns that have no house on them."""
        return self.world.layer("ground", self._village) <= _BED

    def _move_earth(self, world: World, metres: int) -> None:
        """The village itself, and the spring, must be left as they are."""
        x, z = self._at.tolist()
        height = self._ground(world) + metres
        allowed = 1 < x < _VILLAGE - 1 and 1 <= height <= _HEIGHT - 2
        if allowed and 0 <= self._earth - metres <= _MOST_EARTH:
            world.write("ground", [[height]], at=[x, 0, z])
            self._earth -= metres

    def _camera(self) -> dict[str, Any]:
        return {"eye": [10, 34, 40], "look": [14, 1, 10], "terrain": "blocks"}
