"""Systems that are written in Python, over whole columns."""

import contextlib
import dataclasses
import functools
import io
import pickle
import signal
import threading
import weakref
from collections.abc import Callable, Iterator
from typing import Any

import cloudpickle
import numpy as np
from numpy.typing import ArrayLike, NDArray

from corrie import _native
from corrie._reading import Hit
from corrie._tables import unpacked


class Tick:
    """One tick in one realm: the entities that have all that a system reads and writes.

    `tick["position"]` is a column, with a row for each of `tick.ids`. Columns are copies, and those
    that the system writes are checked and stored when it returns.
    """

    number: int
    """By the realm's own clock; the first is 1."""
    seconds: float
    """How much time the tick stands for."""
    realm: str
    ids: NDArray[np.int64]

    def __init__(self, loan: _native.Tick, reads: list[str], writes: list[str]) -> None:
        self._loan = loan
        self.number, self.seconds, self.realm, self._seed = loan.facts()
        self.ids, columns = loan.read()
        self._columns = {}
        for name, column in zip(reads + writes, columns, strict=True):
            self._columns[name] = unpacked(len(self.ids), *column)
            self._columns[name].flags.writeable = name in writes
        self._written = [packed for _, packed in columns[len(reads) :]]

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, component: str) -> NDArray[Any]:
        if component not in self._columns:
            raise _native.Error(f'"{component}" is not among this system\'s reads and writes')
        return self._columns[component]

    def __setitem__(self, component: str, values: ArrayLike) -> None:
        if not self[component].flags.writeable:
            raise _native.Error(f'"{component}" is not among this system\'s writes')
        self[component][...] = values

    @functools.cached_property
    def rng(self) -> np.random.Generator:
        """Seeded by the realm, the tick and the system's name, so that a replay draws the same."""
        return np.random.default_rng(self._seed)

    def layer(self, name: str, box: ArrayLike | None = None) -> NDArray[Any]:
        """As `World.layer`, in this realm."""
        return self._loan.layer({"name": name, "box": box})

    def raycast(
        self,
        origin: ArrayLike,
        direction: ArrayLike,
        distance: float | None = None,
        *,
        ignore: int | None = None,
    ) -> Hit | None:
        """As `World.raycast`, in this realm."""
        ray = {"origin": origin, "direction": direction, "distance": distance, "ignore": ignore}
        hit = self._loan.raycast(ray)
        return Hit(*hit) if hit else None

    def spawn(self, flavour: str, positions: ArrayLike) -> None:
        """Spawns one at each position, as the tick ends."""
        places = np.ascontiguousarray(positions, dtype=np.float64)
        if places.size > 0 and places.shape[-1] != 3:
            raise _native.Error(f"positions must have the shape (n, 3), not {places.shape}")
        self._loan.spawn(flavour, places)

    def destroy(self, ids: ArrayLike) -> None:
        """Destroys those entities, as the tick ends."""
        given = np.asarray(ids)
        if given.size > 0 and given.dtype.kind not in "iu":
            raise TypeError(f"destroy takes ids, such as tick.ids[mask], and not {given.dtype}")
        self._loan.destroy(np.ascontiguousarray(given, dtype=np.int64))


@dataclasses.dataclass(eq=False)
class System:
    function: Callable[[Tick], object]
    keys: dict[str, Any]

    def __call__(self, loan: _native.Tick) -> None:
        tick = Tick(loan, self.keys["reads"], self.keys["writes"])
        self.function(tick)
        try:
            loan.write(self.keys["writes"], tick._written)
        except _native.Error as error:
            raise _native.Error(f'system "{self.keys["name"]}": {error}') from None

    def add_to(self, world: _native.World) -> None:
        """The caller keeps it alive: the collector could not see a cycle through the engine."""
        world.add_system(self.keys, weakref.proxy(self))


def pickled(systems: list[System], world: object) -> bytes:
    """A system may name its own world, which is the very thing that is being pickled."""
    file = io.BytesIO()
    pickler = type(
        "Pickler", (cloudpickle.Pickler,), {"persistent_id": lambda _, x: x is world or None}
    )
    pickler(file).dump(systems)
    return file.getvalue()


def unpickled(data: bytes, world: object) -> list[System]:
    unpickler = type("Unpickler", (pickle.Unpickler,), {"persistent_load": lambda *_: world})
    return list(unpickler(io.BytesIO(data)).load())


@contextlib.contextmanager
def whole_ticks() -> Iterator[None]:
    """Holds back a first Ctrl-C, which would otherwise cut a system short in mid-tick."""
    on_main = threading.current_thread() is threading.main_thread()
    handler = signal.getsignal(signal.SIGINT) if on_main else None
    if not callable(handler):
        yield
        return
    held = []

    def hold(*arguments: Any) -> None:
        held.append(arguments)
        signal.signal(signal.SIGINT, handler)

    signal.signal(signal.SIGINT, hold)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
    if held:
        handler(*held[0])
