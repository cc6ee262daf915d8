"""What the renderer gives back."""

import functools
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Literal, NamedTuple, TypedDict

import numpy as np
from numpy.typing import ArrayLike, NDArray

from corrie import _native
from corrie._scenes import FilePath, Realm


class Shot(TypedDict, total=False):
    """The keywords of a picture, which are the options of `corrie render`."""

    size: tuple[int, int]
    realm: Realm
    eye: ArrayLike
    look: ArrayLike
    fov: float
    hour: float
    exposure: float
    aperture: float
    terrain: Literal["blocks", "smooth"]
    enable: Sequence[str]
    disable: Sequence[str]
    outline: Sequence[int | str]


class Picture(np.ndarray[Any, np.dtype[np.uint8]]):
    """An array of sRGB bytes, indexed [row, column, channel], that a notebook shows inline."""

    def save(self, file: FilePath) -> None:
        """Writes a .png or a .jpg."""
        if not self._is_whole():
            raise _native.Error(f"{file}: this array is no longer a picture of three bytes a pixel")
        _native.write_image(file, np.ascontiguousarray(self))

    def _is_whole(self) -> bool:
        return self.dtype == np.uint8 and self.shape[2:] == (3,) and self.size > 0

    def _repr_png_(self) -> bytes | None:
        if not self._is_whole():
            return None
        with tempfile.TemporaryDirectory() as folder:
            file = Path(folder) / "picture.png"
            self.save(file)
            return file.read_bytes()

    def __repr__(self) -> str:
        if not self._is_whole():
            return repr(np.asarray(self))
        return f"<corrie.Picture of {self.shape[1]}x{self.shape[0]} pixels>"

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        """What is worked out from a picture is a plain array, or a plain number."""
        return array[()] if return_scalar else array


class Capture(NamedTuple):
    """What the middle of each pixel sees, indexed [row, column]."""

    colour: Picture
    """Flat-shaded."""
    depth: NDArray[np.float32]
    """Metres along the view axis; infinite for the sky."""
    segment: NDArray[np.int64]
    """An entity's id, minus a material's, 0 for sky, -4096 for water or -4097 for ice."""
    camera: dict[str, Any]
    """Its eye, look, world_to_camera and intrinsics."""


@functools.cache
def renderer() -> _native.Renderer:
    return _native.Renderer()
