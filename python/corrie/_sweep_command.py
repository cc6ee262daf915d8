"""The script _corrie-sweep, which `corrie sweep` becomes."""

import argparse
import math
import re
import signal
import sys
import warnings
from typing import Any

from corrie import _native
from corrie._sweep import Plan, executor, sweep_rows
from corrie._sweep_files import as_csv, as_json


def _seeds(text: str) -> list[int]:
    seeds: list[int] = []
    for part in text.split(","):
        ends = re.fullmatch(r"\s*(\d+)(?:-(\d+))?\s*", part)
        if not ends or not 0 <= int(ends[2] or ends[1]) - int(ends[1]) < 10**7:
            raise argparse.ArgumentTypeError(f'must be such as 0-7 or 1,5,9, not "{text}"')
        seeds += range(int(ends[1]), int(ends[2] or ends[1]) + 1)
    return seeds


def _whole(text: str) -> int:
    number = _amount(text)
    if not number.is_integer():
        raise argparse.ArgumentTypeError(f'must be a whole number, not "{text}"')
    return int(number)


def _amount(text: str) -> float:
    try:
        if 0 <= float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f'must be a number from 0, not "{text}"')


def _pair(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not key.strip() or not equals:
        raise argparse.ArgumentTypeError(f'"{text}" must be KEY=VALUE, such as world.edges=open')
    return key.strip(), value


def _value(text: str, option: str) -> Any:
    return _native.parse_setting(f"value={text}", option)["value"]


def _values(text: str, option: str) -> Any:
    """Text needs quotes only beside a list or a table."""
    if re.search(r"[\[{\"']", text):
        return _value(f"[{text}]", option)
    return [_value(part, option) for part in text.split(",")]


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "corrie sweep",
        description="Run every combination of settings and seeds, and print or write one table.",
        epilog="Example: corrie sweep demo:meadow --vary climate.moisture=0,5,10 --seeds 0-7 "
        "--out runs.csv",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("source", metavar="SOURCE", help="as in corrie run")
    pairs: dict[str, Any] = {"type": _pair, "action": "append", "default": []}
    add("--vary", metavar="KEY=A,B,...", **pairs, help="try each value; may be repeated")
    add("--seeds", "--seed", type=_seeds, metavar="0-7", help="default: the scene's own")
    add("--set", metavar="KEY=VALUE", **pairs, help="override a scene key; may be repeated")
    add("--ticks", type=_whole, metavar="N", help="default: the scene's world.ticks, else 1000")
    add("--until-rest", action="store_true", help="stop when nothing moves; --ticks is the cap")
    add(
        "--rain", type=_amount, metavar="MM", help="pour this depth, with no climate and open edges"
    )
    add("--out", metavar="FILE", help=".csv or .json; with it, an interrupted sweep resumes")
    add("--json", action="store_true", help="print JSON, and not CSV")
    add("--workers", "--threads", type=_whole, metavar="N", help="default: one a core")
    add("--address", metavar="HOST:PORT", help="of a Ray cluster; default: start Ray here")
    add("--backend", choices=["ray", "processes", "serial"], help="default: ray, if installed")
    return parser


def _sweep(options: argparse.Namespace) -> int:
    overrides = {key: _value(text, f"--set {key}={text}") for key, text in options.set}
    vary = {key: _values(text, f"--vary {key}={text}") for key, text in options.vary}
    execute = executor(options.backend, options.workers or None, options.address)
    plan = Plan(options.source, overrides, options.ticks, options.until_rest, options.rain, None)
    rows = sweep_rows(plan, vary, options.seeds, options.out, execute, progress=True)
    if options.json or not options.out:
        sys.stdout.write(as_json(rows) if options.json else as_csv(rows))
    if failed := [row["error"] for row in rows if row["error"]]:
        raise _native.Error(f"{len(failed)} of {len(rows)} runs failed: {failed[0]}")
    return 0


def main() -> int:
    parser = _parser()
    options = parser.parse_args()
    if len(dict(options.vary)) < len(options.vary):
        parser.error("--vary names a key twice; give all its values at once, as KEY=A,B")
    warnings.formatwarning = lambda message, *_, **__: f"warning: {message}\n"
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return _sweep(options)
    except (_native.Error, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
    except KeyboardInterrupt:
        advice = "run it again to resume" if options.out else "with --out it could have resumed"
        print(f"error: the sweep was interrupted; {advice}", file=sys.stderr)
    return 1
