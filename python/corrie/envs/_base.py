"""What the environments that step one World from Python have in common."""

import abc
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from corrie._native import Error
from corrie._scenes import whole_number
from corrie._world import World
from corrie.envs._views import Observation, check_render_mode, film_frame

Step = tuple[Observation, float, bool, bool, dict[str, Any]]


def episode_seed(generator: np.random.Generator) -> int:
    return int(generator.integers(2**63))


def level_numbers(first_level: int, levels: int) -> range:
    first = whole_number("first_level", first_level, most=2**62)
    return range(first, first + whole_number("levels", levels, least=1, most=2**20))


def check_action(space: spaces.Space[Any], action: Any) -> None:
    if not space.contains(action):
        raise Error(f"the action must be in {space}, not {action!r}")


class WorldEnv(gymnasium.Env[Observation, Any], abc.ABC):
    metadata = {"render_modes": ["rgb_array"], "render_fps": 10}  # noqa: RUF012
    observation_space: spaces.Space[Any]

    def __init__(self, render_mode: str | None) -> None:
        self.render_mode = check_render_mode(render_mode)
        self._world: World | None = None

    @property
    def world(self) -> World:
        """That of the episode under way."""
        if self._world is None:
            raise Error("the environment has not begun; call reset() first")
        return self._world

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._world = self._begin(episode_seed(self.np_random))
        return self._observe(), self._info()

    def render(self) -> NDArray[np.uint8] | None:
        return film_frame(self.world, **self._camera()) if self.render_mode else None

    @abc.abstractmethod
    def _begin(self, seed: int) -> World: ...

    @abc.abstractmethod
    def _observe(self) -> Observation: ...

    def _info(self) -> dict[str, Any]:
        return {}

    def _camera(self) -> dict[str, Any]:
        return {}
