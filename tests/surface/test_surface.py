"""What is public is as the listings here say, and a change to it would show in them."""

import re

import promises
import pytest
import surface_cpp
import surface_python
import surface_server


@pytest.mark.parametrize("name", promises.SURFACES)
def test_the_surface_is_what_was_promised(name):
    promised, lines = promises.listed(name), promises.present(name)
    assert promised
    if message := promises.broken(promised, lines) or promises.unlisted(promised, lines):
        pytest.fail(f"tests/surface/{name}.txt: {message}", pytrace=False)


def test_each_header_opens_with_its_idea_and_comes_with_corrie_hpp():
    included = re.findall(r'#include "corrie/(.*)"', promises.HEADER.read_text())
    for header in promises.HEADER.parent.glob("*.hpp"):
        assert header.read_text().startswith("// "), header
        assert header == promises.HEADER or header.name in included


def verdict(before, after):
    if promises.broken(before, after):
        return "broken"
    return "added" if promises.unlisted(before, after) else "same"


HEADER = """
namespace corrie {
namespace detail { struct Hidden {}; }
enum class Edges { closed, open };
struct Options { int width = 8, height = 4; };
class World {
 public:
  explicit World(int seed = 0) : seed_(seed) {}
  int tick() const { return 1; }  // so far
 private:
  int seed_;
};
}
"""


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("height = 4", "height = 5", "broken"),
        ("int width", "long width", "broken"),
        ("int width", "int depth; int width", "broken"),
        ("closed, open", "open, closed", "broken"),
        ("seed = 0", "seed", "broken"),
        ("tick() const", "tick()", "broken"),
        ("  int tick", " private: int tick", "broken"),
        ("height = 4;", "height = 4; int depth;", "added"),
        ("open }", "open, wrapped }", "added"),
        (" private:", "int tick(int realm);\n private:", "added"),
        ("Hidden", "Secret", "same"),
        ("int seed_;", "long seed_, other_;", "same"),
        ("return 1; }  // so far", "return 2; }", "same"),
    ],
)
def test_a_change_to_a_header_is_judged(tmp_path, old, new, expected):
    def listing(text):
        header = tmp_path / "corrie.hpp"
        header.write_text(text)
        return list(surface_cpp.listing(header))

    assert old in HEADER
    assert verdict(listing(HEADER), listing(HEADER.replace(old, new))) == expected


@pytest.mark.parametrize(
    ("parameters", "expected"),
    [
        ("ticks=2, *, progress=True", "broken"),
        ("count=1, *, progress=True", "broken"),
        ("ticks=1, *, progress=True, realm", "broken"),
        ("ticks=1", "broken"),
        ("ticks=1, *, realm=None, progress=True", "added"),
        ("ticks: int = 1, *, progress=True", "same"),
    ],
)
def test_a_change_to_a_python_function_is_judged(tmp_path, monkeypatch, parameters, expected):
    def listing(version, given):
        package = f"{tmp_path.name}_{version}"
        (tmp_path / package).mkdir()
        (tmp_path / package / "__init__.py").write_text(f"__all__ = ['f']\ndef f({given}): pass")
        monkeypatch.syspath_prepend(tmp_path)
        return [line.removeprefix(package) for line in surface_python.listing(package)]

    assert verdict(listing(1, "ticks=1, *, progress=True"), listing(2, parameters)) == expected


def test_a_message_may_gain_a_field_only_at_its_end():
    def listing(fields):
        return list(surface_server.messages(f"table Look {{ {fields} }}"))

    assert verdict(listing("x: int;"), listing("x: int; y: int;")) == "added"
    assert verdict(listing("x: int;"), listing("y: int; x: int;")) == "broken"
