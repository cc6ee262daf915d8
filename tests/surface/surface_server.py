"""The routes of the OpenAPI document, and the messages of the session's schema."""

import re

PROSE = {"description", "summary", "example", "examples", "title", "tags"}


def routes(document):
    """A line for each leaf, so that to gain a parameter or a property changes no other line."""
    for path, item in document["paths"].items():
        yield from _leaves(path, item)
    for kind, components in document["components"].items():
        for name, component in components.items():
            yield from _leaves(f"{kind}/{name}", component)
    yield from _leaves("security", document["security"])


def _leaves(subject, node, keys=()):
    if isinstance(node, dict) and node:
        for key, value in node.items():
            if key not in PROSE or keys[-1:] == ("properties",):
                yield from _leaves(subject, value, (*keys, key))
    elif isinstance(node, list) and node:
        for item in node:
            named = isinstance(item, dict) and "name" in item
            rest = {key: item[key] for key in item if key != "name"} if named else item
            yield from _leaves(subject, rest, (*keys, item["name"]) if named else keys)
    else:
        yield f"{subject}: {'.'.join(keys)} = {str(node).removeprefix('#/components/')}"


def messages(schema):
    """Members are numbered, since the wire knows them by their order."""
    text = re.sub(r"//.*", "", schema)
    for kind, name, base, body in re.findall(
        r"(table|struct|enum|union) (\w+)(.*?)\{([^}]*)", text
    ):
        yield f"{name}: {kind}{base.rstrip()}"
        members = filter(None, map(str.strip, re.split("[,;]", body)))
        for number, member in enumerate(members):
            yield f"{name}: {number}: {' '.join(member.split())}"
    for key, value in re.findall(
        r"^(namespace|root_type|file_identifier) (.*);", text, re.MULTILINE
    ):
        yield f"{key}: {value}"
