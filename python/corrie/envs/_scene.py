"""An environment of the user's own."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike

from corrie._native import Error
from corrie._scenes import FilePath, Keys, whole_number
from corrie._world import World
from corrie.envs._base import Step, WorldEnv, check_action
from corrie.envs._views import CameraView, Observation, ViewChoice, VoxelView, chosen


class SceneEnv(WorldEnv):
    """Any scene as an environment. Each episode is a fork of it, with a seed of its own.

    Args:
        source: as in `World.load`, or a World, which may have systems.
        reward: is given the world after each step.
        actions: one command, list of commands or None for each discrete action; or a function
            of the world and an action from `action_space`.
        agent: the name of the entity that is observed from, and whose end is the episode's; or a
            position in metres. By default, the middle of the world.
        observation: "voxels", "camera", a VoxelView or a CameraView.
        done: whether the world has reached an end.
        begin: is given each new world and a random generator, to vary how episodes start.
        final_reward: stands in for `reward` in the step in which the agent ends.
        ticks: in a step.
    """

    def __init__(
        self,
        source: FilePath | Keys | World,
        reward: Callable[[World], float],
        actions: Sequence[Keys | Sequence[Keys] | None] | Callable[[World, Any], object],
        *,
        action_space: spaces.Space[Any] | None = None,
        agent: str | ArrayLike | None = None,
        observation: ViewChoice = "voxels",
        done: Callable[[World], bool] | None = None,
        begin: Callable[[World, np.random.Generator], object] | None = None,
        final_reward: float = 0,
        ticks: int = 1,
        render_mode: str | None = None,
    ) -> None:
        super().__init__(render_mode)
        if callable(actions) != (action_space is not None):
            raise Error("actions must be a list of commands, or a function with an action_space")
        if isinstance(source, World):
            self._start = source.fork()
        else:
            self._start = World.load(source, threads=1, log=False)
        self._reward, self._actions, self._done, self._prepare = reward, actions, done, begin
        self._final_reward = float(final_reward)
        self._ticks = whole_number("ticks", ticks, least=1)
        self._view = chosen(observation, VoxelView(), CameraView())
        self._agent, self._agent_id = agent, 0
        self._place: ArrayLike = np.multiply(self._start.size, self._start.voxel_size / 2)
        self.observation_space = spaces.Dict(self._view.spaces())
        if action_space is not None:
            self.action_space = action_space
        elif not callable(actions):
            self.action_space = spaces.Discrete(len(actions))

    def _begin(self, seed: int) -> World:
        world = self._start.fork()
        world.do("reseed", seed=seed, all=True)
        if self._prepare:
            self._prepare(world, np.random.default_rng(seed))
        if isinstance(self._agent, str):
            row = world.entity(self._agent, "position")
            self._agent_id, self._place = row["id"], row["position"]
        elif self._agent is not None:
            self._place = self._agent
        return world

    def _observe(self) -> Observation:
        return self._view(self.world, self._place)

    def step(self, action: Any) -> Step:
        world = self.world
        if callable(self._actions):
            self._actions(world, action)
        else:
            check_action(self.action_space, action)
            given = self._actions[int(action)] or []
            for command in [given] if isinstance(given, Mapping) else given:
                world.do(command["op"], **command)
        world.step(self._ticks, progress=False)
        if not self._follow_agent():
            return self._observe(), self._final_reward, True, False, {}
        ended = bool(self._done and self._done(world))
        return self._observe(), float(self._reward(world)), ended, False, {}

    def _follow_agent(self) -> bool:
        """Returns False if it has gone."""
        try:
            if self._agent_id:
                self._place = self.world.entity(self._agent_id, "position")["position"]
        except Error:
            return False
        return True
