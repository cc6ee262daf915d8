"""What the public modules of a Python package offer, as `inspect` sees it."""

import functools
import importlib
import inspect
import pkgutil
import typing

import gymnasium

# Those that a user calls by an operator or a function of Python's.
SPECIAL = {
    "__call__",
    "__copy__",
    "__deepcopy__",
    "__getitem__",
    "__getstate__",
    "__len__",
    "__setitem__",
}


def listing(package):
    """A module is public unless some part of its name begins with an underscore."""
    root = importlib.import_module(package)
    below = [each.name for each in pkgutil.walk_packages(root.__path__, f"{package}.")]
    for name in [package, *(name for name in below if "._" not in name)]:
        module = importlib.import_module(name)
        yield f"{name}: module"
        for member in module.__all__:
            yield from _offered(f"{name}.{member}", getattr(module, member), package)


def environments(package):
    """Those that importing it has registered with Gymnasium."""
    for name, spec in gymnasium.registry.items():
        if spec.namespace == package:
            yield f"{name}: {spec.entry_point}, for {spec.max_episode_steps} steps"
            if spec.vector_entry_point:
                yield f"{name}: vector {spec.vector_entry_point}"


def _offered(name, thing, package):
    if inspect.isclass(thing) and not name.endswith(f".{thing.__name__}"):
        yield f"{name}: alias of {thing.__name__}"
    elif inspect.isclass(thing):
        yield from _class(name, thing, package)
    elif inspect.isfunction(thing):
        yield from _function(name, thing, "def")
    elif name.endswith(".__version__"):
        yield f"{name}: {type(thing).__name__}"
    elif not inspect.ismodule(thing):
        yield f"{name}: {thing!r}"


def _class(name, cls, package):
    own = [base for base in cls.__mro__ if base.__module__.split(".")[0] == package]
    foreign = next(base for base in cls.__mro__ if base not in own)
    yield f"{name}: class({foreign.__name__})"
    fields = getattr(cls, "_fields", ())
    for number, field in enumerate(fields):
        yield f"{name}: field {number}: {field}"
    members = {}
    for base in reversed(own):
        members |= dict.fromkeys(inspect.get_annotations(base)) | vars(base)
    for key, member in members.items():
        if key == "__init__" and "._native." not in str(inspect.signature(member)):
            yield from _function(f"{name}.{key}", member, "def")
        elif (key.startswith("_") and key not in SPECIAL) or key in fields:
            continue
        elif isinstance(member, classmethod | staticmethod):
            yield from _function(f"{name}.{key}", member.__func__, type(member).__name__)
        elif inspect.isfunction(member):
            yield from _function(f"{name}.{key}", member, "def")
        elif isinstance(member, property | functools.cached_property):
            yield f"{name}.{key}: property"
        else:
            yield f"{name}.{key}: attribute"


def _function(name, function, kind):
    """An optional keyword has a line of its own, since to gain one breaks no caller."""
    needed, optional = [], []
    for parameter in inspect.signature(function).parameters.values():
        bare = parameter.replace(annotation=parameter.empty)
        if typing.get_origin(parameter.annotation) is typing.Unpack:
            optional += typing.get_args(parameter.annotation)[0].__annotations__
        elif bare.kind == bare.KEYWORD_ONLY and bare.default is not bare.empty:
            optional.append(str(bare))
        else:
            needed.append(bare)
    yield f"{name}: {kind} {inspect.Signature(needed)}"
    for keyword in optional:
        yield f"{name}: keyword {keyword}"
