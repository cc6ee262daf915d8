"""How a sweep's measure travels, and how it is known again."""

import functools
import hashlib
import json
import sys
import sysconfig
import types
from typing import Any

import cloudpickle


def _is_users(module: str) -> bool:
    """Rather than part of Python, or of a package that is installed."""
    file = getattr(sys.modules.get(module), "__file__", None)
    if module == "__main__" or file is None:
        return module == "__main__"
    return "-packages/" not in file and not file.startswith(sysconfig.get_path("stdlib"))


def by_value(measure: Any) -> bytes:
    """A module of the user's own is sent whole, since the workers may not have it."""
    name = getattr(measure, "func", measure).__module__
    module = sys.modules.get(name)
    if not module or not _is_users(name) or name in cloudpickle.list_registry_pickle_by_value():
        return bytes(cloudpickle.dumps(measure))
    cloudpickle.register_pickle_by_value(module)
    try:
        return bytes(cloudpickle.dumps(measure))
    finally:
        cloudpickle.unregister_pickle_by_value(module)


def fingerprint(value: Any, open_now: tuple[int, ...] = ()) -> Any:
    """Of a measure, with all that it takes from outside itself.

    Its pickle would not do, since that differs from one session to the next.
    """
    if id(value) in open_now:
        return "itself"
    inner = functools.partial(fingerprint, open_now=(*open_now, id(value)))
    if isinstance(value, types.ModuleType):
        return value.__name__
    if isinstance(value, types.CodeType):
        return [value.co_code.hex(), value.co_names, inner(value.co_consts)]
    if isinstance(value, types.FunctionType) and _is_users(value.__module__):
        used = {name: value.__globals__.get(name) for name in _names_in(value.__code__)}
        cells = [cell.cell_contents for cell in value.__closure__ or ()]
        return inner([value.__code__, value.__defaults__, value.__kwdefaults__, cells, used])
    if isinstance(value, functools.partial):
        return inner([value.func, value.args, value.keywords])
    if isinstance(value, types.MethodType):
        return inner([value.__func__, value.__self__])
    if isinstance(value, type) and _is_users(value.__module__):
        return inner({name: part for name, part in vars(value).items() if callable(part)})
    if _is_users(type(value).__module__):
        return inner([type(value), getattr(value, "__dict__", None) or repr(value)])
    if isinstance(value, dict):
        return inner(list(value.items()))
    if isinstance(value, list | tuple):
        return [inner(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(json.dumps(inner(item)) for item in value)
    return hashlib.sha256(cloudpickle.dumps(value)).hexdigest()


def _names_in(code: types.CodeType) -> list[str]:
    inside = [each for each in code.co_consts if isinstance(each, types.CodeType)]
    return [*code.co_names, *(name for each in inside for name in _names_in(each))]
