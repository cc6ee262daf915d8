"""An array as a command. Only the voxels that differ are sent, as the runs of a model to place."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from corrie import _native
from corrie._native import Error

FULL_VOXEL = 1_000_000
"""The units of solid or of water in a full voxel."""

_GREATEST = {"solid": FULL_VOXEL, "water": FULL_VOXEL, "vapour": FULL_VOXEL, "biomass": FULL_VOXEL}
_VOLUMES = ["material", *_GREATEST, "heat"]
_MAPS = ["ground", "depth"]

Array = NDArray[Any]


def write(
    world: _native.World, realm: str, name: str, values: ArrayLike, at: ArrayLike | None, fill: str
) -> None:
    if name not in _VOLUMES + _MAPS:
        raise Error(f'cannot write the layer "{name}"{_native.suggestion(name, _VOLUMES + _MAPS)}')
    array = np.asarray(values)
    axes = 2 if name in _MAPS else 3
    if array.ndim != axes or array.dtype.kind not in "biuf":
        raise Error(f"{name} takes a {axes}D array of numbers, not {array.ndim}D of {array.dtype}")
    corner = np.zeros(3, dtype=int) if at is None else np.asarray(at)
    if corner.shape != (3,) or corner.dtype.kind not in "iu":
        raise Error(f'"at" must be a voxel, [x, y, z], not {at!r}')
    if name in _MAPS:
        _write_map(world, realm, name, array, corner, fill)
    else:
        _Box(world, realm, corner, array.shape).write(name, array, fill)


class _Box:
    def __init__(self, world: _native.World, realm: str, low: ArrayLike, shape: ArrayLike) -> None:
        self.world, self.realm = world, realm
        self.low, self.shape = np.asarray(low, dtype=int), np.asarray(shape, dtype=int)
        self.facts = world.facts(realm)
        self.box = [self.low.tolist(), (self.low + self.shape).tolist()]
        if (self.low < 0).any() or (self.low + self.shape > self.facts["size"]).any():
            size = self.facts["size"]
            raise Error(f"cannot write {self.box}: it is no box within the realm of {size} voxels")

    def read(self, name: str) -> Array:
        return self.world.layer(self.realm, {"name": name, "box": self.box})

    def write(self, name: str, new: Array, fill: str) -> None:
        materials = self.facts["materials"]
        greatest = {**_GREATEST, "material": len(materials) - 1, "heat": 1000}[name]
        old = self.read(name)
        if new.dtype == bool and name in _GREATEST:
            new = new * FULL_VOXEL
        if name == "material" and new.dtype.kind not in "iu":
            raise Error(f"material takes an array of whole numbers, not of {new.dtype}")
        wrong = (new != old) & ~((new >= 0) & (new <= greatest))
        if wrong.any():
            at = np.argwhere(wrong)[0].tolist()
            raise Error(f"{name} must be from 0 to {greatest}, not {new[*at]} as at index {at}")
        new = (new if name == "heat" else np.rint(new.astype(float))).astype(old.dtype)
        if name == "solid":
            self._write_solid(old, new, fill)
        elif name == "water":
            self._place(water=((new - old).clip(-FULL_VOXEL, FULL_VOXEL), new != old))
        elif name == "vapour":
            if (new < old).any():
                raise Error("a write can add vapour, but cannot take any away")
            self._place(vapour=(new - old, new > old))
        else:
            self._place(**{name: (new, new != old)})

    def _write_solid(self, old: Array, new: Array, fill: str) -> None:
        materials = self.facts["materials"]
        if fill not in materials[1:]:
            raise Error(f'unknown material "{fill}"{_native.suggestion(fill, materials[1:])}')
        material = np.where(old > 0, self.read("material"), materials.index(fill)) * (new > 0)
        self._place(material=(material, new != old), solid=(new, (new != old) & (new > 0)))

    def _place(self, **layers: tuple[Array, Array]) -> None:
        """Each layer is its values, and a mask of those that count."""
        model: dict[str, Any] = {name: _runs(*layer) for name, layer in layers.items()}
        if not any(model.values()):
            return
        if "material" in layers:
            numbers, mask = layers["material"]
            names = self.facts["materials"]
            model["palette"] = [{"index": n, "name": names[n]} for n in np.unique(numbers[mask])]
        model["size"] = self.shape
        self.world.apply({"op": "place", "realm": self.realm, "at": self.low, "model": model})


def _runs(values: Array, mask: Array) -> str:
    """Three numbers for each run up a column: the voxels skipped, its length and its value."""
    values, mask = values.transpose(0, 2, 1), mask.transpose(0, 2, 1)
    joined = mask[..., 1:] & mask[..., :-1] & (values[..., 1:] == values[..., :-1])
    first, last = mask.copy(), mask.copy()
    first[..., 1:] &= ~joined
    last[..., :-1] &= ~joined
    starts, ends = np.flatnonzero(first), np.flatnonzero(last) + 1
    skips = starts - np.concatenate([[0], ends])[:-1]
    runs = zip(skips.tolist(), (ends - starts).tolist(), values[first].tolist(), strict=True)
    return " ".join(f"{skip} {length} {value}" for skip, length, value in runs)


def _write_map(
    world: _native.World, realm: str, name: str, metres: Array, at: Array, fill: str
) -> None:
    """NaN leaves a column as it is."""
    columns = _Box(world, realm, [at[0], 0, at[2]], [metres.shape[1], 0, metres.shape[0]])
    old = columns.read(name)
    changed = (~np.isnan(metres) & ~np.isnan(old) & (metres.astype(old.dtype) != old)).T
    if not changed.any():
        return
    datum, height = columns.facts["datum"], columns.facts["size"][1]

    def voxels(length: Array, origin: float = 0) -> Array:
        in_voxels = (length.T.astype(float) - origin) / columns.facts["voxel_size"]
        return np.where(changed, in_voxels, np.nan)[:, None, :]

    ground = voxels(columns.read("ground"), datum)
    before = ground if name == "ground" else ground + voxels(old)
    after = voxels(metres, datum) if name == "ground" else ground + voxels(metres)
    if (after < (0 if name == "ground" else ground)).any() or (after > height).any():
        top = datum + height * columns.facts["voxel_size"]
        raise Error(f"cannot write this {name}: the realm reaches from {datum:g} m to {top:g} m")

    slack = 1e-3  # a map has only float32's precision
    low = max(int(np.nanmin(np.minimum(ground, after)) - slack), 0)
    high = min(int(np.nanmax(np.maximum(before, after))) + 1, height)
    box = _Box(world, realm, [at[0], low, at[2]], [metres.shape[1], high - low, metres.shape[0]])
    y = np.arange(low, high)[None, :, None]
    solid = box.read("solid")
    under = np.clip(after - y, 0, 1) * FULL_VOXEL
    on_top = y + 1 > ground - slack
    if name == "depth":
        water = np.where(on_top, np.maximum(under - solid, 0) * (after > ground), box.read("water"))
        box.write("water", water, fill)
    else:
        raised = np.where(on_top, np.maximum(solid, under), solid)
        box.write("solid", np.where(after < before, np.minimum(solid, under), raised), fill)
