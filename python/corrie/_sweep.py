"""Many runs of one source, over seeds and settings, as one table."""

import contextlib
import dataclasses
import functools
import hashlib
import importlib.util
import itertools
import json
import os
import sys
import warnings
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, Literal

from tqdm import tqdm

from corrie import _native, _sweep_backends
from corrie._native import Error
from corrie._scenes import FilePath, Keys, is_save, overlays_of, plain, whole_number
from corrie._sweep_files import Journal
from corrie._sweep_inputs import Inputs
from corrie._sweep_measures import by_value, fingerprint
from corrie._sweep_runs import Run
from corrie._tables import Table, table_of_rows
from corrie._world import World

Backend = Literal["ray", "processes", "serial"]
Measure = Callable[[World], Mapping[str, Any]]


def sweep(
    source: FilePath | Keys,
    vary: Mapping[str, Iterable[Any]] | None = None,
    *,
    seeds: Iterable[int] | None = None,
    ticks: int | None = None,
    until_rest: bool = False,
    rain: float | None = None,
    overrides: Keys | None = None,
    measure: Measure | None = None,
    out: FilePath | None = None,
    workers: int | None = None,
    address: str | None = None,
    backend: Backend | None = None,
    progress: bool = True,
) -> Table:
    """Runs every combination of settings and seeds, and returns a table with a row for each.

    A row has the settings, the seed, the summary laid flat, and an "error" if the run failed.

    Args:
        source, rain, overrides: as in `World.load`.
        vary: scene keys and the values to try, such as {"climate.moisture": [0, 5, 10]}.
        seeds: by default, the scene's own alone.
        ticks, until_rest: as in `corrie run`.
        measure: is given each world at its end, and returns more columns.
        out: a .csv or .json file for the table. With it, an interrupted sweep resumes.
        workers: how many runs at once; by default, one a core.
        address: of a Ray cluster; by default Ray starts on this machine.
        backend: by default "ray" if it is installed, and otherwise "processes".
    """
    plan = Plan(source, overrides, ticks, until_rest, rain, measure)
    rows = sweep_rows(plan, vary, seeds, out, executor(backend, workers, address), progress)
    if failed := [row["error"] for row in rows if row["error"]]:
        warnings.warn(f"{len(failed)} of {len(rows)} runs failed: {failed[0]}", stacklevel=2)
    return table_of_rows(rows)


Executor = Callable[[Mapping[str, Run]], _sweep_backends.Results]


def executor(backend: Backend | None, workers: int | None, address: str | None) -> Executor:
    has_ray = importlib.util.find_spec("ray") is not None
    backend = backend or ("ray" if has_ray or address else "processes")
    if workers is not None:
        workers = whole_number("workers", workers, least=1)
    if backend not in ("ray", "processes", "serial"):
        raise Error(f'backend must be "ray", "processes" or "serial", not {backend!r}')
    if backend != "ray" and address:
        raise Error(f'an address is that of a Ray cluster, and does not go with "{backend}"')
    if backend == "ray" and not has_ray:
        raise Error(
            "this sweep needs Ray; install Corrie's extra of that name, or: pip install ray"
        )
    if backend == "ray":
        return functools.partial(_sweep_backends.on_ray, workers=workers, address=address)
    if backend == "processes":
        return functools.partial(_sweep_backends.in_processes, workers=workers)
    return _sweep_backends.in_this_process


