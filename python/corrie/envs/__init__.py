"""Environments for reinforcement learning. Importing corrie registers them with Gymnasium.

The PettingZoo environment is in `corrie.envs.hunt`, which needs the `pettingzoo` extra.
"""

import gymnasium

from corrie.envs._dam import DamEnv
from corrie.envs._forage import ForageEnv, ForageVectorEnv
from corrie.envs._scene import SceneEnv
from corrie.envs._views import CameraView, VoxelView
from corrie.envs._walker import WalkerEnv

__all__ = [
    "CameraView",
    "DamEnv",
    "ForageEnv",
    "ForageVectorEnv",
    "SceneEnv",
    "VoxelView",
    "WalkerEnv",
]

gymnasium.register(
    "corrie/Forage-v0",
    "corrie.envs:ForageEnv",
    vector_entry_point="corrie.envs:ForageVectorEnv",
    max_episode_steps=500,
)
gymnasium.register("corrie/Dam-v0", "corrie.envs:DamEnv", max_episode_steps=120)
gymnasium.register("corrie/Walker-v0", "corrie.envs:WalkerEnv", max_episode_steps=400)
