"""Hunters and grazers, as a PettingZoo parallel environment. It needs the `pettingzoo` extra."""

from collections.abc import Iterable, Mapping
from typing import Any, Unpack

import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray
from pettingzoo import ParallelEnv, register

from corrie._native import Error
from corrie._scenes import whole_number
from corrie._world import World
from corrie.envs._base import WorldEnv, check_action, episode_seed
from corrie.envs._meadows import GO_ON, GRAZER_ACTIONS, HUNTER_ACTIONS, MeadowOptions, Meadows
from corrie.envs._views import Observation, check_render_mode, film_frame

__all__ = ["HuntEnv", "parallel_env"]

Infos = dict[str, dict[str, Any]]


class HuntEnv(ParallelEnv):  # type: ignore[misc]
    """Forage's meadow, with an agent in every creature. It takes Forage's options too."""

    metadata = WorldEnv.metadata | {"name": "corrie_hunt_v0", "is_parallelizable": True}

    def __init__(
        self,
        hunters: int = 2,
        grazers: int = 6,
        max_cycles: int = 500,
        render_mode: str | None = None,
        **options: Unpack[MeadowOptions],
    ) -> None:
        self.render_mode = check_render_mode(render_mode)
        self.max_cycles = whole_number("max_cycles", max_cycles, least=1)
        driven = {
            "hunter": whole_number("hunters", hunters),
            "grazer": whole_number("grazers", grazers),
        }
        if hunters + grazers == 0:
            raise Error("a hunt needs at least one hunter or grazer")
        self._meadows = Meadows(1, driven, {}, options)
        self.possible_agents = [f"{kind}_{n}" for kind in driven for n in range(driven[kind])]
        self.agents: list[str] = []
        self.observation_spaces = {agent: self._meadows.space() for agent in self.possible_agents}
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Discrete(HUNTER_ACTIONS if agent.startswith("hunter") else GRAZER_ACTIONS)
            for agent in self.possible_agents
        }
        self._generator = seeding.np_random()[0]
        self._cycles = 0
        each = spaces.flatten_space(self._meadows.space())
        self.state_space = batch_space(each, len(self.possible_agents))
        self._seen: Observation = {}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def fork_world(self) -> World:
        """A fork of the episode's world, as it is now."""
        return self._meadows.world(0)

    @property
    def entities(self) -> dict[str, int]:
        """The id of each agent's creature in that world."""
        return dict(zip(self.possible_agents, self._meadows.agents(0), strict=True))

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Observation], Infos]:
        if seed is not None:
            self._generator = seeding.np_random(seed)[0]
        self.agents, self._cycles = list(self.possible_agents), 0
        observations, _, _ = self._advance(episode_seed(self._generator), {})
        return observations, self._infos(self.agents)

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """An agent that is given no action rests."""
        for agent, action in actions.items():
            if agent not in self.action_spaces:
                raise Error(f"there is no agent {agent!r}")
            check_action(self.action_spaces[agent], action)
        observations, rewards, dead = self._advance(GO_ON, actions)
        self._cycles += 1
        truncated = dict.fromkeys(dead, self._cycles >= self.max_cycles)
        self.agents = [agent for agent in dead if not dead[agent] and not truncated[agent]]
        return observations, rewards, dead, truncated, self._infos(dead)

    def _advance(
        self, seed: int, actions: Mapping[str, Any]
    ) -> tuple[dict[str, Observation], dict[str, float], dict[str, bool]]:
        orders = np.array([int(actions.get(agent, 0)) for agent in self.possible_agents])
        seen, rewards, dead = self._meadows.step(np.array([seed]), orders)
        self._seen = seen
        live = {agent: n for n, agent in enumerate(self.possible_agents) if agent in self.agents}
        return (
            {agent: {key: array[0, n] for key, array in seen.items()} for agent, n in live.items()},
            {agent: float(rewards[0, n]) for agent, n in live.items()},
            {agent: bool(dead[0, n]) for agent, n in live.items()},
        )

    def state(self) -> NDArray[Any]:
        """A row for each possible agent: its observation laid flat, or zeros if it has died."""
        if not self._seen:
            raise Error("the environment has not begun; call reset() first")
        parts = [
            self._seen[key].reshape(len(self.possible_agents), -1) for key in sorted(self._seen)
        ]
        return np.concatenate(parts, axis=1, dtype=self.state_space.dtype)

    def _infos(self, agents: Iterable[str]) -> Infos:
        return {agent: {"level": int(self._meadows.levels[0])} for agent in agents}

    def render(self) -> NDArray[np.uint8] | None:
        return film_frame(self.fork_world()) if self.render_mode else None


parallel_env = HuntEnv
register("parallel", "corrie/Hunt-v0", HuntEnv)