class Plan:
    """What all the runs have in common."""

    def __init__(
        self,
        source: FilePath | Keys,
        overrides: Keys | None,
        ticks: int | None,
        until_rest: bool,
        rain: float | None,
        measure: Measure | None,
    ) -> None:
        self.name = None if isinstance(source, Mapping) else Path(source)
        self._overlays = overlays_of(overrides)
        scene: Keys | str
        if isinstance(source, Mapping):
            scene, self._inputs = source, Inputs(Path())
        elif is_save(source):
            scene, self._inputs = Path(source).name, Inputs(Path(source).parent)
            World.load(source, threads=1)
            self._inputs.add(self._inputs.folder / scene)
        else:
            scene, folder = _native.read_source(source)
            if not os.fspath(source).startswith("demo:") and not Path(source).is_file():
                World.load(source)  # which says what is wrong with it
            self._inputs = Inputs(folder)
        ticks = None if ticks is None else whole_number("ticks", ticks)
        scene = plain(self._inputs.gather(scene))
        packed = None if measure is None else by_value(measure)
        self._run = Run(scene, self._inputs.folder, (), [], None, ticks, until_rest, rain, packed)
        self._measure = fingerprint(measure)
        self._digest = functools.cache(lambda file: hashlib.sha256(file.read_bytes()).hexdigest())

    def run_with(self, settings: Keys) -> Run:
        """A key or a value that is wrong is refused now, and not by every worker."""
        overlays = self._overlays + overlays_of(settings)
        if not is_save(self.name):
            _native.check(self.name or self._run.source, overlays)
        inputs = Inputs(self._inputs.folder)
        overlays = plain(inputs.gather(overlays))
        files = tuple(sorted(inputs.files | self._inputs.files))
        return dataclasses.replace(
            self._run, overlays=overlays, files=files, varied=tuple(settings)
        )

    def key_of(self, run: Run) -> str:
        """It changes with anything that could change the run's row, and with no folder's name."""
        inputs = [run.source, run.overlays, [self._digest(file) for file in run.files]]
        facts = [_native.version, inputs, run.ticks, run.until_rest, run.rain, self._measure]
        return hashlib.sha256(json.dumps(plain(facts)).encode()).hexdigest()


def sweep_rows(
    plan: Plan,
    vary: Mapping[str, Iterable[Any]] | None,
    seeds: Iterable[int] | None,
    out: FilePath | None,
    execute: Executor,
    progress: bool,
) -> list[dict[str, Any]]:
    axes = {key: _listed(f'the values of "{key}"', values) for key, values in (vary or {}).items()}
    seed_list: list[int | None] = [None]
    if seeds is not None:
        seed_list = [whole_number("a seed", seed) for seed in _listed("seeds", seeds)]
    if "world.seed" in axes and seeds is not None:
        raise Error("seeds replace world.seed, so vary one or the other")
    runs, heads = {}, []
    for values in itertools.product(*axes.values()):
        settings = dict(zip(axes, plain(values), strict=True))
        run = plan.run_with(settings)
        key = plan.key_of(run)
        for seed in seed_list:
            runs[f"{key}/{seed}"] = dataclasses.replace(run, seed=seed)
            heads.append((f"{key}/{seed}", {**settings, "seed": seed}))

    with contextlib.ExitStack() as stack:
        journal = None
        if out is not None:
            _refuse_overwriting(Path(out), plan, runs.values())
            journal = stack.enter_context(contextlib.closing(Journal(Path(out))))
        done = _finish(runs, journal, execute, progress)
        names = dict.fromkeys(name for key, head in heads for name in head | done[key])
        blank = dict.fromkeys([*(name for name in names if name != "error"), "error"])
        rows = [blank | head | done[key] for key, head in heads]
        if journal:
            journal.finish(rows)
    return rows


def _finish(
    runs: Mapping[str, Run], journal: Journal | None, execute: Executor, progress: bool
) -> dict[str, dict[str, Any]]:
    done = journal.read() if journal else {}
    left = {key: run for key, run in runs.items() if key not in done}
    if progress and len(left) < len(runs):
        print(f"resuming: {len(runs) - len(left)} of {len(runs)} runs are done", file=sys.stderr)
    if not left:
        return done
    warned = set()
    initial = len(runs) - len(left)
    bar = tqdm(total=len(runs), initial=initial, unit="run", delay=2, disable=not progress)
    with bar, contextlib.closing(execute(left)) as results:
        for key, result in results:
            done[key] = result.row
            if journal and "error" not in result.row:
                journal.add(key, result.row)
            for message in result.warnings:
                if message not in warned:
                    warned.add(message)
                    warnings.warn(message, stacklevel=4)
            bar.update()
    return done


def _listed(what: str, values: Iterable[Any]) -> list[Any]:
    if isinstance(values, str | Mapping) or not isinstance(values, Iterable):
        raise TypeError(f"{what} must be a list or a range, not {values!r}")
    if not (items := list(values)):
        raise Error(f"{what} must not be empty")
    return items


def _refuse_overwriting(out: Path, plan: Plan, runs: Iterable[Run]) -> None:
    inputs = {file for run in runs for file in run.files} | ({plan.name} if plan.name else set())
    if out.exists() and any(file.exists() and out.samefile(file) for file in inputs):
        raise Error(f"{out}: is an input of this sweep; write to another name")
