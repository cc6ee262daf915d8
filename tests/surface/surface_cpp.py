"""The declarations of <corrie/corrie.hpp>, as Clang parses them.

Each is given in the words of its source, and not by the types behind those, so the listing is the
same on every platform. What is private, or in corrie::detail, is left out.
"""

import re
import subprocess
from pathlib import Path

from clang.cindex import AccessSpecifier, CursorKind, Diagnostic, Index, TranslationUnit

CLASSES = {CursorKind.STRUCT_DECL, CursorKind.CLASS_DECL, CursorKind.CLASS_TEMPLATE}
FUNCTIONS = {
    CursorKind.FUNCTION_DECL,
    CursorKind.FUNCTION_TEMPLATE,
    CursorKind.CXX_METHOD,
    CursorKind.CONSTRUCTOR,
    CursorKind.DESTRUCTOR,
    CursorKind.CONVERSION_FUNCTION,
}
# These are part of the head of a class, or declare nothing.
SILENT = {
    CursorKind.CXX_ACCESS_SPEC_DECL,
    CursorKind.CXX_BASE_SPECIFIER,
    CursorKind.TEMPLATE_TYPE_PARAMETER,
    CursorKind.TEMPLATE_NON_TYPE_PARAMETER,
    CursorKind.STATIC_ASSERT,
}
HIDDEN = {AccessSpecifier.PRIVATE, AccessSpecifier.PROTECTED}


def listing(header):
    # The Python package of Clang lacks a compiler's own headers, such as stddef.h.
    built_in = subprocess.check_output(["g++", "-print-file-name=include"], text=True).strip()
    unit = Index.create().parse(
        str(header),
        ["-xc++", "-std=c++20", f"-I{header.parents[1]}", "-idirafter", built_in],
        options=TranslationUnit.PARSE_SKIP_FUNCTION_BODIES,
    )
    errors = [str(each) for each in unit.diagnostics if each.severity >= Diagnostic.Error]
    if errors:
        raise SyntaxError("\n".join(errors))
    for child in unit.cursor.get_children():
        if child.location.file and Path(child.location.file.name).is_relative_to(header.parent):
            yield from _declared(child, "")


def _declared(cursor, scope):
    kind, name = cursor.kind, scope + cursor.spelling
    if cursor.access_specifier in HIDDEN or kind in SILENT:
        return
    if cursor.lexical_parent != cursor.semantic_parent and kind in FUNCTIONS:
        return  # the definition of a member, which its class has declared
    if kind == CursorKind.NAMESPACE:
        for child in cursor.get_children() if cursor.spelling != "detail" else ():
            yield from _declared(child, f"{name}::")
    elif kind in CLASSES:
        if cursor.is_definition():
            yield from _class(cursor)
    elif kind == CursorKind.ENUM_DECL:
        yield f"{name}: {_head(cursor)}"
        for child in cursor.get_children():
            if child.kind == CursorKind.ENUM_CONSTANT_DECL:
                yield f"{name}: enumerator {child.enum_value}: {child.spelling}"
    elif kind in FUNCTIONS:
        yield f"{scope}{re.sub(r'(?<!operator)<.*', '', cursor.spelling)}: {_head(cursor)}"
    elif kind == CursorKind.FRIEND_DECL:
        if any(child.kind in FUNCTIONS for child in cursor.get_children()):
            yield f"{scope[:-2]}: {_head(cursor)}"
    elif kind == CursorKind.VAR_DECL:
        yield f"{name}: {_variable(cursor)}"
    elif kind == CursorKind.TYPE_ALIAS_DECL:
        yield from _alias(cursor, name)
    elif kind != CursorKind.FIELD_DECL:
        yield f"{name}: {_text(cursor)}"


def _qualified(cursor):
    if cursor.semantic_parent.kind == CursorKind.TRANSLATION_UNIT:
        return cursor.spelling
    return f"{_qualified(cursor.semantic_parent)}::{cursor.spelling}"


def _class(cursor):
    """Fields are numbered, since an initialiser depends on their order."""
    name, children = _qualified(cursor), list(cursor.get_children())
    yield f"{name}: {re.sub(r' : detail::[A-Za-z]+$', '', _head(cursor))}"
    fields = [child for child in children if child.kind == CursorKind.FIELD_DECL]
    for number, field in enumerate(fields):
        if field.access_specifier not in HIDDEN:
            yield f"{name}: field {number}: {_variable(field)}"
    for child in children:
        if not child.kind.is_reference():
            yield from _declared(child, f"{name}::")


def _alias(cursor, name):
    """A variant may gain alternatives at its end."""
    text = _text(cursor)
    variant = re.fullmatch(r"(.* = std::variant)<([\w:, ]+)>", text)
    yield f"{name}: {variant[1] if variant else text}"
    for number, alternative in enumerate(variant[2].split(", ") if variant else ()):
        yield f"{name}: alternative {number}: {alternative}"


def _variable(cursor):
    """One of `double low = 0, high = 1`, with the type that stands before the first."""
    start = cursor.extent.start.offset
    sharing = [
        c for c in cursor.lexical_parent.get_children() if c.extent.start == cursor.extent.start
    ]
    first = min(each.location.offset for each in sharing)
    source = _source(cursor)
    return _plain(source[start:first] + source[cursor.location.offset : cursor.extent.end.offset])


def _head(cursor):
    """All of a declaration up to its body, or to the initialisers of a constructor."""
    text = _plain(_source(cursor)[cursor.extent.start.offset :][:2000])
    depth, past_parameters = 0, False
    for at, letter in enumerate(text):
        initialisers = past_parameters and text.startswith(" : ", at)
        if depth == 0 and (letter in "{;" or initialisers):
            return text[:at].strip()
        depth += (letter == "(") - (letter == ")")
        past_parameters |= letter == ")"
    raise SyntaxError(f"{cursor.location}: a declaration with no end")


def _text(cursor):
    return _plain(_source(cursor)[cursor.extent.start.offset : cursor.extent.end.offset])


def _source(cursor):
    return Path(cursor.location.file.name).read_bytes()


def _plain(source):
    """On one line, without comments or attributes."""
    strings_or_noise = r'("(?:\\.|[^"\\\n])*")|//[^\n]*|/\*.*?\*/|\[\[[\w:, ]+\]\]'
    text = re.sub(strings_or_noise, lambda found: found[1] or "", source.decode(errors="replace"))
    return re.sub(r"(?<=[({]) | (?=[),])", "", " ".join(text.split()))
