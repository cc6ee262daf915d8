"""The program's commands and options, from its help."""

import re
import subprocess


def listing(program, *words):
    text = subprocess.check_output([program, *words, "--help"], text=True, timeout=60)
    name = " ".join(["corrie", *words])
    yield f"{name}: command"
    # `corrie sweep` has the headings of Python's argparse.
    for number, (term, _) in enumerate(_section(text, "positionals|positional arguments")):
        yield f"{name}: argument {number}: {term}"
    for term, meaning in _section(text, "options"):
        flags = re.findall(r"(?:^|, ?)(--?[a-z][\w-]*)", term)
        value = term.rpartition(flags[-1])[2]
        for flag in flags:
            yield f"{name}: option {flag}{value}"
        # One that is put in words may be put in other words.
        if default := re.search(r"\(default: ([\d.x]+)\)", meaning):
            yield f"{name}: default of {flags[0]}: {default[1]}"
    for term, _ in _section(text, "subcommands"):
        yield from listing(program, *words, term)


def _section(text, heading):
    """Each term under a heading, with what is said of it."""
    found = re.search(rf"^(?:{heading}):\n((?:  .*\n)+)", text, re.MULTILINE | re.IGNORECASE)
    return re.findall(r"^  (\S+(?: \S+)*)(.*(?:\n   .*)*)", found[1] if found else "", re.MULTILINE)
