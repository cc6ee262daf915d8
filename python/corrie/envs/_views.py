"""What an agent sees of the place where it is."""

import dataclasses
from collections.abc import Sequence
from typing import Any, Literal

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from corrie._native import Error
from corrie._world import World
from corrie._writing import FULL_VOXEL

Observation = dict[str, NDArray[Any]]
Spaces = dict[str, spaces.Space[Any]]

_SHARES = ("solid", "water", "ice", "soaked", "vapour", "cloud", "biomass")


@dataclasses.dataclass(frozen=True)
class VoxelView:
    """A "view" of the voxels within `reach`, as shares of a full one, indexed [layer, x, y, z].

    Beyond the realm all is solid.
    """

    layers: Sequence[str] = ("solid", "water")
    reach: tuple[int, int, int] = (3, 1, 3)

    def __post_init__(self) -> None:
        if not self.layers or not set(self.layers) <= {*_SHARES, "light"}:
            raise Error(f"a view's layers are among {', '.join(_SHARES)} and light: {self.layers}")

    def spaces(self) -> Spaces:
        shape = (len(self.layers), *(2 * side + 1 for side in self.reach))
        return {"view": spaces.Box(0, 1, shape, np.float32)}

    def __call__(self, world: World, position: ArrayLike) -> Observation:
        facts = world._native.facts("main")
        middle = np.floor(np.asarray(position) / facts["voxel_size"]).astype(int)
        low, high = middle - self.reach, middle + self.reach + 1
        inside = np.clip([low, high], 0, facts["size"])
        part = tuple(slice(*ends) for ends in (inside - low).T)
        view = np.zeros((len(self.layers), *(high - low)), dtype=np.float32)
        for plane, name in zip(view, self.layers, strict=True):
            plane[...] = name == "solid"
            if (inside[0] < inside[1]).all():
                plane[part] = world.layer(name, inside) / (FULL_VOXEL if name in _SHARES else 1)
        return {"view": view.clip(0, 1)}


@dataclasses.dataclass(frozen=True)
class CameraView:
    """ "colour", "depth" and "segment", from a camera that keeps at `offset` metres from the agent.

    They are as in `World.capture`, except that no depth is more than `far`.
    """

    size: tuple[int, int] = (64, 64)
    offset: tuple[float, float, float] = (0, 5, 4)
    fov: float = 1.1
    far: float = 100

    def spaces(self) -> Spaces:
        shape = self.size[::-1]
        return {
            "colour": spaces.Box(0, 255, (*shape, 3), np.uint8),
            "depth": spaces.Box(0, self.far, shape, np.float32),
            "segment": spaces.Box(-4097, 2**53, shape, np.int64),
        }

    def __call__(self, world: World, position: ArrayLike) -> Observation:
        eye = np.add(position, self.offset)
        seen = world.capture(size=self.size, eye=eye, look=position, fov=self.fov)
        return {
            "colour": np.asarray(seen.colour),
            "depth": np.minimum(seen.depth, np.float32(self.far)),
            "segment": seen.segment,
        }


View = VoxelView | CameraView
ViewChoice = Literal["voxels", "camera"] | View


def chosen(observation: ViewChoice, voxels: VoxelView, camera: CameraView) -> View:
    if isinstance(observation, View):
        return observation
    if observation not in ("voxels", "camera"):
        raise Error(f'observation must be "voxels", "camera" or a view, not {observation!r}')
    return voxels if observation == "voxels" else camera


def check_render_mode(mode: str | None) -> str | None:
    if mode not in (None, "rgb_array"):
        raise Error(f'render_mode must be "rgb_array" or None, not {mode!r}')
    return mode


def film_frame(world: World, **camera: Any) -> NDArray[np.uint8]:
    return np.asarray(world.render(size=(480, 360), hour=10, disable=["clouds", "rain"], **camera))
