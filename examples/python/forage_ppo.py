"""Trains Stable-Baselines3's PPO on Forage, and compares it with a random policy.

pip install stable-baselines3
python forage_ppo.py [STEPS]
"""

import sys
import time
from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env

import corrie  # noqa: F401 (importing it registers the environments)

FORAGE = "corrie/Forage-v0"
EPISODES = 200


def evaluate(name: str, policy: Callable[[Any], Any]) -> None:
    """One episode for each member of a native vector, on levels that training never sees."""
    envs = gymnasium.make_vec(FORAGE, EPISODES, first_level=1000)
    seen, _ = envs.reset(seed=1_000_000)
    running = np.ones(EPISODES, dtype=bool)
    returns, lengths = np.zeros((2, EPISODES))
    while running.any():
        seen, rewards, died, timed_out, _ = envs.step(policy(seen))
        returns += rewards * running
        lengths += running
        running &= ~(died | timed_out)
    error = returns.std() / np.sqrt(EPISODES)
    print(f"{name}: return {returns.mean():.2f} ± {error:.2f}, lives {lengths.mean():.0f} steps")


def main() -> None:
    steps = int(sys.argv[1]) if len(sys.argv) > 1 else 200_000
    rng = np.random.default_rng(0)
    evaluate("random", lambda _: rng.integers(7, size=EPISODES))

    torch.set_num_threads(1)  # the network is too small to gain from more
    envs = make_vec_env(lambda: gymnasium.make(FORAGE), n_envs=32, seed=0)
    settings: dict[str, Any] = {"n_steps": 64, "batch_size": 256, "n_epochs": 4, "gamma": 0.95}
    model = PPO("MultiInputPolicy", envs, learning_rate=1e-3, seed=0, device="cpu", **settings)
    start = time.perf_counter()
    model.learn(steps)
    print(f"trained for {steps:,} steps, in {time.perf_counter() - start:.0f} s")
    evaluate("PPO", lambda seen: model.predict(seen)[0])


if __name__ == "__main__":
    main()
