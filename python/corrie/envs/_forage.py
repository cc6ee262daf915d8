"""corrie/Forage-v0: survive in the meadow, alone or as thousands at once."""

from collections.abc import Sequence
from typing import Any, Unpack

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from corrie._native import Error
from corrie._scenes import whole_number
from corrie._world import World
from corrie.envs._base import Step, WorldEnv, check_action, episode_seed
from corrie.envs._meadows import GO_ON, GRAZER_ACTIONS, HOLD, MeadowOptions, Meadows
from corrie.envs._views import Observation, check_render_mode, film_frame

Array = NDArray[Any]


def _meadows(count: int, rabbits: int, foxes: int, options: MeadowOptions) -> Meadows:
    return Meadows(count, {"grazer": 1}, {"rabbit": rabbits, "fox": foxes}, options)


class ForageEnv(gymnasium.Env[Observation, Any]):
    """A grazer that must eat, drink and keep clear of a fox. docs/environments.md has the rules."""

    metadata = WorldEnv.metadata
    observation_space: spaces.Space[Any]

    def __init__(
        self,
        render_mode: str | None = None,
        rabbits: int = 2,
        foxes: int = 1,
        **options: Unpack[MeadowOptions],
    ) -> None:
        self.render_mode = check_render_mode(render_mode)
        self._meadows = _meadows(1, rabbits, foxes, options)
        self.observation_space = self._meadows.space()
        self.action_space = spaces.Discrete(GRAZER_ACTIONS)

    def fork_world(self) -> World:
        """A fork of the episode's world, as it is now."""
        return self._meadows.world(0)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        observation, *_, info = self._advance(episode_seed(self.np_random), 0)
        return observation, info

    def step(self, action: Any) -> Step:
        check_action(self.action_space, action)
        return self._advance(GO_ON, int(action))

    def _advance(self, seed: int, action: int) -> Step:
        seen, rewards, dead = self._meadows.step(np.array([seed]), np.array([action]))
        observation = {key: array[0, 0] for key, array in seen.items()}
        info = {"level": int(self._meadows.levels[0])}
        return observation, float(rewards[0, 0]), bool(dead[0, 0]), False, info

    def render(self) -> NDArray[np.uint8] | None:
        return film_frame(self.fork_world()) if self.render_mode else None


class ForageVectorEnv(VectorEnv[Observation, Array, Array]):
    """Steps all its meadows in one native call. Each behaves as ForageEnv would with its seed.

    One that has ended begins anew in the next step, which ignores its action.
    """

    metadata = WorldEnv.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        max_episode_steps: int | None = 500,
        render_mode: str | None = None,
        rabbits: int = 2,
        foxes: int = 1,
        **options: Unpack[MeadowOptions],
    ) -> None:
        self.render_mode = check_render_mode(render_mode)
        self._meadows = _meadows(num_envs, rabbits, foxes, options)
        self.num_envs = num_envs
        self._limit = np.inf
        if max_episode_steps is not None and max_episode_steps != -1:
            self._limit = whole_number("max_episode_steps", max_episode_steps, least=1)
        self.single_observation_space = self._meadows.space()
        self.single_action_space = spaces.Discrete(GRAZER_ACTIONS)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)
        self._generators: dict[int, np.random.Generator] = {}
        self._steps = np.zeros(num_envs, dtype=np.int64)
        self._ended = np.zeros(num_envs, dtype=bool)

    def fork_world(self, index: int) -> World:
        """A fork of one member's world, as it is now."""
        return self._meadows.world(index)

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Observation, dict[str, Any]]:
        """Member i gets `seed + i`, or `seed[i]`. The option "reset_mask" picks some members."""
        if seed is None:
            seeds: Sequence[int | None] = [None] * self.num_envs
        elif isinstance(seed, int | np.integer):
            super().reset(seed=int(seed))
            seeds = range(int(seed), int(seed) + self.num_envs)
        else:
            seeds = seed
        mask = np.asarray((options or {}).get("reset_mask", [True] * self.num_envs), dtype=bool)
        if len(seeds) != self.num_envs or mask.shape != (self.num_envs,):
            raise Error(f"a list of seeds, or a reset_mask, must have {self.num_envs} items")
        for index in np.flatnonzero(mask).tolist():
            own = seeds[index]
            if own is not None or index not in self._generators:
                self._generators[index] = seeding.np_random(None if own is None else int(own))[0]
        observation, _, _ = self._advance(mask, HOLD, np.zeros(self.num_envs, dtype=np.int64))
        self._steps[mask], self._ended[mask] = 0, False
        return observation, self._infos(mask)

    def step(self, actions: Array) -> tuple[Observation, Array, Array, Array, dict[str, Any]]:
        actions = np.asarray(actions)
        fits = actions.shape == (self.num_envs,) and actions.dtype.kind in "iu"
        if not fits or actions.min() < 0 or actions.max() >= GRAZER_ACTIONS:
            raise Error(
                f"a step takes {self.num_envs} whole numbers from 0 to {GRAZER_ACTIONS - 1}"
            )
        observation, rewards, dead = self._advance(self._ended, GO_ON, actions.astype(np.int64))
        self._steps = np.where(self._ended, 0, self._steps + 1)
        truncated = self._steps >= self._limit
        self._ended = dead | truncated
        return observation, rewards, dead, truncated, self._infos(np.ones_like(dead))

    def _infos(self, mask: Array) -> dict[str, Any]:
        return {"level": self._meadows.levels * mask, "_level": mask.copy()}

    def _advance(
        self, anew: Array, otherwise: int, actions: Array
    ) -> tuple[Observation, Array, Array]:
        seeds = np.full(self.num_envs, otherwise, dtype=np.int64)
        seeds[anew] = [episode_seed(self._generators[n]) for n in np.flatnonzero(anew).tolist()]
        seen, rewards, dead = self._meadows.step(seeds, actions)
        return {key: array[:, 0] for key, array in seen.items()}, rewards[:, 0], dead[:, 0]

    def render(self) -> tuple[Any, ...] | None:
        frames = (film_frame(self.fork_world(index)) for index in range(self.num_envs))
        return tuple(frames) if self.render_mode else None
