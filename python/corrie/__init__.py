"""Living, destructible voxel worlds: exact, deterministic and fast.

world = corrie.World.load("valley.tif", seed=1)
world.do("pour", depth=0.5)
world.step(100)
world.layer("depth")
"""

from corrie import envs
from corrie._native import Error
from corrie._native import version as __version__
from corrie._pictures import Capture, Picture
from corrie._reading import Hit
from corrie._sweep import sweep
from corrie._systems import Tick
from corrie._tables import Table
from corrie._world import World
from corrie._writing import FULL_VOXEL

__all__ = [
    "FULL_VOXEL",
    "Capture",
    "Error",
    "Hit",
    "Picture",
    "Table",
    "Tick",
    "World",
    "__version__",
    "envs",
    "sweep",
]

# Pickles then hold these names, and not those of the modules behind them.
for _public in (Capture, Hit, Picture, Table, Tick, World):
    _public.__module__ = __name__
