"""Python's ways of saying things, as the keys of a scene."""

import dataclasses
import json
import operator
import os
import re
import typing
from collections.abc import Iterable, Mapping
from typing import Any

from corrie._native import Error

Keys = Mapping[str, Any]
FilePath = str | os.PathLike[str]
Realm = str | int

_TYPES: dict[Any, str] = {bool: "bool", int: "int64", float: "float64", str: "text"}


def whole_number(name: str, value: int, least: int = 0, most: int = 2**64 - 1) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} must be a whole number, not {value!r}") from None
    if not least <= number <= most:
        limit = f" to {most}" if most < 2**63 or number > most else ""
        raise Error(f"{name} must be a whole number from {least}{limit}, not {number}")
    return number


def realm_name(realm: Realm) -> str:
    """A realm goes by its name or, as in a command, by its id."""
    if isinstance(realm, str):
        return realm
    if isinstance(realm, bool) or not hasattr(realm, "__index__"):
        raise TypeError(f'realm must be a name, such as "main", or an id, not {realm!r}')
    return f"#{whole_number('realm', realm)}"


def plain(value: Any) -> Any:
    """As JSON would give it back: with lists for arrays, and text for paths."""

    def convert(other: Any) -> Any:
        if isinstance(other, os.PathLike):
            return os.fspath(other)
        if hasattr(other, "tolist"):
            return other.tolist()
        raise TypeError(
            f"Corrie takes numbers, text, lists and dicts, and not a {type(other).__name__}"
        )

    return json.loads(json.dumps(value, default=convert))


def is_save(source: object) -> bool:
    return isinstance(source, str | os.PathLike) and os.fspath(source).lower().endswith(".corrie")


def overlays_of(overrides: Keys | None) -> list[Keys]:
    """One for each key, which may be a path such as "world.edges"."""
    overlays = []
    for path, value in (overrides or {}).items():
        for key in reversed(path.split(".")):
            value = {key: value}
        overlays.append(value)
    return overlays


def clear_sky(saved: bool) -> Keys:
    return {"world": {"edges": "open"}, "climate": {"preset": "none"} if saved else None}


def components_of(classes: Iterable[type]) -> list[Keys]:
    """Overlays that describe each dataclass, under its name in snake case."""
    return [
        {
            "components": {
                re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "_", each.__name__).lower(): _record(each)
            }
        }
        for each in classes
    ]


def _record(cls: type) -> dict[str, Any]:
    if not dataclasses.is_dataclass(cls):
        raise TypeError(f"a component must be a dataclass, and {cls!r} is not")
    hints = typing.get_type_hints(cls)
    fields = {}
    for field in dataclasses.fields(cls):
        fields[field.name] = _describe(hints[field.name], f"{cls.__name__}.{field.name}")
        if field.default is not dataclasses.MISSING:
            fields[field.name]["default"] = field.default
        elif field.default_factory is not dataclasses.MISSING:
            fields[field.name]["default"] = field.default_factory()
        fields[field.name].update(field.metadata)
    return {"fields": fields} if fields else {}


def _describe(hint: Any, name: str) -> dict[str, Any]:
    origin, arguments = typing.get_origin(hint), typing.get_args(hint)
    if hint in _TYPES:
        return {"type": _TYPES[hint]}
    if origin is typing.Literal:
        return {"choices": arguments}
    if origin is list and arguments:
        return {"list": _describe(arguments[0], name)}
    if origin is tuple and len(set(arguments)) == 1:
        return {"list": _describe(arguments[0], name), "count": len(arguments)}
    if isinstance(hint, type) and dataclasses.is_dataclass(hint):
        return _record(hint)
    raise TypeError(
        f"{name} cannot be a {hint!r}; a field is a bool, int, float, str, Literal or dataclass, "
        "or a list or tuple of one of these"
    )
