"""Compares Corrie's public surface with the listings here. Run, it adds to them what is new.

Each line of a listing is one promise, whole in itself, and begins with its subject. So a change
shows as one line lost and another gained.
"""

import contextlib
import functools
import json
import sys
from pathlib import Path

import surface_cpp
import surface_data
import surface_program
import surface_python
import surface_server
from hosting import Served

HERE = Path(__file__).resolve().parent
HEADER = HERE.parents[1] / "include/corrie/corrie.hpp"
PROGRAM = Path(sys.executable).with_name("corrie")  # the wheel's, which has `corrie sweep`


@functools.cache
def _served(path):
    with contextlib.ExitStack() as stack:
        server = Served(PROGRAM, ["demo:pyramid", "--paused"])
        stack.callback(server.kill)
        return server.ask("GET", path).body.decode()


SURFACES = {
    "cpp": lambda: surface_cpp.listing(HEADER),
    "python": lambda: [*surface_python.listing("corrie"), *surface_python.environments("corrie")],
    "program": lambda: surface_program.listing(PROGRAM),
    "reports": lambda: surface_data.reports(PROGRAM),
    "scenes": lambda: surface_data.scenes(PROGRAM),
    "routes": lambda: surface_server.routes(json.loads(_served("/v1/openapi.json"))),
    "session": lambda: surface_server.messages(_served("/v1/session.fbs")),
}


def present(name):
    """By subject, so that it does not matter which header or module holds each."""
    return sorted(dict.fromkeys(SURFACES[name]()), key=lambda line: line.partition(": ")[0])


def listed(name):
    file = HERE / f"{name}.txt"
    return file.read_text().splitlines() if file.exists() else []


def broken(promised, lines):
    """A message about the promises that are not among the lines, or "" if there are none."""
    lost = _besides(promised, lines)
    if not lost:
        return ""
    subjects = {line.partition(": ")[0] for line in lost}
    instead = [line for line in _besides(lines, promised) if line.partition(": ")[0] in subjects]
    changes = [f"- {line}" for line in lost] + [f"+ {line}" for line in instead]
    return "\n".join(["These were promised, and are gone or changed. Put them back:", *changes])


def unlisted(promised, lines):
    """The same, about the lines that are not promised yet."""
    new = [f"+ {line}" for line in _besides(lines, promised)]
    return "\n".join(["These are new. To promise them, run ./dev surface:", *new]) if new else ""


def _besides(lines, others):
    known = set(others)
    return [line for line in lines if line not in known]


def main():
    status = 0
    for name in SURFACES:
        promised, lines = listed(name), present(name)
        if message := broken(promised, lines):
            print(f"{name}.txt is left as it is. {message}", file=sys.stderr)
            status = 1
        else:
            (HERE / f"{name}.txt").write_text("".join(f"{line}\n" for line in lines))
            print(f"{name}.txt: {len(lines) - len(promised)} added", file=sys.stderr)
    return status


if __name__ == "__main__":
    sys.exit(main())
