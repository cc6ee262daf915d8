"""One run of a sweep, as a worker carries it out."""

import dataclasses
import tempfile
import warnings
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import cloudpickle

from corrie._native import Error, version
from corrie._scenes import Keys, plain
from corrie._sweep_inputs import mirrored
from corrie._world import REST_CAP, World

_DEFAULT_TICKS = 1000


@dataclasses.dataclass(frozen=True)
class Run:
    source: Keys | str
    """A scene, or the name of a save in `folder`."""
    folder: Path
    files: tuple[Path, ...]
    overlays: list[Keys]
    seed: int | None
    ticks: int | None
    until_rest: bool
    rain: float | None
    measure: bytes | None
    varied: tuple[str, ...] = ()
    version: str = version


@dataclasses.dataclass(frozen=True)
class Result:
    row: dict[str, Any]
    warnings: list[str] = dataclasses.field(default_factory=list)


def carry_out(run: Run, *contents: bytes) -> Result:
    """With the `contents` of its files, it reads those and not this machine's."""
    if not contents:
        return _attempt(run, Path(run.folder.anchor))
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        mirrored(root, run.folder).mkdir(parents=True, exist_ok=True)
        for file, content in zip(run.files, contents, strict=True):
            mirrored(root, file).parent.mkdir(parents=True, exist_ok=True)
            mirrored(root, file).write_bytes(content)
        return _attempt(run, root)


def _attempt(run: Run, root: Path) -> Result:
    folder = mirrored(root, run.folder)

    def at_home(message: object) -> str:
        return str(message).replace(str(folder), str(run.folder))

    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        try:
            row = _simulate(run, folder)
        except Error as error:
            row = {"error": at_home(error)}
        except Exception as error:
            row = {"error": f"{type(error).__name__}: {at_home(error)}"}
    return Result(row, [at_home(each.message) for each in caught])


def _simulate(run: Run, folder: Path) -> dict[str, Any]:
    if run.version != version:
        raise Error(f"the sweep has Corrie {run.version}, and this worker has {version}")
    source = folder / run.source if isinstance(run.source, str) else run.source
    world = World._build(source, [], run.overlays, run.seed, run.rain, 1, False, folder=folder)
    if run.until_rest:
        world.step_until_rest(REST_CAP if run.ticks is None else run.ticks, progress=False)
    else:
        wanted = (run.ticks, world._scene_ticks, _DEFAULT_TICKS)
        world.step(next(ticks for ticks in wanted if ticks is not None), progress=False)
    row: dict[str, Any] = {"seed": world.seed}
    measured = {} if run.measure is None else cloudpickle.loads(run.measure)(world)
    if not isinstance(measured, Mapping):
        raise Error(f"measure must return a dict of columns, not a {type(measured).__name__}")
    for key, value in world.summary().items():
        if isinstance(value, dict):
            row |= {f"{key}.{part}": number for part, number in value.items()}
        elif key not in ("seconds", "size"):
            row[key] = value
    if taken := [key for key in measured if key in (*row, *run.varied, "error")]:
        raise Error(f'measure returns "{taken[0]}", which is a column already; use another name')
    return row | dict(plain(dict(measured)))
