"""Finds out which keys, ops and components a program knows."""

import re
from pathlib import Path

from hosting import Served
from session import Session, Wire

# No key is near to this one, so its error lists them all.
ODD = {"?": 0}

# Each makes a scene with those keys in one of its tables.
TABLES = {
    "tables": lambda keys: keys,
    "world": lambda keys: {"world": keys},
    "grid": lambda keys: {"world": {"grid": keys}},
    "terrain": lambda keys: {"terrain": {"generate": "meadow"} | keys},
    "climate": lambda keys: {"climate": keys},
    "constants": lambda keys: {"constants": keys},
    "streaming": lambda keys: {"streaming": keys},
    "realmsname": lambda keys: {"realms": {"a": {"terrain": {"generate": "meadow"}} | keys}},
    "materialsname": lambda keys: {"materials": {"a": keys}},
}


def keys_offered(result):
    return set(re.findall(r'"(\w+)"', result.stderr.split("It can be")[1]))


def all_ops():
    """There are too many for an error to list."""
    source = (Path(__file__).resolve().parents[2] / "src/world/command_reader.cpp").read_text()
    return set(re.findall(r'\{"(\w+)",\s+(?:read_|\[\])', source))


def built_in(program, folder):
    """The descriptions of the components, as a server sends them."""
    (folder / "air.toml").write_text("[world]")
    server = Served(program, [folder / "air.toml", "--paused"])
    try:
        session = Session(Wire(server.ask("GET", "/v1/session.fbs").body, folder), server)
        session.do()
        session.socket.close()
        return session.types
    finally:
        server.kill()
