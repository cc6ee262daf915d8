"""The half of a World that changes nothing. Every array is a copy."""

import json
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple, Unpack

from numpy.typing import ArrayLike, NDArray

from corrie import _native
from corrie._pictures import Capture, Picture, Shot, renderer
from corrie._scenes import FilePath, Realm, realm_name
from corrie._tables import Table, table_of_columns, unpacked


class Hit(NamedTuple):
    """What a ray met first. Lengths are in metres."""

    entity: int | None
    """None for the terrain."""
    point: list[float]
    normal: list[float]
    distance: float


def names_in(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def _one_or_all(realm: Realm | None) -> str:
    return "" if realm is None else realm_name(realm)


def _keys_of(shot: Shot) -> dict[str, Any]:
    return {**shot, "realm": realm_name(shot.get("realm", "main"))}


class Readable:
    _native: _native.World

    @property
    def tick(self) -> int:
        """How many ticks have run."""
        return self._native.tick()

    @property
    def earliest_tick(self) -> int:
        """As far back as `rewind` can go."""
        return self._native.earliest_tick()

    @property
    def hash(self) -> str:
        """Of all that decides the future, as the summary has it."""
        return self._native.hash()

    @property
    def at_rest(self) -> bool:
        """Whether no command is pending, and another tick would move no water and no body."""
        return self._native.at_rest()

    @property
    def size(self) -> tuple[int, int, int]:
        """Of the main realm, in voxels."""
        x, y, z = self._native.facts("main")["size"]
        return x, y, z

    @property
    def voxel_size(self) -> float:
        """Of the main realm, in metres."""
        return float(self._native.facts("main")["voxel_size"])

    @property
    def datum(self) -> float:
        """The height of y = 0 in the terrain's own terms, which the `ground` layer is in."""
        return float(self._native.facts("main")["datum"])

    @property
    def tick_rate(self) -> float:
        """Ticks a second."""
        return float(self._native.facts("main")["tick_rate"])

    @property
    def seed(self) -> int:
        return int(self._native.facts("main")["seed"])

    def materials(self, *, realm: Realm = "main") -> list[str]:
        """Their names, in the order of their numbers in the `material` layer."""
        return list(self._native.facts(realm_name(realm))["materials"])

    def flavours(self) -> dict[str, dict[str, Any]]:
        """All that each has. In `columns` and in systems they count from 1, in this order."""
        return self._native.flavours()

    def realms(self, tag: str | None = None) -> list[str]:
        """The names of all realms, or of those with a tag."""
        return self._native.realms(tag or "")

    def summary(self, *, realm: Realm | None = None) -> dict[str, Any]:
        """What `corrie run --json` prints, for all realms or for one."""
        return dict(json.loads(self._native.summary(_one_or_all(realm))))

    def layer(
        self, name: str, box: ArrayLike | None = None, *, realm: Realm = "main"
    ) -> NDArray[Any]:
        """A 3D layer, indexed [x, y, z], or a 2D one, indexed [row, column], which is [z, x].

        `box` is [[x0, y0, z0], [x1, y1, z1]] in voxels, and by default the whole realm.
        """
        return self._native.layer(realm_name(realm), {"name": name, "box": box})

    def table(self, *components: str, where: str = "", realm: Realm | None = "main") -> Table:
        """The entities that have those components and meet a condition, in order of id.

        The columns are those of `corrie query --csv`, such as "position.x". With `realm=None` it
        covers every realm.
        """
        return table_of_columns(self._native.table(_one_or_all(realm), components, where))

    def columns(
        self, *components: str, without: str | Sequence[str] = (), realm: Realm = "main"
    ) -> dict[str, NDArray[Any]]:
        """The "id" and those components alone, as a system sees them. Far quicker than `table`."""
        ids, columns = self._native.columns(realm_name(realm), components, names_in(without))
        arrays = (unpacked(len(ids), *column) for column in columns)
        return {"id": ids, **dict(zip(components, arrays, strict=True))}

    def entity(self, entity: int | str, /, *components: str) -> dict[str, Any]:
        """The row of one entity, by name or id: all of it, or only those components."""
        return self._native.entity(entity, components)

    def events(self, kind: str | None = None, *, realm: Realm = "main") -> list[dict[str, Any]]:
        """Those of the last tick, such as "born", "died" or "contact". Each has its "event"."""
        if kind is not None and kind not in (known := self._native.event_types()):
            raise _native.Error(f'unknown event "{kind}"{_native.suggestion(kind, known)}')
        events = self._native.events(realm_name(realm))
        return [{"event": name, **fields} for name, fields in events if kind in (None, name)]

    def raycast(
        self,
        origin: ArrayLike,
        direction: ArrayLike,
        distance: float | None = None,
        *,
        ignore: int | str | None = None,
        realm: Realm = "main",
    ) -> Hit | None:
        """The first terrain or collider along a ray, if there is any."""
        if isinstance(ignore, str):
            ignore = self.entity(ignore, "position")["id"]
        ray = {"origin": origin, "direction": direction, "distance": distance, "ignore": ignore}
        hit = self._native.raycast(realm_name(realm), ray)
        return Hit(*hit) if hit else None

    def log(self) -> list[tuple[int, dict[str, Any]]]:
        """The commands given since the first tick, each with the tick at which it was."""
        return [(tick, command) for tick, command in self._native.log()]

    def stage_times(self) -> dict[str, float]:
        """The seconds that each stage of the tick has taken so far."""
        return self._native.stage_times()

    def render(self, **shot: Unpack[Shot]) -> Picture:
        """Draws the world. By default all of it is in view, at a `size` of (1280, 720)."""
        return renderer().render(self._native, _keys_of(shot)).view(Picture)

    def capture(self, **shot: Unpack[Shot]) -> Capture:
        """Colour, depth and segmentation, with the keywords of `render`."""
        colour, depth, segment, camera = renderer().capture(self._native, _keys_of(shot))
        return Capture(colour.view(Picture), depth, segment, camera)

    def draw_map(self, title: str = "", *, realm: Realm = "main") -> Picture:
        """A shaded map from above, with water, life and a scale. It needs no Vulkan driver."""
        with tempfile.TemporaryDirectory() as folder:
            scratch = Path(folder) / "map.png"
            return self._native.map(realm_name(realm), scratch, title).view(Picture)

    def export(self, layer: str, file: FilePath, *, realm: Realm = "main") -> None:
        """Writes a layer as `corrie export` does: a .tif lies where the terrain file did."""
        if note := self._native.export(realm_name(realm), f"{layer}={Path(file)}"):
            warnings.warn(note, stacklevel=2)

    def save(self, file: FilePath) -> None:
        """Writes a .corrie file, with the log. Systems are code, and are not in it."""
        if Path(file).suffix.lower() != ".corrie":
            raise _native.Error(f"{file}: a saved world's name must end in .corrie")
        self._native.save(file)
